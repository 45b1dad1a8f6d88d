package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/diag"
)

// target is a resource's attribute, or its Ref if the attribute is "".
type target struct {
	stack               *stackPair
	resource, attribute string
}

func (t target) String() string {
	return strings.TrimSuffix(t.stack.qualified(t.resource)+"."+t.attribute, ".")
}

// outcome says whether a reference that both sides make would give another value after the deployment.
func (t target) outcome() verdict {
	if t.stack.before.resource(t.resource) == nil && t.stack.after.resource(t.resource) == nil {
		return t.generatedOutcome()
	}
	return t.declaredOutcome().and(t.deploymentOutcome())
}

func (t target) declaredOutcome() verdict {
	r := t.stack.result(t.resource)
	if r == nil {
		return verdict{}
	}
	because := func(s state, what string) verdict { return verdict{s, r.Name + " " + what, r} }
	switch itself := r.itself(); {
	case r.comesOrGoes():
		return because(different, "is on one side only")
	case itself.Will(catalog.Replaces) && catalog.NamesOneResource(t.attribute):
		return because(different, "is replaced")
	case itself.Will(catalog.Replaces):
		return because(possiblyDifferent, "is replaced")
	case t.attribute == "" && t.stack.before.hasChild(t.resource) && t.stack.after.hasChild(t.resource) && !r.changes("Condition"):
		// Whatever happens inside it, a nested stack keeps its ID.
		return verdict{}
	case itself.Will(catalog.MayReplace):
		return because(possiblyDifferent, "may be replaced")
	case itself.MayBeLost():
		return because(notKnown, "could not be compared")
	}
	var v verdict
	for _, c := range r.Changes {
		if c.renames != "" && t.isRenamedBy(c, r.Type) {
			v = v.and(because(different, "gets a new "+c.renames))
		}
		if c.asked.Type == "" {
			// It is about whether the resource exists, or how it is written.
			continue
		}
		switch certainty := t.stack.types.Alters(c.asked, t.attribute); {
		case certainty == catalog.No:
		case c.Unknown:
			v = v.and(because(notKnown, "could not be compared"))
		case certainty == catalog.Surely && c.certain:
			v = v.and(because(different, "gets a new revision"))
		default:
			v = v.and(because(possiblyDifferent, "is updated"))
		}
	}
	return v
}

// generatedOutcome is for a resource that SAM adds. Its name starts with that of the resource it is made for,
// as in WorkerRole.
func (t target) generatedOutcome() verdict {
	if t.stack.isPart(t.resource) {
		return t.partOutcome()
	}
	for _, name := range t.stack.namesIn("Resources") {
		if !sam.MayMake(name, cmp.Or(t.stack.after.resource(name), t.stack.before.resource(name)), t.resource) {
			continue
		}
		if r := t.stack.result(name); r != nil && r.MayBeLost() {
			return verdict{notKnown, "SAM makes " + t.resource + " for " + r.Name + ", which could be replaced", r}
		}
	}
	return verdict{}
}

func (r *Resource) changes(key string) bool {
	return slices.ContainsFunc(r.Changes, func(c *Change) bool { return len(c.Steps) > 0 && c.Steps[0] == key })
}

// isNew reports whether the resource is added, replaced or revised, so that no deployed value can be its own.
func (t target) isNew() bool {
	if t.stack.after.resource(t.resource) == nil && !t.stack.isPart(t.resource) {
		return false
	}
	r := t.stack.result(t.resource)
	return r != nil && !r.Will(catalog.Deletes) && t.outcome().state == different
}

// namesAnother reports whether two references give the IDs or ARNs of two resources.
func (t target) namesAnother(other target) bool {
	identifies := t.attribute == "" || t.attribute == "Id" || t.attribute == "Arn"
	return identifies && t.attribute == other.attribute && t != other
}

// deployedValue returns what the reference gives in the deployed stack, if CloudFormation shows it:
// a Ref is the resource's physical ID, and an attribute may be the value of an output.
func (t target) deployedValue() (string, bool) {
	p := t.stack
	if p.before == nil || p.held == nil {
		return "", false
	}
	if p.attributes == nil {
		p.attributes = map[target]string{}
		for _, name := range p.before.section("Outputs").names {
			if text, ok := p.held.Outputs[name]; ok && p.before.output(name).is(reference) {
				p.attributes[p.before.output(name).target] = text
			}
		}
	}
	if text, ok := p.attributes[t]; ok || t.attribute != "" {
		return text, ok
	}
	ids, err := p.held.PhysicalIDs(p.ctx)
	if err != nil {
		p.warn(diag.Of(err))
	}
	return ids[t.resource], ids[t.resource] != ""
}
