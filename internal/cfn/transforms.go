package cfn

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// MacroName is what a template's Transform calls the macro.
const MacroName = "DataLookup"

const (
	functionKey = "Fn::Transform"
	includeName = "AWS::Include"
)

// Transforms returns the entries of a template's Transform, which is one entry or a list of them.
func Transforms(template *tree.Node) []*tree.Node {
	switch section := template.Get("Transform"); {
	case section == nil:
		return nil
	case section.Is(tree.List):
		return section.Items
	default:
		return []*tree.Node{section}
	}
}

// TransformName returns the name in an entry of Transform.
func TransformName(entry *tree.Node) string {
	if entry.Is(tree.Map) {
		entry = entry.Get("Name")
	}
	return entry.Scalar()
}

// IsMacro accepts DataLookup and ACCOUNT::DataLookup.
func IsMacro(entry *tree.Node) bool {
	name := TransformName(entry)
	account, qualified := strings.CutSuffix(name, "::"+MacroName)
	return name == MacroName || qualified && account != "" && strings.Trim(account, "0123456789") == ""
}

// NamesMacro reports whether a template has the macro in its Transform.
func NamesMacro(template *tree.Node) bool { return slices.ContainsFunc(Transforms(template), IsMacro) }

// UsesMacro reports whether a template names the macro, or has lookups that need it.
func UsesMacro(template *tree.Node) bool { return HasLookups(template) || NamesMacro(template) }

// Settings returns the Parameters that a template's Transform gives the macro, or nil.
func Settings(template *tree.Node) *tree.Node {
	entries := Transforms(template)
	if position := slices.IndexFunc(entries, IsMacro); position >= 0 {
		return entries[position].Get("Parameters")
	}
	return nil
}

// Section returns a template's Mappings or Conditions. If a transform that has not run could supply or change
// that section, the result holds it as an Fn::Transform, so that evaluation takes what is missing for unknown.
func Section(template *tree.Node, name string) *tree.Node {
	section, beside := template.Get(name), template.Get(functionKey)
	calls := slices.Clone(beside.Elements())
	if beside.Is(tree.Map) {
		calls = append(calls, beside)
	}
	for _, entry := range Transforms(template) {
		if TransformName(entry) != includeName {
			break
		}
		calls = append(calls, entry)
	}
	if section != nil {
		// An include cannot add to a section that is written beside it.
		calls = slices.DeleteFunc(calls, func(call *tree.Node) bool { return TransformName(call) == includeName })
	}
	if len(calls) == 0 || section != nil && !section.Is(tree.Map) {
		return section
	}
	return section.With(functionKey, tree.NewList(calls...))
}
