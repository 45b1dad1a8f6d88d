package project

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/tree"
)

// Risk is a lookup that is neither kept nor guarded, and whose next answer could replace or delete a resource.
type Risk struct {
	Stack  *Stack
	Lookup string
	// Keep is the setting that would hold its answer. It is IfReplacing for a lookup with Keep: Never. Any
	// other is followed because its own template shows no harm, which IfReplacing would not see either.
	Keep keep.Mode
	// Warning and Pin are set if such a resource holds data, and the lookup has no Assert.
	// Pin has the properties that stop a deployment with another answer.
	Warning diag.Diagnostic
	Pin     *tree.Node
}

// Name returns the lookup's name, after the nested stacks that lead to it.
func (r Risk) Name() string { return r.Stack.nameOf(r.Lookup) }

// Risks returns those of the stack and all beneath it.
func (s *Stack) Risks(ctx context.Context) (risks []Risk, _ error) {
	for _, stack := range s.Followed() {
		for _, l := range stack.Output.Lookups {
			if l.Result == nil || l.Computed || l.Kept || l.Guarded || l.Result.Earlier {
				continue
			}
			if ctx.Err() != nil {
				return nil, stack.OutOfTime()
			}
			if risk, found := stack.risk(l); found {
				risks = append(risks, risk)
			}
		}
	}
	return risks, nil
}

// harms returns the places where another value of an attribute could replace or delete a resource that exists.
// As for IfReplacing, a place that cannot be judged counts.
func (s *Stack) harms(lookup, attribute string) []Destination {
	uses := slices.Concat(s.Analysis.Uses(), slices.DeleteFunc(s.Analysis.UsesOf(lookup), func(use impact.Use) bool { return use.Input == "" }))
	uses = slices.DeleteFunc(uses, func(use impact.Use) bool { return use.Lookup != lookup || use.Attribute != attribute })
	return slices.DeleteFunc(s.follow(uses...), func(d Destination) bool {
		analysis := d.Stack.Analysis
		return !d.Effect.Harms() || analysis.Unrolled().Get("Resources").Get(d.Resource) != nil && !live(analysis, "Resources", d.Resource)
	})
}

func (s *Stack) risk(l transform.Lookup) (Risk, bool) {
	var (
		attributes, holders, losers []string
		harmful                     bool
	)
	risk, verb, deeds := Risk{Stack: s, Lookup: l.Name, Keep: keep.Always}, "could", map[string]bool{}
	for _, attribute := range l.Attributes {
		for _, d := range s.harms(l.Name, attribute) {
			if harmful = true; l.OptedOut {
				risk.Keep = keep.IfReplacing
			}
			if !d.Stateful || d.ByLookup || d.Effect < catalog.MayReplace {
				continue
			}
			if d.Effect == catalog.Replaces && !d.Indirect {
				verb = "would"
			}
			if d.Effect == catalog.Deletes {
				deeds["delete"] = true
			} else {
				deeds["replace"] = true
			}
			if attributes, holders = append(attributes, attribute), append(holders, d.Holder()); d.LosesData() {
				losers = append(losers, d.Holder())
			}
		}
	}
	if len(holders) == 0 || l.Query.Has("Assert") {
		return risk, harmful
	}
	data, pinned := ", though a policy keeps the old data", "an Assert"
	if len(losers) > 0 {
		data, holders = ", and the data held there", losers
	}
	holders = slices.Compact(slices.Sorted(slices.Values(holders)))
	if risk.Pin = pin(l, attributes); risk.Pin.Get("Expect") != nil {
		pinned += " and a stricter Expect"
	}
	risk.Warning = s.Located(diag.Diagnostic{
		Code: diag.CouldLoseData, Warning: true, File: s.Name, Line: l.Line, Subject: risk.Name(),
		Cause: fmt.Sprintf("another answer %s %s %s%s", verb, strings.Join(slices.Sorted(maps.Keys(deeds)), " or "), diag.Some(holders, 5), data),
		Fix:   fmt.Sprintf("Set Keep: %s, or stop such a deployment with %s in the lookup's Properties.", risk.Keep, pinned),
	})
	return risk, true
}

// pin holds a lookup to the resources that it found, and to those of their values that matter.
func pin(l transform.Lookup, attributes []string) (properties *tree.Node) {
	q, identifiers := l.Query, l.Result.Identifiers()
	assert := tree.NewMap()
	for _, path := range q.Type.Identifier {
		var values []*tree.Node
		for _, identifier := range identifiers {
			values = append(values, tree.NewString(q.Type.IdentifierParts(identifier)[path]))
		}
		assert = assert.With(path, anyOf(values))
	}
	// Values can change under one identifier, as an SSM parameter's does.
	for _, attribute := range attributes {
		shape, _ := q.Shape(attribute) // one that is refused reads nothing
		for _, path := range shape.Reads {
			if test := testFor(l, path); test != nil {
				assert = assert.With(path, test)
			}
		}
	}
	// An Assert passes when a resource that it names is gone.
	switch count := tree.NewInt(len(identifiers)); {
	case len(identifiers) == 0, q.Identifiers != nil:
	case q.Expect.List:
		properties = properties.With("Expect", tree.NewMap().With("Min", count).With("Max", count))
	case q.Expect.Min == 0 && q.Default == nil:
		properties = properties.With("Expect", tree.NewString("One"))
	}
	return properties.With("Assert", assert)
}

// testFor returns a test that the matches pass with today's values at a path, or nil if none can be written.
func testFor(l transform.Lookup, path string) *tree.Node {
	value, _ := l.Result.Attribute(path)
	_, shadowed := l.Query.Attributes[path]
	matches := len(l.Result.Identifiers())
	empty := func(part *tree.Node) bool { return !part.IsScalar() && !props.Exists(part) }
	switch {
	case value == nil, matches == 0, shadowed, value.Any(empty):
		return nil
	case !l.Query.Expect.List:
		return value
	case len(value.Items) != matches, slices.ContainsFunc(value.Items, func(item *tree.Node) bool { return !item.IsScalar() }):
		return nil
	}
	return anyOf(value.Items)
}

// anyOf returns the test that passes those scalars. With none, it passes no resource at all.
func anyOf(values []*tree.Node) *tree.Node {
	values = slices.Clone(values)
	slices.SortFunc(values, func(a, b *tree.Node) int { return props.Natural(a.Text, b.Text) })
	switch values = slices.CompactFunc(values, (*tree.Node).Equal); len(values) {
	case 0:
		return tree.NewMap().With("Exists", tree.NewBool(false))
	case 1:
		return values[0]
	}
	return tree.NewMap().With("AnyOf", tree.NewList(values...))
}
