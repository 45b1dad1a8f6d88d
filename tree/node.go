// Package tree holds the one value type that templates, filters and looked-up
// properties share: JSON that remembers key order, number spelling and origin.
//
// Trees are shared freely between goroutines, so nothing changes a Node once it
// is built. A function that needs a different tree copies the part that differs.
package tree

import (
	"slices"
	"strconv"
)

// Kind is the JSON type of a Node.
type Kind uint8

// The kinds of Node.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
	// Unknown stands for a value that cannot be known yet. It has no JSON form.
	Unknown
)

// Origin says where a value was written. The zero Origin means nowhere.
type Origin struct {
	// Line counts from 1.
	Line int32
	// Layout belongs to the reader, which finds comments and quoting by it when it writes the tree back.
	Layout int32
}

// Node is one value. A nil *Node is an absent value, and the methods accept it.
type Node struct {
	Kind Kind
	// Data marks what came from a lookup. It is never read as a function or an operator.
	Data   bool
	Origin Origin
	// Text is a string's content, a number's JSON spelling, or "true" or "false".
	Text   string
	Items  []*Node
	Fields []Field
	// Mix is set on a String of which only a part was looked up. Pieces reads it.
	Mix *Mix
	// Rest, which may be nil, is what is left of the expression that an Unknown stands for.
	Rest *Rest
}

// Rest is a call that could not be evaluated to its end. Without a Function, not even that much is known.
type Rest struct {
	Function string
	// Arguments are evaluated as far as they could be. One that came to AWS::NoValue is nil.
	Arguments []*Node
	// Why says what is wrong, if anything is.
	Why string
}

// Field is one entry of a Map.
type Field struct {
	Key   string
	Value *Node
	// Origin is that of the key.
	Origin Origin
	// Mix is set if a loop put looked-up text in the key. Pieces reads it.
	Mix *Mix
}

// NewString returns a String.
func NewString(text string) *Node { return &Node{Kind: String, Text: text} }

// NewBool returns a Bool.
func NewBool(b bool) *Node { return &Node{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewInt returns a Number.
func NewInt(i int) *Node { return &Node{Kind: Number, Text: strconv.Itoa(i)} }

// NewList returns a List.
func NewList(items ...*Node) *Node { return &Node{Kind: List, Items: items} }

// NewStrings returns a List of Strings.
func NewStrings(texts []string) *Node {
	items := make([]*Node, len(texts))
	for i, text := range texts {
		items[i] = NewString(text)
	}
	return NewList(items...)
}

// NewMap returns a Map. The keys must differ.
func NewMap(fields ...Field) *Node { return &Node{Kind: Map, Fields: fields} }

// Is reports whether n is present and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// IsScalar reports whether n is a string, a number or a boolean.
func (n *Node) IsScalar() bool { return n.Is(String) || n.Is(Number) || n.Is(Bool) }

// Scalar returns the text of a scalar, and "" for anything else.
func (n *Node) Scalar() string {
	if !n.IsScalar() {
		return ""
	}
	return n.Text
}

// Entries returns the fields of a Map, and nil for anything else.
func (n *Node) Entries() []Field {
	if !n.Is(Map) {
		return nil
	}
	return n.Fields
}

// Elements returns the items of a List, and nil for anything else.
func (n *Node) Elements() []*Node {
	if !n.Is(List) {
		return nil
	}
	return n.Items
}

// Get returns the value of a Map's key, or nil.
func (n *Node) Get(key string) *Node {
	for _, f := range n.Entries() {
		if f.Key == key {
			return f.Value
		}
	}
	return nil
}

// With returns a copy of a Map, or a new Map if n is nil, in which key has that
// value. A new key goes last. A nil value removes the key.
func (n *Node) With(key string, value *Node) *Node {
	out := Node{Kind: Map}
	if n != nil {
		out = *n
	}
	out.Fields = slices.Clone(out.Fields)
	i := slices.IndexFunc(out.Fields, func(f Field) bool { return f.Key == key })
	switch {
	case i >= 0 && value == nil:
		out.Fields = slices.Delete(out.Fields, i, i+1)
	case i >= 0:
		out.Fields[i].Value = value
	case value != nil:
		out.Fields = append(out.Fields, Field{Key: key, Value: value})
	}
	return &out
}

// Any reports whether test holds for n or for anything inside it.
func (n *Node) Any(test func(*Node) bool) bool {
	if n == nil {
		return false
	}
	if test(n) {
		return true
	}
	for _, item := range n.Items {
		if item.Any(test) {
			return true
		}
	}
	for i := range n.Fields {
		if n.Fields[i].Value.Any(test) {
			return true
		}
	}
	return false
}

// Known reports whether no part of n is Unknown.
func (n *Node) Known() bool {
	return !n.Any(func(part *Node) bool { return part.Kind == Unknown })
}

// Equal reports whether two trees hold the same values, with keys in the same order.
func (n *Node) Equal(other *Node) bool {
	if n == other || n == nil || other == nil {
		return n == other
	}
	return n.Kind == other.Kind && n.Text == other.Text &&
		slices.EqualFunc(n.Items, other.Items, (*Node).Equal) &&
		slices.EqualFunc(n.Fields, other.Fields, func(a, b Field) bool {
			return a.Key == b.Key && a.Value.Equal(b.Value)
		})
}
