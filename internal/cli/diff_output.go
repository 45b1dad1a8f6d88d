package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan/drift"
	"github.com/datalookup/datalookup/tree"
)

type diffResult struct {
	Stack        string
	Changes      []changeJSON
	Consequences drift.Consequences
	Kept         []changeJSON `json:",omitempty"`
	Harmless     []string     `json:",omitempty"`
	Findings     []findingJSON
}

type changeJSON struct {
	Name, Type      string
	Status          drift.Status
	Deployed, Today []string
	Values          []valueChangeJSON
	Fates           []fateJSON `json:",omitempty"`
}

type valueChangeJSON struct {
	Attribute       string
	Deployed, Today *tree.Node
	Uses            []useJSON
}

type fateJSON struct {
	Identifier string
	State      drift.State
	Fails      string `json:",omitzero"`
}

func diffJSON(r *drift.Report) diffResult {
	return diffResult{
		Stack: r.Stack, Changes: changesJSON(r.Changes), Consequences: r.Consequences,
		Kept: changesJSON(r.Kept), Harmless: r.Harmless, Findings: findingsJSON(r.Findings),
	}
}

func changesJSON(changes []drift.Change) (out []changeJSON) {
	for _, c := range changes {
		change := changeJSON{Name: c.Lookup, Type: c.Type, Status: c.Status, Deployed: c.Deployed, Today: c.Today}
		for _, v := range c.Values {
			change.Values = append(change.Values, valueChangeJSON{v.Attribute, v.Deployed, v.Today, usesJSON(v.Destinations)})
		}
		for _, f := range c.Fates {
			change.Fates = append(change.Fates, fateJSON(f))
		}
		out = append(out, change)
	}
	return out
}

// driftSummary counts the lookups that changed and those that failed. It is "" if there are none.
func driftSummary(r *drift.Report) string {
	failed := 0
	for _, c := range r.Changes {
		if c.Status == drift.Failed {
			failed++
		}
	}
	var parts []string
	if changed := len(r.Changes) - failed; changed > 0 {
		parts = append(parts, diag.Count(changed, "lookup")+" changed")
	}
	if failed > 0 {
		parts = append(parts, diag.Count(failed, "lookup")+" could not be compared")
	} else if r.Findings.Failed() {
		parts = append(parts, "not all could be compared")
	}
	return strings.Join(parts, ", ")
}

func changeSummary(c drift.Change) string {
	switch c.Status {
	case drift.Added:
		return ", not in the deployed stack"
	case drift.Removed:
		return ", no longer looked up"
	case drift.Failed:
		return ", could not compare"
	default:
		return ""
	}
}

// showsIdentifiers reports whether they need rows of their own. Ref mostly shows them already.
func showsIdentifiers(c drift.Change) bool {
	return !slices.Equal(c.Deployed, c.Today) && (len(c.Values) == 0 || c.Values[0].Attribute != keep.RefAttribute)
}

func listOrNil(texts []string) *tree.Node {
	if len(texts) == 0 {
		return nil
	}
	return tree.NewStrings(texts)
}

// consequenceLine is a heading and the resources or conditions under it.
type consequenceLine struct {
	lead  string
	names []string
}

func consequenceLines(c drift.Consequences) []consequenceLine {
	retained := slices.DeleteFunc(slices.Clone(c.HoldData), func(name string) bool { return slices.Contains(c.LoseData, name) })
	return slices.DeleteFunc([]consequenceLine{
		{"Would be replaced", c.Replaces}, {"May be replaced", c.MayReplace}, {"Would be deleted", c.Deletes},
		{"Of these, data is held in", c.HoldData}, {"A policy keeps the data of", retained},
		{"May flip, and so create or delete resources", c.MayFlip},
	}, func(l consequenceLine) bool { return len(l.names) == 0 })
}

const (
	nothingReplaced = "No changed property is known to replace its resource."
	keptHeading     = "These answers are kept. To move one, change its lookup's Revision."
)

