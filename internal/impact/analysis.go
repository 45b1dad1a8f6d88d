// Package impact analyses a template without changing it: where a value goes, what another value
// would do to the resources there and to those that depend on them, and whether that is safe.
package impact

import (
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// Subject is the template to analyse. One without lookups needs only Written and Scope.
type Subject struct {
	// Written is the template as its author wrote it. Expanded, if set, is the same with
	// some loops unrolled, and Rewritten has the answers in place of the lookups.
	Written, Expanded, Rewritten *tree.Node
	// Conditions, if set, is that section with its loops unrolled.
	Conditions *tree.Node
	// Lookups has those of Expanded, in order, and Uses the references to them that were replaced.
	Lookups []Lookup
	Uses    []intrinsics.Use
	// Scope gives what is known of parameters and lookups.
	Scope intrinsics.Scope
	// Offline is set if nothing was looked up, so that an unknown value may yet be known at deployment.
	Offline bool
	// Context, if set, stops evaluation when it is done.
	Context context.Context
}

// Lookup is what the analysis needs to know of one.
type Lookup struct {
	// Type is the registry's name for it, or "" if that is not known.
	Name, Type string
	Line       int
	// Query is nil if Type is "". The inputs that are not known are Vague in it. For a
	// type that the catalog cannot read, its Type is SpecOnly and takes any path.
	Query *query.Query
	// Inputs names the lookups that it waits for.
	Inputs   []string
	Answered bool
	// Computed is set for a Lookup::Values, which has no Query.
	Computed bool
}

// Analysis answers questions about one template. It remembers its work, and is for one goroutine.
type Analysis struct {
	subject     Subject
	names       cfn.Names
	interpreter *intrinsics.Interpreter
	types       catalog.Types

	// These are worked out when they are first needed.
	uses         []Use
	replacedAt   map[string][]int
	usesByLookup map[string][]Use
	usesByName   map[string][]Use
	facts        map[string]*catalog.Facts
	samByType    map[string][]tree.Field
	unrolled     *tree.Node
	mentioned    *index
	holding      map[*tree.Node]bool
	computing
}

// Of starts the analysis of a template.
func Of(s Subject) *Analysis {
	if s.Expanded == nil {
		s.Expanded = s.Written
	}
	if s.Rewritten == nil {
		s.Rewritten = s.Expanded
	}
	if s.Conditions == nil {
		s.Conditions = s.Expanded.Get("Conditions")
	}
	a := &Analysis{subject: s, names: cfn.Declared(s.Expanded), types: catalog.Types{}, usesByName: map[string][]Use{}, facts: map[string]*catalog.Facts{}, computing: newComputing()}
	a.interpreter = a.interpret(s.Scope)
	return a
}

func (a *Analysis) interpret(scope intrinsics.Scope) *intrinsics.Interpreter {
	return &intrinsics.Interpreter{
		Scope: scope, InKeys: a.names.IsLookup, Context: a.subject.Context,
		Conditions: a.subject.Conditions, Mappings: cfn.Section(a.subject.Written, "Mappings"),
	}
}

// nothingKnown is the scope that shows all that an expression could depend on.
func nothingKnown(intrinsics.Reference) intrinsics.Answer {
	return intrinsics.Answer{State: intrinsics.Unknown}
}

// lookup returns the lookup that a name stands for, or nil.
func (a *Analysis) lookup(name string) *Lookup {
	if i := a.names.LookupIndex(name); i >= 0 && i < len(a.subject.Lookups) {
		return &a.subject.Lookups[i]
	}
	return nil
}

// Holds evaluates a condition of the template.
func (a *Analysis) Holds(condition *tree.Node) (holds, known bool) {
	holds, known, _ = a.interpreter.Decide(condition, a.subject.Scope)
	return holds, known
}

// Value evaluates an expression of the template, or returns false if only a deployment can. It is nil for AWS::NoValue.
func (a *Analysis) Value(expression *tree.Node) (*tree.Node, bool) {
	value, _ := a.Evaluate(expression, nil)
	return value, value.Known()
}

// Evaluate is Value for an expression in loops with those identifiers. The problems say why a part will never be known.
func (a *Analysis) Evaluate(expression *tree.Node, loops []string) (*tree.Node, []intrinsics.Problem) {
	return a.interpreter.Evaluate(expression, intrinsics.ScopeFunc(func(ref intrinsics.Reference) intrinsics.Answer {
		if slices.Contains(loops, ref.Name) {
			return nothingKnown(ref)
		}
		return a.subject.Scope.Resolve(ref)
	}))
}

// Unrolled returns the rewritten template with the loops that stayed unrolled too, as far as they can be.
func (a *Analysis) Unrolled() *tree.Node {
	if a.unrolled == nil {
		a.unrolled = a.Unroll(a.subject.Rewritten)
	}
	return a.unrolled
}

// Unroll unrolls the loops of any template, with this one's parameters.
func (a *Analysis) Unroll(template *tree.Node) *tree.Node {
	for _, section := range []string{"Conditions", "Resources", "Outputs"} {
		if entries := template.Get(section); entries != nil {
			how := intrinsics.Expansion{Path: []string{section}, Needed: func(*tree.Node) bool { return true }}
			template = template.With(section, a.interpret(a.subject.Scope).Expand(entries, how).Node)
		}
	}
	return template
}

// EachChild visits the nested stacks and SAM applications of the rewritten template, with their loops unrolled where they can be.
func (a *Analysis) EachChild(visit func(child tree.Field, loops []string)) {
	resources := a.interpreter.Expand(a.subject.Rewritten.Get("Resources"), intrinsics.Expansion{
		Path:   []string{"Resources"},
		Needed: func(body *tree.Node) bool { return cfn.AnyEntry(body, cfn.IsChild) },
		Within: cfn.IsChild,
	}).Node
	cfn.EachEntry(resources, nil, func(f tree.Field, loops []string) {
		if cfn.IsChild(f.Value) {
			visit(f, loops)
		}
	})
}
