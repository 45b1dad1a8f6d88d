package project

import (
	"cmp"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// call is a nested stack or a SAM application, as its parent declares it.
type call struct {
	Name string
	Line int
	// Location is the TemplateURL or Location as written, which may be a function or nil.
	Location *tree.Node
	// Skipped is set if its condition is false.
	Skipped bool
	// Passed has the parameters as written.
	Passed []tree.Field
	// Parameters answers the child's parameters. A value that only a deployment
	// can tell is Failed, with the fix; one that waits on an unknown lookup is Unknown.
	Parameters intrinsics.Scope

	// written is all of Parameters, which may be a function.
	written *tree.Node
	// loops has the identifiers of the loops around it that could not be unrolled.
	loops []string
}

// expressionFor returns the expression that gives a parameter its value, or nil.
func (c call) expressionFor(parameter string) *tree.Node {
	if function, _ := intrinsics.Call(c.written); function != "" {
		return c.written
	}
	return c.written.Get(parameter)
}

// calls returns the stack's children, with their loops unrolled where they can be.
func (s *Stack) calls() (calls []call) {
	s.Analysis.EachChild(func(f tree.Field, loops []string) {
		properties := f.Value.Get("Properties")
		child := call{
			Name:       f.Key,
			Line:       int(f.Origin.Line),
			Location:   cmp.Or(properties.Get("TemplateURL"), properties.Get("Location")),
			Parameters: s.passedDown(f.Key, properties, loops),
			loops:      slices.Clone(loops),
			written:    properties.Get("Parameters"),
		}
		if function, _ := intrinsics.Call(properties.Get("Parameters")); function == "" {
			child.Passed = properties.Get("Parameters").Entries()
		}
		if condition := f.Value.Get("Condition"); condition != nil {
			holds, known := s.Analysis.Holds(condition)
			child.Skipped = known && !holds
		}
		calls = append(calls, child)
	})
	return calls
}

// passedDown evaluates a child's parameter only when the child needs it.
func (s *Stack) passedDown(child string, properties *tree.Node, loops []string) intrinsics.ScopeFunc {
	passed := properties.Get("Parameters")
	return func(ref intrinsics.Reference) intrinsics.Answer {
		value, problems := s.Analysis.Evaluate(passed.Get(ref.Name), loops)
		if function, _ := intrinsics.Call(passed); function != "" {
			if value, problems = s.Analysis.Evaluate(passed, loops); value.Is(tree.Map) {
				value = value.Get(ref.Name)
			}
		}
		if unread := cmp.Or(intrinsics.Unexpanded(passed), intrinsics.Unexpanded(properties)); value == nil && unread != nil {
			return failed(unread.Code, "parameter "+ref.Name+" of "+child+" is not known: "+unread.Cause, unread.Fix)
		}
		switch {
		case value == nil:
			return intrinsics.Answer{}
		case value.Known():
			return intrinsics.Answer{State: intrinsics.Known, Value: value}
		case len(problems) == 0:
			return unknown()
		}
		fix := problems[0].Fix
		if !s.Declares(problems[0].Subject) {
			fix = "Look up in the parent, or take the values from the resource there, and pass them down."
		}
		return failed(diag.InvalidParameter, "parameter "+ref.Name+" of "+child+" is not known yet: in the parent, "+problems[0].Cause, fix)
	}
}
