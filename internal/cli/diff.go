package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/plan/drift"
	"github.com/datalookup/datalookup/internal/project"
)

type diffCommand struct {
	lookupCommand
	gate gateFlags
	all  bool
}

func newDiff(env *environment) *cobra.Command {
	c := &diffCommand{lookupCommand: lookupCommand{baseCommand: baseCommand{environment: env}}}
	command := &cobra.Command{
		Use:   "diff (TEMPLATE --stack NAME | --all)",
		Short: "Compare today's answers with those of a deployed stack",
		Long: `Compare today's answers with those recorded in a deployed stack, and show which
resources the differences would replace. Parameters that you do not give keep
the stack's values. The exit code is 3 if an answer differs.

With --all, compare every stack of the region that has a record, from the
templates that CloudFormation holds. A stack that cannot be read makes the exit
code 1, and hides no other. Some need diff on their source file instead, such as
one with a lookup that has text outside ASCII, which CloudFormation gives as ?.`,
		Example: `  datalookup diff template.yaml --stack shop
  datalookup diff --all --fail-on replace`,
		Args: c.checkArguments,
	}
	command.Flags().BoolVar(&c.all, "all", false, "compare every stack that has a record")
	return env.define(command, c.run, c.output.bind("text", "markdown", "json"), c.gate.bind,
		c.target.bindParameter, c.target.bindStack, c.target.bindAWS, c.target.bindRegions, c.answers.bindSnapshots, c.answers.bindRefresh)
}

func (c *diffCommand) checkArguments(command *cobra.Command, args []string) error {
	switch {
	case command.Flags().Changed("regions") && (!c.all || c.answers.snapshot != "" || c.answers.record != ""):
		return usage("--regions goes with --all, and with neither --snapshot nor --record")
	case !c.all:
		return needs("TEMPLATE", false)(command, args)
	case len(args) > 0 || c.target.hasParameters() || command.Flags().Changed("stack") || command.Flags().Changed("stack-name"):
		return usage("diff --all uses each stack's own template, name and parameters, so give none")
	case c.answers.refreshAll || len(c.answers.refresh) > 0:
		return usage("diff --all shows kept answers beside today's; to see what moving one would do, give its TEMPLATE and --stack")
	}
	return nil
}

func (c *diffCommand) run(ctx context.Context, args []string) error {
	ctx, cancel := context.WithTimeout(ctx, c.target.timeout)
	defer cancel()
	if c.all {
		return c.inRegions(ctx, c.diffAll)
	}
	if c.target.stack == "" {
		return usage("diff needs --stack NAME")
	}
	p, err := c.newPlanner(ctx, args...)
	if err != nil {
		return err
	}
	if p.stack.Empty() {
		return diag.Diagnostic{Code: diag.NoStack, Cause: "stack " + p.stack.Name + " has not been deployed yet", Fix: "Use datalookup preview to see today's answers."}
	}
	arguments := plan.Arguments(p.stack, p.files[0], p.arguments)
	top, err := p.open(ctx, p.files[0], project.Options{Arguments: arguments, StackName: p.stack.Name, EveryInclude: true, DeployedInputs: true})
	if err != nil {
		return err
	}
	findings := slices.Concat(top.Findings(), top.Omissions())
	report, err := drift.Compare(ctx, plan.Input{Deployed: p.stack, Today: top, Arguments: arguments, Source: p.Source, Fetch: p.Fetch})
	if err != nil {
		return append(findings, diag.All(err)...)
	}
	report.Findings = append(findings, report.Findings...)
	return cmp.Or(p.finish(ctx, view.NewDiff(report), report.Findings), c.gate.exitFor(report))
}

func (g *gateFlags) exitFor(r *drift.Report) error {
	c := r.Consequences
	return g.exit(r.Differs(), len(c.Replaces)+len(c.MayReplace)+len(c.Deletes) > 0, len(c.LoseData) > 0)
}
