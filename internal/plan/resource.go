package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/outline"
	"github.com/datalookup/datalookup/tree"
)

// result returns what would happen to a resource, or nil if nothing would.
// A reference asks for that of its target, which is how a replacement is followed from one resource to the next.
func (p *stackPair) result(name string) *Resource {
	r, done := p.results[name]
	if !done {
		// CloudFormation refuses a cycle of references. This entry ends one.
		p.results[name] = nil
		r = p.compareResource(name)
		p.results[name] = r
	}
	return r
}

func (p *stackPair) compareResource(name string) *Resource {
	old, now := p.before.resource(name), p.after.resource(name)
	r := &Resource{Name: p.qualified(name), Type: cmp.Or(now, old).Get("Type").Scalar()}
	switch onBoth := p.compareExistence(r, "Resources", name); {
	case !onBoth && r.Action == "" && len(r.Changes) == 0:
		return nil
	case r.Action == Add:
		r.written = p.after.definition(name)
	case !onBoth:
	case old.Get("Type").Scalar() != r.Type:
		r.Changes = append(r.Changes, typeChange(old.Get("Type").Scalar(), r.Type))
	default:
		r.Changes = append(r.Changes, p.propertyChanges(name, r.Type)...)
	}
	obstacle := p.whyContentsAreUnknown(name, r.Type)
	hidden := obstacle != "" && r.Action != Add
	// A published application's version never changes, so with the same properties it is the same stack.
	if hidden && r.Action == "" && (len(r.Changes) > 0 || p.after.properties(name).get("Location").get("SemanticVersion") == nil) {
		r.Changes = append(r.Changes, &Change{Action: Unknown, Reason: "its resources are not compared, because " + obstacle, Effect: impact.Deletes})
	}
	if !r.sumUp() {
		return nil
	}
	// The resources of a nested stack that was compared speak for themselves.
	r.HoldsData = !outline.IsChild(cmp.Or(now, old)) && p.holdsData(name)
	r.LosesData = r.MayBeLost() && (r.HoldsData || hidden) && !p.retained(name, r, hidden)
	if r.Action == Unknown && !hidden && r.worst == impact.Deletes && p.before.hasChild(name) {
		// The nested stack may be switched off, which the comparison of its resources does not show.
		r.LosesData = !p.before.retains(name, impact.Deletes) && p.child(name).deletionLosesData()
	}
	return r
}

// whyContentsAreUnknown is "" unless a resource stands for others, as a nested stack or a module does, and those cannot be compared.
func (p *stackPair) whyContentsAreUnknown(name, typeName string) string {
	switch {
	case p.before.hasChild(name) || p.after.hasChild(name):
		return p.child(name).obstacle
	case strings.HasSuffix(typeName, moduleSuffix):
		return "only CloudFormation can expand a module"
	}
	return ""
}

// deletionLosesData reports whether deleting the deployed stack could lose data, in it or beneath it.
func (p *stackPair) deletionLosesData() bool {
	resources := p.before.section("Resources")
	return p.obstacle != "" || len(resources.open) > 0 || slices.ContainsFunc(resources.names, func(name string) bool {
		resource := resources.entries[name]
		switch {
		case p.before.exists(resource).isFalse(), p.before.retains(name, impact.Deletes):
			return false
		case outline.IsChild(resource):
			return p.child(name).deletionLosesData()
		}
		return p.holdsData(name)
	})
}

// retained reports whether a policy keeps the data of a resource that could be replaced or deleted.
func (p *stackPair) retained(name string, r *Resource, hidesResources bool) bool {
	if r.Action == Delete {
		// A deletion follows the policy that was deployed, and a replacement the new one.
		return p.before.retains(name, impact.Deletes)
	}
	deletable := r.worst == impact.Deletes
	replaceable := slices.ContainsFunc(r.Changes, func(c *Change) bool { return c.Effect == impact.MayReplace || c.Effect == impact.Replaces })
	return !hidesResources && (!deletable || p.before.retains(name, impact.Deletes)) && (!replaceable || p.after.retains(name, impact.Replaces))
}

// holdsData goes by the deployed resource if there is one, since only that has anything to lose.
func (p *stackPair) holdsData(name string) bool {
	s := p.before
	if s.resource(name) == nil {
		s = p.after
	}
	return impact.HoldsData(s.resource(name), s.root)
}

