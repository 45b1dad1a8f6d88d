package transform

import (
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// expandLoops unrolls the loops that declare a lookup, and then those that run over one or compute its name.
// Lookups answer from the round before, since loops are unrolled before this one resolves any.
// It returns the limit that was passed, if any.
func (c *collection) expandLoops(earlier map[string]*outcome) *intrinsics.Problem {
	lastKnown := intrinsics.ScopeFunc(func(ref intrinsics.Reference) intrinsics.Answer {
		l := c.find(ref.Name)
		if l == nil {
			return intrinsics.Answer{}
		}
		c.shapedByLookups = c.shapedByLookups || !ref.Vague
		c.wanted.add(l.Name, ref)
		return l.answer(earlier[ref.Name], ref)
	})
	scope := func(ref intrinsics.Reference) intrinsics.Answer { return c.orParameter(lastKnown, ref) }

	// A loop in Conditions that cannot be unrolled is a mistake only if a lookup needs what it defines.
	in := c.interpret(scope)
	c.conditions = in.Expand(c.conditions, intrinsics.Expansion{Path: []string{"Conditions"}, Scope: lastKnown, Needed: func(*tree.Node) bool { return true }}).Node
	if in.Overrun() != nil {
		return in.Overrun()
	}
	in = c.interpret(scope)
	c.expandSection(in, "Resources", intrinsics.Expansion{
		Needed: func(body *tree.Node) bool { return cfn.AnyEntry(body, cfn.IsLookup) },
		Within: cfn.IsLookup,
		Scope: intrinsics.ScopeFunc(func(ref intrinsics.Reference) intrinsics.Answer {
			if ref.Vague {
				// Computed names are tested below, once the lookups' own are exact.
				return intrinsics.Answer{}
			}
			return lastKnown(ref)
		}),
	})
	if in.Overrun() != nil {
		return in.Overrun()
	}
	c.names = declare(c.expanded)
	for _, section := range c.expanded.Fields {
		if cfn.TakesReferences(section.Key) {
			c.expandSection(in, section.Key, intrinsics.Expansion{Scope: lastKnown})
		}
	}
	if in.Overrun() != nil {
		return in.Overrun()
	}
	c.names = declare(c.expanded)
	c.uses = slices.DeleteFunc(c.uses, c.takeAsInput)
	return nil
}

// takeAsInput reports whether a loop's value went into another lookup, which makes it an input and not a use.
func (c *collection) takeAsInput(use intrinsics.Use) bool {
	if len(use.Path) < 2 || use.Path[0] != "Resources" {
		return false
	}
	l, source := c.named(use.Path[1]), c.find(use.Name)
	if l != nil && source != nil {
		l.inputs = append(l.inputs, source)
	}
	return l != nil
}

func (c *collection) expandSection(in *intrinsics.Interpreter, name string, how intrinsics.Expansion) {
	how.Path = []string{name}
	how.Declared = func(name string) bool { return c.Resources[name] != nil || c.find(name) != nil }
	out := in.Expand(c.expanded.Get(name), how)
	c.expanded = c.expanded.With(name, out.Node)
	c.uses = append(c.uses, out.Uses...)
	c.findings.report(c.scope, how.Path, out.Problems)
	if out.Pending && c.pending == nil {
		c.pending = how.Path
	}
}

// refuseMalformedLoops fails each loop with the wrong arguments that declares or uses a lookup. It cannot be
// unrolled, and as plain data it would have answers put among its arguments. Any other is left to CloudFormation.
func (f *findings) refuseMalformedLoops(template *tree.Node, usesLookup func(intrinsics.Part) bool) {
	reported := map[int]bool{}
	for _, finding := range *f {
		reported[finding.Line] = reported[finding.Line] || finding.Code == diag.InvalidLoop
	}
	var visit func(p intrinsics.Part, section string)
	visit = func(p intrinsics.Part, section string) {
		line := int(p.Origin.Line)
		switch {
		case p.Value.Data:
		case p.Role != intrinsics.MapEntry || !intrinsics.IsLoopKey(p.Key):
			intrinsics.Walk(p.Value, p.Loops, func(inner intrinsics.Part) { visit(inner, section) })
		case !reported[line] && (p.Value.Any(cfn.IsLookup) || usesLookup(p)):
			f.fail(diag.InvalidLoop, []string{section}, section, line, "Write it as [identifier, list, {key: value}].", "%s has the wrong arguments", p.Key)
		}
	}
	intrinsics.Walk(template, nil, func(section intrinsics.Part) {
		if cfn.TakesReferences(section.Key) && section.Value.Any(intrinsics.HoldsLoop) {
			visit(section, section.Key)
		}
	})
}
