package intrinsics

import (
	"github.com/datalookup/datalookup/tree"
)

// References visits what Substitute would ask its scope about n, at a fraction
// of the cost. The identifiers are those of the loops around n.
func (in *Interpreter) References(n *Node, identifiers []string, visit func(Reference, tree.Origin)) {
	if n == nil || n.Data || n.IsScalar() {
		return
	}
	found := func(ref Reference) {
		if !hidden(ref, identifiers) {
			visit(ref, n.Origin)
		}
	}
	name, argument := Call(n)
	if name == "Ref" && argument.Is(tree.String) {
		found(Reference{Name: argument.Text})
		return
	}
	for _, f := range n.Fields {
		for _, v := range in.keyVariables(f.Key, identifiers) {
			visit(v.Reference, f.Origin)
		}
	}
	switch name {
	case "Ref", "Fn::GetAtt":
		if ref, ok, _ := in.referenceOf(n, identifiers); ok {
			found(ref)
		}
	case "Fn::Sub":
		template, variables, _ := subArguments(argument)
		own := byKey(variables)
		for _, part := range parseSub(template.Scalar(), nil) {
			if part.variable != "" && own[part.variable] == nil && !template.Data {
				found(parseReference(part.variable))
			}
		}
	}
	if !argument.IsScalar() {
		Walk(n, identifiers, func(p Part) { in.References(p.Value, p.Loops, visit) })
	}
}

// referenceOf returns what a Ref or an Fn::GetAtt names, and what is wrong with it.
func (in *Interpreter) referenceOf(call *Node, identifiers []string) (_ Reference, ok bool, _ []Problem) {
	if function, name := Call(call); function == "Ref" && name.Is(tree.String) {
		// The commonest case needs no evaluation.
		return Reference{Name: name.Text}, true, nil
	}
	e := evaluation{in: in, scope: in.surroundings(identifiers)}
	ref, ok := e.reference(call)
	return ref, ok, e.problems
}
