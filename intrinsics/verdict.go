package intrinsics

import (
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// verdict is what a condition came to.
//
// An Interpreter remembers verdicts, or a long chain of conditions would be walked
// again for each resource that names one. True and false hold for good. An unknown
// verdict holds until the Scope answers one of the references in its basis differently.
type verdict struct {
	// value is a Bool or an Unknown node.
	value *Node
	// problems say why the value can never be known, if so.
	problems []Problem
	basis    basis
}

// reading is a reference that a condition read, and the kind of answer that it got.
type reading struct {
	ref   Reference
	state State
}

// basis is what a condition read, itself or through other conditions that are unknown.
type basis struct {
	readings []reading
	// incomplete is set if there were too many readings to keep, or the condition is part of a cycle.
	incomplete bool
}

// mostReadings keeps the check of a basis cheaper than evaluating its condition again.
const mostReadings = 64

func (b *basis) add(r reading) {
	switch {
	case b == nil || b.incomplete || slices.Contains(b.readings, r):
	case len(b.readings) == mostReadings:
		*b = basis{incomplete: true}
	default:
		b.readings = append(b.readings, r)
	}
}

func (b *basis) merge(other basis) {
	if b != nil && other.incomplete {
		*b = other
	}
	for _, r := range other.readings {
		b.add(r)
	}
}

// stillHoldsIn reports whether a scope still answers as it did.
func (b basis) stillHoldsIn(scope Scope) bool {
	return !b.incomplete && !slices.ContainsFunc(b.readings, func(r reading) bool { return scope.Resolve(r.ref).State != r.state })
}

func (e *evaluation) verdictOf(name string, at *Node) verdict {
	if v, ok := e.verdicts[name]; ok {
		return v
	}
	if v, ok := e.in.verdicts[name]; ok && (v.value.Is(tree.Bool) || e.in.Deployment != nil || v.basis.stillHoldsIn(e.in.Scope)) {
		return v
	}
	if e.in.stopped(at) {
		return verdict{value: unknown(at)}
	}
	if e.verdicts == nil {
		e.verdicts = map[string]verdict{}
	}
	if e.in.definitions == nil {
		e.in.definitions, e.in.verdicts = byKey(e.in.Conditions), map[string]verdict{}
		e.in.macroInConditions = slices.ContainsFunc(transforms(e.in.Conditions), isMacro)
	}
	definition := e.in.definitions[name]
	inner := evaluation{in: e.in, scope: e.in.scopeOr(e.scope), verdicts: e.verdicts, basis: &basis{}}
	var value *Node
	switch {
	case (definition == nil || e.in.macroInConditions) && inner.unexpanded(e.in.Conditions, at):
		value = unfinished(at, transformKey)
	case definition == nil:
		value = inner.undefined(name, at)
	default:
		// If the definition leads back to this condition, it finds this entry.
		cycle := newProblem(diag.Cycle, "", at.Origin, "condition "+name+" depends on itself", "")
		e.verdicts[name] = verdict{unknownBecause(at, cycle.Cause), []Problem{cycle}, basis{incomplete: true}}
		if value = inner.predicate(definition); value.Is(tree.Unknown) && (value.Rest == nil || value.Rest.Function != Undecided) {
			value = unfinished(at, Undecided, value)
		}
	}
	// One reason is enough, and keeps conditions that share others from multiplying theirs.
	v := verdict{value, inner.problems[:min(len(inner.problems), 1)], *inner.basis}
	e.verdicts[name] = v
	// Without a Scope of its own, the Interpreter may get another with each call. A missing condition is reported at each use.
	if e.in.Scope != nil && definition != nil {
		e.in.verdicts[name] = v
	}
	return v
}
