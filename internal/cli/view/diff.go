package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan/drift"
	"github.com/datalookup/datalookup/tree"
)

// Diff is the result of diff for one stack.
type Diff struct {
	Stack        string
	Changes      []change
	Consequences drift.Consequences
	// Kept has the kept answers that a search would not give today. They have no `Uses`.
	Kept []change `json:",omitempty"`
	// Harmless names the lookups whose record differs although nothing would change.
	Harmless []string `json:",omitempty"`
	Findings []finding

	summary string
	differs bool
}

// change is a lookup whose answer is not the deployed one.
type change struct {
	Name, Type string
	// Status is `unknown` if the record has lost characters of a value.
	Status drift.Status
	// Deployed and Today are identifiers.
	Deployed, Today []string
	Values          []valueChange
	Fates           []fate `json:",omitempty"`

	// why has the Fates in words.
	why []diffLine
}

// valueChange is an attribute whose value differs.
type valueChange struct {
	Attribute       string
	Deployed, Today *tree.Node
	Uses            []use
}

// fate is what became of a deployed resource that the lookup no longer gives.
type fate struct {
	Identifier string
	State      drift.State
	// Fails is the filter that it no longer passes.
	Fails string `json:",omitzero"`
}

// NewDiff makes the model of a report.
func NewDiff(r *drift.Report) Diff {
	return Diff{
		Stack: r.Stack, Changes: newChanges(r.Changes), Consequences: r.Consequences,
		Kept: newChanges(r.Kept), Harmless: r.Harmless, Findings: newFindings(r.Findings), summary: driftSummary(r), differs: r.Differs() && len(r.Changes) > 0,
	}
}

func newChanges(changes []drift.Change) (out []change) {
	for _, c := range changes {
		model := change{Name: c.Lookup, Type: c.Type, Status: c.Status, Deployed: c.Deployed, Today: c.Today}
		for _, v := range c.Values {
			model.Values = append(model.Values, valueChange{v.Attribute, v.Deployed, v.Today, newUses(v.Destinations)})
		}
		for _, f := range c.Fates {
			model.Fates, model.why = append(model.Fates, fate(f)), append(model.why, diffLine{'#', f.String()})
		}
		out = append(out, model)
	}
	return out
}

// driftSummary counts the lookups that changed and those that failed. It is "" if there are none.
func driftSummary(r *drift.Report) string {
	failed, unknown := 0, 0
	for _, c := range r.Changes {
		switch c.Status {
		case drift.Failed:
			failed++
		case drift.Unknown:
			unknown++
		}
	}
	var parts []string
	if changed := len(r.Changes) - failed - unknown; changed > 0 {
		parts = append(parts, diag.Count(changed, "lookup")+" changed")
	}
	if unknown > 0 {
		parts = append(parts, diag.Count(unknown, "lookup")+" may have changed")
	}
	if gone := goneSummary(r.Kept); gone != "" {
		parts = append(parts, gone)
	}
	if failed > 0 {
		parts = append(parts, diag.Count(failed, "lookup")+" could not be compared")
	} else if r.Findings.Failed() {
		parts = append(parts, "not all could be compared")
	}
	return strings.Join(parts, ", ")
}

func (c change) summary() string {
	switch c.Status {
	case drift.Added:
		return ", not in the deployed stack"
	case drift.Removed:
		return ", no longer looked up"
	case drift.Failed:
		return ", could not compare"
	case drift.Unknown:
		return ", may differ: the record has ? for characters outside ASCII"
	default:
		return ""
	}
}

// showsIdentifiers reports whether they need rows of their own. Ref mostly shows them already.
func (c change) showsIdentifiers() bool {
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

func (r Diff) text(t *table) {
	switch {
	case r.summary != "":
		t.paragraph("Stack " + r.Stack + ": " + r.summary).textStyle = strong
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
	if r.differs {
		t.paragraph("")
		lines := consequenceLines(r.Consequences)
		for _, l := range lines {
			t.paragraph(l.lead + ": " + strings.Join(l.names, ", ")).textStyle = danger
		}
		if len(lines) == 0 {
			t.paragraph(nothingReplaced)
		}
	}
	t.kept(r.Kept)
}

func (t *table) change(c change) {
	t.add(c.Name, strings.TrimPrefix(c.Type+c.summary(), ", ")).labelStyle = strong
	if c.showsIdentifiers() {
		t.diffLines("  (found)", valueLines(listOrNil(c.Deployed), listOrNil(c.Today)))
	}
	for _, v := range c.Values {
		t.diffLines("  "+v.Attribute, valueLines(v.Deployed, v.Today))
		t.uses(v.Uses)
	}
	t.diffLines("  (why)", c.why)
}

func (r Diff) markdown(m *markdown) {
	m.diff(r)
	m.findings(r.Findings)
}

func (m *markdown) diff(r Diff) {
	m.line("### Stack %s: "+cmp.Or(r.summary, "no answer would move"), r.Stack)
	if len(r.Changes) > 0 {
		m.line("")
	}
	for _, c := range r.Changes {
		m.change(c)
	}
	if r.differs {
		m.consequences(r.Consequences)
	}
	m.kept(r.Kept)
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

// rank puts first an answer that goes to a place where a change does more than update.
func (c change) rank() rank {
	for _, v := range c.Values {
		if slices.ContainsFunc(v.Uses, func(u use) bool { return u.mark != "" }) {
			return rankMayBeLost
		}
	}
	return rankMild
}

func (m *markdown) change(c change) {
	m.rankedLine(c.rank(), "- %s (%s)"+c.summary(), c.Name, c.Type)
	var lines []diffLine
	if c.showsIdentifiers() {
		lines = append([]diffLine{{'#', "found"}}, valueLines(listOrNil(c.Deployed), listOrNil(c.Today))...)
	}
	for _, v := range c.Values {
		lines = append(append(lines, diffLine{'#', v.Attribute}), valueLines(v.Deployed, v.Today)...)
		for _, u := range v.Uses {
			lines = append(lines, diffLine{'#', u.place + ": " + u.Effect})
		}
	}
	m.diffBlock(append(lines, c.why...))
}
