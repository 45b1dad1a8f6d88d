// Package drift sees a deployed stack by its lookups. For diff, it arranges a plan by the answers
// that have moved. For where-used, it finds the recorded answers that name a resource.
package drift

import (
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/transform"
)

// Report is how one stack's answers have moved.
type Report struct {
	Stack string
	// Changes has the lookups that differ or could not be compared, in template order.
	Changes []Change
	// Harmless names those that differ from the record although nothing in the stack would change. They are not among
	// Changes, because CloudFormation stores no new record for them: a deployment could never clear the difference.
	Harmless []string
	// Kept has the lookups that a deployment leaves as they are, although a search gives another answer today, or fails.
	Kept         []Change
	Consequences Consequences
	// Findings are warnings about the comparison itself.
	Findings diag.List
}

// Status is what became of a lookup. Its values appear in --json output.
type Status string

// The statuses.
const (
	Changed Status = "changed"
	Added   Status = "added"
	// Removed is also for a lookup whose condition has become false.
	Removed Status = "removed"
	// Failed is for a lookup that has no answer today, because it or one of its inputs failed.
	Failed Status = "failed"
)

// Change is a lookup whose answer is not the deployed one.
type Change struct {
	Lookup, Type string
	Status       Status
	// Deployed and Today are the identifiers of what it found.
	Deployed, Today []string
	Values          []plan.ValueChange
	// Fates say what became of the deployed resources that it no longer finds.
	Fates []Fate

	deployedType string
}

// Differs reports whether any lookup has another answer.
func (r *Report) Differs() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Status != Failed })
}

// Compare compares the top stack's answers. Today may have failed lookups, and its children need not have been looked up in.
func Compare(ctx context.Context, in plan.Input) (*Report, error) {
	recorded, found, err := in.Deployed.Record(ctx)
	if err != nil {
		return nil, err
	}
	if !found && len(in.Today.Output.Lookups) > 0 {
		return nil, diag.Diagnostic{
			Code:  diag.NotCompared,
			Cause: "stack " + in.Deployed.Name + " has no record of lookups in Metadata.DataLookup, so there is nothing to compare with",
			Fix:   "It was deployed without lookups; datalookup plan shows what this template would change.",
		}
	}
	in.SameChildren = true
	planned, err := plan.Compare(ctx, in)
	if err != nil {
		return nil, err
	}
	r := &Report{Stack: in.Deployed.Name, Changes: changesOf(recorded, planned)}
	var hits []plan.Hit
	for _, c := range r.Changes {
		for i, v := range c.Values {
			for _, d := range in.Today.DestinationsOf(c.Lookup, keep.UsedAttribute(v.Attribute)) {
				for _, hit := range planned.Hits(d) {
					hits, c.Values[i].Destinations = append(hits, hit), append(c.Values[i].Destinations, hit.Destination)
				}
			}
		}
	}
	if !slices.ContainsFunc(hits, func(hit plan.Hit) bool { return hit.Deploys }) && !planned.CertainlyChanged() {
		r.setHarmlessAside()
	}
	r.Consequences = consequencesOf(planned, hits)
	r.Findings = slices.Concat(in.Deployed.Unsettled(), rewired(planned, r.Changes), in.Today.AskAgain(ctx))
	r.Kept = keptAnswers(in.Today)
	for _, c := range r.Kept {
		plan.HideSecrets(in.Today, c.Lookup, c.Type, c.Values)
	}
	findFates(ctx, in, r.Changes)
	findFates(ctx, in, r.Kept)
	return r, nil
}

func (r *Report) setHarmlessAside() {
	r.Changes = slices.DeleteFunc(r.Changes, func(c Change) bool {
		if c.Status != Failed {
			r.Harmless = append(r.Harmless, c.Lookup)
		}
		return c.Status != Failed
	})
}

// changesOf returns the lookups that differ, without their destinations.
func changesOf(recorded []keep.Entry, p *plan.Plan) (changes []Change) {
	unmatched := map[string]*keep.Entry{}
	for i, answer := range recorded {
		unmatched[answer.Name] = &recorded[i]
	}
	today, incomplete := p.Today, p.Today.Output.Diagnostics.Failed()
	for _, l := range today.Output.Lookups {
		if l.Skipped {
			continue
		}
		if c := changeOf(unmatched[l.Name], l, p.Moved[l.Name]); c.Status != "" {
			changes = append(changes, c)
		}
		delete(unmatched, l.Name)
	}
	for _, answer := range recorded {
		if unmatched[answer.Name] == nil {
			continue
		}
		c := Change{Lookup: answer.Name, Type: answer.Type, Status: Removed, Deployed: answer.Identifiers, Values: p.Moved[answer.Name]}
		if skipped := slices.ContainsFunc(today.Output.Lookups, func(l transform.Lookup) bool { return l.Name == answer.Name }); incomplete && !skipped {
			// It may come from a loop over a lookup that failed.
			c.Status = Failed
		}
		changes = append(changes, c)
	}
	return changes
}

// changeOf leaves Status empty for a lookup that is as it was.
func changeOf(before *keep.Entry, l transform.Lookup, moved []plan.ValueChange) Change {
	c := Change{Lookup: l.Name, Type: l.Type}
	if before != nil {
		c.Deployed, c.deployedType = before.Identifiers, before.Type
	}
	if l.Result == nil {
		c.Status = Failed
		return c
	}
	c.Today, c.Values = l.Result.Identifiers(), moved
	switch {
	case before == nil:
		c.Status = Added
	case len(c.Values) > 0, before.Type != l.Type, !slices.EqualFunc(c.Deployed, c.Today, cfn.SameMaskedText):
		c.Status = Changed
	}
	return c
}
