package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/outline"
	"github.com/datalookup/datalookup/internal/stacks"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

func (a *app) diffCommand() *cobra.Command {
	var stack string
	command := &cobra.Command{
		Use:   "diff TEMPLATE --stack NAME",
		Short: "Compare today's answers with those of a deployed stack",
		Long: `Compare today's answers with those recorded in a deployed stack, and show which
resources the differences would replace. Parameters that you do not give keep
the stack's values. The exit code is 3 if an answer differs.`,
		Example: `  datalookup diff template.yaml --stack shop`,
		Args:    needs("TEMPLATE", false),
		RunE:    a.action(func(ctx context.Context, args []string) error { return a.diff(ctx, args[0], stack) }),
	}
	command.Flags().StringVar(&stack, "stack", "", "the deployed stack's `NAME` or ID")
	return command
}

func (a *app) diff(ctx context.Context, path, stack string) error {
	if stack == "" {
		return usage("diff needs --stack NAME")
	}
	files, arguments, err := a.templates(path)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	s, err := a.connect(ctx)
	if err != nil {
		return err
	}
	deployed, err := a.fetch(ctx, s, stack)
	if err != nil {
		return err
	}
	top, err := a.walk(ctx, s, files[0], stacks.Options{
		Arguments: deployed.Arguments(files[0], arguments), StackName: cmp.Or(a.stackName, deployed.Name), Reach: stacks.TopAndUses,
	})
	if err != nil {
		return err
	}
	if err := a.report(slices.Concat(top.Findings(), top.Omissions(), uncompared(top))); err != nil {
		return err
	}
	changes, err := deployed.Changes(top)
	if err != nil {
		return err
	}
	if err := a.save(ctx, s); err != nil {
		return err
	}
	if a.json {
		err = a.stdout.printJSON(diffJSON(deployed.Name, changes))
	} else {
		err = a.printChanges(deployed.Name, changes)
	}
	if err == nil && len(changes) > 0 {
		return exit(exitChanged)
	}
	return err
}

// fetch asks AWS even when a snapshot answers the lookups, since a snapshot holds no stacks.
func (a *app) fetch(ctx context.Context, s *session, stack string) (*stacks.Deployed, error) {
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
	return stacks.Fetch(ctx, cfg, stack)
}

func uncompared(top *stacks.Stack) (warnings diag.List) {
	for _, s := range top.Followed()[1:] {
		if outline.HasLookups(s.Root) {
			warnings = append(warnings, diag.Diagnostic{
				Code: diag.NotCompared, Warning: true, File: s.Name, Subject: s.ID(),
				Cause: "this nested stack's own lookups are not compared", Fix: "Run diff on its template, with its name as --stack.",
			})
		}
	}
	return warnings
}

func (a *app) printChanges(stack string, changes []stacks.Change) error {
	t := &table{console: a.stdout}
	if len(changes) == 0 {
		t.paragraph("Today's answers are those of stack " + stack + ".")
		return t.print()
	}
	t.paragraph(fmt.Sprintf("Stack %s: %s changed", stack, diag.Count(len(changes), "lookup"))).textStyle = t.console.strong
	for i, change := range changes {
		t.paragraph("")
		if i == 0 {
			t.header("LOOKUP", "DEPLOYED (-), TODAY (+)", "EFFECT")
		}
		addChange(t, change)
	}
	t.paragraph("")
	c, before := stacks.ConsequencesOf(changes), len(t.rows)
	sumUp := func(lead string, names []string) {
		if len(names) > 0 {
			t.paragraph(lead + ": " + strings.Join(names, ", ")).textStyle = t.console.danger
		}
	}
	sumUp("Would be replaced", c.Replaces)
	sumUp("May be replaced", c.MayReplace)
	sumUp("Would be deleted", c.Deletes)
	sumUp("Of these, data is held in", c.HoldData)
	sumUp("May flip, and so create or delete resources", c.MayFlip)
	if len(t.rows) == before {
		t.paragraph("No changed property is known to replace its resource.")
	}
	return t.print()
}

func addChange(t *table, change stacks.Change) {
	summary := cmp.Or(change.Today, change.Deployed).Type
	switch {
	case change.Deployed == nil:
		summary += ", not in the deployed stack"
	case change.Today == nil:
		summary += ", no longer looked up"
	}
	t.add(change.Lookup, summary).labelStyle = t.console.strong
	before, after := identifiersOf(change.Deployed), identifiersOf(change.Today)
	// Ref mostly shows the identifiers already.
	if !slices.Equal(before, after) && (len(change.Values) == 0 || change.Values[0].Attribute != transform.RefAttribute) {
		addDifference(t, "(found)", listOrNil(before), listOrNil(after))
	}
	for _, value := range change.Values {
		addDifference(t, value.Attribute, value.Deployed, value.Today)
		for _, d := range value.Destinations {
			t.place(d)
		}
	}
}

func addDifference(t *table, attribute string, before, after *tree.Node) {
	label := "  " + attribute
	if before != nil {
		t.values(label, "- ", before)
		label = ""
	}
	if after != nil {
		t.values(label, "+ ", after)
	}
}

func listOrNil(texts []string) *tree.Node {
	if len(texts) == 0 {
		return nil
	}
	return tree.NewStrings(texts)
}

func identifiersOf(answer *transform.Answer) []string {
	if answer == nil {
		return nil
	}
	return answer.Identifiers
}

type diffResult struct {
	Stack        string
	Changes      []changeJSON
	Consequences stacks.Consequences
}

type changeJSON struct {
	Name, Type, Status string
	Deployed, Today    []string
	Values             []valueChangeJSON
}

type valueChangeJSON struct {
	Attribute       string
	Deployed, Today *tree.Node
	Uses            []useJSON
}

func diffJSON(stack string, changes []stacks.Change) diffResult {
	result := diffResult{Stack: stack, Consequences: stacks.ConsequencesOf(changes)}
	for _, c := range changes {
		change := changeJSON{c.Lookup, cmp.Or(c.Today, c.Deployed).Type, "changed", identifiersOf(c.Deployed), identifiersOf(c.Today), nil}
		if c.Deployed == nil {
			change.Status = "added"
		} else if c.Today == nil {
			change.Status = "removed"
		}
		for _, v := range c.Values {
			change.Values = append(change.Values, valueChangeJSON{v.Attribute, v.Deployed, v.Today, usesJSON(v.Destinations)})
		}
		result.Changes = append(result.Changes, change)
	}
	return result
}
