package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/plan/usedby"
	"github.com/datalookup/datalookup/tree"
)

// Plan is the result of plan. It has only the resources and outputs that change.
type Plan struct {
	Stack     string
	Resources []planned
	Outputs   []plannedOutput `json:",omitempty"`
	// Breaks is what `--fail-on breaks` tests: another stack could be left with something that is gone.
	Breaks bool `json:",omitzero"`
	// Unchecked names the stacks that could not be searched in full.
	Unchecked []string `json:",omitempty"`
	held
	Findings []finding

	// entries has the resources, and then the outputs as if they were resources.
	entries []planned
	failed  bool
	// unplanned is set if the two could not be compared at all.
	unplanned bool
}

// planned is a resource that would change.
type planned struct {
	// Name is the logical ID, after those of the nested stacks that lead to it: `Data/Table`.
	Name string
	Type string
	// Action is `add`, `update`, `may-replace`, `replace`, `delete` or `unknown`.
	Action    string
	HoldsData bool
	// LosesData is true if it holds data, could be replaced or deleted, and no policy retains it.
	LosesData bool
	Changes   []plannedChange
	// UsedBy has the places at which other stacks depend on it.
	UsedBy []usedby.Use `json:",omitempty"`
	// Breaks is true if those stacks would lose it.
	Breaks bool `json:",omitzero"`

	actionStyle style
	rank        rank
}

// plannedOutput is an output that would change.
type plannedOutput struct {
	Name string
	// Action is as for a resource.
	Action  string
	Changes []plannedChange
	// UsedBy has the places at which other stacks depend on it.
	UsedBy []usedby.Use `json:",omitempty"`
	// Breaks is true if those stacks would lose it.
	Breaks bool `json:",omitzero"`
}

// plannedChange is one difference in a resource or an output. Its values keep the functions that only CloudFormation can evaluate.
type plannedChange struct {
	// Path is dotted, as in `Tags.0.Value`, or empty for the whole resource.
	Path string
	// Deployed and Today are `null` where there is no value.
	Deployed, Today *tree.Node
	// Action is as for a resource.
	Action string
	// Lookup names the lookup behind the change.
	Lookup string `json:",omitzero"`
	// Reason says why the change is unknown, or which other change causes it.
	Reason string `json:",omitzero"`
}

// NewPlan makes the model of a plan.
func NewPlan(p *plan.Plan) Plan {
	model := Plan{Stack: p.Stack, Breaks: p.Breaks, Unchecked: p.Unchecked, Findings: newFindings(p.Findings), failed: p.Findings.Failed()}
	for _, r := range p.Resources {
		model.Resources = append(model.Resources, newPlanned(r))
	}
	model.entries = slices.Clone(model.Resources)
	for _, output := range p.Outputs {
		entry := newPlanned(&plan.Resource{Name: output.Name, Type: "output", Forecast: output.Forecast, Changes: output.Changes, UsedBy: output.UsedBy, Breaks: output.Breaks})
		model.entries, model.Outputs = append(model.entries, entry), append(model.Outputs, plannedOutput{entry.Name, entry.Action, entry.Changes, entry.UsedBy, entry.Breaks})
	}
	return model
}

func newPlanned(r *plan.Resource) planned {
	entry := planned{Name: r.Name, Type: r.Type, Action: r.Action(), HoldsData: r.HoldsData, LosesData: r.LosesData, UsedBy: r.UsedBy, Breaks: r.Breaks}
	switch {
	case r.Will(catalog.Replaces), r.Will(catalog.Deletes):
		entry.actionStyle = danger
	case r.Unknown, r.MayBeLost():
		entry.actionStyle = caution
	}
	entry.rank = rankOf(r)
	for _, c := range r.Changes {
		entry.Changes = append(entry.Changes, plannedChange{c.Path(), c.Deployed, c.Today, c.Action(), c.Lookup, c.Reason})
	}
	return entry
}

