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
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/tree"
)

func (a *app) previewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "preview TEMPLATE",
		Short: "Show each lookup, its answer and where the answer goes",
		Long: `Show each lookup, its answer and every place that the answer goes, through local
nested stacks. A place is marked if another answer would replace its resource.
Each lookup is guarded, kept or followed. A kept answer is shown beside today's
where they differ.`,
		Example: `  datalookup preview template.yaml -p Env=prod
  datalookup preview template.yaml --record snapshot.yaml`,
		Args: needs("TEMPLATE", false),
		RunE: a.action(a.preview),
	}
	a.keep.addAll(command)
	return command
}

func (a *app) preview(ctx context.Context, args []string) error {
	top, session, err := a.lookUp(ctx, args[0], project.Options{Keeping: project.Keeping{WarnOnly: true}})
	if err != nil {
		return err
	}
	findings := top.Findings()
	// This has time of its own, so that the other answers are still shown after a lookup has timed out.
	limited, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	traceErr := top.Trace(limited)
	risks, err := top.Risks(limited)
	if err := cmp.Or(traceErr, err); err != nil {
		return append(findings, diag.All(err)...)
	}
	if a.keep.account == "" {
		findings = append(findings, top.AskAgain(limited)...)
	}
	if !findings.Failed() {
		if err := a.save(ctx, session); err != nil {
			return err
		}
	}
	if a.json {
		err = a.stdout.printJSON(previewJSON(top, risks, session.region, findings))
	} else {
		err = a.printPreview(top, risks, session.region)
	}
	return cmp.Or(a.report(findings), err)
}

// answer is one attribute of a lookup, and all the places that it goes.
type answer struct {
	attribute    string
	value        *tree.Node
	destinations []project.Destination
	// moved is set if the value was kept, and a search gives today in its place.
	moved bool
	today *tree.Node
}

// answersOf returns Ref first, and then the other attributes that are read, by name.
func answersOf(s *project.Stack, l transform.Lookup) (answers []answer) {
	if l.Result == nil {
		return nil
	}
	for _, attribute := range l.Attributes {
		// An attribute without a value is shown as such, and its failure is among the findings.
		value, _ := l.Result.Attribute(attribute)
		a := answer{attribute: cmp.Or(attribute, keep.RefAttribute), value: value, destinations: s.DestinationsOf(l.Name, attribute)}
		if today := s.Today[l.Name]; today != nil && slices.Contains(today.Differing, attribute) {
			a.moved, a.today = true, today.Value(attribute)
		}
		answers = append(answers, a)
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

// hold says what becomes of an answered lookup when the account changes.
func hold(s *project.Stack, l transform.Lookup) string {
	switch {
	case l.Kept, l.Result.Earlier, l.IfNested == keep.Kept && len(s.Path) > 0:
		return "kept"
	case l.IfNested == keep.Kept:
		return "kept if nested"
	case l.IfNested == keep.Guarded && len(s.Path) == 0:
		return "guarded if nested"
	case l.Guarded:
		return "guarded"
	}
	return "followed"
}

func (a *app) printPreview(top *project.Stack, risks []project.Risk, region string) error {
	t := &table{console: a.stdout}
	unfollowed := map[string][]string{}
	for _, s := range top.All() {
		unfollowed[s.Unfollowed] = append(unfollowed[s.Unfollowed], s.ID())
	}
	for _, s := range top.All() {
		// Those that were not followed for one reason are named together, in the place of the first.
		alike := unfollowed[s.Unfollowed]
		if s.Unfollowed != "" && s.ID() != alike[0] {
			continue
		}
		if s != top {
			t.paragraph("")
		}
		switch {
		case s.Unfollowed != "":
			t.paragraph(fmt.Sprintf("Nested stack %s: not followed, because %s.", strings.Join(alike, ", "), s.Unfollowed)).textStyle = t.console.caution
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
	return a.printRisks(risks)
}

func addLookup(t *table, s *project.Stack, l transform.Lookup) {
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
	if l.Result != nil && hold(s, l) == "kept" && !l.Result.Earlier {
		summary += ", to be kept"
	} else if l.Result != nil {
		summary += ", " + hold(s, l)
	}
	today := cmp.Or(s.Today[l.Name], &project.Today{})
	t.add(l.Name, strings.TrimPrefix(l.Type+", "+summary, ", ")).labelStyle = t.console.strong
	if l.Result != nil && len(l.Result.Identifiers()) > 0 && !slices.Contains(l.Attributes, "") {
		t.values("  (found)", "", tree.NewStrings(l.Result.Identifiers()))
	}
	if today.Answer != nil && !slices.Contains(l.Attributes, "") && !slices.Equal(l.Result.Identifiers(), today.Answer.Identifiers()) {
		t.values("  (today)", "", tree.NewStrings(today.Answer.Identifiers()))
	}
	for _, answer := range answersOf(s, l) {
		t.values("  "+answer.attribute, "", answer.value)
		if answer.moved {
			t.values("  (today)", "", answer.today)
		}
		for _, d := range answer.destinations {
			t.place(d)
		}
	}
	if len(l.Feeds) > 0 {
		t.add("  (input to)", strings.Join(l.Feeds, ", "))
	}
}
