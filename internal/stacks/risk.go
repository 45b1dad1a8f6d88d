package stacks

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/props"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/tree"
)

// Risk is a lookup without an Assert, whose next answer could replace or delete a resource that holds data.
type Risk struct {
	Stack   *Stack
	Lookup  string
	Warning diag.Diagnostic
	// Pin has the properties that hold the lookup to today's answer.
	Pin *tree.Node
}

// Risks returns those of the stack and all beneath it.
func (s *Stack) Risks() (risks []Risk) {
	for _, stack := range s.Followed() {
		for _, l := range stack.Output.Lookups {
			if l.Result == nil || l.Query.Has("Assert") {
				continue
			}
			if risk, found := stack.risk(l); found {
				risks = append(risks, risk)
			}
		}
	}
	return risks
}

func (s *Stack) risk(l transform.Lookup) (Risk, bool) {
	var attributes, holders []string
	verb, deeds := "could", map[string]bool{}
	for _, attribute := range l.Attributes {
		for _, d := range s.DestinationsOf(l.Name, attribute) {
			switchedOff := d.Stack.Analysis.Unrolled().Get("Resources").Get(d.Resource) != nil && !live(d.Stack.Analysis, "Resources", d.Resource)
			if !d.Stateful || d.Effect == impact.Updates || switchedOff {
				continue
			}
			if d.Impact() == Replaces && !d.Indirect {
				verb = "would"
			}
			if d.Impact() == Deletes {
				deeds["delete"] = true
			} else {
				deeds["replace"] = true
			}
			attributes, holders = append(attributes, attribute), append(holders, d.Holder())
		}
	}
	if holders = slices.Compact(slices.Sorted(slices.Values(holders))); len(holders) == 0 {
		return Risk{}, false
	}
	properties, fix := pin(l, attributes), "Pin the answer with an Assert in the lookup's Properties."
	if properties.Get("Expect") != nil {
		fix = "Pin the answer with an Assert and a stricter Expect in the lookup's Properties."
	}
	return Risk{s, l.Name, s.Located(diag.Diagnostic{
		Code: diag.CouldLoseData, Warning: true, File: s.Name, Line: l.Line,
		Subject: strings.Join(append(slices.Clone(s.Path), l.Name), "/"),
		Cause:   fmt.Sprintf("another answer %s %s %s, and the data held there", verb, strings.Join(slices.Sorted(maps.Keys(deeds)), " or "), diag.Some(holders, 5)),
		Fix:     fix,
	}), properties}, true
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
	case len(identifiers) == 0:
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
