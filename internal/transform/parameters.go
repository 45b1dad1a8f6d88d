package transform

import (
	"context"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

const (
	stackName        = "AWS::StackName"
	dynamicReference = "{{resolve:"
)

// parameters gives the values of parameters and pseudo parameters. The few that take a call are fetched on first use.
type parameters struct {
	Input
	ctx      context.Context
	resolver *resolver.Resolver
	answers  map[string]intrinsics.Answer
	// defaulted has the parameters that were needed and took their Default.
	defaulted map[string]bool
	// decisive has those that were needed and had a value.
	decisive map[string]bool
	// stored has the parameters that were needed and whose value is in the parameter store, each with what it was given or nil.
	stored map[string]*tree.Node
	// unsplit has the values that were found, before a list was split and its items trimmed.
	unsplit map[string]*tree.Node
}

func newParameters(ctx context.Context, in Input) *parameters {
	return &parameters{
		Input: in, ctx: ctx, resolver: resolver.New(in.Source, in.Region),
		decisive: map[string]bool{}, answers: map[string]intrinsics.Answer{}, defaulted: map[string]bool{}, stored: map[string]*tree.Node{},
		unsplit: map[string]*tree.Node{},
	}
}

func (g *parameters) declaration(name string) cfn.Parameter { return cfn.ParameterOf(g.Template, name) }

func (g *parameters) passed(name string) intrinsics.Answer {
	if g.Parameters == nil {
		return intrinsics.Answer{}
	}
	return g.Parameters.Resolve(intrinsics.Reference{Name: name})
}

// atHand answers for the parameters that take no call.
func (g *parameters) atHand(ref intrinsics.Reference) intrinsics.Answer {
	if declared := g.declaration(ref.Name); declared.Node == nil || declared.Stored() {
		return intrinsics.Answer{}
	}
	return g.find(ref.Name)
}

// concealed refuses a NoEcho parameter, and is the zero Answer for any other.
func concealed(name string, declaration cfn.Parameter) intrinsics.Answer {
	if !declaration.NoEcho() {
		return intrinsics.Answer{}
	}
	return failed(diag.Secret, "parameter "+name+" is NoEcho, so a macro may be given a mask, and must not show the value",
		"Use a parameter that is not NoEcho.")
}

// value answers for a parameter on which the result depends.
func (g *parameters) value(name string) intrinsics.Answer {
	answer := g.find(name)
	if answer.State == intrinsics.Known {
		g.decisive[name] = true
	}
	return answer
}

func (g *parameters) find(name string) intrinsics.Answer {
	declaration := g.declaration(name)
	if refusal := concealed(name, declaration); refusal.State == intrinsics.Failed {
		return refusal
	}
	answer := g.passed(name)
	if fallback := declaration.Default(); answer.State == intrinsics.NotMine && fallback != nil {
		answer = known(fallback)
		g.defaulted[name] = true
	}
	if _, ok := g.answers[name]; !ok {
		g.answers[name] = g.typed(name, declaration, answer)
	}
	return g.answers[name]
}

// typed turns what was passed into what Ref gives.
func (g *parameters) typed(name string, declaration cfn.Parameter, answer intrinsics.Answer) intrinsics.Answer {
	stored := declaration.Stored()
	if stored {
		g.stored[name] = answer.Value
	}
	switch {
	case g.offline() && stored && !g.StoredNames && g.passed(name).State == intrinsics.Known:
		// It is the stored value itself.
	case g.offline() && (stored || answer.State == intrinsics.NotMine):
		return unknown()
	case answer.State == intrinsics.NotMine:
		return failed(diag.InvalidParameter, "parameter "+name+" has no value", "Give it one, as in -p "+name+"=VALUE, or a Default.")
	case answer.State != intrinsics.Known:
		return answer
	case mentions(answer.Value, "{{IntrinsicFunction:", "{{changeSet:"):
		return failed(diag.NotKnownYet, "parameter "+name+" is not known yet in this nested change set", "Look up in the parent stack, and pass the value down.")
	case mentions(answer.Value, dynamicReference):
		return failed(diag.InvalidParameter, "parameter "+name+" holds a dynamic reference, which CloudFormation resolves after macros have run", dynamicFix)
	case stored:
		if answer = g.fromStore(name, declaration, answer.Value); answer.State != intrinsics.Known {
			return answer
		}
	}
	g.unsplit[name] = answer.Value
	if answer.Value.IsScalar() && answer.Value.Data && !stored {
		// A parent passed looked-up text, which stays marked as such.
		text := tree.Concatenate(answer.Value.Pieces()...)
		if declaration.GivesList() {
			text = intrinsics.SplitList(text)
		}
		return known(text)
	}
	return asStrings(name, answer.Value, declaration.GivesList())
}

const dynamicFix = "Read an SSM parameter with Lookup::SSM::Parameter instead."

func mentions(n *tree.Node, markers ...string) bool {
	return n.Any(func(part *tree.Node) bool {
		return slices.ContainsFunc(markers, func(marker string) bool { return strings.Contains(part.Text, marker) })
	})
}

// asStrings gives a string or a list of strings, since Ref gives no number even for a Number parameter.
func asStrings(name string, value *tree.Node, list bool) intrinsics.Answer {
	if value.IsScalar() && !list {
		return known(tree.NewString(value.Text))
	}
	if value.IsScalar() {
		return known(tree.NewStrings(cfn.SplitList(value.Text)))
	}
	if !value.Is(tree.List) || slices.ContainsFunc(value.Items, func(item *tree.Node) bool { return !item.IsScalar() }) {
		return failed(diag.InvalidParameter, "parameter "+name+" is neither a single value nor a list of them", "")
	}
	return known(tree.NewList(value.Items...).Map(func(item *tree.Node) *tree.Node { return tree.NewString(strings.TrimSpace(item.Text)) }))
}