// retains reports whether a resource's policy, as a side evaluates it, keeps its data when it is deleted or replaced.
func (s *side) retains(name string, effect impact.Effect) bool {
	if s == nil {
		return false
	}
	policies := tree.NewMap().With("Type", s.resource(name).Get("Type"))
	for _, key := range []string{"DeletionPolicy", "UpdateReplacePolicy"} {
		if policy := s.evaluate(s.resource(name).Get(key)); policy != nil {
			policies = policies.With(key, tree.NewString(policy.literalText()))
		}
	}
	return s.Today.Analysis.Retains(policies, effect)
}

// compareExistence sets the Action of an entry that is added or deleted, and notes a change if that is not known.
// It reports whether the entry may be on both sides.
func (p *stackPair) compareExistence(r *Resource, sectionName, name string) (onBoth bool) {
	before, after := p.before.section(sectionName), p.after.section(sectionName)
	was, is := p.before.exists(before.entries[name]), p.after.exists(after.entries[name])
	if before.entries[name] == nil && len(before.open) > 0 {
		was = newUnknown(unexpanded(before.open[0]))
	}
	if after.entries[name] == nil && len(after.open) > 0 {
		is = newUnknown(unexpanded(after.open[0]))
	}
	declaredOnBoth := before.entries[name] != nil && after.entries[name] != nil
	change := &Change{Steps: []string{"Condition"}, Deployed: was.node(), Today: is.node(), today: is}
	switch {
	case was.isFalse() && is.isFalse():
		return false
	case was.isFalse() && is.isTrue():
		r.Action = Add
	case was.isTrue() && is.isFalse():
		r.Action, r.worst = Delete, impact.Deletes
	default:
		if v := p.compare(was, is); v.state != same {
			change.Action, change.cause = Unknown, v.cause
			change.Reason = "whether it exists is not known: " + cmp.Or(is.explanation(), was.explanation())
			if !was.isFalse() && !is.isTrue() {
				change.Effect = impact.Deletes
			}
			r.Changes = append(r.Changes, change)
		}
		return declaredOnBoth && !was.isFalse() && !is.isFalse()
	}
	if change.Action, change.Effect = r.Action, r.worst; declaredOnBoth {
		r.Changes = append(r.Changes, change)
	}
	return false
}

func typeChange(old, now string) *Change {
	c := &Change{
		Steps: []string{"Type"}, Deployed: tree.NewString(old), Today: tree.NewString(now), today: newText(now),
		Action: Replace, Effect: impact.Replaces, Reason: "CloudFormation refuses to change a type, so give the resource another logical ID",
	}
	if catalog.CreatedType(old) == catalog.CreatedType(now) {
		c.Action, c.Reason = Unknown, "what SAM makes of it cannot be compared with a plain resource"
	}
	return c
}

// definition evaluates all of a resource that CloudFormation compares. DependsOn only orders the work.
func (s *side) definition(name string) *value {
	resource, v := s.resource(name), &value{kind: object}
	v.set("Properties", s.properties(name))
	for _, f := range resource.Entries() {
		switch {
		case unexpanded(f.Key) != "":
			return newUnknown(unexpanded(f.Key))
		case f.Key == "Metadata":
			v.set(f.Key, s.evaluate(withoutPackagingNotes(f.Value)))
		case !slices.Contains([]string{"Type", "Properties", "Condition", "DependsOn", "IgnoreGlobals"}, f.Key):
			v.set(f.Key, s.evaluate(f.Value))
		}
	}
	return v
}

// properties evaluates those of a resource. Without any, it gives an empty object.
func (s *side) properties(name string) *value {
	evaluate := func() *value { return cmp.Or(s.evaluate(s.packagedProperties(name)), &value{kind: object}) }
	// Only a nested stack's are needed again, for each of its parameters.
	if !outline.IsChild(s.resource(name)) {
		return evaluate()
	}
	if s.evaluated[name] == nil {
		// Met again before it is replaced below, this entry ends a cycle through nested stacks.
		s.evaluated[name] = newUnknown("the properties of " + name + " depend on themselves")
		s.evaluated[name] = evaluate()
	}
	return s.evaluated[name]
}

func (p *stackPair) propertyChanges(name, typeName string) []*Change {
	changes := p.differences(nil, p.before.definition(name), p.after.definition(name))
	for _, c := range changes {
		if len(c.Steps) == 0 || c.Steps[0] == "Properties" {
			c.setEffect(p.effectOf(typeName, c.Steps[min(len(c.Steps), 1):]))
		}
	}
	return changes
}

