package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan/drift"
	"github.com/datalookup/datalookup/internal/project"
)

type whereUsedCommand struct{ lookupCommand }

func newWhereUsed(env *environment) *cobra.Command {
	c := &whereUsedCommand{lookupCommand{baseCommand: baseCommand{environment: env}}}
	command := &cobra.Command{
		Use:   "where-used ID",
		Short: "List the stacks and properties that looked up a resource",
		Long: `List the stacks of the region that looked up a resource, and the properties that
got its values. CloudFormation does not protect a looked-up resource as it does
an imported export, so ask this before you delete or replace one.

ID is the resource's identifier or ARN. Only the stacks' records are read.`,
		Example: `  datalookup where-used vpc-0a1b2c3d4e5f60718`,
		Args:    needs("resource ID", false),
	}
	return env.define(command, c.run, c.output.bind(), c.target.bindAWS)
}

func (c *whereUsedCommand) run(ctx context.Context, args []string) error {
	id := strings.TrimSpace(args[0])
	if id == "" {
		return usage("where-used needs a resource ID")
	}
	ctx, cancel := context.WithTimeout(ctx, c.target.timeout)
	defer cancel()
	s, err := c.connect(ctx)
	if err != nil {
		return err
	}
	results, total, err := survey(ctx, s, func(deployed *stack.Stack, recorded []keep.Entry) ([]drift.User, error) {
		return usersIn(ctx, deployed, drift.UsersOf(id, recorded), project.Options{Fetch: s.Fetch})
	})
	if err != nil {
		return err
	}
	model := &view.WhereUsed{Identifier: id, Region: s.Region, Total: total}
	var findings diag.List
	for _, r := range results {
		model.Add(r.stack.Name, r.result, r.findings)
		findings = append(findings, r.findings...)
	}
	return c.show(model, c.output.format, findings)
}

// usersIn adds the places to the users in one stack. With an error, it still returns the users.
func usersIn(ctx context.Context, stack *stack.Stack, users []drift.User, options project.Options) ([]drift.User, error) {
	if len(users) == 0 {
		return nil, nil
	}
	processed, err := stack.Processed(ctx)
	if err != nil {
		return users, err
	}
	original, err := walkHeld(ctx, stack, options)
	if err != nil {
		return users, err
	}
	drift.FindPlaces(users, original.Today, processed.Root)
	return users, nil
}
