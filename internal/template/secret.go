package template

import (
	"errors"
	"fmt"

	"github.com/datalookup/datalookup/internal/diag"
)

// ParseSecret parses the result of ReadText, with errors that quote nothing. Those of Read
// may: a password that starts with * is reported as an unknown anchor.
func ParseSecret(text []byte) (*Document, error) {
	d, repeats, err := parse(text)
	var finding diag.Diagnostic
	switch {
	case errors.As(err, &finding) && finding.Code == diag.Syntax:
		return nil, problem(diag.Syntax, finding.Line, "this is not valid JSON or YAML", finding.Fix)
	case err == nil && len(repeats) > 0:
		cause := fmt.Sprintf("this line repeats a key of line %d", repeats[0].Earlier.Origin.Line)
		return nil, problem(diag.RepeatedKey, int(repeats[0].Later.Origin.Line), cause, "Remove one of the two.")
	}
	return d, err
}
