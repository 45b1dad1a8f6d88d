package cfn

import (
	"github.com/datalookup/datalookup/intrinsics"
)

// Consulted runs an evaluation and returns the names that it depended on, each once and in the order of first use.
// That includes those in conditions, apart from a condition that the interpreter had already decided.
func Consulted(in *intrinsics.Interpreter, scope intrinsics.Scope, evaluate func(intrinsics.Scope)) (names []string) {
	seen := map[string]bool{}
	noting := func(scope intrinsics.Scope) intrinsics.Scope {
		return intrinsics.ScopeFunc(func(ref intrinsics.Reference) intrinsics.Answer {
			if !seen[ref.Name] {
				seen[ref.Name], names = true, append(names, ref.Name)
			}
			return scope.Resolve(ref)
		})
	}
	own := in.Scope
	defer func() { in.Scope = own }()
	in.Scope = noting(own)
	evaluate(noting(scope))
	return names
}
