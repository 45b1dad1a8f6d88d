package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan/drift"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/tree"
)

func (a *app) whereUsedCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "where-used ID",
		Short: "List the stacks and properties that looked up a resource",
		Long: `List the stacks of the region that looked up a resource, and the properties that
got its values. CloudFormation does not protect a looked-up resource as it does
an imported export, so ask this before you delete or replace one.

ID is the resource's identifier or ARN. Only the stacks' records are read.`,
		Example: `  datalookup where-used vpc-0a1b2c3d4e5f60718`,
		Args:    needs("resource ID", false),
		RunE:    a.action(func(ctx context.Context, args []string) error { return a.whereUsed(ctx, args[0]) }),
	}
}

type whereUsedResult struct {
	Identifier, Region string
	Stacks             []usingStackJSON
	Findings           []findingJSON
}

type usingStackJSON struct {
	Stack   string
	Lookups []userJSON
}

type userJSON struct {
	Name, Type string
	Values     []usedValueJSON
	InputTo    []string
}

type usedValueJSON struct {
	Attribute string
	Value     *tree.Node
	Uses      []placeJSON
}

type placeJSON struct{ Path []string }

func (a *app) whereUsed(ctx context.Context, id string) error {
	switch id = strings.TrimSpace(id); {
	case id == "":
		return usage("where-used needs a resource ID")
	case a.record != "" || a.snapshot != "":
		return usage("where-used looks nothing up, so it takes neither --record nor --snapshot")
	}
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	s := a.connectToAWS(ctx)
	account, err := a.cloudFormation(ctx, s)
	if err != nil {
		return err
	}
	options := project.Options{Fetch: a.fetcher(s)}
	results, total, err := survey(ctx, a, account, func(deployed *stack.Stack, recorded []keep.Entry) ([]drift.User, error) {
		return usersIn(ctx, deployed, drift.UsersOf(id, recorded), options)
	})
	if err != nil {
		return err
	}
	var findings diag.List
	unread := 0
	for _, r := range results {
		if findings = append(findings, r.findings...); len(r.findings) > 0 {
			unread++
		}
	}
	results = slices.DeleteFunc(results, func(r surveyed[[]drift.User]) bool { return len(r.result) == 0 })
	summary := fmt.Sprintf("%d of %s in %s looked up %s", len(results), diag.Count(total, "stack"), account.Region, id)
	if unread > 0 {
		summary += fmt.Sprintf(", and %d could not be read", unread)
	}
	if a.json {
		err = a.stdout.printJSON(whereUsedResult{id, account.Region, usingStacksJSON(results), findingsJSON(findings)})
	} else {
		err = a.printUsers(results, summary+".")
	}
	return cmp.Or(a.report(findings), err)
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

func usingStacksJSON(results []surveyed[[]drift.User]) (out []usingStackJSON) {
	for _, r := range results {
		stack := usingStackJSON{Stack: r.stack.Name}
		for _, user := range r.result {
			lookup := userJSON{Name: user.Lookup, Type: user.Type, InputTo: user.InputTo}
			for _, v := range user.Values {
				value := usedValueJSON{Attribute: v.Attribute, Value: v.Value}
				for _, path := range v.Places {
					value.Uses = append(value.Uses, placeJSON{path})
				}
				lookup.Values = append(lookup.Values, value)
			}
			stack.Lookups = append(stack.Lookups, lookup)
		}
		out = append(out, stack)
	}
	return out
}

func (a *app) printUsers(results []surveyed[[]drift.User], summary string) error {
	t := &table{console: a.stdout}
	for _, r := range results {
		t.paragraph("Stack " + r.stack.Name).textStyle = t.console.strong
		for _, user := range r.result {
			t.add("  "+user.Lookup, user.Type)
			for _, v := range user.Values {
				t.values("    "+v.Attribute, "", v.Value)
				for _, path := range v.Places {
					t.add("", "-> "+project.Destination{Use: impact.Use{Path: path}}.String())
				}
			}
			if len(user.InputTo) > 0 {
				t.add("    (input to)", strings.Join(user.InputTo, ", "))
			}
		}
		t.paragraph("")
	}
	t.paragraph(summary)
	return t.print()
}
