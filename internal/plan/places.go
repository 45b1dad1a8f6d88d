package plan

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/intrinsics"
)

// A destination is a place as the author wrote it, and a change is at a place in the evaluated template.
// This file matches the two, both to name the lookup behind a change and to tell what an answer changes.

// Hit is a destination at which a deployment would change something, or may.
type Hit struct {
	project.Destination
	// Harm has the resources there, each with the effect of this place alone. It is empty for a condition or an output.
	Harm []*Resource
	// Deploys is set if a resource or an output changes. At any other place, what follows is judged where it happens.
	Deploys bool
}

// Hits returns what would really change at a destination, once for each resource that a loop makes of it.
// There may be nothing: Fn::Select may pick the same item of another list, and Fn::If may take its other branch.
func (p *Plan) Hits(d project.Destination) (hits []Hit) {
	switch {
	case d.Effect == catalog.Deletes:
		hits = p.existenceHits(d)
	case d.Resource != "":
		hits = p.propertyHits(d)
	case d.Path[0] == "Conditions" && len(d.Path) > 1:
		if slices.ContainsFunc(p.Conditions, standsFor(d.Stack, d.Path[1])) {
			return []Hit{{Destination: d}}
		}
	case isTopOutput(d):
		if len(p.holders(d)) > 0 || intrinsics.IsLoopKey(d.Path[1]) && len(p.Outputs) > 0 {
			return []Hit{{Destination: d, Deploys: true}}
		}
	default:
		// A loop's list, SAM's Globals or a child's output.
		return []Hit{{Destination: d}}
	}
	inUnknownLoop := func(r *Resource) bool {
		own, inside := strings.CutPrefix(r.Name, inStack(d.Stack, ""))
		return inside && intrinsics.IsLoopKey(own)
	}
	if len(hits) > 0 || !strings.Contains(d.Resource, "{") || !slices.ContainsFunc(p.Resources, inUnknownLoop) {
		return hits
	}
	effect, unnamed := d.Effect, &Resource{Name: d.Holder(), HoldsData: d.Stateful, LosesData: d.LosesData()}
	if effect == catalog.Deletes {
		effect = catalog.MayReplace
	}
	return []Hit{{d, []*Resource{unnamed.suffering(effect)}, true}}
}

// suffering returns a resource as it would be if only that happened to it.
func (r *Resource) suffering(effect catalog.Effect) *Resource {
	return &Resource{Name: r.Name, Forecast: Forecast{Effect: effect}, HoldsData: r.HoldsData, LosesData: r.LosesData}
}

// existenceHits has a hit if a resource that hangs on a condition or a loop comes or goes, or may.
func (p *Plan) existenceHits(d project.Destination) []Hit {
	hit := Hit{Destination: d}
	for _, r := range p.holders(d) {
		undecided := r.Unknown && r.ChangeAt([]string{"Condition"}) != nil
		hit.Deploys = hit.Deploys || r.comesOrGoes() || undecided
		if !r.Will(catalog.Deletes) && (!undecided || !r.MayBeLost()) {
			continue
		}
		hit.Harm = append(hit.Harm, r.suffering(catalog.Deletes))
		for _, nested := range p.Resources {
			if r.IsChild && nested.Will(catalog.Deletes) && strings.HasPrefix(nested.Name, r.Name+"/") {
				hit.Harm = append(hit.Harm, nested)
			}
		}
	}
	if !hit.Deploys {
		return nil
	}
	return []Hit{hit}
}

func (p *Plan) propertyHits(d project.Destination) (hits []Hit) {
	for _, r := range p.holders(d) {
		at, exact := placeIn(r, d), r.ChangeAt(d.Path[2:])
		switch {
		case r.comesOrGoes(), exact == nil && !slices.ContainsFunc(r.Changes, func(c *Change) bool { return c.fit(at) != elsewhere }):
			continue
		case d.Effect == catalog.Unjudged && r.MayBeLost():
		case exact != nil && !exact.Unknown:
			at.Effect = exact.Effect
		}
		hits = append(hits, Hit{at, []*Resource{r.suffering(at.Effect)}, true})
	}
	return hits
}

