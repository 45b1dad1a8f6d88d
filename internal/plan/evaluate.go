package plan

import (
	"cmp"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

const (
	// maxGrowth bounds the bytes that the functions of one template may produce. Nested ones can double them at each level.
	maxGrowth   = 64 << 20
	tooMuchText = "the template's functions make too much text"
	// partCost is charged for each part of a text and each item of a list, on top of its bytes.
	partCost = 16
)

// This file joins a side to the evaluator in package intrinsics. Values go in as
// operands, and results come back in the standard form in which they are compared.

// evaluate reduces an expression as CloudFormation would, but leaves in place what only a deployment can tell.
func (s *side) evaluate(n *tree.Node) *value {
	result, _ := s.evaluator().Evaluate(n, s) // each unknown in it tells its own problem
	return newValue(result, s.unfinished)
}

// condition evaluates the one that an expression names, to true, false or a call. Two such calls can
// still be compared: a condition on a NoEcho parameter that keeps its value is no change.
func (s *side) condition(name *tree.Node) *value {
	result, _ := s.evaluator().Condition(name, s)
	return newValue(result, s.unfinished)
}

// exists evaluates whether a resource or an output is deployed. The entry may be nil.
func (s *side) exists(entry *tree.Node) *value {
	if condition := entry.Get("Condition"); condition != nil {
		return s.condition(condition)
	}
	return newData(tree.NewBool(entry != nil))
}

func (s *side) evaluator() *intrinsics.Interpreter {
	if s.interpreter == nil {
		s.interpreter = &intrinsics.Interpreter{
			Context: s.ctx, Scope: s, Conditions: s.section("Conditions").unrolled, Mappings: cfn.Section(s.root, "Mappings"),
			InKeys:     func(name string) bool { return s.isDeployed && s.lookups[name] != nil },
			Deployment: &intrinsics.Deployment{Call: s.askAWS, Same: s.same, Substituted: !s.isDeployed},
		}
	}
	return s.interpreter
}

// Resolve makes a side the evaluator's scope.
func (s *side) Resolve(ref intrinsics.Reference) intrinsics.Answer {
	result := s.operand(s.resolve(ref.String()))
	if s.lookups[ref.Name] != nil && result.Is(tree.List) {
		// The macro spliced this list into any list around it.
		result.Data = true
	}
	return intrinsics.Answer{State: intrinsics.Known, Value: result}
}

func (s *side) same(a, b *tree.Node) bool {
	// A deployed template has ? for a character that the stack's parameters still show.
	forward, backward := cfn.SameMaskedValue(a, b), cfn.SameMaskedValue(b, a)
	if s.isDeployed && forward != backward {
		s.doubt("a condition or a mapping of the deployed template compares text in which ? stands for a character outside ASCII")
	}
	return forward && backward || s.isDeployed && (forward || backward)
}

func (s *side) askAWS(function string, argument *tree.Node) *tree.Node {
	switch v := newValue(argument, s.unfinished); function {
	case "Fn::ImportValue":
		return s.operand(s.importValue(v))
	case "Fn::GetAZs":
		if len(v.parts()) == 0 {
			v = newText(s.Deployed.Region)
		}
		return s.operand(newCall(function, "only CloudFormation knows the zones that Fn::GetAZs gives", v))
	}
	return s.operand(newUnknown(function + " may give another value at each deployment"))
}

// importValue gives today's value on both sides, since an export cannot change while a stack imports it.
func (s *side) importValue(name *value) *value {
	const function = "Fn::ImportValue"
	if !name.is(literal) {
		return newCall(function, "the name of an imported value is not known", name)
	}
	exports, err := s.Deployed.Exports(s.ctx)
	if err != nil {
		return newCall(function, "the exports cannot be read: "+diag.Of(err).Cause, name)
	}
	if exported, ok := exports[name.text]; ok {
		return newText(exported.Value)
	}
	return newCall(function, "there is no export "+diag.Clip(name.text, 200), name)
}

// operand returns a value for the evaluator. A part that is not evaluated becomes an Unknown that unfinished knows again.
func (s *side) operand(v *value) *tree.Node {
	switch {
	case v == nil:
		return nil
	case v.kind == literal:
		return &tree.Node{Kind: v.jsonType, Text: v.text}
	case v.kind == list, v.kind == object:
		return v.collection(s.operand)
	}
	rest := &tree.Rest{Function: v.text}
	if v.kind < call {
		rest.Function = "Ref"
	}
	s.rests[rest] = v
	return &tree.Node{Kind: tree.Unknown, Rest: rest}
}

// unfinished returns the standard form of an Unknown. Each is converted once, however many expressions share it.
func (s *side) unfinished(n *tree.Node) *value {
	switch rest := n.Rest; {
	case rest == nil && s.interpreter.Overrun() != nil:
		return newUnknown(tooMuchText)
	case rest == nil:
		return newUnknown(cmp.Or(n.Text, "it waits for a lookup that has no answer"))
	case s.rests[rest] != nil:
	case rest.Function == "" || unexpanded(rest.Function) != "":
		return newUnknown(cmp.Or(rest.Why, unexpanded(rest.Function)))
	default:
		arguments := make([]*value, len(rest.Arguments))
		for i, argument := range rest.Arguments {
			arguments[i] = newValue(argument, s.unfinished)
		}
		if rest.Function == "Fn::Join" && arguments[1].is(list) {
			s.rests[rest] = s.join(arguments[0], arguments[1].items)
		} else {
			s.rests[rest] = newCall(rest.Function, "", arguments...)
		}
	}
	return s.rests[n.Rest]
}

// join returns the parts of a text as one flat row, however its joins were nested.
func (s *side) join(separator *value, items []*value) *value {
	parts := make([]*value, 0, 2*len(items))
	for i, item := range items {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, item)
	}
	for _, part := range parts {
		if part.is(list) || part.is(object) {
			return newUnknown("a list or an object stands where text is needed")
		}
		if s.grown += part.size(); s.grown > maxGrowth {
			return newUnknown(tooMuchText)
		}
	}
	return newJoined(parts)
}

// unexpanded says why a key stands for entries that are not known. It is "" for an ordinary key.
func unexpanded(key string) string {
	switch {
	case key == "Fn::Transform":
		return "what an Fn::Transform supplies is not known"
	case intrinsics.IsLoopKey(key):
		return "the list of " + key + " is not known"
	}
	return ""
}
