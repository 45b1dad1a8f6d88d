package impact

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/outline"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// GuardName is that of the rule which holds a rendered template to the parameters that it was rendered with.
const GuardName = "DataLookupRendered"

// DependsOn returns the parameters that the value of an expression depends on.
func (a *Analysis) DependsOn(expression *tree.Node) []string {
	// A new interpreter has decided no condition yet, and so asks for all that one needs.
	in := a.interpret(a.subject.Scope)
	names := outline.Consulted(in, in.Scope, func(scope intrinsics.Scope) { in.Evaluate(expression, scope) })
	return slices.DeleteFunc(names, func(name string) bool { return a.names.Parameters[name] == nil })
}

// Guard returns the rule that holds some parameters to their values, or nil if there is nothing to hold.
// For a parameter of an SSM type, storedName gives the name that its value was read under.
// The warnings say where a rule cannot hold all of a value.
func (a *Analysis) Guard(parameters []string, storedName func(parameter string) string) (rule *tree.Node, warnings diag.List) {
	var assertions []*tree.Node
	for _, name := range parameters {
		if a.names.Parameters[name] == nil {
			// No source says that a rule can test AWS::StackName, and one that cannot would stop every deployment.
			warnings = append(warnings, diag.Diagnostic{
				Code: diag.NotGuarded, Warning: true, Subject: name, Cause: "it decided a lookup, and the rule " + GuardName + " does not hold it",
				Fix: "Deploy to the stack that you rendered for, or use a parameter in its place.",
			})
			continue
		}
		ref := call("Ref", tree.NewString(name))
		value, known := a.Value(ref)
		if !known || value == nil {
			continue
		}
		warn := func(cause string) {
			warnings = append(warnings, diag.Diagnostic{
				Code: diag.NotGuarded, Warning: true, Subject: name, Line: int(a.names.Parameters[name].Origin.Line),
				Cause: cause, Fix: "Deploy with the value that you rendered with.",
			})
		}
		var test *tree.Node
		switch stored := strings.HasPrefix(a.names.Parameters[name].Get("Type").Scalar(), "AWS::SSM::Parameter::Value<"); {
		case stored && value.Is(tree.List):
			warn("the rule " + GuardName + " cannot hold a list that is stored in SSM")
			continue
		case stored:
			// AWS does not say whether a rule sees the name or the value.
			test = call("Fn::Contains", tree.NewList(tree.NewList(tree.NewString(storedName(name)), value), ref))
		case value.Is(tree.List):
			if len(value.Items) > 1 && a.readsInOrder(name) {
				warn("the rule " + GuardName + " holds this list to its items, but a rule cannot test their order")
			}
			test = call("Fn::And", tree.NewList(call("Fn::EachMemberIn", tree.NewList(ref, value)), call("Fn::EachMemberIn", tree.NewList(value, ref))))
		default:
			test = call("Fn::Equals", tree.NewList(ref, value))
		}
		description := "The lookups in this template were answered for another value of " + name + ". Render it again."
		assertions = append(assertions, tree.NewMap().With("Assert", test).With("AssertDescription", tree.NewString(description)))
	}
	if len(assertions) == 0 {
		return nil, warnings
	}
	return tree.NewMap().With("Assertions", tree.NewList(assertions...)), warnings
}

// readsInOrder reports whether the order of a list parameter could matter. It cannot in a filter or a loop.
func (a *Analysis) readsInOrder(parameter string) bool {
	refersToIt := func(n *tree.Node) bool { return n.Get("Ref").Scalar() == parameter || n.Get("Ref").Is(tree.Map) }
	keepsOrder := func(f tree.Field) bool {
		function := strings.HasPrefix(f.Key, "Fn::") && f.Key != "Fn::If" && !strings.HasPrefix(f.Key, "Fn::ForEach::")
		return (function || f.Key == "Default" || f.Key == "ResourceModel") && f.Value.Any(refersToIt)
	}
	return a.subject.Written.With("Rules", nil).Any(func(n *tree.Node) bool { return slices.ContainsFunc(n.Fields, keepsOrder) })
}

func call(function string, argument *tree.Node) *tree.Node {
	return tree.NewMap().With(function, argument)
}
