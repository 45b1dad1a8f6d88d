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
	value, problems := in.Condition(name, scope)
	return value.Text == "true", value.Is(tree.Bool), problems
}

// Condition is Decide with a Bool for a result, or an Unknown with what is left of the condition.
func (in *Interpreter) Condition(name *Node, scope Scope) (*Node, []Problem) {
	e := evaluation{in: in, scope: scope}
	value := e.condition(name)
	return value, e.problems
}

// Undecided is the Function in the Rest of a condition. All uses of the condition share that Rest.
const Undecided = "Condition"

func (e *evaluation) branch(c call) *Node {
	if c.arguments[0].Text == "true" {
		return e.value(c.arguments[1])
	}
	return e.value(c.arguments[2])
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
			return unfinished(at, f.Key)
		}
		names = append(names, f.Key)
	}
	return e.fail(diag.UnknownName, at, diag.Suggest(name, names, "Define it under Conditions."), "there is no condition %s", name)
}

func (e *evaluation) predicate(n *Node) *Node {
	if len(n.Entries()) == 1 && n.Get("Condition") != nil {
		return e.condition(n.Get("Condition"))
	}
	if name, _ := Call(n); predicateNamed(name).apply != nil {
		return e.call(n, predicateNamed(name))
	}
	switch value := e.value(n); {
	case value.Is(tree.Unknown):
		return value
	case value.Scalar() == "true", value.Scalar() == "false":
		return tree.NewBool(value.Text == "true")
	}
	return e.fail(diag.InvalidFunction, n, "Use Fn::Equals, Fn::And, Fn::Or, Fn::Not or Condition.", "this is not a condition")
}

func (e *evaluation) not(c call) *Node {
	if len(c.written.Elements()) != 1 {
		return e.misused(c.node, c.advice)
	}
	value := e.predicate(c.written.Items[0])
	if !value.Is(tree.Bool) {
		return unfinished(c.node, c.name, value)
	}
	return tree.NewBool(value.Text == "false")
}

func (e *evaluation) equals(c call) *Node {
	if e.in.Deployment != nil {
		return tree.NewBool(e.in.Deployment.Same(c.arguments[0], c.arguments[1]))
	}
	return tree.NewBool(sameText(c.arguments[0], c.arguments[1]))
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

// connect evaluates Fn::And or Fn::Or. One operand can settle it, whatever the others are.
func (e *evaluation) connect(c call) *Node {
	if len(c.written.Elements()) == 0 {
		return e.misused(c.node, c.advice)
	}
	var open []*Node
	before, decisive := len(e.problems), c.name == "Fn::Or"
	for _, operand := range c.written.Items {
		switch value := e.predicate(operand); {
		case !value.Is(tree.Bool):
			open = append(open, value)
		case (value.Text == "true") == decisive:
			e.problems = e.problems[:before]
			return value
		}
	}
	switch len(open) {
	case 0:
		return tree.NewBool(!decisive)
	case 1:
		return open[0]
	}
	return unfinished(c.node, c.name, open...)
}
