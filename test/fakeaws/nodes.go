package fakeaws

import (
	"bytes"
	"encoding/xml"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// object builds a map. Its nil values are left out.
type object map[string]*tree.Node

func (o object) node() *tree.Node {
	out := tree.NewMap()
	for _, key := range slices.Sorted(maps.Keys(o)) {
		if o[key] != nil {
			out.Fields = append(out.Fields, tree.Field{Key: key, Value: o[key]})
		}
	}
	return out
}

// pick returns the named properties.
func pick(properties *tree.Node, names ...string) object {
	picked := object{}
	for _, name := range names {
		picked[name] = properties.Get(name)
	}
	return picked
}

func str(text string) *tree.Node { return tree.NewString(text) }

func nonEmpty(text string) *tree.Node {
	if text == "" {
		return nil
	}
	return str(text)
}

func each[T any](items []T, convert func(T) *tree.Node) *tree.Node {
	list := tree.NewList()
	for _, item := range items {
		list.Items = append(list.Items, convert(item))
	}
	return list
}

func texts(list *tree.Node) []string {
	var out []string
	for _, item := range list.Elements() {
		out = append(out, item.Scalar())
	}
	return out
}

func at(n *tree.Node, path string) *tree.Node {
	for key := range strings.SplitSeq(path, ".") {
		n = n.Get(key)
	}
	return n
}

// without removes a dotted path, through lists.
func without(n *tree.Node, path string) *tree.Node {
	if n.Is(tree.List) {
		return each(n.Items, func(item *tree.Node) *tree.Node { return without(item, path) })
	}
	key, rest, nested := strings.Cut(path, ".")
	switch {
	case n.Get(key) == nil:
		return n
	case nested:
		return n.With(key, without(n.Get(key), rest))
	}
	return n.With(key, nil)
}

func atoi(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// dialect is how a service names XML elements. The zero dialect keeps keys, and calls the items of a list "member".
type dialect struct {
	field func(key string) string
	// item may return "" for a list whose items each take the list's own name.
	item func(list string) string
}

func (d dialect) document(root string, content object) []byte {
	if d.field == nil {
		d.field = func(key string) string { return key }
	}
	if d.item == nil {
		d.item = func(string) string { return "member" }
	}
	var out bytes.Buffer
	d.write(&out, root, content.node())
	return out.Bytes()
}

func (d dialect) write(out *bytes.Buffer, name string, n *tree.Node) {
	if n.Is(tree.List) && d.item(name) == "" {
		for _, item := range n.Items {
			d.write(out, name, item)
		}
		return
	}
	out.WriteString("<" + name + ">")
	_ = xml.EscapeText(out, []byte(n.Text)) // a Buffer never fails
	for _, item := range n.Items {
		d.write(out, d.item(name), item)
	}
	for _, f := range n.Fields {
		d.write(out, d.field(f.Key), f.Value)
	}
	out.WriteString("</" + name + ">")
}
