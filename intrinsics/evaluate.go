package intrinsics

import (
	"fmt"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// Evaluate reduces an expression to a value. Each part that is not known, or
// that has a problem, is a tree.Unknown node with the Rest of its expression.
// AWS::NoValue removes what holds it, and a map that it empties; the result is nil if nothing is left.
func (in *Interpreter) Evaluate(n *Node, scope Scope) (*Node, []Problem) {
	e := evaluation{in: in, scope: scope}
	value := e.value(n)
	return value, e.problems
}

type evaluation struct {
	in       *Interpreter
	scope    Scope
	problems []Problem
	// verdicts has the conditions that this evaluation has met, so that it looks at each once.
	verdicts map[string]verdict
	// basis gathers what the definition of a condition reads. It is nil outside of one.
	basis *basis
	// keepEmpty is set inside Fn::ToJsonString, where {} is a value like any other.
	keepEmpty bool
	selected  selections
}

func unknown(at *Node) *Node { return &Node{Kind: tree.Unknown, Origin: at.Origin} }

// unfinished returns an unknown that carries what is left of a call.
func unfinished(at *Node, function string, arguments ...*Node) *Node {
	return &Node{Kind: tree.Unknown, Origin: at.Origin, Rest: &tree.Rest{Function: function, Arguments: arguments}}
}

func unknownBecause(at *Node, why string) *Node {
	return &Node{Kind: tree.Unknown, Origin: at.Origin, Rest: &tree.Rest{Why: why}}
}

// ifNeeded returns an argument that the result may not depend on. A lookup must not wait for that, or fail by it.
func (e *evaluation) ifNeeded(argument *Node) *Node {
	if e.in.Deployment == nil {
		return argument
	}
	return e.value(argument)
}

func (e *evaluation) fail(code Code, at *Node, fix, format string, args ...any) *Node {
	e.problems = append(e.problems, newProblem(code, "", at.Origin, fmt.Sprintf(format, args...), fix))
	return unknownBecause(at, e.problems[len(e.problems)-1].Cause)
}

func (e *evaluation) misused(call *Node, form string) *Node {
	return e.fail(diag.InvalidFunction, call, "Write it as "+form+".", "%s has the wrong arguments", call.Fields[0].Key)
}

func (e *evaluation) value(n *Node) *Node {
	switch {
	case n == nil || n.Data:
		return n
	case isCall(n):
		if value := e.call(n, functionNamed(n.Fields[0].Key)); value != nil {
			return inPlaceOf(n, value)
		}
		return nil
	case n.Is(tree.List):
		return e.list(n)
	case n.Is(tree.Map):
		return e.object(n)
	}
	return n
}

func (e *evaluation) list(n *Node) *Node {
	items, splices := make([]*Node, 0, len(n.Items)), e.in.Deployment == nil || !e.in.Deployment.Substituted
	for i, item := range n.Items {
		value := e.value(item)
		switch spliced := splices && value.Is(tree.List) && value.Data; {
		case spliced && e.selected.shifts(n, i):
			e.problems = append(e.problems, shiftedSelection("", item))
			return unknownBecause(n, e.problems[len(e.problems)-1].Cause)
		case spliced:
			items = append(items, value.Items...)
		case value != nil:
			items = append(items, value)
		}
	}
	return withItems(n, items...)
}

func (e *evaluation) object(n *Node) *Node {
	if e.unexpanded(n, n) {
		return unfinished(n, transformKey)
	}
	keyed, known := e.keys(n)
	if !known {
		return unknownBecause(n, "a key is not known")
	}
	fields := make([]tree.Field, 0, len(n.Fields))
	for _, f := range keyed {
		if IsLoopKey(f.Key) {
			return unfinished(n, f.Key)
		}
		if f.Value = e.value(f.Value); f.Value != nil {
			fields = append(fields, f)
		}
	}
	if len(fields) == 0 && len(n.Fields) > 0 && !e.keepEmpty && e.in.Deployment == nil {
		return nil
	}
	return withFields(n, fields)
}

func (e *evaluation) ref(c call) *Node {
	if ref, ok := e.reference(c.node); ok && (!ref.Vague || e.in.Deployment == nil) {
		return e.resolve(ref, c.node)
	}
	return unknownBecause(c.node, "the name in a Ref or an Fn::GetAtt is not known")
}

// reference works out what a Ref or an Fn::GetAtt names. It reports false if the name is not known.
func (e *evaluation) reference(call *Node) (Reference, bool) {
	function, argument := Call(call)
	if function == "Ref" {
		name, ok := e.text(call, argument)
		return Reference{Name: name}, ok
	}
	parts := []*Node{argument}
	if argument.Is(tree.List) {
		parts = argument.Items
	}
	var texts []string
	for _, part := range parts {
		text, ok := e.text(call, part)
		if !ok && len(texts) > 0 {
			return Reference{Name: parseReference(texts[0]).Name, Vague: true}, true
		}
		if !ok {
			return Reference{}, false
		}
		texts = append(texts, text)
	}
	ref := parseReference(strings.Join(texts, "."))
	if ref.Attribute == "" {
		e.misused(call, "!GetAtt Name.Attribute")
		ref.Vague = true
	}
	return ref, true
}

func (e *evaluation) resolve(ref Reference, at *Node) *Node {
	if ref == (Reference{Name: noValue}) {
		return nil
	}
	answer := e.scope.Resolve(ref)
	e.basis.add(reading{ref, answer.State})
	switch answer.State {
	case Known:
		if e.in.grow(answer.Value.Size(), at) {
			return answer.Value
		}
	case NotMine:
		e.fail(diag.UnknownName, at, "", "%s is not defined", ref.Name)
	case NoValue, Failed:
		e.problems = append(e.problems, answer.problem(ref, at))
	}
	return unknown(at)
}

// text evaluates an argument that must be a scalar. It reports false if it is unknown or wrong.
func (e *evaluation) text(call, argument *Node) (string, bool) {
	return e.scalar(call, e.value(argument))
}

func (e *evaluation) scalar(call, value *Node) (string, bool) {
	if !value.IsScalar() && !value.Is(tree.Unknown) {
		fix := ""
		if value.Is(tree.List) {
			fix = `Join it first, with !Join [",", ...], or pick one item with !Select.`
		}
		e.fail(diag.InvalidFunction, call, fix, "%s needs a single value but is given %s", call.Fields[0].Key, kindName(value))
	}
	return value.Scalar(), value.IsScalar()
}

// isList reports whether an argument is a list. Anything else is wrong, unless it is unknown.
func (e *evaluation) isList(call, value *Node) bool {
	if !value.Is(tree.List) && !value.Is(tree.Unknown) {
		e.fail(diag.InvalidFunction, call, "", "%s needs a list but is given %s", call.Fields[0].Key, kindName(value))
	}
	return value.Is(tree.List)
}

// concatenate joins pieces of text within the limits on growth.
func (e *evaluation) concatenate(call *Node, pieces ...tree.Piece) *Node {
	size := 0
	for _, piece := range pieces {
		size += len(piece.Text)
	}
	if size > maxText {
		return e.fail(diag.TooLarge, call, "CloudFormation takes at most 1 MB for a whole template.",
			"%s makes a text longer than %d MB", call.Fields[0].Key, maxText>>20)
	}
	if !e.in.grow(size+len(pieces), call) {
		return unknown(call)
	}
	return tree.Concatenate(pieces...)
}
