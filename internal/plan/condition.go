package plan

import (
	"strconv"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// A condition evaluates to the literal true or false, or else to a call. Two such calls can
// still be compared: a condition on a NoEcho parameter that keeps its value is no change.

func newBool(b bool) *value { return &value{text: strconv.FormatBool(b), jsonType: tree.Bool} }

func (v *value) isTrue() bool { return v.literalText() == "true" }

func (v *value) isFalse() bool { return v.literalText() == "false" }

func (s *side) branch(arguments []*tree.Node) *value {
	switch condition := s.condition(arguments[0]); {
	case condition.isTrue():
		return s.evaluate(arguments[1])
	case condition.isFalse():
		return s.evaluate(arguments[2])
	default:
		return newCall("Fn::If", "", condition, s.evaluate(arguments[1]), s.evaluate(arguments[2]))
	}
}

// exists evaluates whether a resource or an output is deployed. The entry may be nil.
func (s *side) exists(entry *tree.Node) *value {
	if condition := entry.Get("Condition"); condition != nil {
		return s.condition(condition)
	}
	return newBool(entry != nil)
}

// condition evaluates the condition that an expression names.
func (s *side) condition(expression *tree.Node) *value {
	name := s.evaluate(expression).literalText()
	if s.conditions[name] != nil {
		return s.conditions[name]
	}
	definition := s.section("Conditions").entries[name]
	if definition == nil {
		return newUnknown("condition " + name + " is not defined")
	}
	// Met again before it is replaced below, this entry ends a cycle.
	s.conditions[name] = newUnknown("condition " + name + " depends on itself")
	result := s.predicate(definition)
	if !result.isTrue() && !result.isFalse() && !result.isCall(conditionCall) {
		result = newCall(conditionCall, "", result)
	}
	s.conditions[name] = result
	return result
}

func (s *side) predicate(n *tree.Node) *value {
	if len(n.Entries()) == 1 && n.Get("Condition") != nil {
		return s.condition(n.Get("Condition"))
	}
	function, argument := intrinsics.Call(n)
	switch arguments := argument.Elements(); {
	case function == "Fn::Equals" && len(arguments) == 2:
		return s.equals(s.evaluate(arguments[0]), s.evaluate(arguments[1]))
	case function == "Fn::Not" && len(arguments) == 1:
		operand := s.predicate(arguments[0])
		if operand.isTrue() || operand.isFalse() {
			return newBool(operand.isFalse())
		}
		return newCall(function, "", operand)
	case (function == "Fn::And" || function == "Fn::Or") && len(arguments) > 0:
		return s.connect(function, arguments)
	}
	return s.evaluate(n)
}

func (s *side) equals(a, b *value) *value {
	if !a.plain() || !b.plain() {
		return newCall("Fn::Equals", "", a, b)
	}
	x, y := a.node(), b.node()
	// A deployed template has ? for a character that the stack's parameters still show.
	forward, backward := cfn.SameMaskedValue(x, y), cfn.SameMaskedValue(y, x)
	return newBool(forward && backward || s.isDeployed && (forward || backward))
}

// connect evaluates Fn::And or Fn::Or. One operand can settle it, whatever the others are.
func (s *side) connect(function string, operands []*tree.Node) *value {
	decisive := function == "Fn::Or"
	var open []*value
	for _, n := range operands {
		switch operand := s.predicate(n); {
		case !operand.isTrue() && !operand.isFalse():
			open = append(open, operand)
		case operand.isTrue() == decisive:
			return operand
		}
	}
	switch len(open) {
	case 0:
		return newBool(!decisive)
	case 1:
		return open[0]
	}
	return newCall(function, "", open...)
}
