package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/stacks"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/tree"
)

func (a *app) previewCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "preview TEMPLATE",
		Short: "Show each lookup, its answer and where the answer goes",
		Long: `Show each lookup, its answer and every place that the answer goes, through local
nested stacks. A place is marked if another answer would replace its resource.
If that resource holds data, the Assert that pins the answer is printed too.`,
		Example: `  datalookup preview template.yaml -p Env=prod
  datalookup preview template.yaml --record snapshot.yaml`,
		Args: needs("TEMPLATE", false),
		RunE: a.action(a.preview),
	}
}

func (a *app) preview(ctx context.Context, args []string) error {
	top, session, err := a.lookUp(ctx, args[0], stacks.Whole)
	if err != nil {
		return err
	}
	findings := top.Findings()
	if !findings.Failed() {
		if err := a.save(ctx, session); err != nil {
			return err
		}
	}
	if a.json {
		err = a.stdout.printJSON(previewJSON(top, session.region, findings))
	} else {
		err = a.printPreview(top, session.region)
	}
	return cmp.Or(a.report(findings), err)
}

// answer is one attribute of a lookup, and all the places that it goes.
type answer struct {
	attribute    string
	value        *tree.Node
	destinations []stacks.Destination
}

// answersOf returns Ref first, and then the other attributes that are read, by name.
func answersOf(s *stacks.Stack, l transform.Lookup) (answers []answer) {
	if l.Result == nil {
		return nil
	}
	for _, attribute := range l.Attributes {
		// An attribute without a value is shown as such, and its failure is among the findings.
		value, _ := l.Result.Attribute(attribute)
		answers = append(answers, answer{cmp.Or(attribute, keep.RefAttribute), value, s.DestinationsOf(l.Name, attribute)})
	}
	return answers
}

func status(l transform.Lookup) string {
	switch {
	case l.Skipped:
		return "skipped"
	case l.Result == nil:
		return "unanswered"
	}
	return "answered"
}

func (a *app) printPreview(top *stacks.Stack, region string) error {
	t := &table{console: a.stdout}
	for _, s := range top.All() {
		if s != top {
			t.paragraph("")
		}
		switch {
		case s.Unfollowed != "":
			t.paragraph(fmt.Sprintf("Nested stack %s: not followed, because %s.", s.ID(), s.Unfollowed)).textStyle = t.console.caution
			continue
		case s != top:
			t.paragraph(fmt.Sprintf("Nested stack %s: %s, %s", s.ID(), s.Name, diag.Count(len(s.Output.Lookups), "lookup"))).textStyle = t.console.strong
		case region != "":
			t.paragraph(fmt.Sprintf("%s in %s, %s", s.Name, region, diag.Count(len(s.Output.Lookups), "lookup"))).textStyle = t.console.strong
		default:
			t.paragraph(fmt.Sprintf("%s, %s", s.Name, diag.Count(len(s.Output.Lookups), "lookup"))).textStyle = t.console.strong
		}
		for i, l := range s.Output.Lookups {
			t.paragraph("")
			if i == 0 {
				t.header("LOOKUP", "ANSWER, AND WHERE IT GOES", "IF IT CHANGES")
			}
			addLookup(t, s, l)
		}
	}
	if err := t.print(); err != nil {
		return err
	}
	return a.printRisks(top)
}

func addLookup(t *table, s *stacks.Stack, l transform.Lookup) {
	summary := status(l)
	switch {
	case l.Skipped:
		summary += ": its condition is false"
	case l.Result == nil:
	case len(l.Result.Identifiers()) > 0:
		summary = fmt.Sprintf("%d found", len(l.Result.Identifiers()))
	case l.Query.Default != nil:
		summary = "none found, so its Default stands in"
	default:
		summary = "none found"
	}
	t.add(l.Name, strings.TrimPrefix(l.Type+", "+summary, ", ")).labelStyle = t.console.strong
	if l.Result != nil && len(l.Result.Identifiers()) > 0 && !slices.Contains(l.Attributes, "") {
		t.values("  (found)", "", tree.NewStrings(l.Result.Identifiers()))
	}
	for _, answer := range answersOf(s, l) {
		t.values("  "+answer.attribute, "", answer.value)
		for _, d := range answer.destinations {
			t.place(d)
		}
	}
	if len(l.Feeds) > 0 {
		t.add("  (input to)", strings.Join(l.Feeds, ", "))
	}
}

// printRisks wraps the warnings but never the Asserts, which are there to be pasted.
func (a *app) printRisks(top *stacks.Stack) error {
	for _, risk := range top.Risks() {
		t := &table{console: a.stdout}
		t.paragraph("")
		t.paragraph(risk.Warning.Error()).textStyle = t.console.caution
		t.paragraph("")
		if err := t.print(); err != nil {
			return err
		}
		if err := a.stdout.printYAML(risk.Pin, "      "); err != nil {
			return err
		}
	}
	return nil
}

// printYAML writes a part of a template, indented as it would be there.
func (c console) printYAML(part *tree.Node, indent string) error {
	text, err := template.Marshal(part, template.YAML)
	if err != nil {
		return err
	}
	var out strings.Builder
	for line := range strings.Lines(string(text)) {
		out.WriteString(indent + diag.Printable(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return c.print([]byte(out.String()))
}
