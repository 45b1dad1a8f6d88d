package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/plan/drift"
	"github.com/datalookup/datalookup/internal/project"
)

type planCommand struct {
	lookupCommand
	gate gateFlags
}

func newPlan(env *environment) *cobra.Command {
	c := &planCommand{lookupCommand: lookupCommand{baseCommand: baseCommand{environment: env}}, gate: gateFlags{seesOthers: true}}
	command := &cobra.Command{
		Use:   "plan TEMPLATE --stack NAME...",
		Short: "Show what deploying a template would do to a stack",
		Long: `Show every resource that deploying the template would add, update, replace or
delete, through its nested stacks. Both templates are evaluated first, so the
same value written another way is no change. It creates nothing.

Parameters that you do not give keep the stack's values, unless your parameter
file is of a tool that sets them back to their Default. The exit code is 3 if
anything would change, or could not be compared. What would be replaced or
deleted is listed with the other stacks that use it.

Repeat --stack for several stacks of a region. Each supplies its own parameters,
and those that you give go to all. --snapshot answers only the lookups: stacks
always come from AWS.`,
		Example: `  datalookup plan template.yaml --stack shop --fail-on replace
  datalookup plan template.yaml --stack test --stack prod --format markdown`,
		Args: needs("TEMPLATE", false),
	}
	return env.define(command, c.run, c.output.bind("text", "markdown", "json"), c.gate.bind,
		c.target.bindParameter, c.target.bindAWS, c.target.bindStacks, c.answers.bindAllowNew, c.answers.bindSnapshots, c.answers.bindRefresh, c.answers.bindLock)
}

func (c *planCommand) run(ctx context.Context, args []string) error {
	if c.target.stack == "" {
		return usage("plan needs --stack NAME")
	}
	ctx, cancel := context.WithTimeout(ctx, c.target.timeout)
	defer cancel()
	s, err := c.connect(ctx, args...)
	if err != nil {
		return err
	}
	var (
		plans    view.Plans
		findings diag.List
		changed  error
	)
	several := len(c.target.stacks) > 1
	for _, name := range c.target.stacks {
		var found diag.List
		switch result, err := s.planStack(ctx, name); {
		case err == nil:
			result.FindUsers(c.stderr.Stacks)
			held := drift.HeldBack(ctx, result, s.Source, s.Region)
			found, changed = result.Findings, cmp.Or(changed, c.gate.exitForPlan(result, held))
			plans.Stacks = append(plans.Stacks, view.NewPlan(result).WithHeld(held))
		case errors.As(err, new(usageError)), !several && c.output.format != view.Markdown:
			return err
		default:
			// It hides no other stack, and a comment has no standard error to tell of it.
			found = diag.All(err)
			plans.Stacks = append(plans.Stacks, view.NewFailedPlan(project.NameOfStack(name), found))
		}
		findings = append(findings, found...)
	}
	if several {
		return cmp.Or(s.finish(ctx, plans, findings.Distinct()), changed)
	}
	return cmp.Or(s.finish(ctx, plans.Stacks[0], findings), changed)
}

func (g *gateFlags) exitForPlan(p *plan.Plan, held drift.Held) error {
	losesData := func(r *plan.Resource) bool { return r.LosesData }
	changes := p.Changed() || drift.AnyGone(held.Kept) || len(held.Stops) > 0
	return cmp.Or(g.exitIf(failOnBreaks, p.Breaks),
		g.exit(changes, slices.ContainsFunc(p.Resources, (*plan.Resource).MayBeLost), slices.ContainsFunc(p.Resources, losesData)))
}

func (s *session) planStack(ctx context.Context, name string) (*plan.Plan, error) {
	p, err := s.plannerFor(ctx, name)
	if diag.Is(err, diag.NoStack) {
		failure := diag.Of(err)
		failure.Fix += " If this is its first deployment, pass --allow-new."
		return nil, failure
	} else if err != nil {
		return nil, err
	}
	p.lenient = true
	return p.plan(ctx, p.files[0], p.arguments)
}

// planner compares templates with one deployed stack. Its plans share what AWS answers.
type planner struct {
	*session
	stack *stack.Stack
	// lenient lets a nested stack's lookup take an input that only a deployment can tell. A proof that an edit is safe must not.
	lenient bool
}

func (c *lookupCommand) newPlanner(ctx context.Context, paths ...string) (*planner, error) {
	s, err := c.connect(ctx, paths...)
	if err != nil {
		return nil, err
	}
	return s.plannerFor(ctx, c.target.stack)
}

// plannerFor returns the planner for one of the stacks that were named. All of a session's share what AWS answers.
func (s *session) plannerFor(ctx context.Context, name string) (*planner, error) {
	account, err := s.Stacks()
	if err != nil {
		return nil, err
	}
	own := *s
	own.keeping.Stack, own.keeping.Comparing = name, true
	p := &planner{session: &own}
	if p.stack, err = account.Stack(ctx, name); !s.keeping.AllowNew || !diag.Is(err, diag.NoStack) {
		return p, err
	}
	accountID, err := s.Source.Account(ctx)
	p.stack = account.Future(project.NameOfStack(name), accountID)
	return p, err
}

// plan looks up in a template, which need not be on disk, and compares the result with the stack.
// A mistake or a failed lookup is among the plan's Findings, and what depends on it is unknown.
func (p *planner) plan(ctx context.Context, file *project.File, given []project.Argument) (*plan.Plan, error) {
	arguments := plan.Arguments(p.stack, file, given)
	top, err := p.open(ctx, file, project.Options{Arguments: arguments, StackName: p.stack.Name, EveryInclude: true, DeployedInputs: p.lenient, OpenInputs: p.lenient})
	if err != nil {
		return nil, err
	}
	result, err := plan.Compare(ctx, plan.Input{Deployed: p.stack, Today: top, Arguments: arguments, Source: p.Source, Fetch: p.Fetch})
	if err != nil {
		return nil, append(top.Findings(), diag.All(err)...)
	}
	result.Findings = slices.Concat(top.Findings(), result.Findings)
	return result, nil
}
