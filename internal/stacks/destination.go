package stacks

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/transform"
)

// Destination is a place that a looked-up value reaches, in the lookup's stack or beneath it.
type Destination struct {
	impact.Use
	Stack *Stack
	// Through has the nested stacks that the value is passed down, as a parameter.
	Through []string
	// Indirect is set if the value only decides a condition or a loop, on which the place hangs.
	Indirect bool
}

// DestinationsOf returns each place that an attribute of a lookup reaches, once. The attribute is "" for Ref.
func (s *Stack) DestinationsOf(lookup, attribute string) (destinations []Destination) {
	for _, use := range s.Analysis.Uses() {
		if use.Lookup == lookup && use.Attribute == attribute {
			destinations = append(destinations, s.follow(use)...)
		}
	}
	return distinct(destinations)
}

func distinct(destinations []Destination) []Destination {
	seen := map[string]bool{}
	return slices.DeleteFunc(destinations, func(d Destination) bool {
		repeated := seen[d.String()]
		seen[d.String()] = true
		return repeated
	})
}

// follow returns the place of a use, then those that hang on it, or that it reaches if it is a child's parameter.
func (s *Stack) follow(use impact.Use) []Destination {
	destinations := []Destination{{Use: use, Stack: s}}
	for _, dependent := range s.Analysis.Dependents(use) {
		for _, d := range s.follow(dependent) {
			d.Indirect, d.Whole = true, false
			destinations = append(destinations, d)
		}
	}
	if len(use.Path) < 5 || !slices.Equal(use.Path[:4], []string{"Resources", use.Resource, "Properties", "Parameters"}) {
		return destinations
	}
	for _, child := range s.Children {
		if !use.Makes(child.call.Name) || child.Output == nil {
			continue
		}
		for _, inner := range child.Analysis.UsesOf(use.Path[4]) {
			for _, d := range child.follow(inner) {
				d.Through, d.Whole = slices.Insert(d.Through, 0, child.call.Name), d.Whole && use.Whole
				destinations = append(destinations, d)
			}
		}
	}
	return destinations
}

// Holder returns the resource that the place is in, after the nested stacks that lead to it: Blue/Db.
func (d Destination) Holder() string {
	return strings.Join(append(slices.Clone(d.Through), d.Resource), "/")
}

// String returns the place in short: Group.VpcId, Blue/Db.KmsKeyId, Outputs.Vpc.Value.
func (d Destination) String() string {
	path := d.Path
	if len(path) > 3 && path[0] == "Resources" && path[2] == "Properties" {
		path = slices.Concat(path[1:2], path[3:])
	} else if len(path) > 1 && path[0] == "Resources" {
		path = path[1:]
	}
	return strings.Join(append(slices.Clone(d.Through), strings.Join(path, ".")), "/")
}

// Impact is what another value would do at a destination. Its values appear in --json output.
type Impact string

// The impacts. Updates also stands where the catalog knows nothing.
const (
	Updates    Impact = "updates"
	MayReplace Impact = "may-replace"
	Replaces   Impact = "replaces"
	// Deletes is a resource that a loop or a condition makes for some answers only.
	Deletes Impact = "adds-deletes"
	// Decides is a condition, on which anything may hang.
	Decides Impact = "decides"
)

// Impact returns what another value would do here.
func (d Destination) Impact() Impact {
	switch {
	case d.Path[0] == "Conditions":
		return Decides
	case d.Effect == impact.Deletes:
		return Deletes
	case d.Effect == impact.Replaces:
		return Replaces
	case d.Effect == impact.MayReplace:
		return MayReplace
	}
	return Updates
}

// LosesData reports whether another value could replace or delete a resource that holds data.
func (d Destination) LosesData() bool { return d.Stateful && d.Effect != impact.Updates }

// passedWrongly warns where a nested stack uses a looked-up value as the wrong
// kind of resource, or to create what the lookup would then find.
func (s *Stack) passedWrongly() (warnings diag.List) {
	if len(s.Children) == 0 {
		return nil
	}
	for _, use := range s.Analysis.Uses() {
		i := slices.IndexFunc(s.Output.Lookups, func(l transform.Lookup) bool { return l.Name == use.Lookup })
		if i < 0 {
			continue
		}
		for _, d := range s.follow(use)[1:] {
			l := s.Output.Lookups[i]
			warning, wrong := l.WrongKind(use.Attribute, d.Use, d.String)
			wrong = wrong && d.Whole
			if d.Stack != s && d.Effect == impact.Deletes && use.Attribute == query.Found && l.Covers(d.ResourceType) {
				warning, wrong = l.WouldFind(d.Holder()), true
			}
			if wrong {
				warning.Warning, warning.File, warning.Line = true, s.Name, use.Line
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}
