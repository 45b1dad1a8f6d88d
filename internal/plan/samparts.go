package plan

import (
	"cmp"
	"slices"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/tree"
)

// This file lists the resources that SAM adds. Which of them a change replaces is the catalog's word, as it is for the guard.

// madePart is a resource that SAM adds for the declared one called owner.
type madePart struct {
	sam.Part
	owner string
}

// madeParts has those of one side. One that several resources share belongs to the first that surely needs it.
type madeParts struct {
	byName  map[string]*madePart
	byOwner map[string][]string
}

// parts returns none for a side that does not exist.
func (s *side) parts() *madeParts {
	if s == nil {
		return &madeParts{}
	}
	if s.made != nil {
		return s.made
	}
	s.made = &madeParts{map[string]*madePart{}, map[string][]string{}}
	for _, owner := range s.section("Resources").names {
		resource := s.resource(owner)
		typeName := resource.Get("Type").Scalar()
		if sam.Kind(typeName) == "" || s.exists(resource).isFalse() {
			continue
		}
		for _, part := range sam.Parts(owner, typeName, sam.Properties(s.root, resource), s.operand(s.properties(owner))) {
			part.Maybe = part.Maybe || !s.exists(resource).isTrue()
			if other := s.made.byName[part.Name]; other == nil || other.Maybe && !part.Maybe {
				s.made.byName[part.Name] = &madePart{part, owner}
			}
			s.made.byOwner[owner] = append(s.made.byOwner[owner], part.Name)
		}
	}
	return s.made
}

// changedParts returns what happens to those that SAM adds for a resource that changes.
func (p *stackPair) changedParts(owner string) (changed []*Resource) {
	before, after := p.before.parts(), p.after.parts()
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.byOwner[owner], after.byOwner[owner])))) {
		if cmp.Or(after.byName[name], before.byName[name]).owner == owner && p.isPart(name) && p.result(name) != nil {
			changed = append(changed, p.result(name))
		}
	}
	return changed
}

// isPart reports whether SAM adds a resource of that name on either side, and neither declares one.
func (p *stackPair) isPart(name string) bool {
	return p.before.resource(name) == nil && p.after.resource(name) == nil && cmp.Or(p.before.parts().byName[name], p.after.parts().byName[name]) != nil
}

// comparePart returns nil unless the part is added, or could be replaced or deleted. An update shows on its owner.
func (p *stackPair) comparePart(name string) *Resource {
	old, now := p.before.parts().byName[name], p.after.parts().byName[name]
	part := cmp.Or(now, old)
	owner := p.result(part.owner)
	if owner == nil {
		return nil
	}
	r, c := &Resource{Name: p.qualified(name), Type: part.Type}, &Change{cause: owner}
	switch {
	case old == nil:
		c.Forecast, c.Reason = Forecast{catalog.Adds, now.Maybe}, "SAM makes it for "+owner.Name
	case now == nil:
		c.Forecast, c.Reason = Forecast{catalog.Deletes, old.Maybe || owner.Unknown && p.after.resource(old.owner) == nil}, "SAM made it for "+owner.Name
	default:
		if c.Forecast = now.fate(old, owner); !c.MayBeLost() {
			return nil
		}
		c.Reason = "SAM makes it for " + owner.Name
	}
	r.Forecast, r.Changes = c.Forecast, []*Change{c}
	r.HoldsData = impact.HoldsData(tree.NewMap().With("Type", tree.NewString(part.Type)), nil)
	if r.HoldsData && r.MayBeLost() {
		// A part has its owner's policies. One that only may be replaced may be deleted instead.
		keptIfDeleted := p.before.retains(old.owner, catalog.Deletes)
		r.LosesData = !keptIfDeleted || now != nil && !p.after.retains(now.owner, catalog.Replaces)
	}
	return r
}

// fate returns what the changes to its owner do to a part that may be on both sides.
func (part *madePart) fate(old *madePart, owner *Resource) Forecast {
	var changes []*Change
	for _, c := range owner.Changes {
		switch {
		case len(c.Steps) == 0, c.Steps[0] == "Condition":
			changes = append(changes, c)
		case c.parts == nil && c.MayBeLost() && !part.OutlivesOwner():
			changes = append(changes, &Change{Forecast: Forecast{min(c.Effect, catalog.MayReplace), c.Unknown}})
		case !sam.Overlap(c.Steps, part.Within), !c.MayBeLost():
		case part.Maybe && !old.Maybe:
			return Forecast{catalog.Deletes, true}
		case slices.Contains(c.parts, part.Type) && part.HangsOn(c.Steps):
			changes = append(changes, c)
		}
	}
	if len(changes) == 0 {
		return Forecast{}
	}
	return forecastOf(changes)
}

// partOutcome is the outcome of a reference to a part by its logical ID, such as WorkerRole.
func (t target) partOutcome() verdict {
	r := t.stack.result(t.resource)
	switch {
	case r == nil:
		return verdict{}
	case r.comesOrGoes():
		return verdict{different, r.Name + " is on one side only", r}
	case r.Unknown:
		return verdict{notKnown, r.Name + " could not be compared", r}
	case r.Will(catalog.Replaces) && catalog.NamesOneResource(t.attribute):
		return verdict{different, r.Name + " is replaced", r}
	}
	return verdict{possiblyDifferent, r.Name + " may be replaced", r}
}
