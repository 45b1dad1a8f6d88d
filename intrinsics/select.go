package intrinsics

import (
	"math"
	"strconv"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// In a list that is written as the argument of Fn::Select, each item keeps its position:
// !Select [1, [!Ref Subnets, x]] is x. In any other list, a looked-up list is spliced. A list that
// reaches Fn::Select through another function, such as Fn::If, could be read either way. So a
// looked-up list in it is refused wherever the two readings would differ.

// selections has, for each list that reaches an Fn::Select through another function, the index asked of it.
type selections map[*Node]int

// note records the lists that reach one Fn::Select, given its arguments.
func (s *selections) note(argument *Node) {
	if len(argument.Elements()) != 2 || !isCall(argument.Items[1]) {
		return
	}
	index, err := strconv.Atoi(argument.Items[0].Scalar())
	if err != nil {
		index = math.MaxInt
	}
	for _, list := range results(argument.Items[1]) {
		if *s == nil {
			*s = selections{}
		}
		(*s)[list] = index
	}
}

// shifts reports whether splicing at a position of a list would change what is selected from it.
func (s selections) shifts(list *Node, position int) bool {
	index, selected := s[list]
	return selected && position <= index
}

func shiftedSelection(name string, at *Node) Problem {
	return newProblem(diag.InvalidFunction, name, at.Origin,
		"a list stands inside the list that Fn::Select picks from, so it could count as one item or as several",
		"Select from that list itself, as in !Select [0, !Ref Subnets], and put any Fn::If around the Fn::Select.")
}

// results returns the parts of an expression that it may come to, through the functions that only choose.
func results(n *Node) (found []*Node) {
	name, argument := Call(n)
	var choices []*Node
	switch parts := argument.Elements(); {
	case name == "Fn::If" && len(parts) == 3:
		choices = parts[1:]
	case name == "Fn::Select" && len(parts) == 2:
		for _, list := range results(parts[1]) {
			choices = append(choices, list.Elements()...)
		}
	case name == "Fn::FindInMap" && len(parts) == 4 && parts[3].Is(tree.Map):
		choices = []*Node{parts[3].Get("DefaultValue")}
	default:
		return []*Node{n}
	}
	for _, choice := range choices {
		found = append(found, results(choice)...)
	}
	return found
}
