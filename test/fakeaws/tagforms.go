package fakeaws

import (
	"cmp"

	"github.com/datalookup/datalookup/tree"
)

// tagsAsList is the answer of a call that gives tags as a list, which is there even if it is empty.
func (r *Resource) tagsAsList() object {
	return object{"Tags": cmp.Or(r.Properties.Get("Tags"), tree.NewList())}
}

func (r *Resource) tagsAsMap() *tree.Node {
	tags := object{}
	for _, tag := range r.Properties.Get("Tags").Elements() {
		tags[tag.Get("Key").Scalar()] = str(tag.Get("Value").Scalar())
	}
	return tags.node()
}
