package view

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/plan/usedby"
)

// usedBy adds a row for each place at which another stack depends on an entry of a plan.
func (t *table) usedBy(r planned) {
	label := "  (used by)"
	for _, u := range r.UsedBy {
		row := t.add(label, describeUse(u))
		if label = ""; r.Breaks {
			row.mark, row.markStyle = "breaks", danger
		}
	}
}

func describeUse(u usedby.Use) string {
	return u.Stack + ": " + strings.TrimSpace(u.Path+" ("+string(u.How)+")")
}

func usedByLines(r planned) (lines []diffLine) {
	for _, u := range r.UsedBy {
		lines = append(lines, diffLine{'!', "used by " + describeUse(u)})
	}
	return lines
}

// broken returns the stacks that a plan is known to break, each once.
func (p Plan) broken() (stacks []string) {
	for _, r := range p.entries {
		for _, u := range r.UsedBy {
			if r.Breaks {
				stacks = append(stacks, u.Stack)
			}
		}
	}
	slices.Sort(stacks)
	return slices.Compact(stacks)
}

// otherStacks sums up what a plan does to them.
func (p Plan) otherStacks(show func(label, stacks string)) {
	if broken := p.broken(); len(broken) > 0 {
		show("Other stacks could break: ", strings.Join(broken, ", "))
	}
	if len(p.Unchecked) > 0 {
		show("Other stacks that could not be checked: ", strings.Join(p.Unchecked, ", "))
	}
}
