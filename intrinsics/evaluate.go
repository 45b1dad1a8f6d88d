package intrinsics

import (
	"fmt"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// Evaluate reduces an expression to a value. Each part that is not known, or
// that has a problem, is a tree.Unknown node in the result. AWS::NoValue removes
// what holds it, and a map that it empties; the result is nil if nothing is left.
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

func (e *evaluation) fail(code Code, at *Node, fix, format string, args ...any) *Node {
	e.problems = append(e.problems, Problem{Code: code, Cause: fmt.Sprintf(format, args...), Fix: fix, Origin: at.Origin})
	return unknown(at)
}

func (e *evaluation) misused(call *Node, form string) *Node {
	return e.fail(diag.InvalidFunction, call, "Write it as "+form+".", "%s has the wrong arguments", call.Fields[0].Key)
}

func (e *evaluation) value(n *Node) *Node {
	switch {
	case n == nil || n.Data:
		return n
	case isCall(n):
		if value := e.call(n); value != nil {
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
	var items []*Node
	for i, item := range n.Items {
		switch value := e.value(item); {
		case value.Is(tree.List) && value.Data && e.selected.shifts(n, i):
			e.problems = append(e.problems, shiftedSelection("", item))
			return unknown(n)
		case value.Is(tree.List) && value.Data:
			items = append(items, value.Items...)
		case value != nil:
			items = append(items, value)
		}
	}
	return withItems(n, items...)
}

func (e *evaluation) object(n *Node) *Node {
	if e.unexpanded(n, n) {
		return unknown(n)
	}
	var fields []tree.Field
	for _, f := range n.Fields {
		if strings.HasPrefix(f.Key, loopPrefix) {
			return unknown(n)
		}
		if f.Value = e.value(f.Value); f.Value != nil {
			fields = append(fields, f)
		}
	}
	if len(fields) == 0 && len(n.Fields) > 0 && !e.keepEmpty {
		return nil
	}
	return withFields(n, fields)
}

func (e *evaluation) call(n *Node) *Node {
	name, argument := Call(n)
	switch name {
	case "Ref", "Fn::GetAtt":
		ref, ok := e.reference(n)
		if !ok {
			return unknown(n)
		}
		return e.resolve(ref, n)
	case "Fn::Sub":
		return e.sub(n, argument)
	case "Fn::If":
		return e.branch(n, argument)
	case "Fn::Join":
		return e.join(n, argument)
	case "Fn::Select":
		return e.selectItem(n, argument)
	case "Fn::Split":
		return e.split(n, argument)
	case "Fn::FindInMap":
		return e.findInMap(n, argument)
	case "Fn::Base64":
		return e.base64(n, argument)
	case "Fn::Cidr":
		return e.cidr(n, argument)
	case "Fn::Length":
		return e.length(n, argument)
	case "Fn::ToJsonString":
		return e.toJSON(n, argument)
	case transformKey:
		return e.object(n)
	case "Fn::GetStackOutput":
		fix := "Look up the other stack with Lookup::CloudFormation::Stack, which takes Region and RoleArn too, and read its Outputs."
		if e.basis != nil {
			return e.fail(diag.InvalidFunction, n, fix, "CloudFormation does not allow %s in a condition", name)
		}
		return e.fail(diag.NotKnownYet, n, fix, "%s cannot be known at change-set time: CloudFormation evaluates it after macros have run", name)
	case "Fn::ImportValue":
		return e.fail(diag.NotKnownYet, n, "Look up the other stack with Lookup::CloudFormation::Stack and read its Outputs.",
			"%s cannot be known at change-set time: CloudFormation evaluates it after macros have run", name)
	case "Fn::GetAZs":
		return e.fail(diag.NotKnownYet, n, "Pass the zone as a parameter, or sort a list of subnets by AvailabilityZone.",
			"%s cannot be known at change-set time: CloudFormation evaluates it after macros have run", name)
	}
	return e.fail(diag.NotKnownYet, n, "Use Ref, Fn::GetAtt, Sub, Join, Select, Split, FindInMap, If, Base64, Cidr, Length or ToJsonString.",
		"%s cannot be evaluated at change-set time", name)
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

// items evaluates an argument that must be a list. It reports false if it is unknown or wrong.
func (e *evaluation) items(call, argument *Node) (*Node, bool) {
	value := e.value(argument)
	if !value.Is(tree.List) && !value.Is(tree.Unknown) {
		e.fail(diag.InvalidFunction, call, "", "%s needs a list but is given %s", call.Fields[0].Key, kindName(value))
	}
	return value, value.Is(tree.List)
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
