// Package drift compares today's answers to a template's lookups with those that a deployed stack recorded.
// What the differences would do to the stack's resources comes from package plan.
package drift

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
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
)

// Change is a lookup whose answer is not the deployed one.
type Change struct {
	Lookup, Type string
	Status       Status
	// Deployed and Today are the identifiers of what it found.
	Deployed, Today []string
	Values          []ValueChange
	// Fates say what became of the deployed resources that it no longer finds.
	Fates []Fate

	deployedType string
}

// ValueChange is an attribute that differs. A value is nil where it is not used, or there is none.
type ValueChange struct {
	Attribute       string
	Deployed, Today *tree.Node
	// Destinations are the places that would change.
	Destinations []project.Destination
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
	r := &Report{Stack: in.Deployed.Name, Changes: changesOf(recorded, in.Today)}
	e := newEffects(planned)
	for _, c := range r.Changes {
		for i, v := range c.Values {
			c.Values[i].Destinations = e.reached(in.Today.DestinationsOf(c.Lookup, attributeOf(v.Attribute)))
		}
	}
	e.noteAttributed(r.Changes)
	if !e.anyReached && !planned.CertainlyChanged() {
		r.setHarmlessAside()
	}
	r.Consequences, r.Findings = e.consequences(), e.rewired(in.Today, r.Changes)
	r.Findings = slices.Concat(in.Deployed.Unsettled(), r.Findings, in.Today.AskAgain(ctx))
	r.Kept = keptAnswers(in.Today)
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
func changesOf(recorded []keep.Entry, today *project.Stack) (changes []Change) {
	unmatched := map[string]*keep.Entry{}
	for i, answer := range recorded {
		unmatched[answer.Name] = &recorded[i]
	}
	used, incomplete := usedValues(today), today.Output.Diagnostics.Failed()
	for _, l := range today.Output.Lookups {
		if l.Skipped {
			continue
		}
		if c := changeOf(unmatched[l.Name], l, used[l.Name], incomplete); c.Status != "" {
			changes = append(changes, c)
		}
		delete(unmatched, l.Name)
	}
	for _, answer := range recorded {
		if unmatched[answer.Name] == nil {
			continue
		}
		c := Change{Lookup: answer.Name, Type: answer.Type, Status: Removed, Deployed: answer.Identifiers, Values: valueChanges(valuesOf(&answer), nil)}
		if skipped := slices.ContainsFunc(today.Output.Lookups, func(l transform.Lookup) bool { return l.Name == answer.Name }); incomplete && !skipped {
			// It may come from a loop over a lookup that failed.
			c.Status, c.Values = Failed, nil
		}
		changes = append(changes, c)
	}
	return changes
}

// changeOf leaves Status empty for a lookup that is as it was. If the template is incomplete, not all its uses are known.
func changeOf(before *keep.Entry, l transform.Lookup, used map[string]*tree.Node, incomplete bool) Change {
	c := Change{Lookup: l.Name, Type: l.Type}
	if before != nil {
		c.Deployed, c.deployedType = before.Identifiers, before.Type
	}
	if l.Result == nil {
		c.Status = Failed
		return c
	}
	held := valuesOf(before)
	if incomplete {
		maps.DeleteFunc(held, func(attribute string, _ *tree.Node) bool { return used[attribute] == nil })
	}
	c.Today, c.Values = l.Result.Identifiers(), valueChanges(held, used)
	switch {
	case before == nil:
		c.Status = Added
	case len(c.Values) > 0, before.Type != l.Type, !slices.EqualFunc(c.Deployed, c.Today, cfn.SameMaskedText):
		c.Status = Changed
	}
	return c
}

// usedValues returns what the record would hold: by lookup and attribute, the values that the template uses.
func usedValues(s *project.Stack) map[string]map[string]*tree.Node {
	used := map[string]map[string]*tree.Node{}
	for _, use := range s.Output.Uses {
		if used[use.Name] == nil {
			used[use.Name] = map[string]*tree.Node{}
		}
		if use.Value != nil && used[use.Name][use.Attribute] == nil {
			used[use.Name][use.Attribute] = use.Value
		}
	}
	return used
}

func valuesOf(answer *keep.Entry) map[string]*tree.Node {
	values := map[string]*tree.Node{}
	if answer != nil {
		for _, v := range answer.Values {
			values[attributeOf(v.Attribute)] = v.Value
		}
	}
	return values
}

// attributeOf turns the record's name for an attribute into that of a use, where Ref is "".
func attributeOf(recorded string) string {
	if recorded == keep.RefAttribute {
		return ""
	}
	return recorded
}

// valueChanges returns the attributes that differ, Ref first.
func valueChanges(held, today map[string]*tree.Node) (changes []ValueChange) {
	for attribute, value := range today {
		// An attribute's name, such as Tags.Größe, is masked like any other text.
		name := attribute
		if held[name] == nil {
			name = cfn.Masked(attribute)
		}
		if !cfn.SameMaskedValue(held[name], value) {
			changes = append(changes, ValueChange{Attribute: attribute, Deployed: held[name], Today: value})
		}
		delete(held, name)
	}
	for attribute, value := range held {
		changes = append(changes, ValueChange{Attribute: attribute, Deployed: value})
	}
	slices.SortFunc(changes, func(a, b ValueChange) int { return cmp.Compare(a.Attribute, b.Attribute) })
	for i := range changes {
		changes[i].Attribute = cmp.Or(changes[i].Attribute, keep.RefAttribute)
	}
	return changes
}
