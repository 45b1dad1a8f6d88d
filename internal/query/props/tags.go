package props

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// Tags returns a map of key to value, sorted by key, from any shape in which types keep tags.
func Tags(n *tree.Node) *tree.Node {
	tags := &tree.Node{Kind: tree.Map, Data: true, Fields: appendTags(nil, n)}
	sortFields(tags.Fields)
	return tags
}

func appendTags(tags []tree.Field, n *tree.Node) []tree.Field {
	for _, f := range n.Entries() {
		if f.Value.Is(tree.List) || f.Value.Is(tree.Map) {
			tags = appendTags(tags, f.Value)
		} else {
			tags = append(tags, tree.Field{Key: f.Key, Value: f.Value})
		}
	}
	for _, item := range n.Elements() {
		if key := tagKey(item); key != "" {
			value := cmp.Or(item.Get("Value"), item.Get("value"), item.Get("TagValue"))
			if value == nil {
				value = Text("")
			}
			tags = append(tags, tree.Field{Key: key, Value: value})
		} else {
			// EC2's TagSpecifications keep them one level down.
			tags = appendTags(tags, item.Get("Tags"))
		}
	}
	return tags
}

func tagKey(item *tree.Node) string {
	return cmp.Or(item.Get("Key"), item.Get("key"), item.Get("TagKey")).Scalar()
}

// SortedTags returns a list of tags in the order of their keys, which AWS varies, and any other shape as it is.
func SortedTags(n *tree.Node) *tree.Node {
	if !n.Is(tree.List) {
		return n
	}
	out := *n
	out.Items = slices.Clone(n.Items)
	slices.SortStableFunc(out.Items, func(a, b *tree.Node) int { return strings.Compare(tagKey(a), tagKey(b)) })
	return &out
}
