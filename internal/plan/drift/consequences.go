package drift

import (
	"maps"
	"slices"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/plan"
)

// Consequences sums up changes. Its lists are sorted, and its names appear in --json output.
type Consequences struct {
	Replaces, MayReplace, Deletes []string
	// HoldData has those of the three that hold data, and LoseData those of which no policy keeps it.
	HoldData, LoseData []string
	// MayFlip has the conditions that come out the other way, or may.
	MayFlip []string
}

// consequencesOf sums up the hits of the answers that moved, and what else the plan traces to those answers.
func consequencesOf(p *plan.Plan, hits []plan.Hit) (c Consequences) {
	worst := map[string]catalog.Effect{}
	note := func(r *plan.Resource, effect catalog.Effect) {
		if !effect.MayLose() {
			return
		}
		if worst[r.Name] = max(worst[r.Name], effect, catalog.MayReplace); r.HoldsData || r.LosesData {
			c.HoldData = append(c.HoldData, r.Name)
		}
		if r.LosesData {
			c.LoseData = append(c.LoseData, r.Name)
		}
	}
	for _, hit := range hits {
		for _, r := range hit.Harm {
			note(r, r.Effect)
		}
		if hit.Path[0] == "Conditions" && len(hit.Path) > 1 {
			c.MayFlip = append(c.MayFlip, hit.String())
		}
	}
	for _, r := range p.Resources {
		for _, change := range r.Changes {
			if len(p.Moved[change.Lookup]) > 0 && !change.Unknown {
				note(r, change.Effect)
			}
		}
	}
	with := func(effect catalog.Effect) []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(worst)), func(name string) bool { return worst[name] != effect })
	}
	once := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	return Consequences{with(catalog.Replaces), with(catalog.MayReplace), with(catalog.Deletes), once(c.HoldData), once(c.LoseData), once(c.MayFlip)}
}

// rewired warns where a property would change because an edit points it at a lookup whose answer is as it was.
func rewired(p *plan.Plan, changes []Change) (warnings diag.List) {
	for _, use := range p.Today.Analysis.Uses() {
		r := p.Resource(use.Resource)
		if r == nil || slices.ContainsFunc(changes, func(c Change) bool { return c.Lookup == use.Lookup }) {
			continue
		}
		if c := r.ChangeAt(use.Path[2:]); c != nil && c.Lookup == use.Lookup && !c.Unknown {
			warnings = append(warnings, p.Today.Located(diag.Diagnostic{
				Code: diag.NotCompared, Warning: true, File: p.Today.Name, Line: use.Line, Subject: use.Lookup,
				Cause: "its answer is as deployed, but " + use.Resource + "." + c.Path() + " was deployed with another value",
				Fix:   "That is an edit of the template: datalookup plan shows what it does.",
			}))
		}
	}
	return warnings
}
