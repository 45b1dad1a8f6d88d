package intrinsics

import (
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// A reference with no value is a mistake only where CloudFormation would evaluate
// it. This file takes such references out of untaken branches and skipped entries.

// outermost rewrites a call that no other call encloses, and settles the holes in it.
func (s *substitution) outermost(n *Node, at place) *Node {
	uses := len(s.Uses)
	out := s.call(n, at)
	holes := s.holes
	s.holes = nil
	if len(holes) == 0 {
		return out
	}
	if s.site.Condition != nil {
		holds, known := s.decide(s.site.Condition, holes[0])
		if !known {
			return out
		}
		if !holds {
			s.Uses = s.Uses[:uses]
			return removed(n)
		}
	}
	s.Problems = append(s.Problems, holes...)
	return out
}

// decide evaluates a condition on which need hangs, and reports need if that can never be done.
func (s *substitution) decide(condition *Node, need Problem) (holds, known bool) {
	holds, known, problems := s.in.Decide(condition, shadow(s.in.scopeOr(s.scope), s.site.Loops))
	switch {
	case known:
	case len(problems) > 0:
		need.Cause += ", and the condition around it cannot be decided: " + problems[0].Cause
		s.Problems = append(s.Problems, need)
	case len(s.site.Loops) > 0 && isCall(condition):
		need.Cause += ", and the condition around it is named by a loop"
		s.Problems = append(s.Problems, need)
	default:
		s.Pending = true
	}
	return holds, known
}

// arm is one rewritten branch of an Fn::If.
type arm struct {
	node  *Node
	uses  []Use
	holes []Problem
}

func (s *substitution) arm(n *Node, at place) arm {
	uses, holes := len(s.Uses), len(s.holes)
	node := s.node(n, at)
	a := arm{node, slices.Clone(s.Uses[uses:]), slices.Clone(s.holes[holes:])}
	s.Uses, s.holes = s.Uses[:uses], s.holes[:holes]
	return a
}

func (s *substitution) keep(arms ...arm) {
	for _, a := range arms {
		s.Uses, s.holes = append(s.Uses, a.uses...), append(s.holes, a.holes...)
	}
}

func (s *substitution) branch(n *Node, at place) *Node {
	_, argument := Call(n)
	if len(argument.Elements()) != 3 {
		return withArgument(n, s.arguments("", argument))
	}
	uses := len(s.Uses)
	condition := s.node(argument.Items[0], argumentOf(text))
	if condition.Data && s.binding == nil && (condition.Text == "true" || condition.Text == "false") {
		s.fail(diag.InvalidFunction, s.nameSince(uses), n, `Define one under Conditions, as in !Equals [..., "true"], and name that.`, "Fn::If takes a condition's name, not a value")
	}
	at.inCall = true
	taken, untaken := s.arm(argument.Items[1], at), s.arm(argument.Items[2], at)
	both := withArgument(n, withItems(argument, condition, taken.node, untaken.node))

	// CloudFormation does not flatten a list that Fn::If puts in a list, so the branch is chosen here.
	splices := at.splice && (taken.node.Data && taken.node.Is(tree.List) || untaken.node.Data && untaken.node.Is(tree.List))
	needs := slices.Concat(taken.holes, untaken.holes)
	if splices {
		needs = append(needs, Problem{
			Code:   diag.NotKnownYet,
			Cause:  "a looked-up list is an item of a list only under a condition",
			Fix:    "Put the Fn::If around the whole list.",
			Origin: n.Origin,
		})
	}
	if len(needs) == 0 {
		s.keep(taken, untaken)
		return both
	}
	problems := len(s.Problems)
	holds, known := s.decide(condition, needs[0])
	if !known {
		// The resource around it may be skipped, which makes even this harmless.
		s.holes, s.Problems = append(s.holes, s.Problems[problems:]...), s.Problems[:problems]
		s.Uses = slices.Concat(s.Uses, taken.uses, untaken.uses)
		return both
	}
	if !holds {
		taken, untaken = untaken, taken
	}
	if !splices && len(untaken.holes) == 0 {
		s.keep(taken, untaken)
		return both
	}
	s.keep(taken)
	return taken.node
}
