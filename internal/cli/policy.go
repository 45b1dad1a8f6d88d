package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/policy"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/tree"
)

// ownAccount stands for the account that the macro runs in, whose ID is not known without AWS.
const ownAccount = "self"

func (a *app) policyCommand() *cobra.Command {
	var (
		role    bool
		account string
	)
	command := &cobra.Command{
		Use:   "policy TEMPLATE...",
		Short: "Write the least IAM policy that the lookups need",
		Long: `Write the least IAM policy that the lookups need, through local nested stacks
and without AWS. Each account that a RoleArn leads to gets a policy of its own.
Actions that write, or that read data or secrets, are left out and named.`,
		Example: `  datalookup policy template.yaml > policy.json
  datalookup policy template.yaml --role --account 444455556666 > reader.json`,
		Args: needs("TEMPLATE", true),
		RunE: a.action(func(ctx context.Context, paths []string) error { return a.policy(ctx, paths, account, role) }),
	}
	command.Flags().BoolVar(&role, "role", false, "write a template for a role that the macro can assume")
	command.Flags().StringVar(&account, "account", "", "only for the account with that `ID`, or for self")
	return command
}

func (a *app) policy(ctx context.Context, paths []string, account string, role bool) error {
	// The region tells the partition, which a RoleArn may be built from.
	tops, findings, err := a.inspect(ctx, paths, project.Options{Region: a.connectToAWS(ctx).region})
	if err != nil {
		return err
	}
	needed, doubts := needsOf(tops)
	if err := a.report(append(findings, doubts...)); err != nil {
		return err
	}
	policies, err := choose(policy.Build(needed), account, role)
	if err != nil {
		return err
	}
	for _, p := range policies {
		a.explainGaps(p)
	}
	switch {
	case role:
		text, err := policy.RoleTemplate(policies[0])
		if err != nil {
			return err
		}
		return a.stdout.print(text)
	case a.json:
		return a.stdout.printJSON(policiesJSON(policies))
	case len(policies) == 0:
		a.warn(diag.Diagnostic{Code: diag.NoLookups, Cause: "there are no lookups, so no policy is needed"})
	}
	return a.printPolicies(policies)
}

func needsOf(tops []*project.Stack) (needed []policy.Need, doubts diag.List) {
	for _, top := range tops {
		for _, s := range top.Followed() {
			for _, l := range s.Output.Lookups {
				doubt := s.Located(diag.Diagnostic{Code: diag.NotKnownYet, Warning: true, File: s.Name, Line: l.Line, Subject: l.Name, Fix: "Give the parameters that decide it with -p."})
				if l.Query == nil {
					doubt.Cause = "its type is not known, so the policy lacks its actions"
					doubts = append(doubts, doubt)
					continue
				}
				need := policy.NeedOf(l.Query, l.Attributes)
				need.Kept, need.Guarded = l.MayKeep || l.Kept, l.Guarded
				if l.Query.Has("RoleArn") && need.Account == "" {
					// A wildcard would work, and so would stay in the policy.
					need.Account = "ACCOUNT-OF-" + l.Name
					need.RoleArn = "arn:aws:iam::" + need.Account + ":role/DataLookupReader"
					doubt.Cause = "its RoleArn is not known, so the policy holds the placeholder " + need.RoleArn
					doubt.Fix = "Replace that, or give --region and the parameters that decide it."
					doubts = append(doubts, doubt)
				}
				needed = append(needed, need)
			}
		}
	}
	return needed, doubts
}

func accountOf(p policy.Policy) string { return cmp.Or(p.Account, ownAccount) }

// choose narrows the policies to one account's if one is named, or if a role is to be written.
func choose(policies []policy.Policy, account string, role bool) ([]policy.Policy, error) {
	var accounts []string
	for _, p := range policies {
		accounts = append(accounts, accountOf(p))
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

func (a *app) explainGaps(p policy.Policy) {
	subject := ""
	if p.Account != "" {
		subject = "account " + p.Account
	}
	if len(p.LeftOut) > 0 {
		a.warn(diag.Diagnostic{
			Code:    diag.IncompletePolicy,
			Subject: subject,
			Cause:   "left out " + strings.Join(p.LeftOut, ", "),
			Fix:     "AWS's handlers ask for that, but it writes, or reads data or secrets. A lookup that cannot do without it fails.",
		})
	}
	if p.Incomplete {
		a.warn(diag.Diagnostic{
			Code:    diag.IncompletePolicy,
			Subject: subject,
			Cause:   "the catalog lacks the schema of a type, so the actions of its handlers are missing",
			Fix:     "Add the read and list permissions that aws cloudformation describe-type shows.",
		})
	}
}

// printPolicies writes a lone policy bare, so that it can go straight to IAM.
func (a *app) printPolicies(policies []policy.Policy) error {
	var out bytes.Buffer
	for i, p := range policies {
		switch {
		case len(policies) == 1:
		case i == 0:
			out.WriteString("# For the macro's own role (--account " + ownAccount + ")\n")
		default:
			fmt.Fprintf(&out, "\n# For %s (--account %s)\n", diag.Printable(strings.Join(p.RoleArns, ", ")), diag.Printable(p.Account))
		}
		if err := (console{Writer: &out}).printJSON(p.Document()); err != nil {
			return err
		}
	}
	return a.stdout.print(out.Bytes())
}

type policyResult struct{ Policies []policyJSON }

type policyJSON struct {
	Account    string
	Policy     *tree.Node
	LeftOut    []string
	Incomplete bool
}

func policiesJSON(policies []policy.Policy) (result policyResult) {
	for _, p := range policies {
		result.Policies = append(result.Policies, policyJSON{accountOf(p), p.Document(), p.LeftOut, p.Incomplete})
	}
	return result
}
