package impact

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/outline"
	"github.com/datalookup/datalookup/internal/props"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// Use is one place that a value goes to.
type Use struct {
	// Lookup names the lookup, parameter or resource that the value comes from. Attribute is "" for Ref.
	Lookup, Attribute string
	// Path leads from the top of the template to the property: Resources, Db, Properties, VpcId.
	Path []string
	// Value is nil if there is none, or it is not known.
	Value *tree.Node
	Line  int
	// Resource and ResourceType are set if Path lies in a real resource.
	Resource, ResourceType string
	// Effect is what another value here would do to that resource, and Stateful says that it holds data.
	Effect   Effect
	Stateful bool
	// Whole is set if the place gets the value as it is, and not through a function.
	Whole bool
	// Unjudged is set where nothing says what a change would do, as in a nested stack, SAM's types and custom resources.
	Unjudged bool
	// Input names the lookup that Path lies in, if it does.
	Input string
	// Link is how the use follows from another, and Uncertain is set if the value there only may change.
	Link      Link
	Uncertain bool

	// entry is the resource.
	entry *tree.Node
	// takes has the types that a value here should name.
	takes []string
}

// Makes reports whether the use's resource has that logical ID, or could have once its loop is unrolled.
func (u Use) Makes(logicalID string) bool { return canBe(u.Resource, logicalID) }

func canBe(written, logicalID string) bool {
	return written == logicalID || strings.Contains(written, "{") && outline.NamePattern(written).MatchString(logicalID)
}

// Uses returns the places that looked-up values go to, in template order.
func (a *Analysis) Uses() []Use {
	if a.uses == nil {
		a.uses = make([]Use, len(a.subject.Uses))
		for i, use := range a.subject.Uses {
			a.uses[i] = a.describe(use, a.resourceAt(use.Path))
		}
	}
	return a.uses
}

// UsesOfValue returns those of Uses that one attribute of a lookup goes to.
func (a *Analysis) UsesOfValue(lookup, attribute string) []Use {
	if a.usesByValue == nil {
		a.usesByValue = map[[2]string][]Use{}
		for _, use := range a.Uses() {
			key := [2]string{use.Lookup, use.Attribute}
			a.usesByValue[key] = append(a.usesByValue[key], use)
		}
	}
	return a.usesByValue[[2]string{lookup, attribute}]
}

// UsesOf returns the places that refer to a parameter, a resource or a lookup, or may through a computed name.
func (a *Analysis) UsesOf(name string) []Use { return a.index().values.of(name) }

// resourceAt returns the real resource that a path lies in, or nil.
func (a *Analysis) resourceAt(path []string) *tree.Node {
	if len(path) < 2 || path[0] != "Resources" {
		return nil
	}
	return a.names.Resources[path[1]]
}

func inProperties(path []string) bool { return len(path) > 3 && path[2] == "Properties" }

// describe judges a use. The entry is the resource or the lookup that it lies in, if any.
func (a *Analysis) describe(use intrinsics.Use, entry *tree.Node) Use {
	d := Use{Lookup: use.Name, Attribute: use.Attribute, Path: use.Path, Value: use.Value, Line: int(use.Origin.Line), Whole: use.Whole}
	if use.Vague {
		d.Attribute = props.Everything
	}
	switch {
	case entry == nil || use.Path[0] != "Resources":
		// Another macro may do anything with a section of its own.
		d.Unjudged = !slices.Contains([]string{"Resources", "Conditions", "Outputs", "Metadata"}, use.Path[0])
		return d
	case outline.IsLookup(entry):
		d.Input = use.Path[1]
		return d
	}
	d.Resource, d.ResourceType = use.Path[1], entry.Get("Type").Scalar()
	d.Stateful = a.holdsData(entry)
	switch {
	case len(use.Path) == 2:
		d.Effect = Deletes
	case use.Path[2] == "Properties":
		effect, judged := a.types.EffectOf(d.ResourceType, use.Path[3:])
		if d.Effect, d.Unjudged = effect, !judged; use.Whole && inProperties(use.Path) {
			_, _, d.takes = a.types.property(d.ResourceType, use.Path[3:])
		}
	default:
		// Any other key is a computed Condition, or belongs to another macro.
		d.Unjudged = !slices.Contains([]string{"Metadata", "DependsOn", "DeletionPolicy", "UpdateReplacePolicy", "CreationPolicy", "UpdatePolicy"}, use.Path[2])
	}
	d.entry = entry
	return d
}

// LosesData reports whether another value at a use could replace or delete a resource that holds data, and leave no copy.
func (a *Analysis) LosesData(use Use) bool {
	return use.Stateful && use.Effect != Updates && !a.Retains(use.entry, use.Effect)
}

// Removals returns the resources of the template as uses that delete them, which is what deleting its stack does.
func (a *Analysis) Removals() (uses []Use) {
	outline.EachEntry(a.subject.Expanded.Get("Resources"), nil, func(f tree.Field, _ []string) {
		if !outline.IsLookup(f.Value) {
			uses = append(uses, a.describe(intrinsics.Use{Path: []string{"Resources", f.Key}, Origin: f.Origin}, f.Value))
		}
	})
	return linked(ByCondition, true, uses)
}

// PlaceName returns a path as a message shows it: Db.Properties.VpcId, Outputs.Url.
func PlaceName(path []string) string {
	if len(path) > 1 && path[0] == "Resources" {
		path = path[1:]
	}
	return diag.Clip(strings.Join(path, "."), 200)
}

// Finding is a diagnostic and the path of the entry that it is about. Lines cannot put
// findings in order, since CloudFormation sends a macro the whole template on one.
type Finding struct {
	diag.Diagnostic
	Path []string
}
