package view

import (
	"fmt"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
)

// Check is the result of check.
type Check struct {
	Findings []finding

	version             string
	templates, warnings int
}

// NewCheck takes the command's version, which SARIF gives.
func NewCheck(tops []*project.Stack, findings diag.List, version string) Check {
	names := map[string]bool{}
	for _, top := range tops {
		for _, s := range top.Followed() {
			names[s.Name] = true
		}
	}
	return Check{newFindings(findings), version, len(names), len(foldOmissions(findings))}
}

// text is for a check without errors.
func (c Check) text(t *table) {
	t.verbatim(fmt.Sprintf("Checked %s: no errors, %s.\n", diag.Count(c.templates, "template"), diag.Count(c.warnings, "warning")))
}
