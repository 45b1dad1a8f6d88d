package params

import (
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// parameters reads a map of values, or a list whose items are KEY=VALUE or in the AWS CLI's form.
func (d document) parameters(entries *tree.Node) ([]Parameter, error) {
	if !entries.Is(tree.Map) && !entries.Is(tree.List) {
		return nil, invalid(entries.Origin.Line, "this is no list of parameters", fixForms)
	}
	var parameters []Parameter
	for _, f := range entries.Fields {
		if d.InFlowStyle(entries) && f.Value.Is(tree.Null) {
			// In {Password: a,b}, the key b is a part of the password.
			return nil, invalid(f.Origin.Line, "a parameter on this line has no value", "Give one, and put quotes around a value that holds a comma.")
		}
		p, err := d.withValue(Parameter{Key: f.Key, Line: int(f.Origin.Line)}, f.Value)
		if err != nil {
			return nil, err
		}
		parameters = append(parameters, p)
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

func (d document) listedParameter(n *tree.Node) (Parameter, error) {
	line := int(n.Origin.Line)
	if !n.Is(tree.Map) {
		p, ok := assignment(n.Scalar(), line)
		if !ok {
			return p, invalid(line, "this item is not KEY=VALUE", fixForms)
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
		return Parameter{}, invalid(line, "this item has no ParameterKey", "Add the parameter's name.")
	}
	p := Parameter{Key: d.Spelling(key), UsePrevious: previous.Scalar() == "true", Line: int(key.Origin.Line)}
	switch {
	case previous != nil && !p.UsePrevious && previous.Scalar() != "false":
		err = invalid(previous.Origin.Line, "UsePreviousValue of "+p.Key+" is neither true nor false", "Write one of the two.")
	case p.UsePrevious && value != nil:
		err = invalid(p.Line, p.Key+" has both ParameterValue and UsePreviousValue", "Remove one of the two.")
	case !p.UsePrevious && value == nil:
		err = invalid(p.Line, p.Key+" has no ParameterValue", "Add one.")
	case value != nil:
		return d.withValue(p, value)
	}
	return p, err
}

// withValue gives a parameter its value as it was typed. An array is joined with commas, as CloudFormation takes a list.
func (d document) withValue(p Parameter, value *tree.Node) (Parameter, error) {
	switch {
	case value.Is(tree.Null):
		return p, invalid(value.Origin.Line, p.Key+" has no value", `Give one, or "" for empty text.`)
	case value.IsScalar():
		p.Value = d.Spelling(value)
		return p, nil
	case !value.Is(tree.List):
		return p, invalid(value.Origin.Line, "the value of "+p.Key+" is not text", "Write it in quotes.")
	}
	items := make([]string, len(value.Items))
	for i, item := range value.Items {
		if !item.IsScalar() {
			return p, invalid(item.Origin.Line, "an item of "+p.Key+" is not text", "Write it in quotes.")
		}
		if items[i] = d.Spelling(item); strings.Contains(items[i], ",") {
			return p, invalid(item.Origin.Line, "an item of "+p.Key+" holds a comma, where CloudFormation would split it", "Write it as two items.")
		}
	}
	p.Value, p.FromArray = strings.Join(items, ","), true
	return p, nil
}
