package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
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
	if p.isPart(name) {
		return p.comparePart(name)
	}
	old, now := p.before.resource(name), p.after.resource(name)
	r := &Resource{Name: p.qualified(name), Type: cmp.Or(now, old).Get("Type").Scalar()}
	r.IsChild = cfn.IsChild(cmp.Or(now, old))
	switch onBoth := p.compareExistence(r, "Resources", name); {
	case !onBoth && !r.comesOrGoes() && len(r.Changes) == 0:
		return nil
	case r.Will(catalog.Adds):
		r.written = p.after.definition(name)
	case !onBoth:
	case old.Get("Type").Scalar() != r.Type:
		r.Changes = append(r.Changes, p.typeChange(name, old.Get("Type").Scalar(), r.Type))
	default:
		r.Changes = append(r.Changes, p.propertyChanges(name, r)...)
		r.Changes = append(r.Changes, p.respellings(name, r.Changes)...)
		r.Changes = append(r.Changes, p.skippedChange(name)...)
	}
	obstacle := p.whyContentsAreUnknown(name, r.Type)
	hidden := obstacle != "" && !r.Will(catalog.Adds)
	// A published application's version never changes, so with the same properties it is the same stack.
	if hidden && !r.comesOrGoes() && (len(r.Changes) > 0 || p.after.properties(name).get("Location").get("SemanticVersion") == nil) {
		r.Changes = append(r.Changes, &Change{Forecast: Forecast{catalog.Deletes, true}, Reason: "its resources are not compared, because " + obstacle})
	}
	if !r.sumUp() {
		return nil
	}
	// The resources of a nested stack that was compared speak for themselves.
	r.HoldsData = !r.IsChild && p.holdsData(name)
	r.LosesData = p.losesData(name, r, hidden)
	if r.Unknown && !hidden && r.Effect == catalog.Deletes && p.before.hasChild(name) {
		// The nested stack may be switched off, which the comparison of its resources does not show.
		r.LosesData = !p.before.retains(name, catalog.Deletes) && p.child(name).deletionLosesData()
	}
	return r
}

// comesOrGoes reports whether an entry is known to be added or deleted.
func (r *Resource) comesOrGoes() bool { return r.Will(catalog.Adds) || r.Will(catalog.Deletes) }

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
		case p.before.exists(resource).isFalse(), p.before.retains(name, catalog.Deletes):
			return false
		case cfn.IsChild(resource):
			return p.child(name).deletionLosesData()
		}
		return p.holdsData(name)
	})
}

// losesData reports whether a resource could be replaced or deleted with data in it that no policy keeps.
func (p *stackPair) losesData(name string, r *Resource, hidesResources bool) bool {
	switch {
	case !r.MayBeLost() || !r.HoldsData && !hidesResources:
		return false
	case r.Will(catalog.Deletes):
		return !p.before.retains(name, catalog.Deletes)
	}
	return hidesResources || slices.ContainsFunc(r.Changes, func(c *Change) bool {
		// A deletion follows the policy that was deployed, and a replacement the new one.
		outcome, decides := catalog.Outcome{Effect: c.Effect, Parts: c.parts}, p.after
		if impact.PolicyCase(outcome) == catalog.Deletes {
			decides = p.before
		}
		return c.MayBeLost() && impact.MayCostData(outcome) && !decides.retains(name, impact.PolicyCase(outcome))
	})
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
func (s *side) retains(name string, effect catalog.Effect) bool {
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

// compareExistence sets the Effect of an entry that is added or deleted, and notes a change if that is not known.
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
		r.Effect = catalog.Adds
	case was.isTrue() && is.isFalse():
		r.Effect = catalog.Deletes
	default:
		if v := p.compare(was, is); v.state != same {
			change.Unknown, change.cause = true, v.cause
			change.Reason = "whether it exists is not known: " + cmp.Or(is.explanation(), was.explanation())
			if !was.isFalse() && !is.isTrue() {
				change.Effect = catalog.Deletes
			}
			r.Changes = append(r.Changes, change)
		}
		return declaredOnBoth && !was.isFalse() && !is.isFalse()
	}
	if change.Effect = r.Effect; declaredOnBoth {
		r.Changes = append(r.Changes, change)
	}
	return false
}

func (p *stackPair) typeChange(name, old, now string) *Change {
	c := &Change{
		Steps: []string{"Type"}, Deployed: tree.NewString(old), Today: tree.NewString(now), today: newText(now),
		Forecast: Forecast{Unknown: true}, Reason: "CloudFormation refuses to change a type",
	}
	if catalog.CreatedType(old) == catalog.CreatedType(now) {
		c.Effect, c.Reason = catalog.Replaces, "what SAM makes of it cannot be compared with a plain resource"
		return c
	}
	p.refuse(diag.Diagnostic{
		Code: diag.InvalidTemplate, Subject: p.qualified(name), Line: int(p.after.resource(name).Get("Type").Origin.Line),
		Cause: "it is deployed as " + old + ", and CloudFormation refuses to change a type",
		Fix:   "Give the new resource another logical ID, which deletes the old one.",
	})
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
	if !cfn.IsChild(s.resource(name)) {
		return evaluate()
	}
	if s.evaluated[name] == nil {
		// Met again before it is replaced below, this entry ends a cycle through nested stacks.
		s.evaluated[name] = newUnknown("the properties of " + name + " depend on themselves")
		s.evaluated[name] = evaluate()
	}
	return s.evaluated[name]
}

func (p *stackPair) compareOutput(name string) *Resource {
	r := &Resource{Name: name}
	entry := func(s *side) *value { return s.evaluate(s.section("Outputs").entries[name].With("Condition", nil)) }
	if p.compareExistence(r, "Outputs", name) {
		r.Changes = append(r.Changes, p.differences(nil, entry(p.before), entry(p.after))...)
	} else if r.Will(catalog.Adds) {
		r.written = entry(p.after)
	}
	if !r.sumUp() {
		return nil
	}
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
		case p.before != nil && slices.Contains(old, name) != slices.Contains(now, name) && !sam.IsTransform(name):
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
	return s != nil && (holdsTransform(s.root) || s.root.Get(sam.GlobalsSection).Any(holdsTransform))
}

// unknownEntry stands for resources or outputs of which not even the names are known.
func (p *stackPair) unknownEntry(name, typeName, reason string, forResources bool) *Resource {
	r := &Resource{Name: p.qualified(name), Type: typeName, Forecast: Forecast{Unknown: true}, Changes: []*Change{{Forecast: Forecast{Unknown: true}, Reason: reason}}}
	if forResources && p.before != nil {
		r.Effect, r.LosesData = catalog.Deletes, true
	}
	return r
}
