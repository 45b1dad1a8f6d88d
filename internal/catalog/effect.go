package catalog

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// Effect is what a change does to a resource.
type Effect uint8

// The effects, from mildest to worst.
const (
	Updates Effect = iota
	// Adds is for a resource that the stack does not have yet.
	Adds
	// Revises is an update that makes a new revision, as of a task definition. Its Ref changes, but nothing is lost.
	Revises
	// Rolls is an update after which the resource replaces its own servers.
	Rolls
	// Unjudged is for a change that is handed to a template or a program that cannot be seen, or that is newer than the catalog.
	Unjudged
	MayReplace
	// Replaces is also for an update that AWS refuses, since only a new resource can have that value.
	Replaces
	Deletes
)

// MayLose reports whether the resource could be replaced or deleted.
func (e Effect) MayLose() bool { return e >= Unjudged }

// Harms reports whether a moved answer must not do this unless its author says so.
func (e Effect) Harms() bool { return e >= Rolls }

// Doubtful returns the effect of a change that may not happen.
func (e Effect) Doubtful() Effect {
	if e == Replaces {
		return MayReplace
	}
	return e
}

// Followed returns the effect if the change is only the move of an answer that exists to be followed. See Facts.Followed.
func (e Effect) Followed() Effect {
	if e == Unjudged {
		return Updates
	}
	return e
}

// Change is another value at one place of a resource.
type Change struct {
	Type string
	// Resource is its declaration, of which the UpdatePolicy and the types of SAM's events matter. A function in it may give anything.
	Resource *tree.Node
	// Path leads from the resource to the place: Properties, VpcId. It may have list indexes.
	Path []string
	// Added and Removed say whether the place is new or gone. Both are set if either may be.
	Added, Removed bool
}

// Outcome is what a Change does.
type Outcome struct {
	Effect Effect
	// Parts is set if a SAM resource itself stays, and the effect is on other resources that SAM makes for it. It has their types.
	Parts []string
}

// Types remembers what the catalog says of each type, which takes a while to unpack. It is for one goroutine.
type Types map[string]*Type

// Find returns what the catalog knows of a type, or nil.
func (types Types) Find(name string) *Type {
	t, ok := types[name]
	if !ok {
		t, _ = Find(name)
		types[name] = t
	}
	return t
}

// Judge returns what a change does. The guard, IfReplacing, preview, diff and plan all ask here.
func (types Types) Judge(c Change) Outcome {
	switch {
	case len(c.Path) == 0:
		c.Path = []string{"Properties"}
	case c.Path[0] == "Connectors" && len(c.Path) > 2 && c.Path[2] == "Properties":
		// SAM takes this for a connector whose source is the resource.
		return types.judgeSAM(Change{sam.Type("Connector"), c.Resource.Get("Connectors").Get(c.Path[1]), c.Path[2:], c.Added, c.Removed})
	case slices.Contains([]string{"CreationPolicy", "DeletionPolicy", "DependsOn", "Description", "Metadata", "UpdatePolicy", "UpdateReplacePolicy"}, c.Path[0]):
		return Outcome{}
	case c.Path[0] != "Properties", slices.Contains(c.Path, "Fn::Transform"):
		// It is a computed Condition, or belongs to another macro.
		return Outcome{Effect: Unjudged}
	}
	if sam.Kind(c.Type) != "" {
		return types.judgeSAM(c)
	}
	return Outcome{Effect: types.judgePlain(c)}
}

func (types Types) judgeSAM(c Change) Outcome {
	targets, known := sam.Targets(sam.Edit{Type: c.Type, Resource: c.Resource, Path: c.Path[1:], Added: c.Added, Removed: c.Removed})
	if !known {
		return Outcome{Effect: Unjudged}
	}
	var own, parts Outcome
	for _, target := range targets {
		effect := MayReplace
		switch target.Fate {
		case sam.GetsValue:
			effect = types.judgePlain(Change{Type: target.Type, Path: append([]string{"Properties"}, target.Path...)})
		case sam.Renamed:
			effect = Replaces
		}
		if target.Maybe {
			effect = effect.Doubtful()
		}
		if !target.IsPart {
			own.Effect = max(own.Effect, effect)
		} else if effect.MayLose() {
			parts = Outcome{max(parts.Effect, effect), append(parts.Parts, target.Type)}
		}
	}
	if own.Effect.MayLose() || parts.Parts == nil {
		return own
	}
	parts.Parts = sorted(parts.Parts)
	return parts
}

