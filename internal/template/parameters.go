package template

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
	"gopkg.in/yaml.v3"
)

// Parameter is one entry of a parameter file.
type Parameter struct {
	Key, Value string
	// UsePrevious asks for the deployed stack's value, and leaves Value empty.
	UsePrevious bool
	Line        int
}

const fixForms = `Write KEY=VALUE lines, a list of {"ParameterKey": ..., "ParameterValue": ...}, or {"Parameters": {"KEY": "VALUE"}}.`

// ReadParameters reads a parameter file in the AWS CLI's form, in CodePipeline's,
// or as KEY=VALUE lines. Its error is a diag.Diagnostic, which never shows a
// value, as one may be a password.
func ReadParameters(name string, r io.Reader) ([]Parameter, error) {
	parameters, err := readParameters(r)
	if err != nil {
		return nil, inFile(name, err)
	}
	lines := map[string]int{}
	for _, p := range parameters {
		if first, ok := lines[p.Key]; ok {
			return nil, inFile(name, problem(diag.RepeatedKey, p.Line, fmt.Sprintf("duplicate parameter %s, first on line %d", p.Key, first), "Remove one of the two."))
		}
		lines[p.Key] = p.Line
	}
	return parameters, nil
}

func readParameters(r io.Reader) ([]Parameter, error) {
	text, err := readText(r)
	if err != nil {
		return nil, err
	}
	if parameters, err := assignmentLines(string(text)); parameters != nil || err != nil {
		return parameters, err
	}
	d, err := parseSecret(text)
	if err != nil {
		return nil, err
	}
	entries := d.Root
	if entries.Is(tree.Map) {
		if err := onlyKeys(entries, fixForms, "Parameters", "Tags", "StackPolicy"); err != nil {
			return nil, err
		}
		if entries = entries.Get("Parameters"); entries == nil || entries.Is(tree.Null) {
			return nil, nil
		}
	}
	return d.parameters(entries)
}

// parseSecret is parse, with errors that quote nothing. The usual ones may: a password that
// starts with * is reported as an unknown anchor.
func parseSecret(text []byte) (*Document, error) {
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
			return nil, problem(diag.InvalidParameter, number, "this line is not KEY=VALUE", "Give each parameter one line, and start a comment with #.")
		case len(parameters) == tree.MaxValues:
			return nil, problem(diag.TooLarge, number, fmt.Sprintf("there are more than %d values", tree.MaxValues), fixTooMuch)
		}
		p.Value = strings.TrimLeft(p.Value, " \t")
		parameters = append(parameters, p)
	}
	return parameters, nil
}

func assignment(text string, line int) (Parameter, bool) {
	key, value, ok := strings.Cut(text, "=")
	key = strings.TrimRight(key, " \t")
	return Parameter{Key: key, Value: value, Line: line}, ok && key != "" && strings.Trim(key, letters+digits+"_-.") == ""
}

func (d *Document) parameters(entries *tree.Node) ([]Parameter, error) {
	if !entries.Is(tree.Map) && !entries.Is(tree.List) {
		return nil, problem(diag.InvalidParameter, int(entries.Origin.Line), "this is no list of parameters", fixForms)
	}
	var parameters []Parameter
	for _, f := range entries.Fields {
		if d.layoutOf(entries.Origin).style&yaml.FlowStyle != 0 && f.Value.Is(tree.Null) {
			// In {Password: a,b}, the key b is a part of the password.
			return nil, problem(diag.InvalidParameter, int(f.Origin.Line), "a parameter on this line has no value", "Give one, and put quotes around a value that holds a comma.")
		}
		value, err := d.asTyped(f.Key, f.Value)
		if err != nil {
			return nil, err
		}
		parameters = append(parameters, Parameter{Key: f.Key, Value: value, Line: int(f.Origin.Line)})
	}
	for _, item := range entries.Items {
		p, err := d.listedParameter(item)
		if err != nil {
			return nil, err
		}
		parameters = append(parameters, p)
	}
	return parameters, nil
}

func (d *Document) listedParameter(n *tree.Node) (Parameter, error) {
	line := int(n.Origin.Line)
	if !n.Is(tree.Map) {
		p, ok := assignment(n.Scalar(), line)
		if !ok {
			return p, problem(diag.InvalidParameter, line, "this item is not KEY=VALUE", fixForms)
		}
		return p, nil
	}
	// ResolvedValue is in what describe-stacks prints, from which such files are often made.
	err := onlyKeys(n, "An item takes ParameterKey, and ParameterValue or UsePreviousValue.",
		"ParameterKey", "ParameterValue", "UsePreviousValue", "ResolvedValue")
	if err != nil {
		return Parameter{}, err
	}
	key, value, previous := n.Get("ParameterKey"), n.Get("ParameterValue"), n.Get("UsePreviousValue")
	if key.Scalar() == "" {
		return Parameter{}, problem(diag.InvalidParameter, line, "this item has no ParameterKey", "Add the parameter's name.")
	}
	p := Parameter{Key: d.spelling(key), UsePrevious: previous.Scalar() == "true", Line: int(key.Origin.Line)}
	switch {
	case previous != nil && !p.UsePrevious && previous.Scalar() != "false":
		err = problem(diag.InvalidParameter, int(previous.Origin.Line), "UsePreviousValue of "+p.Key+" is neither true nor false", "Write one of the two.")
	case p.UsePrevious && value != nil:
		err = problem(diag.InvalidParameter, p.Line, p.Key+" has both ParameterValue and UsePreviousValue", "Remove one of the two.")
	case !p.UsePrevious && value == nil:
		err = problem(diag.InvalidParameter, p.Line, p.Key+" has no ParameterValue", "Add one.")
	case value != nil:
		p.Value, err = d.asTyped(p.Key, value)
	}
	return p, err
}

func (d *Document) asTyped(key string, n *tree.Node) (string, error) {
	switch line := int(n.Origin.Line); {
	case n.Is(tree.Null):
		return "", problem(diag.InvalidParameter, line, key+" has no value", `Give one, or "" for empty text.`)
	case !n.IsScalar():
		return "", problem(diag.InvalidParameter, line, "the value of "+key+" is not text", `Write it in quotes, and a list with commas: "a,b".`)
	}
	return d.spelling(n), nil
}

func (d *Document) spelling(n *tree.Node) string {
	if l := d.layoutOf(n.Origin); l.spelled {
		return l.spelling
	}
	return n.Text
}

// onlyKeys does not name the key that it refuses, which may be a part of a value that lacks quotes.
func onlyKeys(n *tree.Node, fix string, keys ...string) error {
	for _, f := range n.Fields {
		if !slices.Contains(keys, f.Key) {
			return problem(diag.InvalidParameter, int(f.Origin.Line), "this line has an unknown key", diag.Suggest(f.Key, keys, fix))
		}
	}
	return nil
}
