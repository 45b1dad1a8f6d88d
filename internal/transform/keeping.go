package transform

import (
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// takeKeeping takes Keep and Revision out of the properties, since they say when to search and not how.
func (r *reading) takeKeeping() {
	if r.properties.Is(tree.Unknown) {
		return
	}
	mode, revision := r.properties.Get("Keep"), r.properties.Get("Revision")
	if r.takeKeep(mode); mode == nil && revision == nil {
		return
	}
	r.properties = r.properties.With("Keep", nil).With("Revision", nil)
	r.revision, r.revisionUnknown = revision.Scalar(), !revision.Known()
	if revision != nil && !revision.IsScalar() && !r.revisionUnknown {
		r.fail(revision, "Write any text, such as Revision: 2027-01.", "Revision must be a single value")
	}
}

func (r *reading) takeKeep(value *tree.Node) {
	modes := []string{string(keep.Never), string(keep.Always), string(keep.IfReplacing)}
	switch {
	case value == nil:
		r.keep = keep.Never
	case slices.Contains(modes, value.Scalar()):
		r.keep = keep.Mode(value.Text)
	case value.Known():
		r.fail(value, diag.Suggest(value.Scalar(), modes, "Use Never, Always or IfReplacing."), "Keep cannot be %s", query.Show(value))
	}
}

// keeps reports whether a lookup gives its deployed answer.
func (s *scheduler) keeps(l *lookup, mode keep.Mode) bool {
	if mode != keep.IfReplacing {
		return mode == keep.Always
	}
	if !s.analysed {
		// Each round unrolls more loops. What an earlier one found stands, since the loop that showed it is gone now.
		nothing := intrinsics.ScopeFunc(func(intrinsics.Reference) intrinsics.Answer { return unknown() })
		subject := impact.Subject{Written: s.Template, Expanded: s.collected.expanded, Conditions: s.collected.conditions, Uses: s.collected.uses, Scope: nothing}
		for name, harm := range impact.Of(subject).Harms() {
			s.replacing[name] = s.replacing[name] || harm == impact.Harmful
		}
		s.analysed = true
	}
	return s.replacing[l.Name]
}

// prepare has the stack read now if a kept lookup must first wait for another, so that the two waits overlap.
func (s *scheduler) prepare() {
	if !s.offline() && slices.ContainsFunc(s.lookups, func(l *lookup) bool {
		certain := len(l.after) > 0 && l.pattern == nil && !l.malformed && l.body.Get("Condition") == nil
		return certain && l.MayKeep && s.keeps(l, evaluate(l, s.interpreter, intrinsics.ScopeFunc(s.input)).keep)
	}) {
		s.Answers.Prepare(s.ctx)
	}
}
