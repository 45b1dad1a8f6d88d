package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/tree"
)

type planResult struct {
	Stack     string
	Resources []plannedJSON
	Outputs   []plannedOutputJSON `json:",omitempty"`
	Findings  []findingJSON
}

type plannedJSON struct {
	Name, Type           string
	Action               string
	HoldsData, LosesData bool
	Changes              []plannedChangeJSON
}

type plannedOutputJSON struct {
	Name    string
	Action  string
	Changes []plannedChangeJSON
}

type plannedChangeJSON struct {
	Path            string
	Deployed, Today *tree.Node
	Action          string
	Lookup, Reason  string `json:",omitzero"`
}

func planJSON(p *plan.Plan) planResult {
	changes := func(r *plan.Resource) (out []plannedChangeJSON) {
		for _, c := range r.Changes {
			out = append(out, plannedChangeJSON{c.Path(), c.Deployed, c.Today, c.Action(), c.Lookup, c.Reason})
		}
		return out
	}
	result := planResult{Stack: p.Stack, Findings: findingsJSON(p.Findings)}
	for _, r := range p.Resources {
		result.Resources = append(result.Resources, plannedJSON{r.Name, r.Type, r.Action(), r.HoldsData, r.LosesData, changes(r)})
	}
	for _, r := range p.Outputs {
		result.Outputs = append(result.Outputs, plannedOutputJSON{r.Name, r.Action(), changes(r)})
	}
	return result
}

// planSummary counts the resources by what would happen to them.
func planSummary(p *plan.Plan) string {
	counts := map[string]int{}
	for _, r := range p.Resources {
		counts[r.Action()]++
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
	if p.Findings.Failed() {
		parts = append(parts, "with errors")
	}
	return cmp.Or(strings.Join(parts, ", "), "no change")
}

// plannedEntries returns the resources, and then the outputs as if they were resources.
func plannedEntries(p *plan.Plan) []*plan.Resource {
	entries := slices.Clone(p.Resources)
	for _, output := range p.Outputs {
		entries = append(entries, &plan.Resource{Name: output.Name, Type: "output", Forecast: output.Forecast, Changes: output.Changes})
	}
	return entries
}

// changeLines shows a change: the two values, unless they are written alike, and then the lookup and the reason.
func changeLines(c *plan.Change) (lines []diffLine) {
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

// valueLines gives a line to each item of a list and each line of a text. Of a long one, it shows only the part that differs.
func valueLines(before, after *tree.Node) (lines []diffLine) {
	const long = 10
	old, now := linesOf(before), linesOf(after)
	if len(old) > long && !slices.Equal(old, now) {
		whole := len(old)
		for len(old) > 0 && len(now) > 0 && old[0] == now[0] {
			old, now = old[1:], now[1:]
		}
		if len(old) < whole {
			lines = append(lines, diffLine{'#', fmt.Sprintf("the first %d are the same", whole-len(old))})
		}
		for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
			old, now = old[:len(old)-1], now[:len(now)-1]
		}
	}
	for _, text := range old {
		lines = append(lines, diffLine{'-', text})
	}
	for _, text := range now {
		lines = append(lines, diffLine{'+', text})
	}
	return lines
}

func linesOf(value *tree.Node) (lines []string) {
	switch text := cmp.Or(value.Get("Fn::Base64"), value); {
	case value == nil:
		return nil
	case strings.Contains(text.Scalar(), "\n"):
		return strings.Split(text.Text, "\n")
	case len(value.Elements()) == 0:
		return []string{show(value)}
	}
	for _, item := range value.Items {
		lines = append(lines, show(item))
	}
	return lines
}

func (a *app) printPlan(p *plan.Plan) error {
	t := &table{console: a.stdout}
	t.paragraph("Stack " + p.Stack + ": " + planSummary(p)).textStyle = t.console.strong
	var losing []string
	for i, r := range plannedEntries(p) {
		t.paragraph("")
		if i == 0 {
			t.header("RESOURCE", "DEPLOYED (-), TODAY (+)", "ACTION")
		}
		row := t.add(r.Name, r.Type)
		row.labelStyle, row.mark = t.console.strong, r.Action()
		switch {
		case r.Will(catalog.Replaces), r.Will(catalog.Deletes):
			row.markStyle = t.console.danger
		case r.Unknown, r.MayBeLost():
			row.markStyle = t.console.caution
		}
		for _, c := range r.Changes {
			first := len(t.rows)
			t.diffLines("  "+c.Path(), changeLines(c))
			// Where there are several changes, the marks say which is to blame.
			if len(r.Changes) > 1 && c.Action() != "update" && first < len(t.rows) {
				t.rows[first].mark, t.rows[first].markStyle = "("+c.Action()+")", t.console.faint
			}
		}
		if r.LosesData {
			losing = append(losing, r.Name)
		}
	}
	if len(losing) > 0 {
		t.paragraph("")
		t.paragraph("Data could be lost in: " + strings.Join(losing, ", ")).textStyle = t.console.danger
	}
	return t.print()
}

// diffLines adds a row for each line. Only the first has the label.
func (t *table) diffLines(label string, lines []diffLine) {
	for _, l := range lines {
		if l.sign == '#' {
			r := t.add(label, l.text)
			r.textStyle, r.prose = t.console.faint, true
		} else {
			t.add(label, string(l.sign)+" "+l.text)
		}
		label = ""
	}
}

func planMarkdown(p *plan.Plan) []byte {
	var m markdown
	m.line("### Stack %s: "+planSummary(p), p.Stack)
	for i, r := range plannedEntries(p) {
		if i == 0 {
			m.line("")
		}
		format := "- **" + r.Action() + "** %s (%s)"
		if r.LosesData {
			format += ": **data could be lost**"
		}
		m.line(format, r.Name, cmp.Or(r.Type, "resources"))
		var lines []diffLine
		for _, c := range r.Changes {
			if c.Path() != "" {
				lines = append(lines, diffLine{'#', c.Path() + ": " + c.Action()})
			}
			lines = append(lines, changeLines(c)...)
		}
		m.diffBlock(lines)
	}
	m.findings(p.Findings)
	return []byte(m.String())
}
