package transform

import (
	"context"
	"maps"
	"slices"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// Passed has the looked-up text that comes into a template from another, by the name that reads it:
// a parameter, or an output of a nested stack, as in Network.Outputs.Name.
// A name has several texts where the other template's expression cannot be evaluated, or has branches.
type Passed map[string][]*tree.Node

// Add adds the texts that a name does not have yet, and reports whether there were any.
func (p Passed) Add(name string, texts []*tree.Node) (added bool) {
	for _, text := range texts {
		if !slices.ContainsFunc(p[name], text.Equal) {
			p[name], added = append(p[name], text), true
		}
	}
	return added
}

// Onward is the looked-up text that leaves a template.
type Onward struct {
	// Children has what each nested stack is passed, by its logical ID. One that gets none has no entry.
	Children map[string]Passed
	// Outputs is by the name of the output.
	Outputs Passed
}

// FollowPassed finds where a template would turn the looked-up text that it is passed into code, as
// when it splits the text and joins it again into a dynamic reference. It does so by rewriting the
// template as if those names were lookups, and keeping only the refusals.
//
// It also returns the looked-up text, from those names and from the template's own lookups, that goes on
// to its nested stacks and, if it is nested itself, to its parent.
func FollowPassed(ctx context.Context, in Input, out *Output, passed Passed, nested bool) (refusals diag.List, onward Onward) {
	leadsOut := nested && out.Template.Get("Outputs") != nil || cfn.AnyEntry(out.Template.Get("Resources"), cfn.IsChild)
	if len(passed) == 0 && (len(out.Lookups) == 0 || !leadsOut) {
		return nil, onward
	}
	c := &collection{scope: finishedScope(ctx, in, out), expanded: out.Template, conditions: out.Conditions}
	if c.conditions == nil {
		c.conditions = cfn.Section(in.Template, "Conditions")
	}
	rounds := 1
	for texts := range maps.Values(passed) {
		rounds = max(rounds, len(texts))
	}
	onward = Onward{Children: map[string]Passed{}, Outputs: Passed{}}
	for round := range rounds {
		f := follower{collection: c, interpreter: c.interpret(c.valueOf), passed: passed, round: round}
		f.gather(f.rewrite(), onward)
		f.checkLookups()
		f.checkNoEcho()
		refusals = append(refusals, f.refusals...)
	}
	return refusals.Distinct(), onward
}

// follower rewrites a template with one of the texts that each name may get.
type follower struct {
	*collection
	interpreter *intrinsics.Interpreter
	passed      Passed
	round       int
	refusals    diag.List
}

func (f *follower) parameter(ref intrinsics.Reference) intrinsics.Answer {
	texts, declared := f.passed[ref.String()], cfn.Parameter{Node: f.Parameters[ref.Name]}
	// The text of an SSM-typed parameter is only the name of its value.
	if len(texts) == 0 || declared.Type() == "" && ref.Attribute == "" || ref.Vague || declared.Stored() {
		return intrinsics.Answer{}
	}
	text := texts[min(f.round, len(texts)-1)]
	if declared.GivesList() {
		return known(intrinsics.SplitList(text))
	}
	return known(text)
}

func (f *follower) rewrite() *tree.Node {
	template := f.expanded
	for _, section := range template.Fields {
		if cfn.TakesReferences(section.Key) {
			how := intrinsics.Expansion{
				Path: []string{section.Key}, Scope: intrinsics.ScopeFunc(f.parameter),
				Needed: func(body *tree.Node) bool { return cfn.AnyEntry(body, cfn.IsChild) }, Within: cfn.IsChild,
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
	types := catalog.Types{}
	for _, e := range w.entries {
		f.refuse(e.path, e.Problems)
		for _, use := range e.Uses {
			if len(e.path) == 2 && impact.FillsPassword(types, template.Get(e.path[0]).Get(e.path[1]), use) && !f.noEcho(use.Name) {
				f.refusePassword(use.Name, use.Origin, "it holds looked-up text, which may not fill a password of "+impact.PlaceName(e.path))
			}
		}
	}
	return template
}

func (f *follower) noEcho(name string) bool {
	declared := cfn.Parameter{Node: f.Parameters[name]}
	return declared.NoEcho() && !declared.Stored()
}

// checkNoEcho refuses looked-up text in a NoEcho parameter, since the parent's template would show it.
func (f *follower) checkNoEcho() {
	for _, name := range slices.Sorted(maps.Keys(f.passed)) {
		if f.noEcho(name) {
			f.refusePassword(name, f.Parameters[name].Origin, "the parent passes looked-up text in this NoEcho parameter, so the secret would stand in the parent's template")
		}
	}
}

func (f *follower) refusePassword(name string, at tree.Origin, cause string) {
	f.refusals = append(f.refusals, diag.Diagnostic{Code: diag.Secret, Line: int(at.Line), Subject: name, Cause: cause, Fix: impact.PasswordFix})
}

func (f *follower) refuse(path []string, problems []intrinsics.Problem) {
	for _, problem := range problems {
		source := "the parent passes looked-up text in this parameter"
		if f.passed[problem.Subject] == nil {
			source = "this nested stack gives looked-up text in an output"
		}
		if problem.Code == diag.UnsafeValue && problem.Subject != "" {
			problem.Cause = source + ", and " + problem.Cause + " (used in " + impact.PlaceName(path) + ")"
			f.refusals = append(f.refusals, problem.Diagnostic)
		}
	}
}

// checkLookups refuses passed text that the template's own lookups would have to escape. The command does
// escape it, but to the macro a parameter is the author's own text, so a deployment would get another answer.
func (f *follower) checkLookups() {
	if len(f.passed) == 0 {
		return
	}
	scope := intrinsics.ScopeFunc(func(ref intrinsics.Reference) intrinsics.Answer {
		if answer := f.parameter(ref); answer.State == intrinsics.Known {
			return answer
		}
		answer := f.valueOf(ref)
		switch {
		case answer.State != intrinsics.Known:
			// What it comes to makes no difference to the text beside it.
			return known(tree.NewString("unknown"))
		case f.find(ref.Name) != nil && !f.computedFromPassed(f.find(ref.Name), map[*lookup]bool{}):
			// The macro escapes this text itself, so it loses its mark here.
			answer.Value, _ = tree.ParseJSON(answer.Value.JSON())
		}
		return answer
	})
	for _, l := range f.lookups {
		properties, _ := f.interpreter.Evaluate(l.body.Get("Properties"), scope)
		if name := query.Escaped(properties); name != "" && !l.Skipped {
			f.refusals = append(f.refusals, diag.Diagnostic{
				Code: diag.UnsafeValue, Line: l.Line, Subject: l.Name,
				Cause: "the parent passes looked-up text that would act as code in " + name + ": the macro cannot tell it from your own text",
				Fix:   "Compare it as a plain value in Match or Tags, or look it up in this template.",
			})
		}
	}
}

// computedFromPassed reports whether a lookup is a Lookup::Values that reads passed text, which the macro takes for the author's.
func (f *follower) computedFromPassed(l *lookup, seen map[*lookup]bool) (reads bool) {
	if l == nil || !l.Computed || seen[l] {
		return false
	}
	seen[l] = true
	f.interpreter.References(l.body, nil, func(ref intrinsics.Reference, _ tree.Origin) {
		reads = reads || len(f.passed[ref.String()]) > 0 || f.computedFromPassed(f.find(ref.Name), seen)
	})
	return reads
}

// gather adds the looked-up text in a rewritten template's outputs, and in the Parameters of its nested stacks.
func (f *follower) gather(template *tree.Node, onward Onward) {
	cfn.EachEntry(template.Get("Outputs"), nil, func(output tree.Field, _ []string) {
		onward.Outputs.Add(output.Key, f.textsOf(output.Value.Get("Value")))
	})
	cfn.EachEntry(template.Get("Resources"), nil, func(child tree.Field, _ []string) {
		if !cfn.IsChild(child.Value) {
			return
		}
		for _, parameter := range parameterEntries(child.Value.Get("Properties").Get("Parameters")) {
			texts := f.textsOf(parameter.Value)
			if len(texts) > 0 && onward.Children[child.Key] == nil {
				onward.Children[child.Key] = Passed{}
			}
			onward.Children[child.Key].Add(parameter.Key, texts)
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
