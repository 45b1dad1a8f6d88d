package impact

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/outline"
	"github.com/datalookup/datalookup/internal/props"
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
	switch path := use.Path; {
	case len(path) < 2:
		return nil
	case use.Input != "":
		return linked(ByLookup, false, slices.Concat(a.UsesOf(use.Input), a.loopUses(use.Input)))
	case use.Resource != "":
		return a.knockOns(use)
	case path[0] == "Conditions":
		return linked(ByCondition, true, a.decidedBy(path[1]))
	case path[0] == "Resources":
		return linked(ByCondition, true, a.madeBy(path[1]))
	case path[0] == "Globals":
		return linked(ByResource, false, a.takingGlobals(path[1]))
	}
	return nil
}

// linked sets how uses follow from another, and whether their value is certain to change. If not, they only may replace.
func linked(link Link, certain bool, uses []Use) []Use {
	for i := range uses {
		use := &uses[i]
		if use.Link, use.Whole, use.Uncertain = link, false, !certain; !certain && use.Effect == Replaces {
			use.Effect = MayReplace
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
		if strings.HasPrefix(names[i], "Fn::ForEach::") {
			outline.EachEntry(loopBody(a.subject.Written.Get("Conditions"), names[i]), nil, func(f tree.Field, _ []string) { builtOnIt = append(builtOnIt, f.Key) })
		}
		for _, use := range a.index().conditions.of(names[i]) {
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
	outline.EachEntry(loopBody(a.subject.Written.Get("Resources"), loop), nil, func(f tree.Field, _ []string) {
		uses = append(uses, a.describe(intrinsics.Use{Path: []string{"Resources", f.Key}, Origin: f.Origin}, f.Value))
	})
	return uses
}

func loopBody(section *tree.Node, key string) *tree.Node {
	for _, f := range section.Entries() {
		_, body := intrinsics.Loop(f)
		if f.Key != key {
			body = loopBody(body, key)
		}
		if body != nil {
			return body
		}
	}
	return nil
}

// loopUses returns the uses of a lookup that are no longer references, because a loop over it was unrolled.
func (a *Analysis) loopUses(lookup string) []Use {
	return slices.DeleteFunc(slices.Clone(a.Uses()), func(use Use) bool { return !canBe(lookup, use.Lookup) })
}

// takingGlobals returns SAM's resources of a kind, such as Function.
func (a *Analysis) takingGlobals(kind string) (uses []Use) {
	outline.EachEntry(a.subject.Expanded.Get("Resources"), nil, func(f tree.Field, _ []string) {
		if f.Value.Get("Type").Scalar() == "AWS::Serverless::"+kind {
			uses = append(uses, a.describe(intrinsics.Use{Path: []string{"Resources", f.Key, "Properties"}, Origin: f.Origin}, f.Value))
		}
	})
	return uses
}

// knockOns returns the references to a use's resource that would give another value.
func (a *Analysis) knockOns(use Use) (uses []Use) {
	if use.Effect == Deletes || use.Path[2] != "Properties" {
		// What refers to a resource that comes and goes hangs on the same condition.
		return nil
	}
	for _, reference := range a.UsesOf(use.Resource) {
		if reference.Resource != use.Resource && (use.Effect != Updates || a.types.UpdateMayChange(use.ResourceType, use.Path[3:], reference.Attribute)) {
			certain := use.Effect == Replaces && reference.Lookup == use.Resource && NamesOneResource(reference.Attribute)
			uses = append(uses, linked(ByResource, certain, []Use{reference})...)
		}
	}
	return uses
}
