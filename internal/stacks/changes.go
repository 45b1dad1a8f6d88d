package stacks

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/tree"
)

// Change is a lookup whose answer differs from the deployed one.
type Change struct {
	Lookup string
	// Deployed is nil for a lookup that is new, and Today for one that is gone or skipped.
	Deployed, Today *transform.Answer
	Values          []ValueChange
	// Deletes has the deployed resources that a loop or a condition no longer makes.
	Deletes []Deletion
}

// Deletion is a deployed resource that would go.
type Deletion struct {
	Resource string
	Stateful bool
}

// ValueChange is an attribute that differs. A value is nil where it is not used, or there is none.
type ValueChange struct {
	Attribute       string
	Deployed, Today *tree.Node
	// Destinations are the places that would change, in resources that exist and outside resources.
	Destinations []Destination
}

// Changes compares the top stack's answers with those that were deployed.
func (d *Deployed) Changes(s *Stack) (changes []Change, _ error) {
	if !d.recorded && s.hasLookups {
		return nil, diag.Diagnostic{
			Code:  diag.NotCompared,
			Cause: "stack " + d.Name + " has no record of lookups in Metadata.DataLookup, so there is nothing to compare with",
			Fix:   "It was deployed without lookups; datalookup preview shows today's answers.",
		}
	}
	today, _, err := transform.ReadRecord(s.Output.Template)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, answer := range slices.Concat(today, d.answers) {
		if seen[answer.Name] {
			continue
		}
		seen[answer.Name] = true
		c := Change{Lookup: answer.Name, Deployed: answerNamed(d.answers, answer.Name), Today: answerNamed(today, answer.Name)}
		c.Values = d.valueChanges(s, c)
		c.Deletes = d.deletes(s, c.Values)
		if len(c.Values) > 0 || c.foundOthers() {
			changes = append(changes, c)
		}
	}
	return changes, nil
}

// foundOthers reports whether the resources found differ, or their order.
func (c Change) foundOthers() bool {
	return c.Deployed == nil || c.Today == nil || c.Deployed.Type != c.Today.Type || !slices.Equal(c.Deployed.Identifiers, c.Today.Identifiers)
}

func answerNamed(answers []transform.Answer, name string) *transform.Answer {
	if i := slices.IndexFunc(answers, func(a transform.Answer) bool { return a.Name == name }); i >= 0 {
		return &answers[i]
	}
	return nil
}

func valuesOf(answer *transform.Answer) map[string]*tree.Node {
	values := map[string]*tree.Node{}
	if answer != nil {
		for _, v := range answer.Values {
			if v.Attribute == transform.RefAttribute {
				// That is what a Use calls it, and it sorts first.
				v.Attribute = ""
			}
			values[v.Attribute] = v.Value
		}
	}
	return values
}

func (d *Deployed) valueChanges(s *Stack, c Change) (changes []ValueChange) {
	before, after := valuesOf(c.Deployed), valuesOf(c.Today)
	either := maps.Clone(before)
	maps.Copy(either, after)
	for _, attribute := range slices.Sorted(maps.Keys(either)) {
		if same(before[attribute], after[attribute]) {
			continue
		}
		change := ValueChange{Attribute: cmp.Or(attribute, transform.RefAttribute), Deployed: before[attribute], Today: after[attribute]}
		for _, use := range s.Analysis.Uses() {
			if use.Lookup == c.Lookup && use.Attribute == attribute {
				change.Destinations = append(change.Destinations, d.reached(s, use)...)
			}
		}
		change.Destinations = distinct(change.Destinations)
		changes = append(changes, change)
	}
	return changes
}

// reached returns the places that a changed use would change.
func (d *Deployed) reached(s *Stack, use impact.Use) (destinations []Destination) {
	differs := false
	for _, place := range s.follow(use) {
		switch {
		case place.Stack == s:
			changed := slices.DeleteFunc(instances(place), func(instance Destination) bool { return !d.differsAt(s, instance.Use) })
			differs, destinations = len(changed) > 0, append(destinations, changed...)
		case differs:
			// The places in nested stacks come after the parameter that leads to them. Their conditions are not worked out.
			if place.Indirect && place.Effect == impact.Replaces {
				place.Effect = impact.MayReplace
			}
			destinations = append(destinations, place)
		}
	}
	return destinations
}

// instances returns a property of a resource in a loop once for each resource that the loop makes.
func instances(place Destination) (all []Destination) {
	if place.Effect == impact.Deletes || !strings.Contains(place.Resource, "{") {
		return []Destination{place}
	}
	for _, f := range place.Stack.Analysis.Unrolled().Get("Resources").Entries() {
		if place.Makes(f.Key) && f.Value.Get("Type").Scalar() == place.ResourceType {
			instance := place
			instance.Resource, instance.Path = f.Key, slices.Concat([]string{"Resources", f.Key}, place.Path[2:])
			all = append(all, instance)
		}
	}
	return all
}

// differsAt reports whether a use changes what was deployed. It need not: Fn::Select may pick the same item
// of another list, Fn::If may take its other branch, and a resource that is new has nothing to replace.
func (d *Deployed) differsAt(s *Stack, use impact.Use) bool {
	switch path := use.Path; {
	case use.Effect == impact.Deletes:
		return len(onlyIn(d.processed, s.Analysis, use))+len(onlyIn(s.Analysis, d.processed, use)) > 0
	case len(path) < 2, strings.Contains(strings.Join(path, "."), "Fn::ForEach::"), strings.Contains(path[1], "{"):
		// A loop is gone from the deployed template, so there is nothing to compare.
		return true
	case path[0] == "Resources" || path[0] == "Outputs":
		if !live(s.Analysis, path[0], path[1]) || !live(d.processed, path[0], path[1]) {
			return false
		}
	}
	// SAM renames properties.
	before := valueAt(d.processed, use.Path)
	return before == nil && strings.HasPrefix(use.ResourceType, "AWS::Serverless::") || !same(before, valueAt(s.Analysis, use.Path))
}

// onlyIn returns the resources that a use could make, and that one template has but the other lacks.
func onlyIn(one, other *impact.Analysis, use impact.Use) (names []string) {
	for _, f := range one.Unrolled().Get("Resources").Entries() {
		ofItsType := f.Value.Get("Type").Scalar() == catalog.CreatedType(use.ResourceType) || f.Value.Get("Type").Scalar() == use.ResourceType
		if ofItsType && use.Makes(f.Key) && live(one, "Resources", f.Key) && !live(other, "Resources", f.Key) {
			names = append(names, f.Key)
		}
	}
	return names
}

func (d *Deployed) deletes(s *Stack, changes []ValueChange) (deletions []Deletion) {
	for _, change := range changes {
		for _, place := range change.Destinations {
			if place.Stack != s || place.Effect != impact.Deletes {
				continue
			}
			for _, name := range onlyIn(d.processed, s.Analysis, place.Use) {
				deletions = append(deletions, Deletion{name, place.Stateful})
			}
		}
	}
	return deletions
}
