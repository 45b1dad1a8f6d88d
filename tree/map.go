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
	out := n
	own := func() *Node {
		if out == n {
			copied := *n
			copied.Items, copied.Fields, out = slices.Clone(n.Items), slices.Clone(n.Fields), &copied
		}
		return out
	}
	for i, item := range n.Items {
		if changed := change(Field{Value: item}); changed != item {
			own().Items[i] = changed
		}
	}
	for i, f := range n.Fields {
		if changed := change(f); changed != f.Value {
			own().Fields[i].Value = changed
		}
	}
	if out != n {
		out.Items = slices.DeleteFunc(out.Items, func(item *Node) bool { return item == nil })
		out.Fields = slices.DeleteFunc(out.Fields, func(f Field) bool { return f.Value == nil })
	}
	return out
}

// Without returns a list without the items that pass a test, or nil if that takes out the last one.
// Any other value stands for a list of one, as it may in DependsOn or Transform.
func (n *Node) Without(test func(*Node) bool) *Node {
	if n.Is(List) {
		out := *n
		if out.Items = slices.DeleteFunc(slices.Clone(n.Items), test); len(out.Items) > 0 || len(n.Items) == 0 {
			return &out
		}
	} else if n != nil && !test(n) {
		return n
	}
	return nil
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