func rankOf(r *plan.Resource) rank {
	switch {
	case r.LosesData:
		return rankLosesData
	case r.Breaks, r.Will(catalog.Replaces), r.Will(catalog.Deletes):
		return rankLost
	case r.MayBeLost():
		return rankMayBeLost
	case r.Unknown:
		return rankUnknown
	}
	return rankMild
}

// summary counts the resources by what would happen to them.
func (p Plan) summary() string {
	counts := map[string]int{}
	for _, r := range p.Resources {
		counts[r.Action]++
	}
	var parts []string
	for _, row := range []struct {
		count  int
		phrase string
	}{
		{counts["add"], "to add"}, {counts["update"], "to update"}, {counts["may-replace"], "that may be replaced"},
		{counts["replace"], "to replace"}, {counts["delete"], "to delete"}, {counts["unknown"], "unknown"}, {len(p.Outputs), "in Outputs"},
	} {
		if row.count > 0 {
			parts = append(parts, fmt.Sprint(row.count, " ", row.phrase))
		}
	}
	if p.unplanned {
		return "could not be planned"
	}
	parts = append(parts, p.notes...)
	if p.failed {
		parts = append(parts, "with errors")
	}
	return cmp.Or(strings.Join(parts, ", "), "no change")
}

// lines shows a change: the two values, unless they are written alike, and then the lookup and the reason.
func (c plannedChange) lines() (lines []diffLine) {
	// Two secrets look alike, and without a reason they are all that there is to show.
	if !c.Deployed.Equal(c.Today) || c.Reason == "" {
		lines = valueLines(c.Deployed, c.Today)
	}
	if c.Reason != "" {
		lines = append(lines, diffLine{'#', c.Reason})
	}
	if c.Lookup != "" {
		lines = append(lines, diffLine{'#', "from lookup " + c.Lookup})
	}
	return lines
}

func (p Plan) text(t *table) {
	t.paragraph("Stack " + p.Stack + ": " + p.summary()).textStyle = strong
	var losing []string
	for i, r := range p.entries {
		t.paragraph("")
		if i == 0 {
			t.header("RESOURCE", "DEPLOYED (-), TODAY (+)", "ACTION")
		}
		row := t.add(r.Name, r.Type)
		row.labelStyle, row.mark, row.markStyle = strong, r.Action, r.actionStyle
		for _, c := range r.Changes {
			first := len(t.rows)
			t.diffLines("  "+c.Path, c.lines())
			// Where there are several changes, the marks say which is to blame.
			if len(r.Changes) > 1 && c.Action != "update" && first < len(t.rows) {
				t.rows[first].mark, t.rows[first].markStyle = "("+c.Action+")", faint
			}
		}
		t.usedBy(r)
		if r.LosesData {
			losing = append(losing, r.Name)
		}
	}
	if len(losing) > 0 {
		t.paragraph("")
		t.paragraph("Data could be lost in: " + strings.Join(losing, ", ")).textStyle = danger
	}
	p.otherStacks(func(label, stacks string) {
		t.paragraph("")
		t.paragraph(label + stacks).textStyle = danger
	})
	t.held(p.held)
}

func (p Plan) markdown(m *markdown) {
	m.line("### Stack %s: "+p.summary(), p.Stack)
	p.otherStacks(func(label, stacks string) { m.line("\n"+label+"%s", diag.Clip(stacks, 2000)) })
	for i, r := range slices.SortedStableFunc(slices.Values(p.entries), func(a, b planned) int { return cmp.Compare(a.rank, b.rank) }) {
		if i == 0 {
			m.line("")
		}
		format := "- **" + r.Action + "** %s (%s)"
		if r.LosesData {
			format += ": **data could be lost**"
		}
		if r.Breaks {
			format += ": **breaks other stacks**"
		}
		m.rankedLine(r.rank, format, r.Name, cmp.Or(r.Type, "resources"))
		lines := usedByLines(r)
		for _, c := range r.Changes {
			if c.Path != "" {
				lines = append(lines, diffLine{'#', c.Path + ": " + c.Action})
			}
			lines = append(lines, c.lines()...)
		}
		m.diffBlock(lines)
	}
	m.held(p.held)
	m.findings(p.Findings)
}
