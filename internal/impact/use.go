package impact

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query/props"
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
	// Outcome is what another value here would do to that resource, and Stateful says that it holds data.
	catalog.Outcome
	Stateful bool
	// Whole is set if the place gets the value as it is, and not through a function.
	Whole bool
	// Followed is set if the value changes only because an answer does that exists to be followed, such as a certificate.
	Followed bool
	// Input names the lookup that Path lies in, if it does.
	Input string
	// Link is how the use follows from another, and Uncertain is set if the value there only may change.
	Link      Link
	Uncertain bool

	// entry is the resource.
	entry *tree.Node
	// optional is set where a condition decides whether the place has a value at all.
	optional bool
	// schema is the resource's type, if one of its properties gets the value as it is.
	schema *catalog.Type
}

// Makes reports whether the use's resource has that logical ID, or could have once its loop is unrolled.
func (u Use) Makes(logicalID string) bool { return canBe(u.Resource, logicalID) }

func canBe(written, logicalID string) bool {
	return written == logicalID || strings.Contains(written, "{") && cfn.NamePattern(written).MatchString(logicalID)
}

// Uses returns the places that looked-up values go to, in template order.
func (a *Analysis) Uses() []Use {
	if a.uses == nil {
		a.uses = a.describeReplaced(a.subject.Uses)
	}
	return a.uses
}

func (a *Analysis) describeReplaced(replaced []intrinsics.Use) []Use {
	uses := make([]Use, len(replaced))
	for i, use := range replaced {
		uses[i] = a.describe(mention{Use: use, entry: a.resourceAt(use.Path)})
	}
	a.markFollowed(uses, func(use Use) string { return use.Lookup })
	return uses
}

// replacedUses returns those of Uses that a lookup's answer goes to. Its name may be one in a loop. The result is shared.
func (a *Analysis) replacedUses(lookup string) []Use {
	if strings.Contains(lookup, "{") {
		pattern := cfn.NamePattern(lookup)
		return slices.DeleteFunc(slices.Clone(a.Uses()), func(use Use) bool { return use.Lookup != lookup && !pattern.MatchString(use.Lookup) })
	}
	if a.replacedAt == nil {
		a.replacedAt, a.usesByLookup = map[string][]int{}, map[string][]Use{}
		for i, use := range a.subject.Uses {
			a.replacedAt[use.Name] = append(a.replacedAt[use.Name], i)
		}
	}
	if a.usesByLookup[lookup] == nil {
		replaced := make([]intrinsics.Use, len(a.replacedAt[lookup]))
		for i, index := range a.replacedAt[lookup] {
			replaced[i] = a.subject.Uses[index]
		}
		a.usesByLookup[lookup] = a.describeReplaced(replaced)
	}
	return a.usesByLookup[lookup]
}

// UsesOfValue returns those of Uses that one attribute of a lookup goes to, and the places in a Lookup::Values that read it.
func (a *Analysis) UsesOfValue(lookup, attribute string) (uses []Use) {
	all := a.replacedUses(lookup)
	for i := range all {
		if all[i].Attribute == attribute {
			uses = append(uses, all[i])
		}
	}
	return append(uses, a.usesInValues(lookup, attribute)...)
}

// UsesOf returns the places that refer to a parameter, a resource or a lookup, or may through a computed name.
func (a *Analysis) UsesOf(name string) []Use { return slices.Clone(a.sharedUsesOf(name)) }

// sharedUsesOf is UsesOf for a caller that changes nothing in the result.
func (a *Analysis) sharedUsesOf(name string) []Use {
	uses, done := a.usesByName[name]
	if !done {
		uses = a.findUses(name, nil)
		a.usesByName[name] = uses
	}
	return uses
}

// findUses works out UsesOf, and writes over buffer if that has room.
func (a *Analysis) findUses(name string, buffer []Use) []Use {
	uses := a.describeAll(a.index().values.of(name), buffer)
	a.markFollowed(uses, func(Use) string { return name })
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

func (a *Analysis) describeAll(mentions []*mention, buffer []Use) []Use {
	uses := slices.Grow(buffer[:0], len(mentions))[:len(mentions)]
	for i, m := range mentions {
		uses[i] = a.describe(*m)
	}
	return uses
}

// describe judges a mention.
func (a *Analysis) describe(m mention) Use {
	d := Use{Lookup: m.Name, Attribute: m.Attribute, Path: m.Path, Value: m.Value, Line: int(m.Origin.Line), Whole: m.Whole, optional: m.optional}
	if m.Vague {
		d.Attribute = props.Everything
	}
	switch section := m.Path[0]; {
	case section == sam.GlobalsSection && len(m.Path) > 1:
		d.Outcome = a.judgeGlobal(d)
	case !slices.Contains([]string{"Resources", "Conditions", "Outputs", "Metadata"}, section):
		// Another macro may do anything with a section of its own.
		d.Effect = catalog.Unjudged
	case m.entry == nil || section != "Resources":
	case cfn.IsLookup(m.entry):
		d.Input = m.Path[1]
	default:
		d.Resource, d.ResourceType, d.entry = m.Path[1], m.entry.Get("Type").Scalar(), m.entry
		if d.Effect = catalog.Deletes; len(m.Path) > 2 {
			d.Outcome = a.types.Judge(d.change())
		}
		d.Stateful = a.holdsData(m.entry) && MayCostData(d.Outcome)
		if m.Whole && inProperties(m.Path) {
			d.schema = a.types.Find(d.ResourceType)
		}
	}
	return d
}

// change returns what another value at a use in a resource would be.
func (u Use) change() catalog.Change {
	return catalog.Change{Type: u.ResourceType, Resource: u.entry, Path: u.Path[2:], Added: u.optional, Removed: u.optional}
}

// LosesData reports whether another value at a use could replace or delete a resource that holds data, and leave no copy.
func (a *Analysis) LosesData(use Use) bool {
	return use.Stateful && use.Effect.MayLose() && !a.Retains(use.entry, PolicyCase(use.Outcome))
}

// Removals returns the resources of the template as uses that delete them, which is what deleting its stack does.
func (a *Analysis) Removals() (uses []Use) {
	cfn.EachEntry(a.subject.Expanded.Get("Resources"), nil, func(f tree.Field, _ []string) {
		if !cfn.IsLookup(f.Value) {
			uses = append(uses, a.describe(entryMention(f)))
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
