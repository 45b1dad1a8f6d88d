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
	switch name, argument := Call(n); name {
	case "Ref", "Fn::GetAtt":
		e := evaluation{in: in, scope: in.surroundings(identifiers)}
		if ref, ok := e.reference(n); ok {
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
	Walk(n, identifiers, func(p Part) { in.References(p.Value, p.Loops, visit) })
}
