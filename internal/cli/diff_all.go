package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan/drift"
	"github.com/datalookup/datalookup/internal/project"
)

type stackDrift struct {
	*drift.Report
	status view.StackStatus
}

func (c *diffCommand) diffAll(ctx context.Context, s *session) (regionResult, error) {
	// The stacks share one Source, which makes each call once.
	options := project.Options{Source: s.Source, Unready: s.Unready, Fetch: s.Fetch}
	results, total, err := survey(ctx, s, func(deployed *stack.Stack, _ []keep.Entry) (stackDrift, error) {
		return diffHeld(ctx, deployed, options)
	})
	if err != nil {
		return regionResult{}, err
	}
	var (
		stacks   []view.StackDiff
		findings diag.List
		changed  error
	)
	for _, r := range results {
		d := r.result
		if r.findings != nil {
			d = stackDrift{&drift.Report{Stack: r.stack.Name, Findings: r.findings}, view.Failed}
		}
		stacks = append(stacks, view.StackDiff{Status: d.status, Diff: view.NewDiff(d.Report)})
		findings, changed = append(findings, d.Findings...), cmp.Or(changed, c.gate.exitFor(d.Report))
	}
	return regionResult{view.NewRegionDiff(s.Region, stacks, total, findings), findings, changed}, nil
}

// diffHeld compares a stack with the answers that its own template would get today.
func diffHeld(ctx context.Context, stack *stack.Stack, options project.Options) (stackDrift, error) {
	in, err := walkHeld(ctx, stack, options)
	if err != nil {
		return stackDrift{}, err
	}
	// Warnings about how a template is written are for its author, who has check.
	failures := slices.DeleteFunc(in.Today.Findings(), func(d diag.Diagnostic) bool { return d.Warning })
	compare := drift.CompareHeld
	if len(in.Today.Output.Lookups) == 0 && len(failures) == 0 {
		compare = drift.CompareRendered
	}
	report, err := compare(ctx, in)
	if err != nil {
		return stackDrift{}, err
	}
	switch report.Findings = append(failures, report.Findings...); {
	case report.Findings.Failed():
		return stackDrift{report, view.Failed}, nil
	case report.Differs():
		return stackDrift{report, view.Changed}, nil
	}
	return stackDrift{report, view.Unchanged}, nil
}
