package project

import (
	"context"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/transform"
)

// Destination is a place that a looked-up value reaches, in the lookup's stack or in another of its tree.
type Destination struct {
	impact.Use
	Stack *Stack
	// Through has the nested stacks that lead there from the lookup's stack, with ".." for a parent.
	Through []string
	// Indirect is set if the value itself does not go there: the place hangs on a condition, a loop or another resource.
	Indirect bool
	// KnockOn is set if the place changes because another resource does, and ByLookup if because another lookup's answer does.
	KnockOn, ByLookup bool
}

// DestinationsOf returns each place that an attribute of a lookup reaches, once. The attribute is "" for Ref.
// What it reaches only through another lookup is left to that lookup. The result is shared, so do not change it.
func (s *Stack) DestinationsOf(lookup, attribute string) []Destination {
	value := [2]string{lookup, attribute}
	if _, known := s.destinations[value]; !known {
		if s.destinations == nil {
			s.destinations = map[[2]string][]Destination{}
		}
		s.destinations[value] = slices.DeleteFunc(s.follow(s.Analysis.UsesOfValue(lookup, attribute)...), func(d Destination) bool { return d.ByLookup })
	}
	return slices.Clip(s.destinations[value])
}

// Trace works out the destinations of every answer in the tree ahead of their use,
// since a large template can make that slow and DestinationsOf has no deadline.
func (s *Stack) Trace(ctx context.Context) error {
	for _, stack := range s.Followed() {
		for _, l := range stack.Output.Lookups {
			for _, attribute := range l.Attributes {
				if ctx.Err() != nil {
					return stack.OutOfTime()
				}
				stack.DestinationsOf(l.Name, attribute)
			}
		}
	}
	return nil
}

// OutOfTime is the failure of tracing that a deadline cut short.
func (s *Stack) OutOfTime() diag.Diagnostic {
	return diag.Diagnostic{
		Code: diag.Timeout, File: s.Name,
		Cause: "time ran out while working out where the answers go", Fix: "Raise --timeout, or split the template.",
	}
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

// LosesData reports whether another value could replace or delete a resource that holds data, and leave no copy.
func (d Destination) LosesData() bool { return d.Stack.Analysis.LosesData(d.Use) }

// passedWrongly warns where a nested stack uses a looked-up value as the wrong
// kind of resource, or to create what the lookup would then find.
func (s *Stack) passedWrongly(ctx context.Context) (warnings diag.List) {
	if len(s.Children) == 0 {
		return nil
	}
	for _, use := range s.Analysis.Uses() {
		i := slices.IndexFunc(s.Output.Lookups, func(l transform.Lookup) bool { return l.Name == use.Lookup })
		if i < 0 {
			continue
		}
		if ctx.Err() != nil && s.findings.Failed() {
			return warnings
		} else if ctx.Err() != nil {
			unchecked := s.OutOfTime()
			unchecked.Warning = true
			return append(warnings, unchecked)
		}
		for _, d := range s.follow(use)[1:] {
			if d.KnockOn || d.ByLookup {
				continue
			}
			l := s.Output.Lookups[i]
			warning, wrong := l.WrongKind(use.Attribute, d.Use, d.String)
			wrong = wrong && d.Whole
			if d.Stack != s && d.Effect == catalog.Deletes && use.Attribute == query.Found && l.Covers(d.ResourceType) {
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
