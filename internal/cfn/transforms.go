package cfn

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// MacroName is what a template's Transform calls the macro. A team's own macro has a name that starts with it.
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

// MacroIn returns the macro's name in NAME or ACCOUNT::NAME, or "" if that is some other transform.
func MacroIn(transform string) string {
	if account, name, qualified := strings.Cut(transform, "::"); qualified && account != "" && strings.Trim(account, "0123456789") == "" {
		transform = name
	}
	if !strings.HasPrefix(transform, MacroName) {
		return ""
	}
	return transform
}

// IsMacro reports whether an entry of Transform is the macro, under any of its names.
func IsMacro(entry *tree.Node) bool { return MacroIn(TransformName(entry)) != "" }

// MacroOf returns the name by which a template's Transform calls the macro, without any account, or "".
func MacroOf(template *tree.Node) string {
	for _, entry := range Transforms(template) {
		if name := MacroIn(TransformName(entry)); name != "" {
			return name
		}
	}
	return ""
}

// Command returns the command line that does something, such as "install", to the macro of that name.
func Command(verb, macro string) string {
	if macro == MacroName {
		return "datalookup " + verb
	}
	return "datalookup " + verb + " --name " + macro
}

// NamesMacro reports whether a template has the macro in its Transform.
func NamesMacro(template *tree.Node) bool { return MacroOf(template) != "" }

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
