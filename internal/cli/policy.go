package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/policy"
	"github.com/datalookup/datalookup/internal/project"
)

type policyCommand struct {
	baseCommand
	role    bool
	account string
}

func newPolicy(env *environment) *cobra.Command {
	c := &policyCommand{baseCommand: baseCommand{environment: env}}
	command := &cobra.Command{
		Use:   "policy TEMPLATE...",
		Short: "Write the least IAM policy that the lookups need",
		Long: `Write the least IAM policy that the lookups need, through local nested stacks
and without AWS. Each account that a RoleArn leads to gets a policy of its own.
Actions that write, or that read data or secrets, are left out and named.

The policy covers lookups whose condition is false, and each search that an
unknown input could lead to. Where a lookup fixes a resource's name, the policy
names that resource, so give the parameters of the environment that it is for.
An action stays on * if IAM cannot limit it, if another lookup or the guard
needs it on all, or if a secret, a role or a user may be missing: AWS could
then answer with a denial instead of "not found".`,
		Example: `  datalookup policy template.yaml > policy.json
  datalookup policy template.yaml --role --account 444455556666 > reader.json`,
		Args: needs("TEMPLATE", true),
	}
	command.Flags().BoolVar(&c.role, "role", false, "write a template of a role for the macro to assume")
	command.Flags().StringVar(&c.account, "account", "", "only for the account with that `ID`, or for self")
	return env.define(command, c.run, c.output.bind(), c.target.bindParameter, c.target.bindRegion, c.target.bindProfile)
}

func (c *policyCommand) run(ctx context.Context, paths []string) error {
	// The region tells the partition, which a RoleArn may be built from.
	region := findAccount(ctx, c.target.region, c.target.profile).region
	tops, findings, err := c.inspect(ctx, paths, project.Options{Region: region})
	if err != nil {
		return err
	}
	policies, doubts := policy.ForTemplates(tops, policy.ToPrint)
	if err := c.report(append(findings, doubts...)); err != nil {
		return err
	}
	if policies, err = choose(policies, c.account, c.role); err != nil {
		return err
	}
	for _, p := range policies {
		c.stderr.Report(p.Gaps())
	}
	switch {
	case c.role:
		text, err := policy.RoleTemplate(policies[0])
		if err != nil {
			return err
		}
		return c.stdout.Print(text)
	case len(policies) == 0 && c.output.format != view.JSON:
		c.warn(diag.Diagnostic{Code: diag.NoLookups, Cause: "there are no lookups, so no policy is needed"})
	}
	return c.stdout.Show(view.NewPolicies(policies), c.output.format)
}

// choose narrows the policies to one account's if one is named, or if a role is to be written.
func choose(policies []policy.Policy, account string, role bool) ([]policy.Policy, error) {
	var accounts []string
	for _, p := range policies {
		accounts = append(accounts, view.AccountOf(p))
	}
	switch i := slices.Index(accounts, account); {
	case i >= 0:
		return policies[i : i+1], nil
	case account == "" && !role:
		return policies, nil
	case len(policies) == 0:
		return nil, diag.Diagnostic{Code: diag.NoLookups, Cause: "there are no lookups, so no account is read"}
	case account != "":
		return nil, usage("no lookup reads account %s: --account takes %s", account, strings.Join(accounts, " or "))
	case len(policies) > 2:
		return nil, usage("the lookups read several other accounts: add --account %s", strings.Join(accounts[1:], " or "))
	}
	// The macro's own comes first, so this is the other account if there is one.
	return policies[len(policies)-1:], nil
}
