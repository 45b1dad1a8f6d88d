// Package intrinsics evaluates CloudFormation's intrinsic functions, and writes
// known values into expressions that CloudFormation will finish evaluating.
//
// It knows nothing of AWS and does no I/O: a Scope says what each name stands for.
// Evaluate reduces an expression to a value. Substitute replaces some references
// and leaves everything else exactly as it was. Expand unrolls Fn::ForEach.
package intrinsics

import (
	"cmp"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// Node is an expression or a value.
type Node = tree.Node

// Reference is a Ref, an Fn::GetAtt or a variable of Fn::Sub.
type Reference struct {
	Name string
	// Attribute is empty for a Ref.
	Attribute string
	// Vague is set for an Fn::GetAtt whose attribute is computed from what is not known.
	// A Scope answers it with Unknown or NotMine.
	Vague bool
}

// String returns the reference as Fn::Sub spells it, without the braces.
func (r Reference) String() string {
	if r.Attribute == "" {
		return r.Name
	}
	return r.Name + "." + r.Attribute
}

// Scope says what references stand for.
type Scope interface {
	Resolve(Reference) Answer
}

// ScopeFunc is a function that serves as a Scope.
type ScopeFunc func(Reference) Answer

// Resolve calls f.
func (f ScopeFunc) Resolve(ref Reference) Answer { return f(ref) }

// State is the kind of an Answer.
type State uint8

const (
	// NotMine leaves the reference to someone else.
	NotMine State = iota
	// Known comes with a Value.
	Known
	// NoValue is a mistake only where the reference would be evaluated. It comes with a Cause.
	NoValue
	// Unknown is no mistake: the value may come later, or its failure is reported elsewhere.
	Unknown
	// Failed is always a mistake. It comes with a Cause.
	Failed
)

// Answer is what a Scope says of a Reference.
type Answer struct {
	State State
	// Value is the value if it is Known. If it is Unknown, Value may show the kind to expect.
	Value *Node
	// Optional lets AWS::NoValue stand for a NoValue that is a whole property or list item.
	Optional   bool
	Cause, Fix string
	// Code goes with Cause. If it is empty, the Problem that reports the answer gets a general code.
	Code Code
}

// problem reports an answer that is NoValue or Failed.
func (a Answer) problem(ref Reference, at *Node) Problem {
	general := diag.InvalidFunction
	if a.State == NoValue {
		general = diag.NoValue
	}
	return newProblem(cmp.Or(a.Code, general), ref.Name, at.Origin, a.Cause, a.Fix)
}

// Code names the kind of a Problem, such as "unsafe-value". Programs can rely on it, while wording may change.
type Code = diag.Code

// Problem is a mistake in an expression. Its Subject is the name whose reference is at fault, or "".
// Its Path is set only by Expand, to the loop at fault, and by Dangling.
type Problem = diag.Placed

func newProblem(code Code, name string, at tree.Origin, cause, fix string) Problem {
	return Problem{Diagnostic: diag.Diagnostic{Code: code, Subject: name, Line: int(at.Line), Cause: cause, Fix: fix}}
}
