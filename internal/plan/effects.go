package plan

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// propertyChanges compares a resource that is on both sides, and asks the catalog what each difference does.
func (p *stackPair) propertyChanges(name string, r *Resource) []*Change {
	before, after := p.before.definition(name), p.after.definition(name)
	changes := p.differences(nil, before, after)
	if len(changes) == 0 {
		return nil
	}
	today := after.node()
	// Only the deployed side says what a removed part of a SAM resource was.
	var deployed *tree.Node
	if slices.ContainsFunc(changes, func(c *Change) bool { return c.today == nil }) {
		deployed = before.node().With("UpdatePolicy", today.Get("UpdatePolicy"))
	}
	for _, c := range changes {
		either := c.deployed.mayBeAbsent() || c.today.mayBeAbsent()
		c.asked = catalog.Change{Type: r.Type, Resource: today, Path: c.Steps, Added: either || c.deployed == nil, Removed: either || c.today == nil}
		if c.today == nil {
			c.asked.Resource = deployed
		}
		outcome := p.types.Judge(c.asked)
		// A nested stack is judged by its resources or, if those cannot be compared, is unknown as a whole.
		if c.followed = !c.Unknown && p.onlyFollows(c); c.followed || r.IsChild {
			outcome.Effect = outcome.Effect.Followed()
		}
		c.setOutcome(outcome)
	}
	return changes
}

func (c *Change) setOutcome(outcome catalog.Outcome) {
	c.Effect, c.parts = outcome.Effect, outcome.Parts
	if c.Effect == catalog.Unjudged {
		c.Effect = catalog.MayReplace
	}
	if c.Unknown {
		return
	}
	if !c.certain {
		c.Effect = c.Effect.Doubtful()
	}
	var remark string
	switch {
	case c.Effect == catalog.Rolls:
		remark = "it replaces its servers"
	case c.parts != nil && c.Effect == catalog.Replaces:
		remark = "only what SAM makes for it is replaced: " + diag.Some(c.parts, 3)
	case c.parts != nil:
		remark = "only what SAM makes for it may be replaced or deleted"
	}
	c.Reason = strings.Trim(c.Reason+"; "+remark, "; ")
}

// sumUp gives a resource the Forecast that its changes call for, and reports whether anything happens to it.
func (r *Resource) sumUp() bool {
	if !r.comesOrGoes() && len(r.Changes) > 0 {
		r.Forecast = forecastOf(r.Changes)
	}
	return r.comesOrGoes() || len(r.Changes) > 0
}

// forecastOf is unknown if no change is known, or one that is not could cost more than those that are.
func forecastOf(changes []*Change) Forecast {
	var worst, known catalog.Effect
	for _, c := range changes {
		if worst = max(worst, c.Effect); !c.Unknown {
			known = max(known, c.Effect)
		}
	}
	noneKnown := !slices.ContainsFunc(changes, func(c *Change) bool { return !c.Unknown })
	return Forecast{Effect: worst, Unknown: noneKnown || worst > known && worst.MayLose()}
}

// itself returns what happens to a resource, leaving out the other resources that SAM makes for it.
func (r *Resource) itself() Forecast {
	return forecastOf(slices.DeleteFunc(slices.Clone(r.Changes), func(c *Change) bool { return c.parts != nil }))
}
