package tree

import "slices"

// Map returns n with each item, or each field's value, replaced by what change gives for it. Nil takes it out.
// It copies only if something changes, and otherwise returns n itself.
func (n *Node) Map(change func(*Node) *Node) *Node {
	return n.MapKeyed(func(f Field) *Node { return change(f.Value) })
}

// MapKeyed is Map for a change that needs the key. An item of a list has none.
func (n *Node) MapKeyed(change func(Field) *Node) *Node {
	if n == nil {
		return nil
	}
	var (
		items  []*Node
		fields []Field
	)
	for i, item := range n.Items {
		if changed := change(Field{Value: item}); changed != item {
			if items == nil {
				items = slices.Clone(n.Items)
			}
			items[i] = changed
		}
	}
	for i, f := range n.Fields {
		if changed := change(f); changed != f.Value {
			if fields == nil {
				fields = slices.Clone(n.Fields)
			}
			fields[i].Value = changed
		}
	}
	if items == nil && fields == nil {
		return n
	}
	out := *n
	out.Items = slices.DeleteFunc(items, func(item *Node) bool { return item == nil })
	out.Fields = slices.DeleteFunc(fields, func(f Field) bool { return f.Value == nil })
	return &out
}

// Copy returns a tree that shares no node with n. Edit may change each new node, and gets the inner ones first.
func (n *Node) Copy(edit func(*Node)) *Node {
	out := *n.Map(func(child *Node) *Node { return child.Copy(edit) })
	edit(&out)
	return &out
}

// Plain returns a copy of the values alone: it has no origins, and nothing in it is marked as looked up.
func (n *Node) Plain() *Node {
	return n.Copy(func(part *Node) {
		part.Data, part.Origin, part.Mix = false, Origin{}, nil
		for i, f := range part.Fields {
			part.Fields[i] = Field{Key: f.Key, Value: f.Value}
		}
	})
}
