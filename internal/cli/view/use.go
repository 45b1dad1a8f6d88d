package view

import (
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/project"
)

// use is a place that a value goes to.
type use struct {
	// Stack is the logical IDs that lead to a nested stack, joined by `/`. It is empty for the top one.
	Stack        string
	File         string
	Line         int
	Path         []string
	ResourceType string `json:",omitzero"`
	// Effect is what another answer does there: `updates`, `may-replace`, `replaces`, `adds-deletes`, or for a condition `decides`.
	Effect    string
	HoldsData bool

	place, mark string
	markStyle   style
}

func newUses(destinations []project.Destination) (uses []use) {
	for _, d := range destinations {
		file, line := d.Stack.Locate(d.Line)
		words, markStyle := wordsFor(d), caution
		if d.Effect >= catalog.Replaces {
			markStyle = danger
		}
		uses = append(uses, use{d.Stack.ID(), file, line, d.Path, d.ResourceType, words.name, d.Stateful, "-> " + d.String(), words.mark, markStyle})
	}
	return uses
}

// uses adds a row for each place, marked with what a change does there.
func (t *table) uses(uses []use) {
	for _, u := range uses {
		r := t.add("", u.place)
		r.mark, r.markStyle = u.mark, u.markStyle
	}
}

// effectWords is how preview and diff say what another value does at a place.
type effectWords struct {
	// name appears in --json output, and mark beside the place in a table.
	name, mark string
}

func wordsFor(d project.Destination) effectWords {
	switch {
	case d.Path[0] == "Conditions":
		return effectWords{"decides", "may flip"}
	case d.Effect == catalog.Deletes:
		return effectWords{"adds-deletes", "adds, deletes"}
	case d.Effect == catalog.Replaces:
		return effectWords{"replaces", "replaces"}
	case d.Effect.MayLose():
		return effectWords{"may-replace", "may replace"}
	case d.Effect == catalog.Rolls:
		return effectWords{"updates", "rolls servers"}
	}
	return effectWords{name: "updates"}
}
