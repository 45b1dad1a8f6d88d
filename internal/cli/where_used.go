package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/plan/usedby"
	"github.com/datalookup/datalookup/internal/project"
)

type whereUsedCommand struct{ lookupCommand }

func newWhereUsed(env *environment) *cobra.Command {
	c := &whereUsedCommand{lookupCommand{baseCommand: baseCommand{environment: env}}}
	command := &cobra.Command{
		Use:   "where-used ID",
		Short: "List the stacks and properties that depend on a resource",
		Long: `List the stacks of the region that depend on a resource through a lookup, a
parameter's value, a literal or an import. CloudFormation protects only what is
imported, so ask this before you delete or replace a resource.

ID is the resource's identifier or ARN, or the name of an export.

An ID that AWS made up is found inside any text. A name is found as a whole
value, even a namesake's, and inside an ARN, a URL or a dynamic reference. A
mapping's other entries and a resource that is switched off do not count.

A stack cannot be checked if it cannot be read, if an operation is under way or
failed halfway, or if a NoEcho parameter stands for a resource. The exit code is
then 1. Otherwise it is 0, whatever is found.`,
		Example: `  datalookup where-used vpc-0a1b2c3d4e5f60718`,
		Args:    needs("resource ID", false),
	}
	return env.define(command, c.run, c.output.bind(), c.target.bindAWS, c.target.bindRegions)
}

func (c *whereUsedCommand) run(ctx context.Context, args []string) error {
	id := strings.TrimSpace(args[0])
	if id == "" {
		return usage("where-used needs a resource ID")
	}
	ctx, cancel := context.WithTimeout(ctx, c.target.timeout)
	defer cancel()
	return c.inRegions(ctx, func(ctx context.Context, s *session) (regionResult, error) {
		account, err := s.Stacks()
		if err != nil {
			return regionResult{}, err
		}
		search := usedby.Search{Account: account, Progress: s.stderr.Stacks, Original: func(deployed *stack.Stack) (*project.Stack, error) {
			in, err := walkHeld(ctx, deployed, project.Options{Fetch: s.Fetch})
			return in.Today, err
		}}
		result, err := search.Run(ctx, usedby.Sought{Resources: []usedby.Resource{{ID: id}}, Export: id})
		if err != nil {
			return regionResult{}, err
		}
		return regionResult{model: view.NewWhereUsed(id, s.Region, result), findings: result.Findings}, nil
	})
}
