package drift

import (
	"cmp"
	"slices"

	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
)

// keptAnswers returns the kept lookups for which a search gives another answer today, or fails. The stack must have been asked again.
func keptAnswers(s *project.Stack) (kept []Change) {
	for _, l := range s.Output.Lookups {
		today := s.Today[l.Name]
		if today == nil || today.Err == nil && len(today.Differing) == 0 {
			continue
		}
		c := Change{Lookup: l.Name, Type: l.Type, Status: Failed, Deployed: l.Result.Identifiers(), deployedType: l.Type}
		if today.Err == nil {
			c.Status, c.Today = Changed, today.Answer.Identifiers()
		}
		for _, attribute := range l.Attributes {
			if slices.Contains(today.Differing, attribute) {
				value, _ := l.Result.Attribute(attribute) // one that has none is shown as such
				c.Values = append(c.Values, plan.ValueChange{Attribute: cmp.Or(attribute, keep.RefAttribute), Deployed: value, Today: today.Value(attribute)})
			}
		}
		kept = append(kept, c)
	}
	return kept
}
