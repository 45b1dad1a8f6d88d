package drift

import (
	"cmp"
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/resolver"
)

// keptAnswers returns the kept lookups for which a search gives another answer today, or fails. The stack must have been asked again.
func keptAnswers(s *project.Stack) (kept []Change) {
	for _, l := range s.Output.Lookups {
		today := s.Today[l.Name]
		if today == nil || today.Err == nil && len(today.Differing) == 0 {
			continue
		}
		c := Change{Lookup: l.Name, Type: l.Type, Status: Failed, Deployed: l.Result.Identifiers(), deployedType: l.Type, query: l.Query}
		if today.Err == nil {
			c.Status, c.Today = Changed, today.Answer.Identifiers()
		}
		for _, attribute := range l.Attributes {
			if slices.Contains(today.Differing, attribute) {
				value, _ := l.Result.Attribute(attribute) // one that has none is shown as such
				c.Values = append(c.Values, plan.ValueChange{Attribute: cmp.Or(attribute, keep.RefAttribute), Deployed: value, Today: today.Value(attribute)})
			}
		}
		plan.HideSecrets(s, c.Lookup, c.Type, c.Values)
		kept = append(kept, c)
	}
	return kept
}

// AnyGone reports whether a resource of one of those answers no longer exists.
func AnyGone(kept []Change) bool {
	return slices.ContainsFunc(kept, func(c Change) bool {
		return slices.ContainsFunc(c.Fates, func(f Fate) bool { return f.State == Gone })
	})
}

// Held is what keeping and guarding would do to a deployment. A lookup's name comes after the nested stacks that lead to it.
type Held struct {
	// Kept is as in Report.
	Kept []Change
	// Stops has the lookups at which the guard would stop the deployment.
	Stops []string
}

// HeldBack asks again for each kept answer of a plan's stacks. A search that fails adds a warning to its Findings.
func HeldBack(ctx context.Context, p *plan.Plan, source resolver.Source, region string) (h Held) {
	p.Findings = append(p.Findings, p.Today.AskAgain(ctx)...)
	for _, s := range p.Today.Followed() {
		h.Kept = append(h.Kept, qualify(s, keptAnswers(s))...)
		for _, stop := range s.Output.Guard {
			h.Stops = append(h.Stops, qualified(s, stop.Subject))
		}
	}
	findFates(ctx, source, region, h.Kept, everyFate)
	return h
}
