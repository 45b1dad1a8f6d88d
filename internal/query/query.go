// Package query is the lookup language: it parses a lookup's properties against
// the catalog, plans the search, and tests resources. It does no I/O.
package query

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// Query is a parsed lookup. A property whose value is not known is left at its zero value.
type Query struct {
	Type *catalog.Type
	// Identifier is as Cloud Control takes it.
	Identifier string
	// Identifiers takes its place if it is a list. One that is not known is "".
	Identifiers []string
	// Filters come from Tags, Match and Where, and Asserts from Assert.
	Filters, Asserts []*Clause
	Model            *tree.Node
	Owners           []string
	Expect           Expect
	SortBy           string
	Pick             Pick
	// Limit is 0 if there is none.
	Limit  int
	OnePer string
	// Search is TagIndex, or empty.
	Search       string
	AssertUnique string
	Default      *Resource
	// Attributes has a nil expression for one that is not known.
	Attributes                  map[string]*props.Expression
	Region, RoleArn, ExternalID string
	// Doubts are the paths that the catalog lacks. Each is a mistake unless a candidate has it.
	Doubts []Doubt

	// written is the lookup's properties as given.
	written *tree.Node
}

// Expect is how many matches are right.
type Expect struct {
	Min, Max int
	// List is set if the result is a list, even of one.
	List bool
}

// Unlimited is the Max of an Expect that has none.
const Unlimited = math.MaxInt

// Pick is the end of the sorted matches to take.
type Pick string

// The ends.
const (
	First Pick = "First"
	Last  Pick = "Last"
)

// Doubt is a path that the catalog lacks, and what to say if no candidate has it either.
type Doubt struct {
	Path string
	diag.Diagnostic
}

// PropertyNames returns the properties of a lookup.
func PropertyNames() []string {
	return []string{
		"Identifier", "Tags", "Match", "Where", "ResourceModel", "Owners", "Expect", "SortBy", "Pick", "Limit", "OnePer", "Search",
		"Default", "Assert", "AssertUnique", "Attributes", "Region", "RoleArn", "ExternalId",
	}
}

// TemplatePropertyNames adds those that a template's transform takes off a lookup before the search.
func TemplatePropertyNames() []string { return append(PropertyNames(), "Keep", "Revision") }

// Parse reads a lookup's evaluated properties, which may be nil or partly
// tree.Unknown. The Query is usable for checks even if there are findings.
func Parse(t *catalog.Type, properties *tree.Node) (*Query, diag.List) {
	p := parser{Query: &Query{Type: t, Expect: Expect{Min: 1, Max: 1}, written: properties}}
	p.checkLookedUpKeys(properties)
	for _, f := range properties.Entries() {
		switch {
		case !slices.Contains(PropertyNames(), f.Key):
			p.stray(f)
		case f.Value.Is(tree.Null):
			p.fail(f.Origin, "Give it a value, or remove it.", "%s is empty", f.Key)
		case !f.Value.Is(tree.Unknown):
			p.property(f)
		}
	}
	p.implied()
	p.combinations()
	p.checkTagIndex()
	if len(p.findings) == 0 {
		p.feasible()
	}
	return p.Query, p.findings
}

// Has reports whether the lookup sets a property, to a known value or not.
func (q *Query) Has(property string) bool { return q.written.Get(property) != nil }

// Vague reports whether the lookup sets a property to something that is not wholly known.
func (q *Query) Vague(property string) bool {
	return q.written.Is(tree.Unknown) || !q.written.Get(property).Known()
}

// Written returns a property's value as a message quotes it.
func (q *Query) Written(property string) string { return Show(q.written.Get(property)) }

// Line returns the line of a property's value, or 0.
func (q *Query) Line(property string) int { return int(q.origin(property).Line) }

func (q *Query) origin(property string) tree.Origin {
	for _, f := range q.written.Entries() {
		if f.Key == property {
			return f.Origin
		}
	}
	return tree.Origin{}
}

type parser struct {
	*Query
	findings diag.List
}

func finding(code diag.Code, at tree.Origin, fix, format string, args ...any) diag.Diagnostic {
	return diag.Diagnostic{Code: code, Cause: fmt.Sprintf(format, args...), Fix: fix, Line: int(at.Line)}
}

func (p *parser) fail(at tree.Origin, fix, format string, args ...any) {
	p.findings = append(p.findings, finding(diag.InvalidLookup, at, fix, format, args...))
}

func (p *parser) stray(f tree.Field) {
	fix := diag.Suggest(f.Key, TemplatePropertyNames(), "A lookup takes "+strings.Join(TemplatePropertyNames(), ", ")+".")
	switch {
	case slices.Contains(TemplatePropertyNames(), f.Key):
		fix = "Only a lookup in a template can keep its answer."
	case p.Type.Root.Fields[f.Key] != nil:
		fix = "It is a property of " + p.Type.Name + ": move it under Match."
	case f.Key == "JmesPathQuery":
		fix = "Call it Where."
	}
	p.fail(f.Origin, fix, "a lookup has no property %s", f.Key)
}

func (p *parser) combinations() {
	if p.written.Get("Identifier").Is(tree.List) {
		p.chooseAll()
		return
	}
	if p.Has("Pick") && !p.Has("SortBy") {
		p.fail(p.origin("Pick"), "Add SortBy, with the path that says which is first.", "Pick needs SortBy")
	}
	if p.Has("Limit") && !p.Has("SortBy") {
		p.fail(p.origin("Limit"), "Add SortBy, with the path that says which come first.", "Limit needs SortBy")
	}
	if p.Vague("Expect") {
		return
	}
	if p.Has("Pick") && p.Expect.List && !p.Has("OnePer") {
		p.fail(p.origin("Pick"), "Remove Pick, or set Expect to One or ZeroOrOne.", "Pick gives one resource, but Expect asks for a list")
	}
	for _, property := range []string{"Limit", "OnePer"} {
		if p.Has(property) && !p.Vague(property) && !p.Expect.List {
			p.fail(p.origin(property), "Set Expect: OneOrMore; for a single resource, use Pick instead.", "%s gives a list, but Expect asks for one resource", property)
		}
	}
	if p.Limit > 0 && p.Limit < p.Expect.Min {
		p.fail(p.origin("Limit"), "Raise Limit, or lower Min.", "Limit is %d, but Expect asks for at least %d", p.Limit, p.Expect.Min)
	}
	if p.Has("Default") && (p.Expect.List || p.Expect.Min > 0) {
		p.fail(p.origin("Default"), "Set Expect: ZeroOrOne.", "Default stands in only when no match is allowed")
	}
}
