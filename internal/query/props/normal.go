package props

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

// Normal returns a value as looked-up data that does not depend on the order in
// which AWS wrote it: no nulls, keys sorted, and unordered lists of scalars sorted.
// The shape may be nil.
func Normal(n *tree.Node, shape *catalog.Property) *tree.Node {
	if n == nil || n.Is(tree.Null) {
		return nil
	}
	if shape == nil {
		shape = &catalog.Property{}
	}
	out := &tree.Node{Kind: n.Kind, Text: n.Text, Data: true}
	out.Items = slices.Grow(out.Items, len(n.Items))
	for _, item := range n.Items {
		if item = Normal(item, shape.Item); item != nil {
			out.Items = append(out.Items, item)
		}
	}
	if shape.Unordered && !slices.ContainsFunc(out.Items, func(item *tree.Node) bool { return !item.IsScalar() }) {
		order := Order(out.Items)
		slices.SortFunc(out.Items, func(a, b *tree.Node) int { return cmp.Or(order(a, b), strings.Compare(a.Text, b.Text)) })
	}
	out.Fields = slices.Grow(out.Fields, len(n.Fields))
	for _, f := range n.Fields {
		if value := Normal(f.Value, cmp.Or(shape.Fields[f.Key], shape.Item)); value != nil {
			out.Fields = append(out.Fields, tree.Field{Key: f.Key, Value: value})
		}
	}
	sortFields(out.Fields)
	return out
}

func sortFields(fields []tree.Field) {
	slices.SortStableFunc(fields, func(a, b tree.Field) int { return strings.Compare(a.Key, b.Key) })
}

// Text returns a looked-up string.
func Text(text string) *tree.Node { return &tree.Node{Kind: tree.String, Text: text, Data: true} }
