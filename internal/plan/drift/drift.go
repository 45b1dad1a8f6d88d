// Package drift sees a deployed stack by its lookups. For diff, it arranges a plan by the answers
// that have moved.
package drift

import (
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/tree"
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
	// Unknown is for one that may be as it was, but of whose values the record has lost characters.
	Unknown Status = "unknown"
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
	// query is nil if the lookup's inputs are not known.
	query *query.Query
}

// Differs reports whether any lookup has another answer, or keeps a resource that is gone.
func (r *Report) Differs() bool {
	return AnyGone(r.Kept) || slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Status != Failed })
}

// Compare compares the answers of a stack and of those nested in it. Today may have failed lookups.
func Compare(ctx context.Context, in plan.Input) (*Report, error) {
	_, found, err := in.Deployed.Record(ctx)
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
	r := &Report{Stack: in.Deployed.Name}
	var hits []plan.Hit
	for _, s := range planned.Compared {
		hits = append(hits, r.addChanges(ctx, in, planned, s)...)
	}
	if !slices.ContainsFunc(hits, func(hit plan.Hit) bool { return hit.Deploys }) && !planned.CertainlyChanged() {
		r.setHarmlessAside()
	}
	r.Consequences = consequencesOf(planned, hits)
	r.Findings = slices.Concat(in.Deployed.Unsettled(), forcedRollback(ctx, in), uncompared(planned), rewired(planned, r.Changes), in.Today.AskAgain(ctx))
	for _, s := range planned.Compared {
		r.Kept = append(r.Kept, qualify(s.Today, keptAnswers(s.Today))...)
	}
	findFates(ctx, in.Source, in.Deployed.Region, r.Kept, everyFate)
	return r, nil
}

// addChanges adds the lookups of one stack that differ, and returns what their answers would change.
func (r *Report) addChanges(ctx context.Context, in plan.Input, planned *plan.Plan, s plan.Compared) (hits []plan.Hit) {
	changes := changesOf(s, planned)
	for _, c := range changes {
		for i, v := range c.Values {
			for _, d := range s.Today.DestinationsOf(c.Lookup, keep.UsedAttribute(v.Attribute)) {
				for _, hit := range planned.Hits(fromTop(d)) {
					for _, harmed := range hit.Harm {
						if v.Unknown {
							harmed.Effect = harmed.Effect.Doubtful()
						}
					}
					hits, c.Values[i].Destinations = append(hits, hit), append(c.Values[i].Destinations, hit.Destination)
				}
			}
		}
	}
	findFates(ctx, in.Source, in.Deployed.Region, changes, maxFates)
	r.Changes = append(r.Changes, qualify(s.Today, changes)...)
	return hits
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
func changesOf(s plan.Compared, p *plan.Plan) (changes []Change) {
	recorded, unmatched := s.Recorded, map[string]*keep.Entry{}
	for i, answer := range recorded {
		unmatched[answer.Name] = &recorded[i]
	}
	today, incomplete := s.Today, s.Today.Output.Diagnostics.Failed()
	for _, l := range today.Output.Lookups {
		if l.Skipped {
			continue
		}
		if c := changeOf(unmatched[l.Name], l, p.Moved[qualified(today, l.Name)]); c.Status != "" {
			changes = append(changes, c)
		}
		delete(unmatched, l.Name)
	}
	for _, answer := range recorded {
		if unmatched[answer.Name] == nil {
			continue
		}
		c := Change{Lookup: answer.Name, Type: answer.Type, Status: Removed, Deployed: answer.Identifiers, Values: p.Moved[qualified(today, answer.Name)]}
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
	c := Change{Lookup: l.Name, Type: l.Type, query: l.Query}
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
	case slices.ContainsFunc(c.Values, func(v plan.ValueChange) bool { return !v.Unknown }), before.Type != l.Type,
		!before.MayHold(tree.NewStrings(c.Deployed), tree.NewStrings(c.Today)):
		c.Status = Changed
	case len(c.Values) > 0:
		c.Status = Unknown
	}
	return c
}

// forcedRollback warns if the stack's resources may hold other answers than its record.
func forcedRollback(ctx context.Context, in plan.Input) diag.List {
	skipped, err := in.Deployed.Skipped(ctx)
	warning := diag.Diagnostic{
		Code: diag.NotCompared, Fix: "Check the stack for drift.",
		Cause: "a rollback of stack " + in.Deployed.Name + " skipped " + diag.Some(skipped, 5) + ", which may hold other answers than the record",
	}
	if err != nil {
		warning = diag.Of(err)
	} else if len(skipped) == 0 {
		return nil
	}
	warning.Warning = true
	return diag.List{warning}
}
