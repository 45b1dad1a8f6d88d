package adopt

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// replaced returns a file's tree with lookups in the places of the sites and of the parameters that go.
func (a *adoption) replaced(root *tree.Node) *tree.Node {
	return a.withoutReferences(mapTree(root, func(n *tree.Node) *tree.Node { return a.replacements[n] }))
}

func (a *adoption) withoutReferences(root *tree.Node) *tree.Node {
	for _, name := range a.replacing {
		if a.parameters[name] != nil {
			root = mapTree(root, referencesTo(name, a.parameters[name]))
		}
	}
	return root
}

// template returns the tree that the template's own file is to be read as.
func (a *adoption) template() *tree.Node {
	root := a.replaced(a.editor.Root)
	resources, conditions := a.lookups.declare()
	for i := range resources {
		resources[i].Value = a.withoutReferences(resources[i].Value)
	}
	root = root.With("Resources", inserted(root.Get("Resources"), 0, resources...))
	if old := root.Get("Conditions"); len(conditions) > 0 {
		root = root.With("Conditions", inserted(old, len(old.Entries()), conditions...))
	}
	for _, name := range a.replacing {
		if a.parameters[name] != nil {
			root = withoutParameter(root, name)
		}
	}
	return withMacro(root, a.lookups.keepAll)
}

// mapTree returns a tree in which each node is what replace gives for it. Where that is nil, the nodes inside are tried.
// Scalars that stay are the same nodes, so that the editor knows how they were written.
func mapTree(n *tree.Node, replace func(*tree.Node) *tree.Node) *tree.Node {
	if replacement := replace(n); replacement != nil {
		return replacement
	}
	if len(n.Items)+len(n.Fields) == 0 {
		return n
	}
	out := n.Map(func(part *tree.Node) *tree.Node { return mapTree(part, replace) })
	return &tree.Node{Kind: n.Kind, Items: out.Items, Fields: out.Fields}
}

// referencesTo returns, for mapTree, what puts a value in place of each reference to a parameter.
func referencesTo(parameter string, value *tree.Node) func(*tree.Node) *tree.Node {
	variable := ""
	new(intrinsics.Interpreter).References(value, nil, func(r intrinsics.Reference, _ tree.Origin) { variable = "${" + r.String() + "}" })
	inText := func(text *tree.Node) *tree.Node {
		replaced := subVariable.ReplaceAllStringFunc(text.Text, func(found string) string {
			if strings.TrimSpace(found[len("${"):len(found)-len("}")]) == parameter {
				return variable
			}
			return found
		})
		if replaced == text.Text {
			return text
		}
		return tree.NewString(replaced)
	}
	return func(n *tree.Node) *tree.Node {
		switch name, argument := intrinsics.Call(n); {
		case name == "Ref" && argument.Scalar() == parameter:
			return value
		case name == "Fn::Sub" && argument.Is(tree.String):
			return object(name, inText(argument))
		case name == "Fn::Sub" && len(argument.Items) > 0:
			arguments := mapTree(argument, referencesTo(parameter, value))
			// A variable of the same name hides the parameter.
			if arguments.Items[len(arguments.Items)-1].Get(parameter) == nil {
				arguments = tree.NewList(append([]*tree.Node{inText(arguments.Items[0])}, arguments.Items[1:]...)...)
			}
			return object(name, arguments)
		}
		return nil
	}
}

// withoutParameter takes out a parameter's declaration, and its place in the console's form.
func withoutParameter(root *tree.Node, name string) *tree.Node {
	const formKey = "AWS::CloudFormation::Interface"
	root = withPart(root, "Parameters", root.Get("Parameters").With(name, nil))
	form := root.Get("Metadata").Get(formKey)
	if !form.Is(tree.Map) {
		return root
	}
	if labels := form.Get("ParameterLabels"); labels.Get(name) != nil {
		form = withPart(form, "ParameterLabels", labels.With(name, nil))
	}
	var groups []*tree.Node
	for _, group := range form.Get("ParameterGroups").Elements() {
		members := group.Get("Parameters").Elements()
		switch others := slices.DeleteFunc(slices.Clone(members), func(member *tree.Node) bool { return member.Scalar() == name }); {
		case len(others) == len(members):
			groups = append(groups, group)
		case len(others) > 0:
			groups = append(groups, group.With("Parameters", tree.NewList(others...)))
		}
	}
	if len(form.Get("ParameterGroups").Elements()) > 0 {
		form = withPart(form, "ParameterGroups", tree.NewList(groups...))
	}
	return withPart(root, "Metadata", withPart(root.Get("Metadata"), formKey, form))
}

// withPart is With, but takes the key out if its collection has become empty.
func withPart(n *tree.Node, key string, collection *tree.Node) *tree.Node {
	if len(collection.Fields)+len(collection.Items) == 0 {
		collection = nil
	}
	return n.With(key, collection)
}

// withMacro puts DataLookup first in Transform, after any includes, with the settings that Keep needs. Settings that are there stay.
func withMacro(root *tree.Node, keepAll bool) *tree.Node {
	others, macro := slices.Clone(cfn.Transforms(root)), tree.NewString(cfn.MacroName)
	others = slices.DeleteFunc(others, func(entry *tree.Node) bool { return entry.Is(tree.Null) })
	position := slices.IndexFunc(others, cfn.IsMacro)
	if position >= 0 {
		macro = others[position]
		others = slices.Delete(others, position, position+1)
	}
	// A macro that the author put before DataLookup may write lookups, and stays there. AWS's own cannot read them.
	start := 0
	for start < len(others) && start != position && cfn.TransformName(others[start]) == "AWS::Include" {
		start++
	}
	if position < 0 || slices.ContainsFunc(others[start:position], func(entry *tree.Node) bool { return strings.HasPrefix(cfn.TransformName(entry), "AWS::") }) {
		position = start
	}
	if macro.IsScalar() {
		macro = object("Name", macro)
	}
	settings := tree.NewMap(macro.Get("Parameters").Entries()...)
	if settings.Get("StackName") == nil {
		settings = settings.With("StackName", ref("AWS::StackName"))
	}
	if keepAll {
		settings = settings.With("Keep", tree.NewString(keepPolicy))
	}
	macro = macro.With("Parameters", settings)

	section := tree.NewList(slices.Insert(others, position, macro)...)
	switch old := root.Get("Transform"); {
	case old.Is(tree.Map) && len(others) == 0:
		return root.With("Transform", macro)
	case old != nil:
		return root.With("Transform", section)
	}
	first := slices.IndexFunc(root.Fields, func(f tree.Field) bool { return f.Key != "AWSTemplateFormatVersion" && f.Key != "Description" })
	return inserted(root, first, tree.Field{Key: "Transform", Value: section})
}
