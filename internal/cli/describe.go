package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/describe"
)

type describeCommand struct{ baseCommand }

func newDescribe(env *environment) *cobra.Command {
	c := &describeCommand{baseCommand{environment: env}}
	command := &cobra.Command{
		Use:   "describe [TYPE [PATH]]",
		Short: "Show a type's attributes and a lookup to paste, without AWS",
		Long: `Show what Ref gives on a type, its identifier, its attributes, the filters that
it implies, what a search costs, the IAM actions, and a lookup to paste. With a
PATH, the attributes are those inside it. With no TYPE, list the types.`,
		Example: `  datalookup describe EC2::Subnet
  datalookup describe EKS::Cluster KubernetesNetworkConfig
  datalookup describe | grep -i cache`,
		ValidArgsFunction: completeType,
	}
	return env.define(command, c.run, c.output.bind(), c.target.bindRegion)
}

func (c *describeCommand) run(_ context.Context, args []string) error {
	path := ""
	switch len(args) {
	case 0:
		return c.stdout.Show(view.Types{Types: describe.List()}, c.output.format)
	case 1:
	case 2:
		path = args[1]
	default:
		return usage("describe takes a TYPE and a PATH, but %q is another", args[2])
	}
	if args[0] == cfn.ValuesType || cfn.LookupPrefix+args[0] == cfn.ValuesType {
		return c.stdout.Show(view.Description{Description: describe.Values()}, c.output.format)
	}
	name, err := registryName(args[0])
	if err != nil {
		return err
	}
	description, err := describe.Type(name, path)
	if err != nil {
		return err
	}
	return c.stdout.Show(view.Description{Description: description}, c.output.format)
}
