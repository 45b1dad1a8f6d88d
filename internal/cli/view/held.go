package view

import (
	"strings"

	"github.com/datalookup/datalookup/internal/plan/drift"
)

// held is what keeping and guarding would do to a deployment.
type held struct {
	// Kept has the kept answers that a search would not give today. They have no `Uses`.
	Kept []change `json:",omitempty"`
	// Stops names the lookups at which the guard would stop the deployment.
	Stops []string `json:",omitempty"`

	notes []string
}

// WithHeld adds the answers that are held back, and the guard's stops.
func (p Plan) WithHeld(h drift.Held) Plan {
	p.held = held{Kept: newChanges(h.Kept), Stops: h.Stops}
	if gone := goneSummary(h.Kept); gone != "" {
		p.notes = append(p.notes, gone)
	}
	if len(h.Stops) > 0 {
		p.notes = append(p.notes, "the guard would stop the deployment")
	}
	return p
}

const stopsLead = "The guard would stop this deployment at"

func (t *table) held(h held) {
	if len(h.Stops) > 0 {
		t.paragraph("")
		t.paragraph(stopsLead + ": " + strings.Join(h.Stops, ", ")).textStyle = danger
	}
	t.kept(h.Kept)
}

func (m *markdown) held(h held) {
	if len(h.Stops) > 0 {
		m.line("\n**"+stopsLead+":** %s", strings.Join(h.Stops, ", "))
	}
	m.kept(h.Kept)
}

func (t *table) kept(kept []change) {
	for i, c := range kept {
		t.paragraph("")
		if i == 0 {
			t.paragraph(keptHeading)
			t.paragraph("")
			t.header("LOOKUP", "KEPT (-), TODAY (+)", "")
		}
		t.change(c)
	}
}

func (m *markdown) kept(kept []change) {
	if len(kept) > 0 {
		m.line("\n" + keptHeading + "\n")
	}
	for _, c := range kept {
		m.change(c)
	}
}

// goneSummary is "" unless a kept resource no longer exists.
func goneSummary(kept []drift.Change) string {
	if drift.AnyGone(kept) {
		return "a kept resource is gone"
	}
	return ""
}
