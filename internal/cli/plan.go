package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
)

type planCommand struct {
	lookupCommand
	gate gateFlags
}

func newPlan(env *environment) *cobra.Command {
	c := &planCommand{lookupCommand: lookupCommand{baseCommand: baseCommand{environment: env}}}
	command := &cobra.Command{
		Use:   "plan TEMPLATE --stack NAME",
		Short: "Show what deploying a template would do to a stack",
		Long: `Show every resource that deploying the template would add, update, replace or
delete, through local nested stacks. Both templates are evaluated first, so the
same value written another way is no change. It creates nothing.

Parameters that you do not give keep the stack's values. The exit code is 3 if
anything would change, or could not be compared.`,
		Example: `  datalookup plan template.yaml --stack shop
  datalookup plan template.yaml --stack shop --fail-on replace --format markdown`,
		Args: needs("TEMPLATE", false),
	}
	return env.define(command, c.run, c.output.bind("text", "markdown", "json"), c.gate.bind,
		c.target.bindParameter, c.target.bindStack, c.target.bindAWS, c.answers.bindSnapshots, c.answers.bindRefresh, c.answers.bindLock)
}

func (c *planCommand) run(ctx context.Context, args []string) error {
	if c.target.stack == "" {
		return usage("plan needs --stack NAME")
	}
	ctx, cancel := context.WithTimeout(ctx, c.target.timeout)
	defer cancel()
	p, err := c.newPlanner(ctx, args...)
	if err != nil {
		return err
	}
	result, err := p.plan(ctx, p.files[0], p.arguments)
	if err != nil {
		return err
	}
	losesData := func(r *plan.Resource) bool { return r.LosesData }
	return cmp.Or(p.finish(ctx, view.NewPlan(result), result.Findings),
		c.gate.exit(result.Changed(), slices.ContainsFunc(result.Resources, (*plan.Resource).MayBeLost), slices.ContainsFunc(result.Resources, losesData)))
}

// planner compares templates with one deployed stack. Its plans share what AWS answers.
type planner struct {
	*session
	stack *stack.Stack
}

func (c *lookupCommand) newPlanner(ctx context.Context, paths ...string) (*planner, error) {
	s, err := c.connect(ctx, paths...)
	if err != nil {
		return nil, err
	}
	account, err := s.Stacks()
	if err != nil {
		return nil, err
	}
	p := &planner{session: s}
	p.keeping.Comparing = true
	p.stack, err = account.Stack(ctx, c.target.stack)
	return p, err
}

// plan looks up in a template, which need not be on disk, and compares the result with the stack.
// A mistake or a failed lookup is among the plan's Findings, and what depends on it is unknown.
func (p *planner) plan(ctx context.Context, file *project.File, given []project.Argument) (*plan.Plan, error) {
	arguments := plan.Arguments(p.stack, file, given)
	top, err := p.open(ctx, file, project.Options{Arguments: arguments, StackName: p.stack.Name, EveryInclude: true})
	if err != nil {
		return nil, err
	}
	result, err := plan.Compare(ctx, plan.Input{Deployed: p.stack, Today: top, Arguments: arguments, Source: p.Source})
	if err != nil {
		return nil, append(top.Findings(), diag.All(err)...)
	}
	result.Findings = slices.Concat(top.Findings(), result.Findings)
	return result, nil
}
