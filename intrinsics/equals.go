package intrinsics

import (
	"slices"

	"github.com/datalookup/datalookup/tree"
)

// sameType gives the operands of a rewritten Fn::Equals one JSON type. CloudFormation
// compares them as text, but AWS::LanguageExtensions is reported to find "0" and 0 unequal.
func (s *substitution) sameType(before, after *Node) *Node {
	if len(after.Elements()) != 2 {
		return after
	}
	operands := slices.Clone(after.Items)
	for i, operand := range after.Items {
		other := operands[1-i]
		if operand == before.Items[i] {
			continue
		}
		if name, _ := Call(operand); name == "Fn::Length" && isString(other) && spells(other, tree.Number) {
			operands[1-i] = withKind(other, tree.Number)
			break
		}
		if !slices.ContainsFunc(results(operand), givesString) {
			continue
		}
		if kind := s.kindOf(other); isCall(other) && kind != tree.String && spells(operand, kind) {
			// The other operand gets its type from elsewhere, so this one gives way.
			operands[i] = withKind(operand, kind)
		} else {
			operands[i], operands[1-i] = resultsAsStrings(operand), resultsAsStrings(other)
		}
		break
	}
	return withItems(after, operands...)
}

func isString(n *Node) bool { return n.Is(tree.String) }

func givesString(n *Node) bool {
	name, _ := Call(n)
	return isString(n) || name == "Fn::Sub" || name == "Fn::Join"
}

func withKind(n *Node, kind tree.Kind) *Node {
	retyped := *n
	retyped.Kind = kind
	return &retyped
}

// kindOf returns the kind of value that a call gives, with String for one that cannot be told.
func (s *substitution) kindOf(n *Node) tree.Kind {
	switch name, _ := Call(n); name {
	case "Fn::Length":
		return tree.Number
	case "Fn::FindInMap":
		if value, _ := s.in.Evaluate(n, s.surroundings()); value.IsScalar() {
			return value.Kind
		}
	}
	return tree.String
}

// spells reports whether a string is the JSON of a value of that kind.
func spells(n *Node, kind tree.Kind) bool {
	value, _ := tree.ParseJSON([]byte(n.Scalar()))
	return value.Is(kind) && value.Text == n.Text
}

// resultsAsStrings turns each number or boolean that an expression may come to into a string.
func resultsAsStrings(n *Node) *Node {
	candidates := results(n)
	return rewrite(n, func(part *Node) *Node {
		if part.IsScalar() && !isString(part) && slices.Contains(candidates, part) {
			return inPlaceOf(part, stringOf(part))
		}
		return part
	})
}

// rewrite returns n with a change made to each part, from the inside out.
func rewrite(n *Node, change func(*Node) *Node) *Node {
	return change(n.Map(func(part *Node) *Node { return rewrite(part, change) }))
}
