package params

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

var keyForm = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)

// assignmentLines returns nothing at all if the first line that counts is no KEY=VALUE.
func assignmentLines(text string) ([]Parameter, error) {
	var parameters []Parameter
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.Trim(line, " \t\n"); line == "" || line[0] == '#' {
			continue
		}
		p, ok := assignment(line, number)
		switch {
		case !ok && parameters == nil:
			return nil, nil
		case !ok:
			return nil, invalid(number, "this line is not KEY=VALUE", "Give each parameter one line, and start a comment with #.")
		case len(parameters) == tree.MaxValues:
			return nil, diag.Diagnostic{Code: diag.TooLarge, Line: number, Cause: fmt.Sprintf("there are more than %d values", tree.MaxValues), Fix: "Split the file into smaller ones."}
		}
		p.Value = strings.TrimLeft(p.Value, " \t")
		parameters = append(parameters, p)
	}
	return parameters, nil
}

func assignment(text string, line int) (Parameter, bool) {
	key, value, ok := strings.Cut(text, "=")
	key = strings.TrimRight(key, " \t")
	return Parameter{Key: key, Value: value, Line: line}, ok && keyForm.MatchString(key)
}
