package view

import (
	"fmt"

	"github.com/datalookup/datalookup/internal/diag"
)

// StackStatus is what diff --all found of one stack. Its values appear in JSON.
type StackStatus string

// Failed is for a stack that could not be read, or in which a lookup failed.
const (
	Unchanged StackStatus = "unchanged"
	Changed   StackStatus = "changed"
	Failed    StackStatus = "failed"
)

// StackDiff is one of the stacks of a region.
type StackDiff struct {
	Status StackStatus
	Diff
}

// RegionDiff is the result of diff --all.
type RegionDiff struct {
	Region string
	Stacks []StackDiff

	summary string
	// shown has the stacks in which something differs.
	shown    []Diff
	findings []finding
}

// NewRegionDiff takes the stacks that have a record, and the number of all.
func NewRegionDiff(region string, stacks []StackDiff, total int, findings diag.List) RegionDiff {
	model, counts := RegionDiff{Region: region, Stacks: stacks, findings: newFindings(findings)}, map[StackStatus]int{}
	for _, s := range stacks {
		if counts[s.Status]++; len(s.Changes)+len(s.Kept) > 0 {
			model.shown = append(model.shown, s.Diff)
		}
	}
	model.summary = fmt.Sprintf("%s in %s: %d changed, %d unchanged, %d not compared, %d without a record.", diag.Count(total, "stack"),
		region, counts[Changed], counts[Unchanged], counts[Failed], total-len(stacks))
	return model
}

func (r RegionDiff) text(t *table) {
	for _, d := range r.shown {
		d.text(t)
		t.verbatim("\n")
	}
	t.paragraph(r.summary)
}

func (r RegionDiff) markdown(m *markdown) {
	m.begin(rankHeading)
	m.WriteString(r.summary + "\n")
	for _, d := range r.shown {
		m.line("")
		m.diff(d)
	}
	m.findings(r.findings)
}
