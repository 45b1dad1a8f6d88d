package intrinsics

import (
	"context"
	"errors"
	"fmt"

	"github.com/datalookup/datalookup/internal/diag"
)

// Limits on growth, in bytes. CloudFormation takes no template over 1 MB.
const (
	maxText   = 2 << 20
	maxGrowth = 16 << 20
	// itemCost is charged for each item that a function makes, so that empty ones are not free.
	itemCost = 16
)

// Interpreter works on the expressions of one template. It is for one goroutine.
// It remembers conditions, so use one Interpreter for as long as the Scope is the same.
type Interpreter struct {
	// Scope, which may be nil, answers the references in conditions and in computed names.
	// An answer may go from Unknown to another state later, but a Known value must not change.
	Scope Scope
	// Given, which may be nil, knows today's value of references that stay in the
	// template. Looked-up text that would form a dynamic reference with one is refused.
	Given Scope
	// Conditions and Mappings are the template's sections of those names, or nil.
	Conditions, Mappings *Node
	// InKeys, which may be nil, reports whether ${Name} or ${Name.Attribute} in the key of a map is a reference.
	InKeys func(name string) bool
	// Context, which may be nil, stops the work when it is done. Overrun then says so.
	Context context.Context
	// Deployment is nil for the inputs of lookups, and set to evaluate what CloudFormation itself would.
	Deployment *Deployment

	// definitions indexes Conditions, once one is needed.
	definitions map[string]*Node
	verdicts    map[string]verdict
	// macroInConditions is set if an Fn::Transform could change any of them.
	macroInConditions bool
	grown             int
	overrun           *Problem
}

// Deployment makes an Interpreter evaluate a template as CloudFormation would, for a caller that compares results.
// The Scope's answers are then final, and a Known value may have Unknown parts. Both branches of an undecided
// Fn::If are evaluated, a map that AWS::NoValue empties stays, and Fn::Base64 stays a call outside conditions.
type Deployment struct {
	// Call gives the result of a function that only AWS can answer, such as Fn::ImportValue.
	Call func(function string, argument *Node) *Node
	// Same compares the operands of Fn::Equals, and the keys of mappings.
	Same func(a, b *Node) bool
	// Substituted is set if looked-up values are written in already, so that no list is to be spliced again.
	Substituted bool
}

// Overrun returns the limit on growth or time that was passed, or nil. Past a limit
// values are Unknown, so no result is to be trusted before this is checked.
func (in *Interpreter) Overrun() *Problem { return in.overrun }

func (in *Interpreter) stop(code Code, at *Node, cause, fix string) {
	problem := newProblem(code, "", at.Origin, cause, fix)
	in.overrun = &problem
}

// grow accounts for bytes about to be produced, and reports whether they may be.
func (in *Interpreter) grow(bytes int, at *Node) bool {
	if in.grown += bytes; in.grown > maxGrowth && in.overrun == nil {
		in.stop(diag.TooLarge, at, fmt.Sprintf("loops, functions and looked-up values grow this template past %d MB", maxGrowth>>20),
			"CloudFormation takes at most 1 MB: use fewer or smaller values, or split the template.")
	}
	return !in.stopped(at)
}

// stopped reports whether a limit has been passed, or the Context is done.
func (in *Interpreter) stopped(at *Node) bool {
	if in.overrun != nil || in.Context == nil {
		return in.overrun != nil
	}
	switch err := in.Context.Err(); {
	case errors.Is(err, context.DeadlineExceeded):
		in.stop(diag.Timeout, at, "time ran out while the template's conditions, loops and functions were evaluated",
			"Simplify them, or split the template.")
	case err != nil:
		in.stop(diag.Interrupted, at, "the evaluation of the template was interrupted", "")
	}
	return in.overrun != nil
}

func (in *Interpreter) scopeOr(fallback Scope) Scope {
	if in.Scope == nil {
		return fallback
	}
	return in.Scope
}

// surroundings is the scope for what decides a substitution without being replaced: conditions and computed names.
func (in *Interpreter) surroundings(identifiers []string) Scope {
	return hideIdentifiers(in.scopeOr(ScopeFunc(knowsNothing)), identifiers)
}

func knowsNothing(Reference) Answer { return Answer{} }

// hideIdentifiers hides the identifiers of enclosing loops from a scope.
func hideIdentifiers(scope Scope, identifiers []string) Scope {
	if len(identifiers) == 0 {
		return scope
	}
	return ScopeFunc(func(ref Reference) Answer {
		if hidden(ref, identifiers) {
			return Answer{State: Unknown}
		}
		return scope.Resolve(ref)
	})
}
