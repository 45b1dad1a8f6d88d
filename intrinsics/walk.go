package intrinsics

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// Part is a value directly inside a map or a list. An Fn::ForEach gives two, both under its key: its list, and then its body.
type Part struct {
	tree.Field
	Role Role
	// Index is that of a ListItem.
	Index int
	// Loops has the identifiers that the value can use, the innermost last.
	Loops []string
}

// Role says what a Part is.
type Role uint8

// The roles of a Part.
const (
	MapEntry Role = iota
	ListItem
	LoopList
	// LoopBody is a map, whose entries will stand where the loop stands.
	LoopBody
)

// Walk visits the parts of n, which lies in loops with those identifiers. To go deeper, visit calls Walk again.
func Walk(n *Node, loops []string, visit func(Part)) {
	for i, item := range n.Elements() {
		visit(Part{tree.Field{Value: item}, ListItem, i, loops})
	}
	for _, f := range n.Entries() {
		identifier, body := Loop(f)
		if body == nil {
			visit(Part{Field: f, Loops: loops})
			continue
		}
		f.Value = f.Value.Items[1]
		visit(Part{Field: f, Role: LoopList, Loops: loops})
		f.Value = body
		visit(Part{Field: f, Role: LoopBody, Loops: append(slices.Clip(loops), identifier)})
	}
}

// Map is Walk, and returns n with each part replaced by what change gives for it, or n itself if none changes.
// Nil takes a part out, and with a part of a loop the whole loop.
func Map(n *Node, loops []string, change func(Part) *Node) *Node {
	index := -1
	return n.MapKeyed(func(f tree.Field) *Node {
		if index++; n.Kind == tree.List {
			return change(Part{f, ListItem, index, loops})
		}
		identifier, body := Loop(f)
		if body == nil {
			return change(Part{Field: f, Loops: loops})
		}
		loop := f.Value
		f.Value = loop.Items[1]
		list := change(Part{Field: f, Role: LoopList, Loops: loops})
		f.Value = body
		body = change(Part{Field: f, Role: LoopBody, Loops: append(slices.Clip(loops), identifier)})
		if list == nil || body == nil {
			return nil
		}
		return withItems(loop, loop.Items[0], list, body)
	})
}

// HoldsLoop reports whether a map has an entry that is named like a loop, well formed or not.
func HoldsLoop(n *Node) bool {
	for i := range n.Fields {
		if IsLoopKey(n.Fields[i].Key) {
			return true
		}
	}
	return false
}

// IsLoopKey reports whether a key, or a step of a path, names an Fn::ForEach.
func IsLoopKey(key string) bool { return strings.HasPrefix(key, loopPrefix) }
