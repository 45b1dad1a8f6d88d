package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
)

// finding is an error or a warning.
type finding struct {
	// Severity is `error` or `warning`.
	Severity string
	File     string
	Line     int
	// Subject is the lookup at fault or, where there is none, the place in the template.
	Subject    string
	Cause, Fix string
	Code       diag.Code

	source diag.Diagnostic
}

func newFindings(list diag.List) []finding {
	out := make([]finding, len(list))
	for i, d := range list {
		out[i] = finding{"error", d.File, d.Line, d.Subject, d.Cause, d.Fix, d.Code, d}
		if d.Warning {
			out[i].Severity = "warning"
		}
	}
	return out
}

// Report writes findings for a person to read.
func (c Console) Report(findings diag.List) {
	for _, d := range foldOmissions(findings) {
		line, colour := d.Error(), plain
		if d.File == "" {
			line = "datalookup: " + line
		}
		if d.Warning {
			colour = caution
		}
		if c.live {
			// A terminal would break the line inside a word. Elsewhere a finding stays one line, for tools.
			line = strings.ReplaceAll(wrapWords(line, c.width-gap), " \n", "\n  ")
		}
		for part := range strings.SplitSeq(line, "\n") {
			fmt.Fprintln(c, c.paint(colour, part))
		}
	}
}

// foldOmissions gives one warning, at the first of them, for the nested stacks that were not
// followed for one reason. Output for programs keeps a finding for each.
func foldOmissions(findings diag.List) (folded diag.List) {
	subjects := map[string][]string{}
	for _, d := range findings {
		if d.Code == diag.ChildNotFollowed {
			if slices.Contains(subjects[d.Cause], d.Subject) {
				continue
			}
			if subjects[d.Cause] = append(subjects[d.Cause], d.Subject); len(subjects[d.Cause]) > 1 {
				continue
			}
		}
		folded = append(folded, d)
	}
	for i, d := range folded {
		if d.Code == diag.ChildNotFollowed {
			folded[i].Subject = diag.Some(subjects[d.Cause], 5)
		}
	}
	return folded
}
