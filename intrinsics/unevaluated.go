package intrinsics

import (
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// A reference with no value is a mistake only where CloudFormation would evaluate
// it. This file takes such references out of untaken branches and skipped entries.

// outermost rewrites a call that no other call encloses, and reports the references in it
// that have no value, unless the entry that holds it is skipped.
func (s *substitution) outermost(n *Node, at place) *Node {
	uses := len(s.Uses)
	out := s.call(n, at)
	if s.reportMissing(uses) {
		return removed(n)
	}
	return out
}

// reportMissing reports the references that have no value. If their entry is skipped, it forgets the uses since there were that many instead.
func (s *substitution) reportMissing(uses int) (skipped bool) {
	missing := s.missing
	s.missing = nil
	if len(missing) == 0 {
		return false
	}
	if s.site.Condition != nil {
		holds, known := s.decide(s.site.Condition, missing[0])
		if !known {
			return false
		}
		if !holds {
			s.Uses = s.Uses[:uses]
			return true
		}
	}
	s.Problems = append(s.Problems, missing...)
	return false
}

// decide evaluates the condition that says whether a problem matters. If the condition can never be known, it reports the problem.
func (s *substitution) decide(condition *Node, problem Problem) (holds, known bool) {
	holds, known, problems := s.in.Decide(condition, hideIdentifiers(s.in.scopeOr(s.scope), s.site.Loops))
	switch {
	case known:
	case len(problems) > 0:
		problem.Cause += ", and the condition around it cannot be decided: " + problems[0].Cause
		s.Problems = append(s.Problems, problem)
	case len(s.site.Loops) > 0 && isCall(condition):
		problem.Cause += ", and the condition around it is named by a loop"
		s.Problems = append(s.Problems, problem)
	default:
		s.Pending = true
	}
	return holds, known
}

// arm is one rewritten branch of an Fn::If.
type arm struct {
	node    *Node
	uses    []Use
	missing []Problem
}

func (s *substitution) arm(n *Node, at place) arm {
	uses, missing := len(s.Uses), len(s.missing)
	node := s.node(n, at)
	a := arm{node, slices.Clone(s.Uses[uses:]), slices.Clone(s.missing[missing:])}
	s.Uses, s.missing = s.Uses[:uses], s.missing[:missing]
	return a
}

func (s *substitution) keep(arms ...arm) {
	for _, a := range arms {
		s.Uses, s.missing = append(s.Uses, a.uses...), append(s.missing, a.missing...)
	}
}

// branch rewrites both branches of an Fn::If and leaves the choice to CloudFormation, unless the
// branch that is not taken cannot be written. The Fn::If then becomes its other branch.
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
	problemsIfTaken := slices.Concat(taken.missing, untaken.missing)
	if splices {
		problemsIfTaken = append(problemsIfTaken, newProblem(diag.NotKnownYet, "", n.Origin,
			"a looked-up list is an item of a list only under a condition", "Put the Fn::If around the whole list."))
	}
	if len(problemsIfTaken) == 0 {
		s.keep(taken, untaken)
		return both
	}
	problems := len(s.Problems)
	holds, known := s.decide(condition, problemsIfTaken[0])
	if !known {
		// The resource around it may be skipped, which makes even this harmless.
		s.missing, s.Problems = append(s.missing, s.Problems[problems:]...), s.Problems[:problems]
		s.Uses = slices.Concat(s.Uses, taken.uses, untaken.uses)
		return both
	}
	if !holds {
		taken, untaken = untaken, taken
	}
	if !splices && len(untaken.missing) == 0 {
		s.keep(taken, untaken)
		return both
	}
	s.keep(taken)
	return taken.node
}
