package template

import (
	"slices"

	"github.com/datalookup/datalookup/tree"
)

// WithRoot returns a copy of the document that holds another tree. Embedding in the copy leaves d as it is.
func (d *Document) WithRoot(root *tree.Node) *Document {
	out := *d
	out.Root, out.layouts = root, slices.Clip(d.layouts)
	return &out
}

// Embed returns the tree of another document, made fit to stand in this one: it keeps its comments
// when d is written, and its lines are numbered on from d's last. That makes d longer by as many Lines.
func (d *Document) Embed(other *Document) *tree.Node {
	lines, layouts := int32(d.Lines), int32(len(d.layouts))
	d.Lines, d.layouts = d.Lines+other.Lines, append(d.layouts, other.layouts...)
	move := func(origin *tree.Origin) {
		if origin.Line += lines; origin.Layout > 0 {
			origin.Layout += layouts
		}
	}
	var moved func(n *tree.Node) *tree.Node
	moved = func(n *tree.Node) *tree.Node {
		out := *n
		out.Items, out.Fields = slices.Clone(n.Items), slices.Clone(n.Fields)
		move(&out.Origin)
		for i, item := range out.Items {
			out.Items[i] = moved(item)
		}
		for i, f := range out.Fields {
			out.Fields[i].Value = moved(f.Value)
			move(&out.Fields[i].Origin)
		}
		return &out
	}
	return moved(other.Root)
}

// IsShortForm reports whether a function was written with a YAML tag, as in !Ref Name.
func (d *Document) IsShortForm(n *tree.Node) bool { return d.layoutOf(n.Origin).short }
