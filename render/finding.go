package render

import (
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
)

// Code names the kind of a finding, such as "no-match". The wording of a message may change, but its code stays.
type Code = diag.Code

// Finding is an error or a warning.
type Finding struct {
	Code    Code
	Warning bool
	// Subject is the lookup at fault or, where there is none, the place in the template.
	Subject    string
	Cause, Fix string
	// File and Line are empty where they are not known.
	File string
	Line int
}

// String returns the finding as the command prints it.
func (f Finding) String() string {
	return diag.Diagnostic{Code: f.Code, Warning: f.Warning, Subject: f.Subject, Cause: f.Cause, Fix: f.Fix, File: f.File, Line: f.Line}.Error()
}

// Error has all the findings of a run that failed, its warnings too.
type Error struct {
	Findings []Finding
	// ended is the context's error, if the context had ended.
	ended error
}

// Unwrap lets errors.Is find context.Canceled and context.DeadlineExceeded.
func (e *Error) Unwrap() error { return e.ended }

// Error returns a line for each finding.
func (e *Error) Error() string {
	lines := make([]string, len(e.Findings))
	for i, finding := range e.Findings {
		lines[i] = finding.String()
	}
	return strings.Join(lines, "\n")
}

func asError(err error) *Error { return &Error{Findings: publish(diag.All(err))} }

func publish(findings diag.List) (public []Finding) {
	for _, d := range findings {
		// The usual fixes for these name flags of the command.
		switch {
		case d.Code == diag.StackNotNamed && !d.Warning:
			d.Fix = "Set StackName, with AllowNew if the stack does not exist yet, or RefreshAll to take today's answers."
		case d.Code == diag.Timeout:
			d.Fix = "Give the context more time, or narrow the search."
		case d.Code == diag.NoStack:
			d.Fix = "Check StackName and the region. If this is its first deployment, set AllowNew."
		default:
			d.Fix = strings.ReplaceAll(d.Fix, "pass --stack", "set StackName")
		}
		public = append(public, Finding{Code: d.Code, Warning: d.Warning, Subject: d.Subject, Cause: d.Cause, Fix: d.Fix, File: d.File, Line: d.Line})
	}
	return public
}