// effectOf returns what a change under Properties does. Where nothing is known of the property, it may replace.
func (p *stackPair) effectOf(typeName string, steps []string) impact.Effect {
	created := catalog.CreatedType(typeName)
	effect, judged := p.types.EffectOf(created, steps)
	switch {
	case judged, created == "AWS::CloudFormation::Stack":
		return effect
	case typeName == samFunction && len(steps) > 0 && slices.Contains([]string{"Events", "FunctionUrlConfig", "AutoPublishAlias"}, steps[0]):
		// SAM makes resources of their own from these, such as an event source mapping.
		return impact.MayReplace
	case typeName == samFunction, (typeName == samAPI || typeName == samHTTPAPI) && len(steps) > 0 && steps[0] != "StageName" && steps[0] != "Domain":
		// SAM passes on the properties that replace these under their own names. An API's stage and domain are resources of their own.
		return impact.Updates
	}
	return impact.MayReplace
}

// setEffect turns the Action of a change from update into what the change does to its resource.
func (c *Change) setEffect(effect impact.Effect) {
	c.Effect = effect
	switch {
	case c.Action == Unknown, effect == impact.Updates:
	case effect == impact.Replaces && c.certain:
		c.Action = Replace
	default:
		c.Action, c.Effect = MayReplace, impact.MayReplace
	}
}

// sumUp gives a resource the Action that its changes call for, and reports whether there is any.
func (r *Resource) sumUp() bool {
	if r.Action != "" || len(r.Changes) == 0 {
		return r.Action != ""
	}
	r.Action = Unknown
	known := impact.Updates
	for _, c := range r.Changes {
		r.worst = max(r.worst, c.Effect)
		if c.Action != Unknown && c.Effect >= known {
			r.Action, known = c.Action, c.Effect
		}
	}
	if r.worst > known {
		r.Action = Unknown
	}
	return true
}

func (p *stackPair) compareOutput(name string) *Resource {
	r := &Resource{Name: name}
	entry := func(s *side) *value { return s.evaluate(s.section("Outputs").entries[name].With("Condition", nil)) }
	if p.compareExistence(r, "Outputs", name) {
		r.Changes = append(r.Changes, p.differences(nil, entry(p.before), entry(p.after))...)
	} else if r.Action == Add {
		r.written = entry(p.after)
	}
	if !r.sumUp() {
		return nil
	}
	r.worst = impact.Updates
	return r
}

// openEntries returns an unknown for each loop or transform of a section whose entries are not known.
func (p *stackPair) openEntries(sectionName string) (unknowns []*Resource) {
	keys := slices.Concat(p.after.section(sectionName).open, p.before.section(sectionName).open)
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		unknowns = append(unknowns, p.unknownEntry(key, "", unexpanded(key), sectionName == "Resources"))
	}
	return unknowns
}

// changedTransforms returns an unknown for each unread include and each macro other than AWS's own, since nothing says
// that it gives the same result twice, and for a transform that is added or taken away.
func (p *stackPair) changedTransforms() (unknowns []*Resource) {
	if p.after == nil {
		return nil
	}
	var old []string
	now := foreignTransforms(p.after.root)
	if p.before != nil && len(now) > 0 {
		old = foreignTransforms(p.before.root)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(old, now)))) {
		switch {
		case name == "AWS::Include":
			unknowns = append(unknowns, p.unknownEntry("Transform", name, "what this include adds to the template is not known", true))
		case !strings.HasPrefix(name, "AWS::"):
			unknowns = append(unknowns, p.unknownEntry("Transform", name, "what this macro makes of the template is not known", true))
		case p.before != nil && slices.Contains(old, name) != slices.Contains(now, name) && !strings.HasPrefix(name, samPrefix):
			// What SAM adds or takes away shows in the resources of its types.
			unknowns = append(unknowns, p.unknownEntry("Transform", name, "only one of the two templates has this transform", true))
		}
	}
	if p.before.hasTransformOutsideSections() || p.after.hasTransformOutsideSections() {
		unknowns = append(unknowns, p.unknownEntry("Fn::Transform", "", unexpanded("Fn::Transform"), true))
	}
	return unknowns
}

// hasTransformOutsideSections reports whether a side, which may be nil, has an Fn::Transform
// at its top or in Globals. No evaluation of a resource is sure to meet one there.
func (s *side) hasTransformOutsideSections() bool {
	holdsTransform := func(n *tree.Node) bool { return n.Get("Fn::Transform") != nil }
	return s != nil && (holdsTransform(s.root) || s.root.Get("Globals").Any(holdsTransform))
}

// unknownEntry stands for resources or outputs of which not even the names are known.
func (p *stackPair) unknownEntry(name, typeName, reason string, forResources bool) *Resource {
	r := &Resource{Name: p.qualified(name), Type: typeName, Action: Unknown, Changes: []*Change{{Action: Unknown, Reason: reason}}}
	if forResources && p.before != nil {
		r.worst, r.LosesData = impact.Deletes, true
	}
	return r
}