func (a *app) printDrift(r *drift.Report) error {
	t := &table{console: a.stdout}
	switch summary := driftSummary(r); {
	case summary != "":
		t.paragraph("Stack " + r.Stack + ": " + summary).textStyle = t.console.strong
	case len(r.Kept) > 0:
		t.paragraph("No answer would move in stack " + r.Stack + ".")
	case len(r.Harmless) > 0:
		t.paragraph(fmt.Sprintf("Today's answers would change nothing in stack %s. Only the record of %s differs.", r.Stack, diag.Some(r.Harmless, 5)))
	default:
		t.paragraph("Today's answers are those of stack " + r.Stack + ".")
	}
	for i, c := range r.Changes {
		t.paragraph("")
		if i == 0 {
			t.header("LOOKUP", "DEPLOYED (-), TODAY (+)", "EFFECT")
		}
		t.change(c)
	}
	if r.Differs() {
		t.paragraph("")
		lines := consequenceLines(r.Consequences)
		for _, l := range lines {
			t.paragraph(l.lead + ": " + strings.Join(l.names, ", ")).textStyle = t.console.danger
		}
		if len(lines) == 0 {
			t.paragraph(nothingReplaced)
		}
	}
	for i, c := range r.Kept {
		t.paragraph("")
		if i == 0 {
			t.paragraph(keptHeading)
			t.paragraph("")
			t.header("LOOKUP", "KEPT (-), TODAY (+)", "")
		}
		t.change(c)
	}
	return t.print()
}

func (t *table) change(c drift.Change) {
	t.add(c.Lookup, strings.TrimPrefix(c.Type+changeSummary(c), ", ")).labelStyle = t.console.strong
	if showsIdentifiers(c) {
		t.diffLines("  (found)", valueLines(listOrNil(c.Deployed), listOrNil(c.Today)))
	}
	for _, v := range c.Values {
		t.diffLines("  "+v.Attribute, valueLines(v.Deployed, v.Today))
		for _, d := range v.Destinations {
			t.place(d)
		}
	}
	t.diffLines("  (why)", fateLines(c))
}

func fateLines(c drift.Change) (lines []diffLine) {
	for _, f := range c.Fates {
		lines = append(lines, diffLine{'#', f.String()})
	}
	return lines
}

func (m *markdown) drift(r *drift.Report) {
	summary := driftSummary(r)
	if summary == "" {
		summary = "no answer would move"
	}
	m.line("### Stack %s: "+summary, r.Stack)
	if len(r.Changes) > 0 {
		m.line("")
	}
	for _, c := range r.Changes {
		m.change(c)
	}
	if r.Differs() {
		m.consequences(r.Consequences)
	}
	if len(r.Kept) > 0 {
		m.line("\n" + keptHeading + "\n")
	}
	for _, c := range r.Kept {
		m.change(c)
	}
}

func (m *markdown) consequences(c drift.Consequences) {
	lines := consequenceLines(c)
	for _, l := range lines {
		m.line("\n**"+l.lead+":** %s"+strings.Repeat(", %s", len(l.names)-1), l.names...)
	}
	if len(lines) == 0 {
		m.line("\n" + nothingReplaced)
	}
}

func (m *markdown) change(c drift.Change) {
	m.line("- %s (%s)"+changeSummary(c), c.Lookup, c.Type)
	var lines []diffLine
	if showsIdentifiers(c) {
		lines = append([]diffLine{{'#', "found"}}, valueLines(listOrNil(c.Deployed), listOrNil(c.Today))...)
	}
	for _, v := range c.Values {
		lines = append(append(lines, diffLine{'#', v.Attribute}), valueLines(v.Deployed, v.Today)...)
		for _, d := range v.Destinations {
			lines = append(lines, diffLine{'#', "-> " + d.String() + ": " + wordsFor(d).name})
		}
	}
	m.diffBlock(append(lines, fateLines(c)...))
}
