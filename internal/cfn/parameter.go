package cfn

import (
	"strings"

	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

const storedPrefix = "AWS::SSM::Parameter::Value<"

// Parameter is an entry of a template's Parameters. Its Node is nil if there is no such entry, and the methods accept that.
type Parameter struct{ *tree.Node }

// ParameterOf returns a template's declaration of a parameter.
func ParameterOf(template *tree.Node, name string) Parameter {
	return Parameter{template.Get("Parameters").Get(name)}
}

// Type returns the type as it is written.
func (p Parameter) Type() string { return p.Get("Type").Scalar() }

// Default returns nil if there is none.
func (p Parameter) Default() *tree.Node {
	if value := p.Get("Default"); !value.Is(tree.Null) {
		return value
	}
	return nil
}

// NoEcho reports whether the value is a secret.
func (p Parameter) NoEcho() bool { return strings.EqualFold(p.Get("NoEcho").Scalar(), "true") }

// Stored reports whether the type is an SSM type: the parameter is given a name, and Ref gives what is stored under it.
func (p Parameter) Stored() bool { return strings.HasPrefix(p.Type(), storedPrefix) }

// GivesList reports whether Ref gives a list.
func (p Parameter) GivesList() bool {
	typeName := strings.TrimPrefix(p.Type(), storedPrefix)
	return strings.HasPrefix(typeName, "List<") || strings.HasPrefix(typeName, "CommaDelimitedList")
}

// TakesList reports whether the parameter is given a list. One of an SSM type never is.
func (p Parameter) TakesList() bool { return p.GivesList() && !p.Stored() }

// Items returns the texts in a value that the parameter is given: one, or those of a list.
func (p Parameter) Items(value *tree.Node) (texts []string) {
	if value.IsScalar() && p.TakesList() {
		return SplitList(value.Text)
	} else if value.IsScalar() {
		return []string{value.Text}
	}
	for _, item := range value.Elements() {
		texts = append(texts, p.Items(item)...)
	}
	return texts
}

// SplitList is intrinsics.SplitList for text that was not looked up.
func SplitList(text string) (items []string) {
	for _, item := range intrinsics.SplitList(tree.NewString(text)).Items {
		items = append(items, item.Text)
	}
	return items
}
