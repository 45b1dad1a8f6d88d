package impact

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// A changed value travels. Say a lookup gives another VPC:
//
//	Vpc -> Subnet.VpcId      the subnet is replaced, so its ID changes
//	    -> Files.SubnetIds   the file system is replaced too, and its data is lost
//
// Each step is a Use, and Next gives the steps that follow one.

// Link is how one Use follows from another.
type Link uint8

const (
	// Direct is a place that the value itself goes to.
	Direct Link = iota
	// ByCondition is a place that hangs on a condition or a loop which the value decides.
	ByCondition
	// ByResource is a place that refers to a resource which the value changes.
	ByResource
	// ByLookup is a place that gets the answer of another lookup, to which the value is an input.
	ByLookup
)

// Next returns the places that another value at a use would change in their turn, within this template.
func (a *Analysis) Next(use Use) []Use {
	next := a.next(use)
	for i := range next {
		next[i] = next[i].After(use)
	}
	return next
}

func (a *Analysis) next(use Use) []Use {
	switch path := use.Path; {
	case len(path) < 2:
		return nil
	case use.Input != "" && a.valuesNamed(use.Input) != nil:
		return a.through(use)
	case use.Input != "":
		return linked(ByLookup, false, slices.Concat(a.sharedUsesOf(use.Input), a.replacedUses(use.Input)))
	case use.Resource != "":
		return a.knockOns(use)
	case path[0] == "Conditions":
		return linked(ByCondition, true, a.decidedBy(path[1]))
	case path[0] == "Resources":
		return linked(ByCondition, true, a.madeBy(path[1]))
	case path[0] == sam.GlobalsSection:
		return linked(ByResource, true, a.takingGlobal(use))
	}
	return nil
}

// linked sets how uses follow from another, and whether their value is certain to change. If not, they only may replace.
func linked(link Link, certain bool, uses []Use) []Use {
	for i := range uses {
		use := &uses[i]
		if use.Link, use.Whole, use.Uncertain = link, false, !certain; !certain {
			use.Effect = use.Effect.Doubtful()
		}
	}
	return uses
}

// OutputUses returns the places that read an output of a nested stack.
func (a *Analysis) OutputUses(child, output string) []Use {
	return linked(ByResource, true, slices.DeleteFunc(a.UsesOf(child), func(use Use) bool {
		computed := use.Attribute == props.Everything || use.Attribute != "" && strings.Contains(output+use.Attribute, "{")
		return !computed && use.Attribute != "Outputs."+output
	}))
}

// decidedBy returns the places that hang on a condition, on those built on it, or on those that a loop of that name defines.
func (a *Analysis) decidedBy(condition string) (uses []Use) {
	names, seen := []string{condition}, map[string]bool{condition: true}
	for i := 0; i < len(names); i++ {
		var builtOnIt []string
		if intrinsics.IsLoopKey(names[i]) {
			cfn.EachEntry(loopBody(a.subject.Written.Get("Conditions"), names[i]), nil, func(f tree.Field, _ []string) { builtOnIt = append(builtOnIt, f.Key) })
		}
		for _, use := range a.describeAll(a.index().conditions.of(names[i]), nil) {
			switch {
			case use.Path[0] == "Conditions":
				builtOnIt = append(builtOnIt, use.Path[1])
			case use.Path[0] == "Resources" && use.Resource == "" && use.Input == "":
				uses = append(uses, a.madeBy(use.Path[1])...)
			default:
				uses = append(uses, use)
			}
		}
		for _, name := range builtOnIt {
			if !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
	}
	slices.SortStableFunc(uses, func(a, b Use) int { return a.Line - b.Line })
	return uses
}

// madeBy returns the resources and lookups of a loop, named as they are written.
func (a *Analysis) madeBy(loop string) (uses []Use) {
	cfn.EachEntry(loopBody(a.subject.Written.Get("Resources"), loop), nil, func(f tree.Field, _ []string) {
		uses = append(uses, a.describe(entryMention(f)))
	})
	return uses
}

func loopBody(section *tree.Node, key string) (body *tree.Node) {
	intrinsics.Walk(section, nil, func(p intrinsics.Part) {
		if p.Role == intrinsics.LoopBody && body == nil {
			if body = p.Value; p.Key != key {
				body = loopBody(body, key)
			}
		}
	})
	return body
}

// knockOns returns the references to a use's resource that would give another value.
func (a *Analysis) knockOns(use Use) (uses []Use) {
	if use.Effect == catalog.Deletes || use.Path[2] != "Properties" {
		// What refers to a resource that comes and goes hangs on the same condition.
		return nil
	}
	references, altered := a.sharedUsesOf(use.Resource), map[string]catalog.Certainty{}
	for i := range references {
		reference := &references[i]
		certainty, asked := altered[reference.Attribute]
		if !asked {
			if certainty = catalog.Maybe; reference.Attribute != props.Everything {
				certainty = a.types.Alters(use.change(), reference.Attribute)
			}
			altered[reference.Attribute] = certainty
		}
		if certainty != catalog.No && reference.Resource != use.Resource {
			certain := certainty == catalog.Surely && !use.Uncertain && reference.Lookup == use.Resource
			uses = append(uses, linked(ByResource, certain, []Use{*reference})...)
		}
	}
	return uses
}