// judgePlain counts what lies at the place or around it for certain, and what lies inside it as possible.
func (types Types) judgePlain(c Change) Effect {
	t := types.Find(registryName(c.Type))
	if t == nil {
		return Unjudged
	}
	steps := c.Path[1:]
	if i := slices.IndexFunc(steps, isComputedKey); i >= 0 {
		// It could be any key of the map around it.
		steps = steps[:i]
	}
	rules, path := rulesOf(t.Name), plainPath(steps)
	effect := t.effectAt(path, rules, c)
	inside := func(other string) {
		if other != path && under(other, path) {
			// Whatever holds a removed value may have gone with it.
			within := Change{Resource: c.Resource, Removed: c.Removed || !c.Added}
			effect = max(effect, t.effectAt(other, rules, within).Doubtful())
		}
	}
	for _, marked := range [][]string{t.Replacing, t.MayReplace} {
		for _, other := range marked {
			inside(other)
		}
	}
	for _, r := range rules {
		if r.path != anyReplacing && r.path != anyOther {
			inside(r.path)
		}
	}
	return effect
}

// effectAt goes by the rules that name the path, then by the schema's marks, and then by the rules for the whole type.
func (t *Type) effectAt(path string, rules []rule, c Change) Effect {
	for i, r := range rules {
		if !under(path, r.path) || r.ifWhole && (path != r.path || !c.Added && !c.Removed) {
			continue
		}
		policy := Surely
		if r.ifPolicy != "" {
			policy = switchedOn(c.Resource.Get("UpdatePolicy"), r.ifPolicy)
		}
		switch {
		case policy == Surely && r.ifWhole && c.Added && c.Removed:
			return r.effect.Doubtful()
		case policy == Surely:
			return r.effect
		case policy == Maybe:
			return max(r.effect, t.effectAt(path, rules[i+1:], c)).Doubtful()
		}
	}
	marks := func(paths []string) bool {
		return slices.ContainsFunc(paths, func(marked string) bool { return under(path, marked) })
	}
	top, _, _ := strings.Cut(path, ".")
	effect, wholeType := Updates, anyOther
	switch {
	case marks(t.Replacing):
		effect, wholeType = Replaces, anyReplacing
	case marks(t.MayReplace):
		effect, wholeType = MayReplace, anyReplacing
	case path != "" && t.Root.Fields[top] == nil:
		// A property that is newer than the catalog may well be one that replaces.
		effect, wholeType = Unjudged, anyReplacing
	}
	if i := slices.IndexFunc(rules, func(r rule) bool { return r.path == wholeType }); i >= 0 {
		return rules[i].effect
	}
	return effect
}

// Certainty is whether something is so.
type Certainty uint8

// The certainties, in order.
const (
	No Certainty = iota
	Maybe
	Surely
)

// switchedOn says whether a policy has a map, or true, at a dotted path.
func switchedOn(n *tree.Node, path string) Certainty {
	step, rest, _ := strings.Cut(path, ".")
	switch choice := n.Get("Fn::If").Elements(); {
	case n == nil, n.Get("Ref").Scalar() == "AWS::NoValue", strings.EqualFold(n.Scalar(), "false"):
		return No
	case len(choice) == 3:
		if either := switchedOn(choice[1], path); either == switchedOn(choice[2], path) {
			return either
		}
		return Maybe
	case path == "" && strings.EqualFold(n.Scalar(), "true"):
		return Surely
	case !n.Is(tree.Map), slices.ContainsFunc(n.Fields, func(f tree.Field) bool { return f.Key == "Ref" || strings.HasPrefix(f.Key, "Fn::") }):
		return Maybe
	case path == "":
		return Surely
	}
	return switchedOn(n.Get(step), rest)
}

const customResource = "AWS::CloudFormation::CustomResource"

func registryName(typeName string) string {
	if strings.HasPrefix(typeName, "Custom::") {
		return customResource
	}
	return typeName
}

// isComputedKey reports whether a step is a loop, or a key with a loop's identifier in it.
func isComputedKey(step string) bool {
	return intrinsics.IsLoopKey(step) || strings.Contains(step, "{") && (strings.Contains(step, "${") || strings.Contains(step, "&{"))
}

// plainPath joins steps as the catalog spells a path, without list indexes.
func plainPath(steps []string) string {
	names := make([]string, 0, 8)
	for _, step := range steps {
		if !isIndex(step) {
			names = append(names, step)
		}
	}
	return strings.Join(names, ".")
}

func isIndex(step string) bool {
	return !strings.ContainsFunc(step, func(r rune) bool { return r < '0' || r > '9' })
}

// under reports whether a path is another or leads through it. Every path leads through "".
func under(path, parent string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && (parent == "" || rest == "" || rest[0] == '.')
}
