package include

import (
	"cmp"
	"slices"

	"github.com/datalookup/datalookup/tree"
)

// Restore returns a rewrite of the expanded template, with each include back in the place of a snippet
// that came through unchanged. A snippet that holds or uses a lookup has changed, and so stays written out.
// So does one that has any of the given lines.
func (e *Expansion) Restore(rewritten *tree.Node, writtenOut ...int) *tree.Node {
	if e == nil {
		return rewritten
	}
	r := restorer{Expansion: e, excluded: map[*part]bool{}}
	for _, line := range writtenOut {
		r.excluded[e.partAt(line)] = true
	}
	return r.node(rewritten)
}

type restorer struct {
	*Expansion
	excluded map[*part]bool
}

// source returns the snippet that something came from, if that snippet may be restored.
func (r restorer) source(origin tree.Origin) *part {
	if p := r.partAt(int(origin.Line)); !r.excluded[p] {
		return p
	}
	return nil
}

func (r restorer) node(n *tree.Node) *tree.Node {
	if p := r.source(n.Origin); p != nil && !p.root.Is(tree.Map) && n.Origin == p.root.Origin && n.Equal(p.root) {
		return p.holder
	}
	if n.IsScalar() || n.Data {
		return n
	}
	out := *n.Map(r.node)
	var unchanged []*part
	for _, f := range n.Fields {
		if p := r.source(f.Origin); p != nil && p.root.Is(tree.Map) && !slices.Contains(unchanged, p) && p.startsAt(f) && p.isIn(n) {
			unchanged = append(unchanged, p)
		}
	}
	for _, p := range unchanged {
		out.Fields = p.restoreIn(slices.Clone(out.Fields))
	}
	return &out
}

// startsAt reports whether a field is the first entry of the snippet. In JSON on one line, many share an origin.
func (p *part) startsAt(f tree.Field) bool {
	return len(p.root.Fields) > 0 && f.Key == p.root.Fields[0].Key && f.Origin == p.root.Fields[0].Origin
}

// isIn reports whether a map has every entry of the snippet, as it was.
func (p *part) isIn(n *tree.Node) bool {
	return !slices.ContainsFunc(p.root.Fields, func(f tree.Field) bool { return !f.Value.Equal(n.Get(f.Key)) })
}

// restoreIn takes the snippet's entries out of a map, and adds its include to any others there.
func (p *part) restoreIn(fields []tree.Field) []tree.Field {
	own := func(f tree.Field) bool { return p.has(int(f.Origin.Line)) }
	position := slices.IndexFunc(fields, own)
	fields = slices.DeleteFunc(fields, own)
	site, calls := p.site, []*tree.Node{p.call}
	if i := slices.IndexFunc(fields, func(f tree.Field) bool { return f.Key == site.Key }); i >= 0 {
		calls = append(calls, callsIn(fields[i].Value)...)
		fields, position = slices.Delete(fields, i, i+1), i
	}
	written := callsIn(site.Value)
	rank := func(call *tree.Node) int { return slices.IndexFunc(written, call.Equal) }
	slices.SortStableFunc(calls, func(a, b *tree.Node) int { return cmp.Compare(rank(a), rank(b)) })
	site.Value = withCalls(site.Value, calls)
	return slices.Insert(fields, position, site)
}
