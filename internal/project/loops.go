package project

import (
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// checkLoops finds a repeated key, or too much growth, in the loops that the transform leaves to CloudFormation.
// What only follows from a parameter's Default is a warning, since a deployment may give another value.
func (s *Stack) checkLoops(ctx context.Context, given intrinsics.Scope, known diag.List) diag.List {
	reported := slices.ContainsFunc(known, func(d diag.Diagnostic) bool { return d.Code == diag.InvalidLoop || d.Code == diag.TooLarge })
	if reported || !s.Output.Template.Any(intrinsics.HoldsLoop) {
		return nil
	}
	for _, withDefaults := range []bool{false, true} {
		in := &intrinsics.Interpreter{Context: ctx, Conditions: s.Output.Template.Get("Conditions"), Mappings: s.Root.Get("Mappings")}
		in.Scope = intrinsics.ScopeFunc(func(ref intrinsics.Reference) intrinsics.Answer {
			declared := s.declaration(ref.Name)
			if declared.Node == nil || declared.Stored() || declared.NoEcho() || ref.Vague {
				return unknown()
			}
			answer := given.Resolve(ref)
			if answer.State == intrinsics.NotMine && withDefaults && declared.Default() != nil {
				answer = intrinsics.Answer{State: intrinsics.Known, Value: declared.Default()}
			}
			if answer.State != intrinsics.Known {
				return unknown()
			} else if declared.GivesList() {
				answer.Value = tree.NewStrings(declared.Items(answer.Value))
			}
			return answer
		})
		for _, section := range []string{"Conditions", "Resources", "Outputs"} {
			if _, fault := in.ExpandAll(s.Output.Template.Get(section), section); fault != nil {
				if fault.Warning = withDefaults; withDefaults {
					fault.Cause = "with the parameters' defaults, " + fault.Cause
				}
				return diag.List{*fault}
			}
		}
	}
	return nil
}
