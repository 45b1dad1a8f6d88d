// Package diag holds what went wrong, where, and what to do about it.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Diagnostic is one finding. It is an error value too.
type Diagnostic struct {
	Code    Code
	Warning bool
	// Subject is the lookup at fault or, where there is none, the place in the template.
	Subject string
	// Cause starts in lower case and has no full stop. Fix is whole sentences.
	Cause, Fix string
	File       string
	Line       int
	// Err is what errors.Is and errors.As look through to, or nil. It is never shown.
	Err error
}

// New returns a failure with that cause.
func New(code Code, format string, args ...any) Diagnostic {
	return Diagnostic{Code: code, Cause: fmt.Sprintf(format, args...)}
}

// WithFix returns the finding with that fix.
func (d Diagnostic) WithFix(format string, args ...any) Diagnostic {
	d.Fix = fmt.Sprintf(format, args...)
	return d
}

// WithAlternative returns the finding with another way out. If the fix ends with a command to run, that stays last.
func (d Diagnostic) WithAlternative(sentence string) Diagnostic {
	advice, _, _ := strings.Cut(d.Fix, "Run datalookup ")
	d.Fix = strings.TrimSpace(strings.TrimSpace(advice) + " " + sentence + " " + d.Fix[len(advice):])
	return d
}

// At returns the finding on that line.
func (d Diagnostic) At(line int) Diagnostic {
	d.Line = line
	return d
}

// Because returns the finding with that Err.
func (d Diagnostic) Because(err error) Diagnostic {
	d.Err = err
	return d
}

// Unwrap returns Err.
func (d Diagnostic) Unwrap() error { return d.Err }

// Message returns the finding on one line, without its location.
func (d Diagnostic) Message() string {
	text := d.Cause + "."
	if d.Subject != "" {
		text = d.Subject + ": " + text
	}
	if d.Fix != "" {
		text += " " + d.Fix
	}
	return Printable(text)
}

// Error returns the finding after its file and line, as far as they are known.
func (d Diagnostic) Error() string {
	text := d.Message()
	if d.Warning {
		text = "warning: " + text
	}
	switch {
	case d.File == "":
		return text
	case d.Line == 0:
		return Printable(d.File) + ": " + text
	}
	return fmt.Sprintf("%s:%d: %s", Printable(d.File), d.Line, text)
}

// Placed is a finding and the path of the entry that it is about, if that is known. Lines cannot
// put findings in order, since CloudFormation sends a macro the whole template on one.
type Placed struct {
	Diagnostic
	Path []string
}

// List is several findings. It is an error value too.
type List []Diagnostic

// Failed reports whether any finding is more than a warning.
func (l List) Failed() bool {
	return slices.ContainsFunc(l, func(d Diagnostic) bool { return !d.Warning })
}

// Error returns a line for each finding.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Distinct returns the findings in order, each once.
func (l List) Distinct() (out List) {
	seen := make(map[Diagnostic]bool, len(l))
	for _, d := range l {
		if d.Err = nil; !seen[d] {
			seen[d], out = true, append(out, d)
		}
	}
	return out
}

// Sorted returns the findings of one file by line, each once. Those of one line keep their order.
func (l List) Sorted() List {
	out := l.Distinct()
	slices.SortStableFunc(out, func(a, b Diagnostic) int { return cmp.Compare(a.Line, b.Line) })
	return out
}
