package cli

import (
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/project"
)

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
