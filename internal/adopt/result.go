package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template/edit"
	"github.com/datalookup/datalookup/tree"
)

// Result is the rewritten files, and what was and was not done. The names of its parts appear in --json output.
type Result struct {
	// Edits has the files that change.
	Edits   []Edit `json:"-"`
	Adopted []Adopted
	Left    []Left
	// FreedExports are no longer read by the stacks. LookedUpExports are read by a lookup, which does not hold them as an import does.
	FreedExports, LookedUpExports []string
	// Exports has those of which an import went, and that no lookup reads.
	Exports []Export
	// RemovedParameters must no longer be passed to a deployment.
	RemovedParameters []string
	// Kept, Guarded and Followed name the lookups by what a moved answer does: it waits, stops the deployment, or is taken.
	Kept, Guarded, Followed []string

	expected []expectation
}

// Edit is the new text of a file.
type Edit struct {
	*edit.Editor
	Text []byte
	// Included is set for a snippet, and Nested for the template of a nested stack.
	Included, Nested bool
}

// Adopted is an import, an ID or a parameter that a lookup now stands for.
type Adopted struct {
	File string
	// Line is in the old file.
	Line         int
	What         string
	Lookup, Type string
	// Unproved is set for an import that none of the stacks makes, and whose export was not there to compare with.
	Unproved bool
	// GuessedOutput is the key that such an import now reads, if no stack showed which output has its export.
	GuessedOutput string `json:",omitempty"`
}

// Left is something that stays as it was.
type Left struct {
	File         string
	Line         int
	What, Reason string
}

// Export says who will still import an export once the stacks are deployed.
type Export struct {
	Name       string
	ImportedBy []string
	// Unknown is why its importers could not be listed, or "".
	Unknown string
}

// expectation is the value that a reference to a lookup replaces, in one stack.
type expectation struct {
	stackID, child string
	lookup         *lookup
	reference      *tree.Node
	value          string
}

func (a *adoption) expect(use Deployment, r reading, value string) {
	a.result.expected = append(a.result.expected, expectation{use.Deployed.ID, use.Today.ID(), r.lookup, r.value(), value})
}

// Check holds each lookup in a stack's walk of the new files to the value that it replaces. A kept answer can differ from
// today's, and a plan would not show that in a resource which it cannot compare.
func (r *Result) Check(stackID string, rewritten *project.Stack) (findings diag.List) {
	for _, s := range rewritten.Followed() {
		for _, e := range r.expected {
			if e.stackID != stackID || e.child != s.ID() {
				continue
			}
			value, _ := s.Analysis.Value(e.reference)
			if value.IsScalar() && value.Text == e.value {
				continue
			}
			cause := "this lookup would give " + cmp.Or(diag.Clip(value.Scalar(), 200), "no value") + " in place of " + diag.Clip(e.value, 200)
			if slices.Contains([]string{stackType, exportType, storedType}, e.lookup.typeName) {
				// Those values may be secrets.
				cause = "this lookup would give another value than it replaces"
			}
			findings = append(findings, diag.Diagnostic{Code: diag.WouldChange, File: s.Name, Subject: e.lookup.name, Cause: cause})
		}
	}
	return findings.Distinct()
}

// NoteHolds fills in Kept, Guarded and Followed from the stacks' walks of the new files.
func (r *Result) NoteHolds(rewritten []*project.Stack) {
	for _, top := range rewritten {
		for _, s := range top.Followed() {
			for _, l := range s.Output.Lookups {
				name, nested := strings.TrimPrefix(s.ID()+"/"+l.Name, "/"), s.Parent != nil
				switch {
				case l.Kept, l.MayKeep, nested && l.IfNested == keep.Kept:
					r.Kept = append(r.Kept, name)
				case l.Guarded, nested && l.IfNested == keep.Guarded:
					r.Guarded = append(r.Guarded, name)
				case !l.Skipped:
					r.Followed = append(r.Followed, name)
				}
			}
		}
	}
	r.Kept, r.Guarded = distinct(r.Kept), distinct(r.Guarded)
	r.Followed = slices.DeleteFunc(distinct(r.Followed), func(name string) bool { return slices.Contains(r.Kept, name) || slices.Contains(r.Guarded, name) })
}
