package project

import "github.com/datalookup/datalookup/internal/impact"

// live reports whether a resource or an output is in the template, and not switched off.
// If its condition cannot be decided, it counts as there.
func live(o *impact.Analysis, section, name string) bool {
	entry := o.Unrolled().Get(section).Get(name)
	if entry.Get("Condition") == nil {
		return entry != nil
	}
	holds, known := o.Holds(entry.Get("Condition"))
	return holds || !known
}