// holders returns the changed resources or outputs that a destination lies in. A loop or SAM's Globals can reach several.
func (p *Plan) holders(d project.Destination) []*Resource {
	among, written, typeName := p.Resources, d.Resource, d.ResourceType
	switch {
	case isTopOutput(d) && !intrinsics.IsLoopKey(d.Path[1]):
		among, written = p.Outputs, d.Path[1]
	case len(d.Path) > 1 && d.Path[0] == sam.GlobalsSection:
		written, typeName = "${Any}", sam.Type(d.Path[1])
	case written == "":
		return nil
	}
	if !strings.Contains(written, "{") {
		return p.byName[[2]string{d.Path[0], inStack(d.Stack, written)}]
	}
	named := standsFor(d.Stack, written)
	return slices.DeleteFunc(slices.Clone(among), func(r *Resource) bool { return r.Type != typeName || !named(r.Name) })
}

// placeIn returns a destination as it is in one of its holders.
func placeIn(r *Resource, d project.Destination) project.Destination {
	switch logicalID := r.Name[strings.LastIndex(r.Name, "/")+1:]; d.Path[0] {
	case sam.GlobalsSection:
		d.Path = slices.Concat([]string{"Resources", logicalID, "Properties"}, d.Path[2:])
	case "Resources":
		if d.Resource = logicalID; d.Path[1] != logicalID {
			d.Path = slices.Concat([]string{"Resources", logicalID}, d.Path[2:])
		}
	}
	return d
}

func inStack(s *project.Stack, name string) string { return strings.TrimPrefix(s.ID()+"/"+name, "/") }

func isTopOutput(d project.Destination) bool {
	return len(d.Path) > 1 && d.Path[0] == "Outputs" && d.Stack.Parent == nil
}

// standsFor returns a test of whether an entry of a stack, as it is written, could have a qualified name once its loop is unrolled.
func standsFor(s *project.Stack, written string) func(name string) bool {
	pattern := cfn.NamePattern(written)
	return func(name string) bool {
		own, inside := strings.CutPrefix(name, inStack(s, ""))
		return inside && !strings.Contains(own, "/") && (own == written || intrinsics.IsLoopKey(written) || pattern.MatchString(own))
	}
}

// fit is how near a change is to a destination.
type fit uint8

const (
	elsewhere fit = iota
	// nearby may be the same place: the two part only within a list or a function, where splicing and Fn::If move things.
	nearby
	// together is the same place, or one inside the other.
	together
)

func (c *Change) fit(d project.Destination) fit {
	written := d.Path[2:]
	switch {
	case d.Effect == catalog.Deletes && slices.Equal(c.Steps, []string{"Condition"}):
		return together
	case d.Effect == catalog.Deletes:
		return elsewhere
	case len(c.Steps) == 0 && c.Today == nil && c.Deployed == nil:
		// That is a nested stack whose template is not known, which says nothing of its parameters.
		return elsewhere
	}
	movable := len(c.Steps) > 0 && c.Steps[0] == "Type"
	for i, step := range written[:min(len(written), len(c.Steps))] {
		_, isIndex := props.Index(step)
		switch movable = movable || isIndex || strings.HasPrefix(step, "Fn::") || strings.Contains(step, "{"); {
		case step == c.Steps[i]:
		case movable:
			return nearby
		default:
			return elsewhere
		}
	}
	return together
}

// ChangeAt returns the change with just those steps, or nil.
func (r *Resource) ChangeAt(steps []string) *Change {
	if r.bySteps == nil {
		r.bySteps = make(map[string]*Change, len(r.Changes))
		for _, c := range r.Changes {
			r.bySteps[strings.Join(c.Steps, "\x00")] = c
		}
	}
	return r.bySteps[strings.Join(steps, "\x00")]
}

// Resource returns the changed resource that has a qualified name, or nil.
func (p *Plan) Resource(name string) *Resource {
	if named := p.byName[[2]string{"Resources", name}]; named != nil {
		return named[0]
	}
	return nil
}

func (p *Plan) index() {
	p.byName = map[[2]string][]*Resource{}
	for section, entries := range map[string][]*Resource{"Resources": p.Resources, "Outputs": p.Outputs} {
		for _, r := range entries {
			p.byName[[2]string{section, r.Name}] = []*Resource{r}
		}
	}
}
