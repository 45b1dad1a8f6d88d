package transform

import (
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
)

// withDefaults opens what a check only warns of, since a deployment may pass other values.
const withDefaults = "with the parameters' defaults, "

// excuseDefaults turns into warnings the mistakes that a loop makes only when it runs over a parameter's Default.
// An empty Default for a list of names, say, gives one lookup with an empty Identifier.
func excuseDefaults(ctx context.Context, in Input, out *Output) {
	written, passed := cfn.Declared(in.Template), in.Parameters
	in.Parameters = intrinsics.ScopeFunc(func(ref intrinsics.Reference) (answer intrinsics.Answer) {
		if passed != nil {
			answer = passed.Resolve(ref)
		}
		if answer.State == intrinsics.NotMine && written.Parameters[ref.Name] != nil {
			return unknown()
		}
		return answer
	})
	regardless := newRun(ctx, in).rounds().Diagnostics
	for i, d := range out.Diagnostics {
		index := written.LookupIndex(d.Subject)
		fromLoop := d.Code == diag.InvalidLoop || index >= 0 && written.Lookups[index].Pattern != nil
		if fromLoop && !d.Warning && !slices.ContainsFunc(regardless, func(other diag.Diagnostic) bool { return other.Code == d.Code && other.Line == d.Line }) {
			out.Diagnostics[i].Warning, out.Diagnostics[i].Cause = true, withDefaults+d.Cause
		}
	}
}
