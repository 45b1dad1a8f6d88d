package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// lookupUse is a place in a changed resource or output that a lookup's answer reaches.
type lookupUse struct {
	project.Destination
	// lookup is its name, after the nested stacks that lead to it.
	lookup string
	// moved is set unless the deployed record has the same value.
	moved bool
}

// causes has the uses in each resource or output whose changes are yet to be given their Lookup.
type causes map[*Resource][]lookupUse

// nameLookups sets the Lookup of each change that has one behind it.
func (p *Plan) nameLookups(ctx context.Context, stacks []*stackPair) error {
	changed := slices.Concat(p.Resources, p.Outputs)
	// Few answers move at a time, and the others need tracing only if those leave a change unexplained.
	c, err := p.findCauses(ctx, stacks, true)
	if err == nil && slices.ContainsFunc(changed, c.leaveUnexplained) {
		c, err = p.findCauses(ctx, stacks, false)
	}
	if err != nil {
		return err
	}
	done := map[*Resource]bool{}
	for _, r := range changed {
		c.name(r, done)
	}
	return nil
}

func (p *Plan) findCauses(ctx context.Context, stacks []*stackPair, onlyMoved bool) (causes, error) {
	c := causes{}
	for _, s := range stacks {
		for _, l := range s.local.Output.Lookups {
			name := s.qualified(l.Name)
			for _, attribute := range l.Attributes {
				moved := l.Result == nil || s.recorded[l.Name] == nil ||
					slices.ContainsFunc(p.Moved[name], func(v ValueChange) bool { return v.Attribute == cmp.Or(attribute, keep.RefAttribute) })
				if onlyMoved && !moved {
					continue
				}
				if ctx.Err() != nil {
					return nil, s.local.OutOfTime()
				}
				cause := name
				if i := slices.IndexFunc(l.Sources[attribute], s.hasMoved); moved && i >= 0 {
					cause = s.qualified(l.Sources[attribute][i].Name)
				}
				for _, d := range s.local.DestinationsOf(l.Name, attribute) {
					for _, r := range p.holders(d) {
						c[r] = append(c[r], lookupUse{placeIn(r, d), cause, moved})
					}
				}
			}
		}
	}
	return c, nil
}

// leaveUnexplained reports whether a resource has a change that is neither just where one of the uses is, nor caused by another resource.
func (c causes) leaveUnexplained(r *Resource) bool {
	if len(r.Changes) == 0 {
		return false
	}
	explained := map[*Change]bool{}
	for _, use := range c[r] {
		if !use.Indirect {
			explained[r.ChangeAt(use.Path[2:])] = true
		}
	}
	return slices.ContainsFunc(r.Changes, func(change *Change) bool { return change.cause == nil && !explained[change] })
}

// hasMoved reports whether the record holds other resources for a lookup, or another value of one attribute.
func (p *stackPair) hasMoved(ref intrinsics.Reference) bool {
	entry, lookups := p.recorded[ref.Name], p.local.Output.Lookups
	i := slices.IndexFunc(lookups, func(l transform.Lookup) bool { return l.Name == ref.Name })
	if entry == nil || i < 0 || lookups[i].Result == nil {
		return false
	}
	answer := lookups[i].Result
	today, _ := answer.Attribute(ref.Attribute)
	return !entry.MayHold(tree.NewStrings(entry.Identifiers), tree.NewStrings(answer.Identifiers())) ||
		slices.ContainsFunc(entry.Held(), func(v keep.Value) bool {
			return keep.UsedAttribute(v.Attribute) == ref.Attribute && !entry.MayHold(v.Value, today)
		})
}

func (c causes) name(r *Resource, done map[*Resource]bool) {
	if done[r] {
		return
	}
	done[r] = true
	uses := c[r]
	if len(r.Changes) == 0 {
		// It is added or deleted, and a loop over a lookup may be why.
		if i := slices.IndexFunc(uses, func(use lookupUse) bool { return use.Effect == catalog.Deletes && use.moved }); i >= 0 {
			r.Changes = []*Change{{Forecast: r.Forecast, Lookup: uses[i].lookup}}
		}
		return
	}
	// Most changes are just where a moved answer goes, which spares a resource with many the search through all its uses.
	for _, use := range slices.Backward(uses) {
		// Of several answers in one place, one that exists to be followed is the least to blame.
		if change := r.ChangeAt(use.Path[2:]); change != nil && use.moved && !use.Indirect && (change.Lookup == "" || !use.Followed) {
			change.Lookup = use.lookup
		}
	}
	for _, change := range r.Changes {
		if change.cause != nil {
			c.name(change.cause, done)
			change.Lookup = change.cause.lookup()
		} else if change.Lookup == "" {
			change.Lookup = change.lookupAmong(uses)
		}
	}
}

// lookup returns the one behind a resource's gravest change that has any.
func (r *Resource) lookup() (name string) {
	for _, c := range r.Changes {
		if c.Effect == r.Effect {
			name = cmp.Or(name, c.Lookup)
		}
	}
	return name
}

// lookupAmong returns the lookup that reaches a change. One whose answer has moved comes first. One
// whose answer has not counts only if it is the whole value, since the place must then be new to it.
func (c *Change) lookupAmong(uses []lookupUse) (name string) {
	for _, use := range uses {
		switch {
		case use.KnockOn, c.fit(use.Destination) != together:
		case use.moved:
			return use.lookup
		case use.Whole && len(use.Path[2:]) <= len(c.Steps):
			name = cmp.Or(name, use.lookup)
		}
	}
	return name
}
