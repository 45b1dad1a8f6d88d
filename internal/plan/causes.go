package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/transform"
)

// lookupUse is a place that a lookup's answer reaches.
type lookupUse struct {
	project.Destination
	// lookup is its name, after the nested stacks that lead to it.
	lookup string
	// moved is set unless the deployed record has the same value.
	moved bool
}

// causes finds the lookup behind a change.
type causes struct {
	// uses is by the qualified name of the resource, or by "Outputs." and an output's name.
	uses map[string][]lookupUse
	// inLoops has the uses in resources whose names a loop computes.
	inLoops []lookupUse
	// inGlobals has the uses in SAM's Globals, which reach every resource of a type.
	inGlobals []lookupUse
	done      map[*Resource]bool
}

// nameLookups sets the Lookup of each change that has one behind it.
func nameLookups(p *Plan, top *stackPair) {
	if !p.Changed() {
		return
	}
	c := causes{uses: map[string][]lookupUse{}, done: map[*Resource]bool{}}
	c.collect(top)
	for _, r := range p.Resources {
		c.name(r, c.usesIn(r))
	}
	for _, r := range p.Outputs {
		c.name(r, c.uses["Outputs."+r.Name])
	}
}

func (c *causes) collect(p *stackPair) {
	if p.after == nil || p.assumed() {
		return
	}
	for _, l := range p.local.Output.Lookups {
		for _, attribute := range l.Attributes {
			moved := p.moved(l, attribute)
			for _, d := range p.local.DestinationsOf(l.Name, attribute) {
				c.add(lookupUse{d, p.qualified(l.Name), moved})
			}
		}
	}
	for _, name := range p.after.section("Resources").names {
		if child := p.children[name]; child != nil {
			c.collect(child)
		}
	}
}

// moved reports whether an attribute of a lookup differs from the one in the deployed record, or is not there.
func (p *stackPair) moved(l transform.Lookup, attribute string) bool {
	if l.Result == nil || p.recorded[l.Name] == nil {
		return true
	}
	today, _ := l.Result.Attribute(attribute) // one without a value is nil
	return p.compare(recorded(l.Name, p.recorded[l.Name], attribute), newData(today)).state != same
}

func (c *causes) add(use lookupUse) {
	switch {
	case strings.Contains(use.Resource, "{"):
		c.inLoops = append(c.inLoops, use)
	case use.Resource != "":
		name := strings.TrimPrefix(use.Stack.ID()+"/"+use.Resource, "/")
		c.uses[name] = append(c.uses[name], use)
	case len(use.Path) > 1 && use.Path[0] == "Globals":
		c.inGlobals = append(c.inGlobals, use)
	case len(use.Path) > 1 && use.Path[0] == "Outputs" && use.Stack.Parent == nil:
		c.uses["Outputs."+use.Path[1]] = append(c.uses["Outputs."+use.Path[1]], use)
	}
}

func (c *causes) usesIn(r *Resource) []lookupUse {
	uses, cut := slices.Clip(c.uses[r.Name]), strings.LastIndex(r.Name, "/")
	stackID, logicalID := r.Name[:max(cut, 0)], r.Name[cut+1:]
	for _, use := range c.inLoops {
		if use.Stack.ID() == stackID && use.Makes(logicalID) {
			uses = append(uses, use)
		}
	}
	for _, use := range c.inGlobals {
		if use.Stack.ID() == stackID && r.Type == sam.Prefix+"::"+use.Path[1] {
			use.Path = slices.Concat([]string{"Resources", logicalID, "Properties"}, use.Path[2:])
			uses = append(uses, use)
		}
	}
	return uses
}

func (c *causes) name(r *Resource, uses []lookupUse) {
	if c.done[r] {
		return
	}
	c.done[r] = true
	if len(r.Changes) == 0 {
		// It is added or deleted, and a loop over a lookup may be why.
		if i := slices.IndexFunc(uses, func(use lookupUse) bool { return use.Effect == catalog.Deletes && use.moved }); i >= 0 {
			r.Changes = []*Change{{Forecast: r.Forecast, Lookup: uses[i].lookup}}
		}
		return
	}
	// Most changes are just where a moved answer goes, which spares a resource with many the search through all its uses.
	exact := map[string]string{}
	for _, use := range slices.Backward(uses) {
		// Of several answers in one place, one that exists to be followed is the least to blame.
		if place := strings.Join(use.Path[2:], "\x00"); use.moved && !use.Indirect && (exact[place] == "" || !use.Followed) {
			exact[place] = use.lookup
		}
	}
	for _, change := range r.Changes {
		if change.cause != nil {
			c.name(change.cause, c.usesIn(change.cause))
			change.Lookup = change.cause.lookup()
		} else if change.Lookup = exact[strings.Join(change.Steps, "\x00")]; change.Lookup == "" {
			change.Lookup = lookupAt(change.Steps, uses)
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

// lookupAt returns the lookup that reaches a place. One whose answer has moved comes first. One
// whose answer has not counts only if it is the whole value, since the place must then be new to it.
func lookupAt(steps []string, uses []lookupUse) (name string) {
	for _, use := range uses {
		at := use.Path[2:]
		shared := min(len(at), len(steps))
		reaches := slices.Equal(at[:shared], steps[:shared])
		if use.Effect == catalog.Deletes {
			reaches = slices.Equal(steps, []string{"Condition"})
		}
		switch {
		case !reaches, use.KnockOn:
		case use.moved:
			return use.lookup
		case use.Whole && len(at) <= len(steps):
			name = cmp.Or(name, use.lookup)
		}
	}
	return name
}
