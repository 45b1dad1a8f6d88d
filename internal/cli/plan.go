package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/resolver"
)

func (a *app) planCommand() *cobra.Command {
	var gate gateFlags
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
		RunE: a.action(func(ctx context.Context, args []string) error { return a.plan(ctx, args[0], gate) }),
	}
	gate.addTo(command)
	a.keep.addRefresh(command)
	a.keep.addLock(command)
	return command
}

func (a *app) plan(ctx context.Context, path string, gate gateFlags) error {
	if a.stack == "" {
		return usage("plan needs --stack NAME")
	}
	if err := gate.check(a.json); err != nil {
		return err
	}
	files, arguments, err := a.templates(path)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	p, err := a.newPlanner(ctx)
	if err != nil {
		return err
	}
	result, err := p.plan(ctx, files[0], arguments)
	if err != nil {
		return err
	}
	if !result.Findings.Failed() {
		if err := a.save(ctx, p.session); err != nil {
			return err
		}
	}
	switch {
	case a.json:
		err = a.stdout.printJSON(planJSON(result))
	case gate.format == formatMarkdown:
		err = a.stdout.print(planMarkdown(result))
	default:
		err = a.printPlan(result)
	}
	losesData := func(r *plan.Resource) bool { return r.LosesData }
	return cmp.Or(a.report(result.Findings), err,
		gate.exit(result.Changed(), slices.ContainsFunc(result.Resources, (*plan.Resource).MayBeLost), slices.ContainsFunc(result.Resources, losesData)))
}

// planner compares templates with one deployed stack. Its plans share what AWS answers.
type planner struct {
	app     *app
	session *session
	account *stack.Account
	stack   *stack.Stack
	keeping project.Keeping
}

func (a *app) newPlanner(ctx context.Context) (*planner, error) {
	s, err := a.connect(ctx)
	if err != nil {
		return nil, err
	}
	p := &planner{app: a, session: s}
	if p.account, err = a.cloudFormation(ctx, s); err != nil {
		return nil, err
	}
	if p.keeping, err = a.keeping(ctx, s); err != nil {
		return nil, err
	}
	p.keeping.Account, p.keeping.Comparing = p.account, true
	p.stack, err = p.account.Stack(ctx, a.stack)
	return p, err
}

// walk looks up in a template as a deployment to the planner's stack would.
func (p *planner) walk(ctx context.Context, file *project.File, options project.Options) (*project.Stack, error) {
	options.StackName, options.Keeping, options.EveryInclude = p.stack.Name, p.keeping, true
	top, err := p.app.walk(ctx, p.session, file, options)
	if err == nil && !top.Findings().Failed() {
		err = checkRefreshed(p.keeping, top)
	}
	return top, err
}

// plan looks up in a template, which need not be on disk, and compares the result with the stack.
// A mistake or a failed lookup is among the plan's Findings, and what depends on it is unknown.
func (p *planner) plan(ctx context.Context, file *project.File, given []project.Argument) (*plan.Plan, error) {
	arguments := plan.Arguments(p.stack, file, given)
	top, err := p.walk(ctx, file, project.Options{Arguments: arguments})
	if err != nil {
		return nil, err
	}
	result, err := plan.Compare(ctx, plan.Input{Deployed: p.stack, Today: top, Arguments: arguments, Source: p.session.source})
	if err != nil {
		return nil, append(top.Findings(), diag.All(err)...)
	}
	result.Findings = slices.Concat(top.Findings(), result.Findings)
	return result, nil
}

// cloudFormation asks AWS even when a snapshot answers the lookups, since a snapshot holds no stacks.
func (a *app) cloudFormation(ctx context.Context, s *session) (*stack.Account, error) {
	if s.live == nil {
		a.region = s.region
		s = a.connectToAWS(ctx)
	}
	if s.unready != nil {
		return nil, s.unready
	}
	cfg, err := s.live.Config(ctx, resolver.Place{})
	if err != nil {
		return nil, err
	}
	return stack.New(cfg), nil
}
