package drift

import (
	"path"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
)

// qualified returns a lookup's name after the nested stacks that lead to it: Data/Vpc.
func qualified(s *project.Stack, lookup string) string { return path.Join(s.ID(), lookup) }

// qualify gives a stack's changes the names by which the top stack knows their lookups.
func qualify(s *project.Stack, changes []Change) []Change {
	for i := range changes {
		changes[i].Lookup = qualified(s, changes[i].Lookup)
	}
	return changes
}

// fromTop returns a destination whose way starts at the top stack, wherever its lookup is.
func fromTop(d project.Destination) project.Destination {
	d.Through = d.Stack.Path
	return d
}

// uncompared returns an error for each nested stack whose lookups had no deployed stack to be compared with.
func uncompared(p *plan.Plan) (failures diag.List) {
	for _, s := range p.Today.Followed() {
		if len(s.Output.Lookups) == 0 || slices.ContainsFunc(p.Compared, func(c plan.Compared) bool { return c.Today == s }) {
			continue
		}
		failure := diag.Diagnostic{Code: diag.NotCompared, File: s.Name, Subject: s.ID(), Cause: "this nested stack's own lookups are not compared"}
		if i := slices.IndexFunc(p.Findings, func(d diag.Diagnostic) bool { return strings.HasPrefix(s.ID()+"/", d.Subject+"/") }); i >= 0 {
			failure.Cause, failure.Fix = failure.Cause+": "+p.Findings[i].Cause, p.Findings[i].Fix
		}
		failures = append(failures, failure)
	}
	return failures
}
