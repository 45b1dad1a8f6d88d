package transform

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/outline"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// Passed has, for each parameter of a nested stack that gets looked-up text, the texts that it may get.
// There are several where the parent's expression cannot be evaluated, or has branches.
type Passed map[string][]*tree.Node

// FollowPassed finds where a template would turn the looked-up text in its parameters into code, as
// when it splits the text and joins it again into a dynamic reference. It does so by rewriting the
// template as if those parameters were lookups, and keeping only the refusals.
//
// It also returns the looked-up text, from those parameters and from the template's own lookups,
// that goes on to each of its nested stacks.
func FollowPassed(ctx context.Context, in Input, out *Output, passed Passed) (refusals diag.List, onward map[string]Passed) {
	if len(passed) == 0 && (len(out.Lookups) == 0 || !outline.AnyEntry(out.Template.Get("Resources"), outline.IsChild)) {
		return nil, nil
	}
	c := &collection{scope: finishedScope(ctx, in, out), expanded: out.Template, conditions: out.Conditions}
	if c.conditions == nil {
		c.conditions = in.Template.Get("Conditions")
	}
	rounds := 1
	for texts := range maps.Values(passed) {
		rounds = max(rounds, len(texts))
	}
	onward = map[string]Passed{}
	for round := range rounds {
		f := follower{collection: c, interpreter: c.interpret(c.valueOf), passed: passed, round: round}
		f.gather(f.rewrite(), onward)
		refusals = append(refusals, f.refusals...)
	}
	return refusals.Distinct(), onward
}

// follower rewrites a template with one of the texts that each parameter may get.
type follower struct {
	*collection
	interpreter *intrinsics.Interpreter
	passed      Passed
	round       int
	refusals    diag.List
}

func (f *follower) parameter(ref intrinsics.Reference) intrinsics.Answer {
	texts, typeName := f.passed[ref.Name], f.Parameters[ref.Name].Get("Type").Scalar()
	// The text of an SSM-typed parameter is only the name of its value.
	if len(texts) == 0 || typeName == "" || ref.Attribute != "" || ref.Vague || strings.HasPrefix(typeName, storedPrefix) {
		return intrinsics.Answer{}
	}
	text := texts[min(f.round, len(texts)-1)]
	if isListType(typeName) {
		return known(intrinsics.SplitList(text))
	}
	return known(text)
}

func (f *follower) rewrite() *tree.Node {
	template := f.expanded
	for _, section := range template.Fields {
		if outline.TakesReferences(section.Key) {
			how := intrinsics.Expansion{
				Path: []string{section.Key}, Scope: intrinsics.ScopeFunc(f.parameter),
				Needed: func(body *tree.Node) bool { return outline.AnyEntry(body, outline.IsChild) }, Within: outline.IsChild,
			}
			expanded := f.interpreter.Expand(section.Value, how)
			template = template.With(section.Key, expanded.Node)
			f.refuse(how.Path, expanded.Problems)
		}
	}
	if len(f.passed) == 0 {
		return template
	}
	w := rewriter{interpreter: f.interpreter, scope: f.parameter}
	template = w.template(template)
	for _, e := range w.entries {
		f.refuse(e.path, e.Problems)
	}
	return template
}

func (f *follower) refuse(path []string, problems []intrinsics.Problem) {
	for _, problem := range problems {
		if problem.Code == diag.UnsafeValue && f.passed[problem.Name] != nil {
			f.refusals = append(f.refusals, diag.Diagnostic{
				Code: problem.Code, Line: int(problem.Origin.Line), Subject: problem.Name, Fix: problem.Fix,
				Cause: "the parent passes looked-up text in this parameter, and " + problem.Cause + " (used in " + impact.PlaceName(path) + ")",
			})
		}
	}
}

// gather adds the looked-up text in the Parameters of a rewritten template's nested stacks.
func (f *follower) gather(template *tree.Node, onward map[string]Passed) {
	outline.EachEntry(template.Get("Resources"), nil, func(child tree.Field, _ []string) {
		if !outline.IsChild(child.Value) {
			return
		}
		for _, parameter := range parameterEntries(child.Value.Get("Properties").Get("Parameters")) {
			if onward[child.Key] == nil {
				onward[child.Key] = Passed{}
			}
			for _, text := range f.textsOf(parameter.Value) {
				if texts := onward[child.Key][parameter.Key]; !slices.ContainsFunc(texts, text.Equal) {
					onward[child.Key][parameter.Key] = append(texts, text)
				}
			}
		}
	})
}

// parameterEntries returns a nested stack's parameters, from both branches of an Fn::If around them.
func parameterEntries(parameters *tree.Node) []tree.Field {
	if function, argument := intrinsics.Call(parameters); function == "Fn::If" && len(argument.Elements()) == 3 {
		return slices.Concat(parameterEntries(argument.Items[1]), parameterEntries(argument.Items[2]))
	}
	return parameters.Entries()
}

// textsOf returns the texts to try for an expression: today's value, if that is known. Since it may not be, or
// may change with a parameter, they also include the looked-up text of each string in it, and all of that joined.
func (f *follower) textsOf(expression *tree.Node) (texts []*tree.Node) {
	var all []tree.Piece
	expression.Any(func(part *tree.Node) bool {
		pieces := slices.DeleteFunc(slices.Clone(part.Pieces()), func(piece tree.Piece) bool { return !piece.Data })
		if len(pieces) > 0 && part != expression {
			texts = append(texts, tree.Concatenate(pieces...))
		}
		all = append(all, pieces...)
		return false
	})
	if len(all) == 0 {
		return nil
	}
	value, _ := f.interpreter.Evaluate(expression, f.interpreter.Scope)
	switch {
	case mentions(value, dynamicReference):
		// That is the author's own, and the nested stack gets what it resolves to.
		return nil
	case value.IsScalar() && value.Data:
		return append(texts, value)
	}
	return append(texts, tree.Concatenate(all...))
}
