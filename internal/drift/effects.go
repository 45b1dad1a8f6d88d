package drift

import (
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/query/props"
)

// Consequences sums up changes. Its lists are sorted, and its names appear in --json output.
type Consequences struct {
	Replaces, MayReplace, Deletes []string
	// HoldData has those of the three that hold data, and LoseData those of which no policy keeps it.
	HoldData, LoseData []string
	// MayFlip has the conditions that come out the other way, or may.
	MayFlip []string
}

// effects holds the places that a changed answer goes to against a plan, which knows whether they would really change.
// They need not: Fn::Select may pick the same item of another list, and Fn::If may take its other branch.
type effects struct {
	plan *plan.Plan
	// resources are by qualified name, and changes by that name and their steps.
	resources map[string]*plan.Resource
	changes   map[string]*plan.Change

	// anyReached is set once an answer is found to change a resource or an output.
	anyReached bool
	// worst has the gravest effect on each resource that is replaced or deleted, or may be.
	worst              map[string]catalog.Effect
	holdData, loseData map[string]bool
	mayFlip            map[string]bool
}

func newEffects(p *plan.Plan) *effects {
	e := &effects{
		plan: p, resources: map[string]*plan.Resource{}, changes: map[string]*plan.Change{},
		worst: map[string]catalog.Effect{}, holdData: map[string]bool{}, loseData: map[string]bool{}, mayFlip: map[string]bool{},
	}
	index := func(name string, r *plan.Resource) {
		e.resources[name] = r
		for _, c := range r.Changes {
			e.changes[placeKey(name, c.Steps)] = c
		}
	}
	for _, r := range p.Resources {
		index(r.Name, r)
	}
	for _, r := range p.Outputs {
		index(outputKey(r.Name), r)
	}
	return e
}

func placeKey(name string, steps []string) string { return name + "\x00" + strings.Join(steps, "\x00") }

// outputKey cannot be the name of a resource.
func outputKey(name string) string { return "Outputs." + name }

func qualified(s *project.Stack, name string) string { return strings.TrimPrefix(s.ID()+"/"+name, "/") }

// reached returns the destinations that would change, and notes what that does to their resources.
func (e *effects) reached(destinations []project.Destination) (changed []project.Destination) {
	for _, d := range destinations {
		switch {
		case d.Effect == catalog.Deletes:
			if e.addsOrDeletes(d) {
				changed = append(changed, d)
			}
		case d.Resource != "":
			changed = append(changed, e.changedInstances(d)...)
		case d.Path[0] == "Conditions" && len(d.Path) > 1:
			if e.mayFlipAt(d) {
				changed, e.mayFlip[d.String()] = append(changed, d), true
			}
		case d.Path[0] == "Outputs" && d.Stack.Parent == nil && len(d.Path) > 1:
			if slices.ContainsFunc(e.plan.Outputs, func(r *plan.Resource) bool { return isNamed(d.Path[1], r.Name) }) {
				changed, e.anyReached = append(changed, d), true
			}
		default:
			// A loop's list, SAM's Globals or a child's output. What follows from it is judged in its own place.
			changed = append(changed, d)
		}
	}
	return changed
}

// isNamed reports whether an entry, as it is written, could have a name once its loop is unrolled.
func isNamed(written, name string) bool {
	return written == name || strings.HasPrefix(written, "Fn::ForEach::") || strings.Contains(written, "{") && cfn.NamePattern(written).MatchString(name)
}

func (e *effects) mayFlipAt(d project.Destination) bool {
	return slices.ContainsFunc(e.plan.Conditions, func(name string) bool {
		own, inStack := strings.CutPrefix(name, qualified(d.Stack, ""))
		return inStack && isNamed(d.Path[1], own)
	})
}

// instances returns the changed resources that a destination lies in, by logical ID. A loop can make several.
func (e *effects) instances(d project.Destination) (names []string) {
	if !strings.Contains(d.Resource, "{") {
		if e.resources[qualified(d.Stack, d.Resource)] == nil {
			return nil
		}
		return []string{d.Resource}
	}
	pattern := cfn.NamePattern(d.Resource)
	for _, r := range e.plan.Resources {
		if name, inStack := strings.CutPrefix(r.Name, qualified(d.Stack, "")); inStack && r.Type == d.ResourceType && pattern.MatchString(name) {
			names = append(names, name)
		}
	}
	return names
}

// addsOrDeletes reports whether a resource that hangs on a condition or a loop comes or goes, or may.
func (e *effects) addsOrDeletes(d project.Destination) (found bool) {
	for _, name := range e.instances(d) {
		r := e.resources[qualified(d.Stack, name)]
		undecided := r.Unknown && e.changes[placeKey(r.Name, []string{"Condition"})] != nil
		if r.Will(catalog.Deletes) || undecided && r.MayBeLost() {
			e.note(r, catalog.Deletes)
			e.noteNested(r)
		}
		found = found || r.Will(catalog.Adds) || r.Will(catalog.Deletes) || undecided
	}
	if !found && e.inUnknownLoop(d) {
		e.note(&plan.Resource{Name: d.Holder(), HoldsData: d.Stateful, LosesData: d.LosesData()}, catalog.MayReplace)
		found = true
	}
	e.anyReached = e.anyReached || found
	return found
}

