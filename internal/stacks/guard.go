package stacks

import (
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// addGuards works out the rule of a stack and of each beneath it. It returns the stack's parameters
// that decided a lookup, in itself or in a child, so that a wrong value stops a deployment before it starts.
func (w *walker) addGuards(s *Stack) []string {
	if s.Output == nil {
		return nil
	}
	decisive := slices.Clone(s.Output.Decisive)
	for _, child := range s.Children {
		for _, name := range w.addGuards(child) {
			decisive = append(decisive, s.Analysis.DependsOn(child.call.expressionFor(name))...)
		}
	}
	slices.Sort(decisive)
	decisive = slices.Compact(decisive)

	var findings diag.List
	s.guard, findings = s.Analysis.Guard(decisive, func(parameter string) string {
		if given := (scope{walker: w, stack: s}).Resolve(intrinsics.Reference{Name: parameter}); given.State == intrinsics.Known {
			return given.Value.Scalar()
		}
		return s.declaration(parameter).Get("Default").Scalar()
	})
	rules := s.Root.Get("Rules")
	if s.guard != nil && (rules.Get(impact.GuardName) != nil || rules != nil && !rules.Is(tree.Map) && !rules.Is(tree.Null)) {
		findings = append(findings, diag.Diagnostic{
			Code: diag.InvalidTemplate, Subject: "Rules", Line: int(rules.Origin.Line),
			Cause: "the rule " + impact.GuardName + " cannot be added here", Fix: "Make Rules a map without that name, or pass --no-guard.",
		})
	}
	for _, finding := range findings {
		finding.File = s.Name
		s.findings = append(s.findings, finding)
	}
	return decisive
}

// guarded adds the stack's rule, if it has one, to its plain template.
func (s *Stack) guarded(root *tree.Node) *tree.Node {
	if s.guard == nil {
		return root
	}
	rules := root.Get("Rules")
	if rules.Is(tree.Null) {
		rules = nil
	}
	return root.With("Rules", rules.With(impact.GuardName, s.guard))
}
