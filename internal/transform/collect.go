package transform

import (
	"cmp"
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// collection is a template's lookups, before any is asked.
type collection struct {
	*scope
	// expanded is the template with the loops unrolled that must be.
	expanded *tree.Node
	// conditions has every loop unrolled, since a lookup may need a condition that a loop defines.
	conditions *tree.Node
	// uses are those of the lookups that unrolled loops ran over.
	uses     []intrinsics.Use
	findings findings
	// referenced counts the references to lookups that are left, which is about how many uses there will be.
	referenced int
	// pending leads to the first section with a loop that still waits for a value.
	pending []string
	// shapedByLookups is set if a loop runs over a lookup, and tooLarge if the template is past a limit.
	shapedByLookups, tooLarge bool
}

// collect finds the lookups, what each waits for, and the attributes that the template wants of it.
func collect(r *run) *collection {
	c := &collection{
		scope:    &scope{names: declare(r.Template), given: r.parameters, wanted: r.attributes},
		expanded: r.Template, conditions: cfn.Section(r.Template, "Conditions"),
	}
	if r.hasLoops {
		if overrun := c.expandLoops(r.outcomes); overrun != nil {
			c.findings, c.tooLarge = overrunFinding(overrun, largest(c.lookups, c.uses)), true
			return c
		}
	}
	if c.tooLarge = len(c.lookups) > maxLookups; c.tooLarge {
		c.findings.fail(diag.TooLarge, nil, "Resources", c.lookups[maxLookups].Line, "Use one lookup with Expect: OneOrMore in place of many, or split the template.",
			"there are %d lookups, and a template may have %d", len(c.lookups), maxLookups)
		return c
	}
	in, literally := c.interpret(c.valueOf), c.interpret(c.literal(nil))
	if r.hasLoops {
		c.findings.refuseMalformedLoops(c.expanded, func(loop intrinsics.Part) (uses bool) {
			c.references(in, loop.Value, loop.Loops, func(*lookup, intrinsics.Reference, tree.Origin) { uses = true })
			return uses
		})
	}
	defaults := c.takeSettings(cmp.Or(r.Settings, cfn.Settings(r.Template)), in)
	for _, l := range c.lookups {
		c.foldPrivateInputs(l, in)
	}
	for _, l := range c.lookups {
		l.defaults = defaults
		c.checkForm(l)
		c.trace(l, in, literally)
	}
	want := func(l *lookup, ref intrinsics.Reference, _ tree.Origin) {
		c.wanted.add(l.Name, ref)
		c.referenced++
	}
	// Keys name lookups only in properties.
	elsewhere := c.interpret(c.valueOf)
	elsewhere.InKeys = nil
	for _, section := range c.expanded.Fields {
		if section.Key == sam.GlobalsSection {
			c.references(in, section.Value, nil, want)
		} else if section.Key != "Resources" && cfn.TakesReferences(section.Key) {
			c.references(elsewhere, section.Value, nil, want)
		}
	}
	for _, f := range c.expanded.Get("Resources").Fields {
		if l := c.find(f.Key); l != nil && l.folds != nil {
			f.Value = l.body.Get("Properties")
		} else if cfn.IsLookup(f.Value) {
			f.Value = f.Value.Get("Properties")
		} else if metadata := f.Value.Get("Metadata"); metadata != nil {
			c.references(elsewhere, metadata, nil, want)
			f.Value = f.Value.With("Metadata", nil)
		}
		c.references(in, tree.NewMap(f), nil, want)
	}
	c.wantFolded()
	return c
}

func (c *collection) interpret(scope intrinsics.ScopeFunc) *intrinsics.Interpreter {
	return &intrinsics.Interpreter{
		Context:    c.given.ctx,
		Scope:      scope,
		Given:      intrinsics.ScopeFunc(c.given.atHand),
		InKeys:     func(name string) bool { return c.IsLookup(name) },
		Conditions: c.conditions,
		Mappings:   cfn.Section(c.expanded, "Mappings"),
	}
}

// references visits the references to lookups in a part of the template.
func (n names) references(in *intrinsics.Interpreter, part *tree.Node, loops []string, visit func(*lookup, intrinsics.Reference, tree.Origin)) {
	in.References(part, loops, func(ref intrinsics.Reference, at tree.Origin) {
		if l := n.find(ref.Name); l != nil {
			visit(l, ref, at)
		}
	})
}

// trace finds the lookups that one depends on, and reads it as far as it is literal.
func (c *collection) trace(l *lookup, in, literally *intrinsics.Interpreter) {
	l.after = append(l.after, c.lookupsAmong(cfn.Consulted(in, in.Scope, func(scope intrinsics.Scope) {
		c.references(in, l.body.Get("Properties"), l.loops, func(_ *lookup, ref intrinsics.Reference, _ tree.Origin) { scope.Resolve(ref) })
	}))...)
	if len(l.loops) > 0 {
		literally = c.interpret(c.literal(l.loops))
	}
	consulted := cfn.Consulted(literally, literally.Scope, func(scope intrinsics.Scope) {
		if condition := l.body.Get("Condition"); condition != nil {
			literally.Decide(condition, scope)
		}
		l.literal = evaluate(l, literally, scope)
	})
	l.mode = l.literal.keep
	l.MayKeep = l.mode != keep.Never && l.mode != keep.NotWritten
	consulted = slices.DeleteFunc(consulted, func(name string) bool { return slices.Contains(l.loops, name) })
	byLoops := l.inputs
	l.inputs = slices.Concat(l.inputs, l.after, c.lookupsAmong(consulted))
	c.traceReads(l, in, byLoops)
}
