package transform

import (
	"cmp"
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
		r.keep = keep.NotWritten
	case slices.Contains(modes, value.Scalar()):
		r.keep = keep.Mode(value.Text)
	case value.Known():
		r.fail(value, diag.Suggest(value.Scalar(), modes, "Use Never, Always or IfReplacing."), "Keep cannot be %s", query.Show(value))
	}
}

// harmOf returns the worst that another answer of a lookup could do.
func (s *scheduler) harmOf(l *lookup) impact.Harm {
	if !s.analysed {
		// Each round unrolls more loops. What an earlier one found stands, since the loop that showed it is gone now.
		nothing := intrinsics.ScopeFunc(func(intrinsics.Reference) intrinsics.Answer { return unknown() })
		subject := impact.Subject{Written: s.Template, Expanded: s.collected.expanded, Conditions: s.collected.conditions, Uses: s.collected.uses, Scope: nothing}
		for name, harm := range impact.Of(subject).Harms() {
			s.harms[name] = max(s.harms[name], harm)
		}
		s.analysed = true
	}
	return s.harms[l.Name]
}

// holdOf returns how firmly a lookup is held: by its own Keep, or for the sake of another lookup.
func (s *scheduler) holdOf(l *lookup) keep.Hold {
	own := keep.Followed
	switch {
	case l.mode == keep.Never:
		return keep.Followed
	case l.mode == keep.Always:
		return keep.Kept
	case s.harmOf(l) == impact.Harmless:
	case l.mode != keep.IfReplacing:
		own = keep.Guarded
	case s.harmOf(l) == impact.HarmfulIfNested:
		own = keep.KeptIfNested
	default:
		own = keep.Kept
	}
	return max(own, s.heldWith[l.Name])
}

func (s *scheduler) takeHold(l *lookup, r reading) {
	l.mode, l.OptedOut = r.keep, r.keep == keep.Never
	l.hold = s.holdOf(l)
	l.Kept, l.Guarded = l.hold == keep.Kept, l.hold == keep.Guarded || l.hold == keep.KeptIfNested
	switch {
	case !l.Guarded || s.harmOf(l) != impact.HarmfulIfNested:
		l.IfNested = keep.Followed
	case l.hold == keep.KeptIfNested:
		l.IfNested = keep.Kept
	default:
		l.IfNested = keep.Guarded
	}
}

// spreadHolds holds a lookup's inputs as firmly as itself, since it would get a new question if one of them moved.
// It does the same for the lookups that ask a kept one's question, so that all of them give one answer.
func (s *scheduler) spreadHolds() {
	twins := s.twinsOfKept()
	for pending := slices.Clone(s.lookups); len(pending) > 0; pending = pending[1:] {
		hold := s.holdOf(pending[0])
		if hold == keep.Followed {
			continue
		}
		for _, other := range slices.Concat(pending[0].heldInputs(), twins[pending[0]]) {
			if hold > s.heldWith[other.Name] {
				s.heldWith[other.Name], pending = hold, append(pending, other)
			}
		}
	}
}

// twinsOfKept returns, for one of the most firmly held lookups of each question, the others that ask it.
func (s *scheduler) twinsOfKept() map[*lookup][]*lookup {
	if !slices.ContainsFunc(s.lookups, func(l *lookup) bool { return l.hold >= keep.KeptIfNested }) {
		return nil
	}
	twins := map[*lookup][]*lookup{}
	for _, group := range byQuestion(s.lookups, s.Region) {
		if firmest := slices.MaxFunc(group, func(a, b *lookup) int { return cmp.Compare(a.hold, b.hold) }); firmest.hold >= keep.KeptIfNested {
			twins[firmest] = group
		}
	}
	return twins
}

// byQuestion groups the lookups that were asked, in template order.
func byQuestion(lookups []*lookup, region string) (groups [][]*lookup) {
	index := map[string]int{}
	for _, l := range lookups {
		if l.asked == nil {
			continue
		}
		selection := l.asked.Selection(region)
		if _, seen := index[selection]; !seen {
			index[selection], groups = len(groups), append(groups, nil)
		}
		groups[index[selection]] = append(groups[index[selection]], l)
	}
	return groups
}

// holdsRose reports whether what a round has shown of inputs and questions holds some lookup more firmly than it was asked.
func (s *scheduler) holdsRose() bool {
	s.spreadHolds()
	return slices.ContainsFunc(s.lookups, func(l *lookup) bool { return l.asked != nil && s.holdOf(l) > l.hold })
}

// prepare has the stack read now if a held lookup must first wait for another, so that the two waits overlap.
func (s *scheduler) prepare() {
	for _, l := range s.lookups {
		if !s.offline() && len(l.after) > 0 && l.mode != "" && l.pattern == nil && !l.malformed && l.body.Get("Condition") == nil {
			s.Answers.Prepare(s.ctx, l.Name, s.holdOf(l))
		}
	}
}
