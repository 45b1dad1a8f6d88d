package include

import (
	"context"
	"fmt"
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

type expander struct {
	Input
	ctx context.Context
	out *Expansion
	// size counts the bytes of the snippets so far.
	size int
	// snippets has each one that was read, by name. It is nil for one that could not be parsed.
	snippets map[string]*template.Document
	// ofLookups has the entries that are in a lookup or hold one.
	ofLookups map[keyAt]bool
}

// place is where in the template a node stands.
type place struct{ path []string }

func (x *expander) fail(at *tree.Node, fix, format string, args ...any) {
	x.out.Findings = append(x.out.Findings, diag.Diagnostic{
		Code: diag.InvalidInclude, File: x.Name, Line: int(at.Origin.Line), Cause: fmt.Sprintf(format, args...), Fix: fix,
	})
}

func (x *expander) node(n *tree.Node, at place) *tree.Node {
	if !n.Is(tree.List) && !n.Is(tree.Map) {
		return n
	}
	out := intrinsics.Map(n, nil, func(p intrinsics.Part) *tree.Node {
		if p.Key == functionKey {
			return p.Value
		}
		inner := at
		if p.Role == intrinsics.MapEntry {
			inner.path = append(slices.Clip(at.path), p.Key)
		}
		return x.node(p.Value, inner)
	})
	if !holdsInclude(n) {
		return out
	}
	out = x.expand(out, functionKey, isInclude, at)
	if cfn.IsLookup(out) {
		// The includes themselves are gone from out.
		x.markLookups(n, true)
	}
	return out
}

// transformSection expands the includes that come first in the top-level Transform.
// CloudFormation runs that section in order, so DataLookup would not see what a later one adds.
func (x *expander) transformSection(root *tree.Node) *tree.Node {
	calls := cfn.Transforms(root)
	first := calls
	if other := slices.IndexFunc(calls, func(call *tree.Node) bool { return !isInclude(call) }); other >= 0 {
		first = calls[:other]
	}
	if macro := slices.IndexFunc(calls, cfn.IsMacro); macro >= 0 {
		if late := slices.IndexFunc(calls[macro:], isInclude); late >= 0 {
			x.fail(calls[macro+late], "If it holds or uses a lookup, put it first in Transform.", "this include comes after %s, which does not see what it adds", cfn.MacroOf(root))
			x.out.Findings[len(x.out.Findings)-1].Warning = true
		}
	}
	if len(first) == 0 {
		return root
	}
	return x.expand(root, sectionKey, func(call *tree.Node) bool { return slices.Contains(first, call) }, place{})
}

// expand puts snippets in the place of those calls under one key of a map that are wanted. The other calls stay.
func (x *expander) expand(holder *tree.Node, key string, wanted func(call *tree.Node) bool, at place) *tree.Node {
	position := slices.IndexFunc(holder.Fields, func(f tree.Field) bool { return f.Key == key })
	site := holder.Fields[position]
	calls := callsIn(site.Value)
	present := make(map[string]*tree.Node, len(holder.Fields))
	for _, f := range holder.Fields {
		present[f.Key] = f.Value
	}
	var added []tree.Field
	var staying []*tree.Node
	for _, call := range calls {
		var p *part
		if wanted(call) {
			p = x.read(call, at)
		}
		if p != nil {
			p.call, p.holder, p.site = call, holder, site
		}
		switch {
		case p == nil:
			staying = append(staying, call)
		case !p.root.Is(tree.Map) && len(holder.Fields) == 1 && len(calls) == 1:
			return p.root
		case !x.fits(p, present):
			staying = append(staying, call)
		default:
			for _, f := range p.root.Fields {
				if present[f.Key] == nil {
					added, present[f.Key] = append(added, f), f.Value
				}
			}
		}
	}
	if len(staying) > 0 {
		site.Value = withCalls(site.Value, staying)
		added = append(added, site)
	}
	out := *holder
	out.Fields = slices.Concat(holder.Fields[:position], added, holder.Fields[position+1:])
	return &out
}

// fits reports whether a snippet can be merged with the entries that are present.
func (x *expander) fits(p *part, present map[string]*tree.Node) bool {
	if !p.root.Is(tree.Map) {
		x.fail(p.call, "Make it a map of keys and values, or give the include a key of its own.", "%s is no map, so it cannot be merged with what stands beside it", p.name)
		return false
	}
	for _, f := range p.root.Fields {
		if other := present[f.Key]; other != nil && !other.Equal(f.Value) {
			x.fail(p.call, "Remove or rename one of the two: AWS does not say which would win.",
				"line %d of %s gives %s, which is already here", int(f.Origin.Line)-p.after, p.name, diag.Clip(f.Key, 80))
			return false
		}
	}
	return true
}

// withCalls returns a transform that has those entries, in the form in which it was written.
func withCalls(written *tree.Node, calls []*tree.Node) *tree.Node {
	if !written.Is(tree.List) {
		return calls[0]
	}
	list := *written
	list.Items = calls
	return &list
}