// noteNested notes the resources that go with a nested stack.
func (e *effects) noteNested(stack *plan.Resource) {
	if !stack.IsChild {
		return
	}
	for _, r := range e.plan.Resources {
		if r.Will(catalog.Deletes) && strings.HasPrefix(r.Name, stack.Name+"/") {
			e.note(r, catalog.Deletes)
		}
	}
}

// inUnknownLoop reports whether a destination may lie in a loop that the plan could not unroll.
func (e *effects) inUnknownLoop(d project.Destination) bool {
	return strings.Contains(d.Resource, "{") && slices.ContainsFunc(e.plan.Resources, func(r *plan.Resource) bool {
		return strings.HasPrefix(r.Name, qualified(d.Stack, "Fn::ForEach::"))
	})
}

// changedInstances returns a property once for each deployed resource in which it would change.
func (e *effects) changedInstances(d project.Destination) (changed []project.Destination) {
	for _, name := range e.instances(d) {
		r := e.resources[qualified(d.Stack, name)]
		if r.Will(catalog.Adds) || r.Will(catalog.Deletes) {
			continue
		}
		instance, exact := d, e.changes[placeKey(r.Name, d.Path[2:])]
		instance.Resource, instance.Path = name, slices.Concat([]string{"Resources", name}, d.Path[2:])
		switch {
		case exact == nil && !slices.ContainsFunc(r.Changes, func(c *plan.Change) bool { return overlaps(c, d.Path[2:]) }):
			continue
		case d.Effect == catalog.Unjudged && r.MayBeLost():
		case exact != nil && !exact.Unknown:
			instance.Effect = exact.Effect
		}
		e.note(r, instance.Effect)
		changed = append(changed, instance)
	}
	if len(changed) == 0 && e.inUnknownLoop(d) {
		e.note(&plan.Resource{Name: d.Holder(), HoldsData: d.Stateful, LosesData: d.LosesData()}, d.Effect)
		changed = append(changed, d)
	}
	e.anyReached = e.anyReached || len(changed) > 0
	return changed
}

// overlaps reports whether a change may be at a place as it is written. It looks no further than
// a list or a function, since splicing and Fn::If move what is inside.
func overlaps(c *plan.Change, written []string) bool {
	if len(c.Steps) == 0 {
		// That is a nested stack whose template is not known, which says nothing of its parameters.
		return c.Today != nil || c.Deployed != nil
	}
	for i, step := range written[:min(len(written), len(c.Steps))] {
		if _, isIndex := props.Index(step); isIndex || strings.HasPrefix(step, "Fn::") || strings.Contains(step, "{") {
			break
		}
		if step != c.Steps[i] {
			return c.Steps[0] == "Type"
		}
	}
	return true
}

func (e *effects) note(r *plan.Resource, what catalog.Effect) {
	if !what.MayLose() {
		return
	}
	e.worst[r.Name] = max(e.worst[r.Name], what, catalog.MayReplace)
	if r.HoldsData || r.LosesData {
		e.holdData[r.Name] = true
	}
	if r.LosesData {
		e.loseData[r.Name] = true
	}
}

// noteAttributed adds what the plan traces to a changed lookup, but lies at no destination of its own.
func (e *effects) noteAttributed(changes []Change) {
	moved := map[string]bool{}
	for _, c := range changes {
		moved[c.Lookup] = len(c.Values) > 0
	}
	for _, r := range e.plan.Resources {
		for _, c := range r.Changes {
			if moved[c.Lookup] && !c.Unknown {
				e.note(r, c.Effect)
			}
		}
	}
}

func (e *effects) consequences() Consequences {
	with := func(what catalog.Effect) []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(e.worst)), func(name string) bool { return e.worst[name] != what })
	}
	return Consequences{
		Replaces: with(catalog.Replaces), MayReplace: with(catalog.MayReplace), Deletes: with(catalog.Deletes),
		HoldData: slices.Sorted(maps.Keys(e.holdData)), LoseData: slices.Sorted(maps.Keys(e.loseData)), MayFlip: slices.Sorted(maps.Keys(e.mayFlip)),
	}
}

// rewired warns where a property would change because an edit points it at a lookup whose answer is as it was.
func (e *effects) rewired(today *project.Stack, changes []Change) (warnings diag.List) {
	moved := map[string]bool{}
	for _, c := range changes {
		moved[c.Lookup] = true
	}
	for _, use := range today.Analysis.Uses() {
		if use.Resource == "" || moved[use.Lookup] {
			continue
		}
		if c := e.changes[placeKey(use.Resource, use.Path[2:])]; c != nil && c.Lookup == use.Lookup && !c.Unknown {
			warnings = append(warnings, today.Located(diag.Diagnostic{
				Code: diag.NotCompared, Warning: true, File: today.Name, Line: use.Line, Subject: use.Lookup,
				Cause: "its answer is as deployed, but " + use.Resource + "." + c.Path() + " was deployed with another value",
				Fix:   "That is an edit of the template: datalookup plan shows what it does.",
			}))
		}
	}
	return warnings
}
