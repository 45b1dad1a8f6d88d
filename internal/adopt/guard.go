package adopt

import (
	"slices"

	"github.com/datalookup/datalookup/tree"
)

// branch is a condition, and the way that it must come out.
type branch struct {
	condition string
	holds     bool
}

// guard has the branches that lead to a place: the condition of its resource or output, and each Fn::If around it.
type guard []branch

func (g guard) and(b branch) guard {
	if slices.Contains(g, b) {
		return g
	}
	return append(slices.Clip(g), b)
}

// passes reports whether a stack takes every branch.
func (g guard) passes(use Deployment) bool {
	return !slices.ContainsFunc(g, func(b branch) bool {
		holds, _ := use.Today.Analysis.Holds(tree.NewString(b.condition))
		return holds != b.holds
	})
}

// implies reports whether another guard passes wherever this one does.
func (g guard) implies(other guard) bool {
	return !slices.ContainsFunc(other, func(b branch) bool { return !slices.Contains(g, b) })
}

// guards are those of the places that use a lookup. None implies another.
type guards []guard

func (gs guards) or(g guard) guards {
	if slices.ContainsFunc(gs, g.implies) {
		return gs
	}
	return append(slices.DeleteFunc(gs, func(other guard) bool { return other.implies(g) }), g)
}

// condition returns what is true where any of them passes, or nil if one always does.
func (gs guards) condition() *tree.Node {
	var alternatives []*tree.Node
	for _, g := range gs {
		if len(g) == 0 {
			return nil
		}
		var tests []*tree.Node
		for _, b := range g {
			test := object("Condition", tree.NewString(b.condition))
			if !b.holds {
				test = object("Fn::Not", tree.NewList(test))
			}
			tests = append(tests, test)
		}
		alternatives = append(alternatives, combined("Fn::And", tests))
	}
	return combined("Fn::Or", alternatives)
}

func combined(function string, operands []*tree.Node) *tree.Node {
	const most = 10 // operands of one Fn::And or Fn::Or
	switch {
	case len(operands) == 1:
		return operands[0]
	case len(operands) > most:
		operands = append(slices.Clone(operands[:most-1]), combined(function, operands[most-1:]))
	}
	return object(function, tree.NewList(operands...))
}
