package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/plan/drift"
	"github.com/datalookup/datalookup/internal/project"
)

func (a *app) diffCommand() *cobra.Command {
	var (
		all  bool
		gate gateFlags
	)
	command := &cobra.Command{
		Use:   "diff (TEMPLATE --stack NAME | --all)",
		Short: "Compare today's answers with those of a deployed stack",
		Long: `Compare today's answers with those recorded in a deployed stack, and show which
resources the differences would replace. Parameters that you do not give keep
the stack's values. The exit code is 3 if an answer differs.

With --all, compare every stack of the region that has a record, from the
templates that CloudFormation holds.`,
		Example: `  datalookup diff template.yaml --stack shop
  datalookup diff --all --fail-on replace`,
		Args: func(command *cobra.Command, args []string) error {
			if !all {
				return needs("TEMPLATE", false)(command, args)
			}
			if len(args)+len(a.stack)+len(a.stackNameFlag)+len(a.assignments)+len(a.parameterFiles) > 0 {
				return usage("diff --all uses each stack's own template, name and parameters, so give none")
			}
			if a.keep.refreshAll || len(a.keep.refresh) > 0 {
				return usage("diff --all shows kept answers beside today's; to see what moving one would do, give its TEMPLATE and --stack")
			}
			return nil
		},
		RunE: a.action(func(ctx context.Context, args []string) error {
			if err := gate.check(a.json); err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(ctx, a.timeout)
			defer cancel()
			if all {
				return a.diffAll(ctx, gate)
			}
			return a.diff(ctx, args[0], gate)
		}),
	}
	command.Flags().BoolVar(&all, "all", false, "compare every stack that has a record")
	gate.addTo(command)
	a.keep.addRefresh(command)
	return command
}

func (a *app) diff(ctx context.Context, path string, gate gateFlags) error {
	if a.stack == "" {
		return usage("diff needs --stack NAME")
	}
	files, given, err := a.templates(path)
	if err != nil {
		return err
	}
	p, err := a.newPlanner(ctx)
	if err != nil {
		return err
	}
	if p.stack.Empty() {
		return diag.Diagnostic{Code: diag.NoStack, Cause: "stack " + p.stack.Name + " has not been deployed yet", Fix: "Use datalookup preview to see today's answers."}
	}
	arguments := plan.Arguments(p.stack, files[0], given)
	top, err := p.walk(ctx, files[0], project.Options{Arguments: arguments, Reach: project.TopAndUses})
	if err != nil {
		return err
	}
	findings := slices.Concat(top.Findings(), top.Omissions(), uncompared(top))
	report, err := drift.Compare(ctx, plan.Input{Deployed: p.stack, Today: top, Arguments: arguments, Source: p.session.source})
	if err != nil {
		return append(findings, diag.All(err)...)
	}
	if report.Findings = append(findings, report.Findings...); !report.Findings.Failed() {
		if err := a.save(ctx, p.session); err != nil {
			return err
		}
	}
	switch {
	case a.json:
		err = a.stdout.printJSON(diffJSON(report))
	case gate.format == formatMarkdown:
		var m markdown
		m.drift(report)
		m.findings(report.Findings)
		err = a.stdout.print([]byte(m.String()))
	default:
		err = a.printDrift(report)
	}
	return cmp.Or(a.report(report.Findings), err, gate.exitFor(report))
}

func (g gateFlags) exitFor(r *drift.Report) error {
	c := r.Consequences
	return g.exit(r.Differs(), len(c.Replaces)+len(c.MayReplace)+len(c.Deletes) > 0, len(c.LoseData) > 0)
}

func uncompared(top *project.Stack) (warnings diag.List) {
	for _, s := range top.Followed()[1:] {
		if cfn.HasLookups(s.Root) {
			warnings = append(warnings, diag.Diagnostic{
				Code: diag.NotCompared, Warning: true, File: s.Name, Subject: s.ID(),
				Cause: "this nested stack's own lookups are not compared", Fix: "Run plan, or diff on its template with its name as --stack.",
			})
		}
	}
	return warnings
}
