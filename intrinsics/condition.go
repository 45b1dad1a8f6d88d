package intrinsics

import (
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// Decide evaluates the condition that name, an expression, names. If it is not
// known, the problems say why it never will be; without any, it may be later.
//
// The scope answers the references in name. Those in the condition's definition
// go to the Interpreter's Scope or, if it has none, to this scope too.
func (in *Interpreter) Decide(name *Node, scope Scope) (holds, known bool, problems []Problem) {
	e := evaluation{in: in, scope: scope}
	value := e.condition(name)
	return value.Text == "true", value.Is(tree.Bool), e.problems
}

func (e *evaluation) branch(call, argument *Node) *Node {
	if len(argument.Elements()) != 3 {
		return e.misused(call, "!If [condition, value, value]")
	}
	switch holds := e.condition(argument.Items[0]); holds.Text {
	case "true":
		return e.value(argument.Items[1])
	case "false":
		return e.value(argument.Items[2])
	}
	return unknown(call)
}

func (e *evaluation) condition(at *Node) *Node {
	value := e.value(at)
	if value.Is(tree.Unknown) {
		return value
	}
	if !value.IsScalar() {
		return e.fail(diag.InvalidFunction, at, "Name a condition of the Conditions section.", "a condition's name cannot be %s", kindName(value))
	}
	v := e.verdictOf(value.Text, at)
	if !v.value.Is(tree.Bool) {
		e.basis.merge(v.basis)
	}
	e.problems = append(e.problems, v.problems...)
	return v.value
}

func (e *evaluation) undefined(name string, at *Node) *Node {
	var names []string
	for _, f := range e.in.Conditions.Entries() {
		if _, body := Loop(f); body != nil {
			// The loop may yet define it.
			return unknown(at)
		}
		names = append(names, f.Key)
	}
	return e.fail(diag.UnknownName, at, diag.Suggest(name, names, "Define it under Conditions."), "there is no condition %s", name)
}

func (e *evaluation) predicate(n *Node) *Node {
	if len(n.Entries()) == 1 && n.Get("Condition") != nil {
		return e.condition(n.Get("Condition"))
	}
	switch name, argument := Call(n); name {
	case "Fn::Equals":
		return e.equals(n, argument)
	case "Fn::And":
		return e.connect(n, argument, false)
	case "Fn::Or":
		return e.connect(n, argument, true)
	case "Fn::Not":
		if len(argument.Elements()) != 1 {
			return e.misused(n, "!Not [condition]")
		}
		value := e.predicate(argument.Items[0])
		if !value.Is(tree.Bool) {
			return value
		}
		return tree.NewBool(value.Text == "false")
	}
	switch value := e.value(n); {
	case value.Is(tree.Unknown):
		return value
	case value.Scalar() == "true", value.Scalar() == "false":
		return tree.NewBool(value.Text == "true")
	}
	return e.fail(diag.InvalidFunction, n, "Use Fn::Equals, Fn::And, Fn::Or, Fn::Not or Condition.", "this is not a condition")
}

func (e *evaluation) equals(call, argument *Node) *Node {
	if len(argument.Elements()) != 2 {
		return e.misused(call, "!Equals [value, value]")
	}
	a, b := e.value(argument.Items[0]), e.value(argument.Items[1])
	if !a.Known() || !b.Known() {
		return unknown(call)
	}
	return tree.NewBool(sameText(a, b))
}

func sameText(a, b *Node) bool {
	switch {
	case a.IsScalar() && b.IsScalar():
		return a.Text == b.Text
	case a.Is(tree.List) && b.Is(tree.List):
		return slices.EqualFunc(a.Items, b.Items, sameText)
	}
	return a.Equal(b)
}

// connect evaluates Fn::And or Fn::Or. One operand of the decisive value settles it, whatever the others are.
func (e *evaluation) connect(call, argument *Node, decisive bool) *Node {
	if len(argument.Elements()) == 0 {
		return e.misused(call, "a list of conditions")
	}
	before, result := len(e.problems), tree.NewBool(!decisive)
	for _, operand := range argument.Items {
		switch value := e.predicate(operand); {
		case !value.Is(tree.Bool):
			result = value
		case (value.Text == "true") == decisive:
			e.problems = e.problems[:before]
			return value
		}
	}
	return result
}
