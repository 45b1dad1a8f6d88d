package view

import (
	"cmp"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
)

// Plans is the result of plan for several stacks, in the order in which they were named.
type Plans struct{ Stacks []Plan }

// NewFailedPlan makes the model for a stack that could not be compared at all.
func NewFailedPlan(stack string, findings diag.List) Plan {
	return Plan{Stack: stack, Findings: newFindings(findings), failed: true, unplanned: true}
}

func (p Plans) text(t *table) {
	for i, plan := range p.Stacks {
		if i > 0 {
			t.verbatim("\n")
		}
		plan.text(t)
	}
}

func (p Plans) markdown(m *markdown) {
	for i, plan := range slices.SortedStableFunc(slices.Values(p.Stacks), func(a, b Plan) int { return cmp.Compare(a.worst(), b.worst()) }) {
		if i > 0 {
			m.line("")
		}
		plan.markdown(m)
	}
}

func (p Plan) worst() rank {
	if p.failed {
		return rankError
	}
	worst := rankMildDetails
	for _, entry := range p.entries {
		worst = min(worst, entry.rank)
	}
	return worst
}
