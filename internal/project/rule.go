package project

import (
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/internal/transform/rule"
)

// addRules gives a stack and each beneath it its rule. It returns the stack's parameters that decided
// a lookup, in itself or in a child, so that a wrong value stops a deployment before it starts.
func (w *walker) addRules(ctx context.Context, s *Stack) []string {
	if s.Output == nil || !slices.ContainsFunc(s.All(), func(s *Stack) bool { return s.hasLookups }) {
		return nil
	}
	decisive := slices.Clone(s.Output.Decisive)
	for _, child := range s.Children {
		for _, name := range w.addRules(ctx, child) {
			decisive = append(decisive, s.Analysis.DependsOn(child.call.expressionFor(name))...)
		}
	}
	slices.Sort(decisive)
	decisive = slices.Compact(decisive)

	ruled, findings := transform.AddRule(ctx, w.input(s), s.Output, append([]string{rule.Account, rule.Region}, decisive...))
	s.ruled = ruled
	for _, finding := range findings {
		finding.File = s.Name
		s.findings = append(s.findings, finding)
	}
	return decisive
}
