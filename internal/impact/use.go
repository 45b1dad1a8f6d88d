package impact

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/outline"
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

	// takes has the types that a value here should name.
	takes []string
}

// Makes reports whether the use's resource has that logical ID, or could have once its loop is unrolled.
func (u Use) Makes(logicalID string) bool {
	return u.Resource == logicalID || strings.Contains(u.Resource, "{") && outline.NamePattern(u.Resource).MatchString(logicalID)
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

// UsesOf returns the places that a parameter goes to.
func (a *Analysis) UsesOf(parameter string) (uses []Use) {
	// Under this scope a substitution changes nothing, but lists the parameter's uses.
	scope := intrinsics.ScopeFunc(func(ref intrinsics.Reference) intrinsics.Answer {
		if ref.Name == parameter {
			return nothingKnown(ref)
		}
		return intrinsics.Answer{}
	})
	in := a.interpret(a.subject.Scope)
	list := func(n *tree.Node, loops []string, path ...string) {
		for _, use := range in.Substitute(n, scope, intrinsics.Site{Path: path, Loops: loops}).Uses {
			uses = append(uses, a.describe(use, a.resourceAt(use.Path)))
		}
	}
	var entries func(name string, section *tree.Node, loops []string)
	entries = func(name string, section *tree.Node, loops []string) {
		for _, f := range section.Entries() {
			if identifier, body := intrinsics.Loop(f); body != nil {
				list(f.Value.Items[1], loops, name, f.Key)
				entries(name, body, append(slices.Clip(loops), identifier))
			} else if !outline.IsLookup(f.Value) {
				list(f.Value, loops, name, f.Key)
			}
		}
	}
	for _, f := range a.subject.Expanded.Entries() {
		if outline.TakesReferences(f.Key) {
			entries(f.Key, f.Value, nil)
		}
	}
	return uses
}

// resourceAt returns the real resource that a path lies in, or nil.
func (a *Analysis) resourceAt(path []string) *tree.Node {
	if len(path) < 2 || path[0] != "Resources" {
		return nil
	}
	return a.names.Resources[path[1]]
}

func inProperties(path []string) bool { return len(path) > 3 && path[2] == "Properties" }

func (a *Analysis) describe(use intrinsics.Use, resource *tree.Node) Use {
	described := Use{Lookup: use.Name, Attribute: use.Attribute, Path: use.Path, Value: use.Value, Line: int(use.Origin.Line), Whole: use.Whole}
	if resource == nil {
		return described
	}
	described.Resource, described.ResourceType = use.Path[1], resource.Get("Type").Scalar()
	described.Stateful = a.types.HoldsData(described.ResourceType)
	if inProperties(use.Path) {
		described.Effect, _ = a.types.EffectOf(described.ResourceType, use.Path[3:])
		if use.Whole {
			_, _, described.takes = a.types.property(described.ResourceType, use.Path[3:])
		}
	}
	return described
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
