package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/tree"
)

// ValueChange is an attribute that differs. A value is nil where it is not used, or there is none.
type ValueChange struct {
	Attribute       string
	Deployed, Today *tree.Node
	// Unknown is set if the two may be the same, but the record has lost characters of the deployed one.
	Unknown bool
	// Destinations are the places that would change. They are left to a view that shows them: see Plan.Hits.
	Destinations []project.Destination
}

// compared returns this stack and those beneath it whose answers are compared with a record.
func (p *stackPair) compared() []*stackPair {
	if p.after == nil || p.assumed() {
		return nil
	}
	stacks := []*stackPair{p}
	for _, name := range p.after.section("Resources").names {
		if child := p.children[name]; child != nil {
			stacks = append(stacks, child.compared()...)
		}
	}
	return stacks
}

// addMoved adds the values in which a stack's answers differ from its record. A lookup that failed has none.
func (p *stackPair) addMoved(moved map[string][]ValueChange) {
	gone, used, incomplete := maps.Clone(p.recorded), usedValues(p.local), p.local.Output.Diagnostics.Failed()
	for _, l := range p.local.Output.Lookups {
		held := valuesOf(p.recorded[l.Name])
		if incomplete && !l.Skipped {
			// Not all of its uses are known.
			maps.DeleteFunc(held, func(attribute string, _ *tree.Node) bool { return used[l.Name][attribute] == nil })
		}
		switch delete(gone, l.Name); {
		case l.Skipped:
			moved[p.qualified(l.Name)] = valueChanges(p.recorded[l.Name], held, nil)
		case l.Result != nil:
			moved[p.qualified(l.Name)] = valueChanges(p.recorded[l.Name], held, used[l.Name])
		}
		HideSecrets(p.local, l.Name, l.Type, moved[p.qualified(l.Name)])
	}
	for name, answer := range gone {
		// In an incomplete template, it may come from a loop over a lookup that failed.
		if !incomplete {
			moved[p.qualified(name)] = valueChanges(answer, valuesOf(answer), nil)
			HideSecrets(p.local, name, answer.Type, moved[p.qualified(name)])
		}
	}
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
			values[keep.UsedAttribute(v.Attribute)] = v.Value
		}
	}
	return values
}

// valueChanges returns the attributes that differ, Ref first.
func valueChanges(entry *keep.Entry, held, today map[string]*tree.Node) (changes []ValueChange) {
	for attribute, value := range today {
		// An attribute's name, such as Tags.Größe, is masked like any other text.
		name := attribute
		if held[name] == nil {
			name = cfn.Masked(attribute)
		}
		if !cfn.SameValue(held[name], value) {
			changes = append(changes, ValueChange{Attribute: attribute, Deployed: held[name], Today: value, Unknown: entry.MayHold(held[name], value)})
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
