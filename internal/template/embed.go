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
	return other.Root.Copy(func(n *tree.Node) {
		move(&n.Origin)
		for i := range n.Fields {
			move(&n.Fields[i].Origin)
		}
	})
}

// IsShortForm reports whether a function was written with a YAML tag, as in !Ref Name.
func (d *Document) IsShortForm(n *tree.Node) bool { return d.layoutOf(n.Origin).short }
