// Package adopt rewrites the imports and pasted IDs of a template as lookups that give the same values today.
//
// It finds the places that hold one, chooses a lookup for each resource, and builds the template that uses those
// lookups. The caller proves with a plan that the result deploys no change.
package adopt

import (
	"cmp"
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template/edit"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Input is a template and the stack that it is deployed as.
type Input struct {
	Editor *edit.Editor
	// Today is the walk of that template, and Arguments are those that it was given.
	Today     *project.Stack
	Arguments []project.Argument
	Deployed  *stack.Stack
	Source    resolver.Source
	// Parameters names those that are to become lookups.
	Parameters []string
}

// Result is the rewritten template, and what was and was not done. The names of its parts appear in --json output.
type Result struct {
	// Text is the new file, or nil if there is nothing to change.
	Text    []byte `json:"-"`
	Adopted []Adopted
	Left    []Left
	// FreedExports are no longer read by the template. LookedUpExports are read by a lookup, which does not hold them as an import does.
	FreedExports, LookedUpExports []string
	// RemovedParameters must no longer be passed to a deployment.
	RemovedParameters []string

	expected []expectation
}

// expectation is the value that a reference to a lookup replaces.
type expectation struct {
	reference intrinsics.Reference
	value     string
}

// Check holds each lookup in the walk of the new template to the value that it replaces. A kept answer can differ from
// today's, and a plan would not show that in a resource which it cannot compare.
func (r *Result) Check(rewritten *project.Stack) (findings diag.List) {
	for _, e := range distinct(slices.Clone(r.expected)) {
		if value, _ := rewritten.Analysis.Value(referenceTo(e.reference)); value.Scalar() != e.value {
			findings = append(findings, diag.Diagnostic{
				Code: diag.WouldChange, File: rewritten.Name, Subject: e.reference.Name,
				Cause: "this lookup would give " + cmp.Or(diag.Clip(value.Scalar(), 200), "no value") + " in place of " + diag.Clip(e.value, 200),
			})
		}
	}
	return findings
}

// Adopted is an import, an ID or a parameter that a lookup now stands for.
type Adopted struct {
	// Line is in the old file.
	Line         int
	What         string
	Lookup, Type string
}

// Left is something that stays as it was.
type Left struct {
	File         string
	Line         int
	What, Reason string
}

// adoption is the work on one template.
type adoption struct {
	Input
	ctx     context.Context
	kinds   kinds
	finder  *finder
	lookups *lookups
	// replacements has the new value for each node of the template that changes.
	replacements map[*tree.Node]*tree.Node
	// parameters has what stands for each replaced parameter.
	parameters map[string]*tree.Node
	// exports has what becomes of each export that the template names.
	exports map[string]exportUse
	result  Result
}

// Rewrite returns the template with lookups in it. Its error is a diag.Diagnostic or a diag.List.
func Rewrite(ctx context.Context, in Input) (*Result, error) {
	a := &adoption{
		Input: in, ctx: ctx, kinds: knownKinds(), lookups: newLookups(in),
		replacements: map[*tree.Node]*tree.Node{}, parameters: map[string]*tree.Node{}, exports: map[string]exportUse{},
	}
	a.finder = &finder{ctx: ctx, resolver: resolver.New(in.Source, in.Deployed.Region), stack: in.Deployed, kinds: a.kinds, found: map[string]*lookup{}}
	// Parameters come first, so that a lookup can take a parameter's name and its references need no edit.
	if err := a.adoptParameters(); err != nil {
		return nil, err
	}
	for _, s := range a.sites() {
		if err := a.adoptSite(s); err != nil {
			return nil, err
		}
	}
	if ctx.Err() != nil {
		return nil, diag.Diagnostic{Code: diag.Timeout, Cause: "time ran out while choosing the lookups", Fix: "Raise --timeout, or try again."}
	}
	a.noteOtherFiles()
	a.noteExports()
	a.result.Adopted = distinct(a.result.Adopted)
	a.result.Left = distinct(a.result.Left)
	slices.SortStableFunc(a.result.Adopted, func(x, y Adopted) int { return cmp.Compare(x.Line, y.Line) })
	if len(a.result.Adopted) == 0 {
		return &a.result, nil
	}
	var err error
	a.result.Text, err = in.Editor.Rewrite(a.template())
	return &a.result, err
}

func (a *adoption) adopted(line int32, what string, l *lookup) {
	a.result.Adopted = append(a.result.Adopted, Adopted{int(line), what, l.name, "AWS::" + l.typeName})
}

func (a *adoption) expect(l *lookup, attribute, value string) {
	a.result.expected = append(a.result.expected, expectation{intrinsics.Reference{Name: l.name, Attribute: attribute}, value})
}

func (a *adoption) leave(line int32, what, reason string) {
	file, number := a.Today.Locate(int(line))
	a.result.Left = append(a.result.Left, Left{file, number, what, reason})
}

// distinct returns each value once, since an alias repeats a place.
func distinct[T comparable](values []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(values, func(value T) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	})
}
