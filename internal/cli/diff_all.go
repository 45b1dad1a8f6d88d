package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan/drift"
	"github.com/datalookup/datalookup/internal/project"
)

// stackStatus is what diff --all found of one stack. Its values appear in --json output.
type stackStatus string

const (
	stackUnchanged stackStatus = "unchanged"
	stackChanged   stackStatus = "changed"
	// stackFailed is for one that could not be read, or in which a lookup failed.
	stackFailed stackStatus = "failed"
	// stackRendered is for one whose template has answers, but no lookups to ask again.
	stackRendered stackStatus = "rendered"
)

type stackDrift struct {
	*drift.Report
	status stackStatus
}

type diffAllResult struct {
	Region string
	Stacks []stackDiffJSON
}

type stackDiffJSON struct {
	Status stackStatus
	diffResult
}

func (a *app) diffAll(ctx context.Context, gate gateFlags) error {
	s, err := a.connect(ctx)
	if err != nil {
		return err
	}
	account, err := a.cloudFormation(ctx, s)
	if err != nil {
		return err
	}
	// The stacks share one Source, which makes each call once.
	options := project.Options{Source: s.source, Unready: s.unready, Fetch: a.fetcher(s)}
	results, total, err := survey(ctx, a, account, func(deployed *stack.Stack, _ []keep.Entry) (stackDrift, error) {
		return diffHeld(ctx, deployed, options)
	})
	if err != nil {
		return err
	}
	var (
		drifts   []stackDrift
		findings diag.List
		changed  error
		counts   = map[stackStatus]int{}
	)
	for _, r := range results {
		d := r.result
		if r.findings != nil {
			d = stackDrift{&drift.Report{Stack: r.stack.Name, Findings: r.findings}, stackFailed}
		}
		drifts, findings, changed = append(drifts, d), append(findings, d.Findings...), cmp.Or(changed, gate.exitFor(d.Report))
		counts[d.status]++
	}
	if len(drifts) > 0 && counts[stackRendered] == len(drifts) {
		findings = append(findings, diag.Diagnostic{Code: diag.NotCompared, Cause: "no stack could be compared, since all were deployed from rendered templates"})
	}
	if !findings.Failed() {
		if err := a.save(ctx, s); err != nil {
			return err
		}
	}
	summary := fmt.Sprintf("%s in %s: %d changed, %d unchanged, %d not compared, %d without a record.", diag.Count(total, "stack"),
		account.Region, counts[stackChanged], counts[stackUnchanged], counts[stackFailed]+counts[stackRendered], total-len(drifts))
	switch {
	case a.json:
		err = a.stdout.printJSON(diffAllJSON(account.Region, drifts))
	case gate.format == formatMarkdown:
		err = a.stdout.print(diffAllMarkdown(drifts, summary, findings))
	default:
		err = a.printDrifts(drifts, summary)
	}
	return cmp.Or(a.report(findings), err, changed)
}

// diffHeld compares a stack with the answers that its own template would get today.
func diffHeld(ctx context.Context, stack *stack.Stack, options project.Options) (stackDrift, error) {
	in, err := walkHeld(ctx, stack, options)
	if err != nil {
		return stackDrift{}, err
	}
	// Warnings about how a template is written are for its author, who has check.
	failures := slices.DeleteFunc(in.Today.Findings(), func(d diag.Diagnostic) bool { return d.Warning })
	if len(in.Today.Output.Lookups) == 0 && len(failures) == 0 {
		return stackDrift{&drift.Report{Stack: stack.Name, Findings: diag.List{{
			Code: diag.NotCompared, Warning: true, File: stack.Label(),
			Cause: "it was deployed from a rendered template, which has no lookups to ask again", Fix: "Run diff on its source, with --stack.",
		}}}, stackRendered}, nil
	}
	report, err := drift.CompareHeld(ctx, in)
	if err != nil {
		return stackDrift{}, err
	}
	switch report.Findings = append(failures, report.Findings...); {
	case report.Findings.Failed():
		return stackDrift{report, stackFailed}, nil
	case report.Differs():
		return stackDrift{report, stackChanged}, nil
	}
	return stackDrift{report, stackUnchanged}, nil
}

func diffAllJSON(region string, drifts []stackDrift) diffAllResult {
	result := diffAllResult{Region: region}
	for _, d := range drifts {
		result.Stacks = append(result.Stacks, stackDiffJSON{d.status, diffJSON(d.Report)})
	}
	return result
}

func (d stackDrift) worthShowing() bool { return len(d.Changes)+len(d.Kept) > 0 }

func diffAllMarkdown(drifts []stackDrift, summary string, findings diag.List) []byte {
	var m markdown
	m.WriteString(summary + "\n")
	for _, d := range drifts {
		if d.worthShowing() {
			m.line("")
			m.drift(d.Report)
		}
	}
	m.findings(findings)
	return []byte(m.String())
}

func (a *app) printDrifts(drifts []stackDrift, summary string) error {
	for _, d := range drifts {
		if !d.worthShowing() {
			continue
		}
		if err := cmp.Or(a.printDrift(d.Report), a.stdout.print([]byte("\n"))); err != nil {
			return err
		}
	}
	t := &table{console: a.stdout}
	t.paragraph(summary)
	return t.print()
}
