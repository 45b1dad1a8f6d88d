package impact

import (
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// DependsOn returns the parameters that the value of an expression depends on. AWS::StackName counts as one.
func (a *Analysis) DependsOn(expression *tree.Node) []string {
	// A new interpreter has decided no condition yet, and so asks for all that one needs.
	in := a.interpret(a.subject.Scope)
	names := cfn.Consulted(in, in.Scope, func(scope intrinsics.Scope) { in.Evaluate(expression, scope) })
	return slices.DeleteFunc(names, func(name string) bool { return a.names.Parameters[name] == nil && name != "AWS::StackName" })
}
