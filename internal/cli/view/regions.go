package view

import "github.com/datalookup/datalookup/internal/diag"

// Regions is the result of a command with --regions: what it gives for each alone.
type Regions struct{ Regions []Model }

func (r Regions) text(t *table) {
	for i, model := range r.Regions {
		if i > 0 {
			t.verbatim("\n")
		}
		model.text(t)
	}
}

func (r Regions) markdown(m *markdown) {
	for i, model := range r.Regions {
		if i > 0 {
			m.line("")
		}
		if comment, ok := model.(interface{ markdown(*markdown) }); ok {
			comment.markdown(m)
		}
	}
}

// UnreadRegion stands for a region whose stacks could not be listed.
type UnreadRegion struct {
	Region   string
	Findings []finding
}

// NewUnreadRegion takes the reasons.
func NewUnreadRegion(region string, findings diag.List) UnreadRegion {
	return UnreadRegion{region, newFindings(findings)}
}

func (r UnreadRegion) text(t *table) {
	t.paragraph("The stacks in " + r.Region + " could not be listed.")
}

func (r UnreadRegion) markdown(m *markdown) {
	m.line("The stacks in %s could not be listed.", r.Region)
	m.findings(r.Findings)
}
