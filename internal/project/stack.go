package project

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// Stack is one use of a template.
type Stack struct {
	// File, Output and Analysis are nil for a stack that was not followed.
	*File
	Output   *transform.Output
	Analysis *impact.Analysis
	// Path has the logical IDs that lead here from the top stack.
	Path     []string
	Parent   *Stack
	Children []*Stack
	// Unfollowed says why a nested stack's template was not read.
	Unfollowed string
	// Borrowed has the parameters that got their deployed values, under Options.DeployedInputs.
	Borrowed []string
	// Today is nil until AskAgain fills it in, by lookup name.
	Today map[string]*Today

	call call
	// address is where in S3 a nested template is. It is "" for a local one.
	address    string
	hasLookups bool
	// waitsForParent is set once a parameter turns out to depend on a lookup that failed further up.
	waitsForParent bool
	findings       diag.List
	// previous gives the deployed value of a parameter. A nested stack has one only under DeployedInputs.
	previous func(parameter string) intrinsics.Answer
	// unnamed is set if a kept lookup was asked for want of a stack's name.
	unnamed atomic.Bool
	// ruled is the processed template with its rule, or nil if it gets none.
	ruled *tree.Node
	flow  flow
	// destinations has those that were worked out, by lookup and attribute.
	destinations map[[2]string][]Destination
	evaluating   sync.Mutex
}

// ID returns the logical IDs that lead to the stack, joined by slashes. It is "" for the top stack.
func (s *Stack) ID() string { return strings.Join(s.Path, "/") }

// Line returns that on which its parent declares a nested stack.
func (s *Stack) Line() int { return s.call.Line }

// All returns the stack and all beneath it, each before its children.
func (s *Stack) All() []*Stack {
	all := []*Stack{s}
	for _, child := range s.Children {
		all = append(all, child.All()...)
	}
	return all
}

// Followed is All without the stacks whose templates were not read.
func (s *Stack) Followed() []*Stack {
	return slices.DeleteFunc(s.All(), func(s *Stack) bool { return s.Output == nil })
}

// Omissions returns a warning for each nested stack that was not followed, unless a finding already says why.
func (s *Stack) Omissions() (warnings diag.List) {
	for _, stack := range s.All() {
		if stack.Unfollowed != "" && len(stack.findings) == 0 {
			warnings = append(warnings, stack.Parent.Located(diag.Diagnostic{
				Code: diag.ChildNotFollowed, Warning: true, File: stack.Parent.Name, Line: stack.call.Line,
				Subject: stack.ID(), Cause: "not followed, because " + stack.Unfollowed,
			}))
		}
	}
	return warnings
}

// Findings returns those of the stack and all beneath it. One that several uses of a
// template share is given once, and one that they do not says which stack it is about.
func (s *Stack) Findings() (findings diag.List) {
	all := s.All()
	uses, times := map[string]int{}, map[diag.Diagnostic]int{}
	for _, stack := range all {
		if stack.File != nil {
			uses[stack.Name]++
		}
		for _, finding := range stack.findings {
			times[finding]++
		}
	}
	for _, stack := range all {
		for _, finding := range stack.findings {
			if stack.File != nil && finding.File == stack.Name && times[finding] < uses[stack.Name] {
				finding.Subject = strings.TrimSuffix(stack.ID()+"/"+finding.Subject, "/")
			}
			if stack.Parent != nil {
				finding = stack.Parent.Located(finding)
			}
			findings = append(findings, stack.Located(finding))
		}
	}
	return findings.Distinct()
}
