// Package props reads resource properties: paths, tags, order and JMESPath.
package props

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

// Index returns the number that a path segment of digits stands for.
func Index(segment string) (int, bool) {
	if digits(segment) == 0 {
		return 0, false // most segments are names, and ParseUint's error allocates
	}
	i, err := strconv.ParseUint(segment, 10, 31)
	return int(i), err == nil
}

// Get returns the value at a dotted path, or nil. A name applied to a list
// maps over it, and the result is one flat list.
func Get(n *tree.Node, path string) *tree.Node {
	switch {
	case path == "":
		return n
	case n.Is(tree.Map):
		return Get(step(n, path))
	case !n.Is(tree.List):
		return nil
	}
	first, rest, _ := strings.Cut(path, ".")
	if i, ok := Index(first); ok {
		if i >= len(n.Items) {
			return nil
		}
		return Get(n.Items[i], rest)
	}
	var values []*tree.Node
	for _, item := range n.Items {
		if value := Get(item, path); value != nil {
			values = append(values, value)
		}
	}
	if len(values) == 0 && len(n.Items) > 0 {
		return nil
	}
	return Flat(values)
}

// step takes the longest key of a map that path starts with, since keys may hold dots.
func step(n *tree.Node, path string) (value *tree.Node, rest string) {
	longest := -1
	for _, f := range n.Entries() {
		if len(f.Key) > longest && Under(path, f.Key) {
			value, longest = f.Value, len(f.Key)
		}
	}
	return value, path[min(longest+1, len(path)):]
}

// GetOutsideLists is Get for paths that cross no list, and nil for the others.
func GetOutsideLists(n *tree.Node, path string) *tree.Node {
	for path != "" && n != nil {
		n, path = step(n, path)
	}
	return n
}

// Flat returns a looked-up list of the values, with the items of those that are lists.
func Flat(values []*tree.Node) *tree.Node {
	list := &tree.Node{Kind: tree.List, Data: true}
	for _, value := range values {
		if value.Is(tree.List) {
			list.Items = append(list.Items, value.Items...)
		} else {
			list.Items = append(list.Items, value)
		}
	}
	return list
}

// Under reports whether path is parent or leads through it.
func Under(path, parent string) bool {
	return strings.HasPrefix(path, parent) && (len(path) == len(parent) || path[len(parent)] == '.')
}

// Plain returns a path without its list indexes, as the catalog spells it.
func Plain(path string) string {
	if !strings.ContainsAny(path, "0123456789") {
		return path
	}
	return strings.Join(slices.DeleteFunc(strings.Split(path, "."), func(segment string) bool {
		_, ok := Index(segment)
		return ok
	}), ".")
}

// Exists reports whether a value is more than absent, "", [] or {}.
func Exists(n *tree.Node) bool {
	return n != nil && len(n.Text)+len(n.Items)+len(n.Fields) > 0
}

// Description is what the catalog says of a path.
type Description struct {
	// Property is nil if the catalog does not have the path.
	Property *catalog.Property
	// Mapped is set if the path maps over a list.
	Mapped bool
	// RefersTo has the types that the value names.
	RefersTo []string
	// Stray is the first segment that the catalog does not have, and Choices are those it has there.
	Stray   string
	Choices []string
}

// Describe follows a path through the catalog.
func Describe(at *catalog.Property, path string) Description {
	var d Description
	for segments := strings.Split(path, "."); len(segments) > 0 && at.Kind != catalog.Any; {
		_, isIndex := Index(segments[0])
		switch {
		case at.Kind == catalog.List && isIndex:
			at, segments = at.Item, segments[1:]
		case at.Kind == catalog.List && at.Item.Kind != catalog.List:
			at, d.Mapped = at.Item, true
		case at.Kind == catalog.FreeMap && len(segments) == 1:
			at, segments = at.Item, nil
		case at.Kind == catalog.FreeMap, at.Kind == catalog.List:
			// Where the key ends depends on the keys that exist.
			at = &catalog.Property{}
		case at.Fields[segments[0]] != nil:
			at, segments, d.RefersTo = at.Fields[segments[0]], segments[1:], nil
		default:
			return Description{Stray: segments[0], Choices: slices.Sorted(maps.Keys(at.Fields))}
		}
		if len(at.RefersTo) > 0 {
			d.RefersTo = at.RefersTo
		}
	}
	d.Property = at
	return d
}

// Innermost returns the shape of the value or, for a list, of its items. It is Any if the catalog lacks the path.
func (d Description) Innermost() catalog.Kind {
	at := d.Property
	// Lists may hold themselves, so the depth is bounded.
	for depth := 0; at != nil && depth < 3; at, depth = at.Item, depth+1 {
		if at.Kind != catalog.List {
			return at.Kind
		}
	}
	return catalog.Any
}

// Kind returns the kind of value that Get gives, with String for any scalar, or Unknown.
func (d Description) Kind() tree.Kind {
	switch {
	case d.Property == nil:
	case d.Mapped, d.Property.Kind == catalog.List:
		return tree.List
	case d.Property.Kind == catalog.Scalar:
		return tree.String
	case d.Property.Kind == catalog.Object:
		return tree.Map
	}
	// A free-form object may come as a JSON string.
	return tree.Unknown
}
