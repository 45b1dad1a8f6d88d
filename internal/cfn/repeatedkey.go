package cfn

import (
	"fmt"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// RepeatedKey reports a repeat where none is allowed.
func RepeatedKey(r tree.Repeat) diag.Diagnostic {
	return diag.Diagnostic{
		Code:  diag.RepeatedKey,
		Line:  int(r.Later.Origin.Line),
		Cause: fmt.Sprintf("duplicate key %q, first on line %d", diag.Clip(r.Later.Key, 80), r.Earlier.Origin.Line),
		Fix:   "Remove or rename one of the two.",
	}
}

// RepeatedKeys reports the repeats that were met while root was read, by line.
//
// CloudFormation takes a repeated key and uses its last value, so that is only worth a warning.
// In a lookup it would drop a filter, and on a lookup's name it would drop a resource: those are errors.
func RepeatedKeys(root *tree.Node, repeats []tree.Repeat) (findings diag.List) {
	if len(repeats) == 0 {
		return nil
	}
	inLookup := map[*tree.Node]bool{}
	root.Any(func(n *tree.Node) bool {
		if !inLookup[n] && IsLookup(n) {
			n.Any(func(part *tree.Node) bool {
				inLookup[part] = true
				return false
			})
		}
		return false
	})
	for _, r := range repeats {
		finding := RepeatedKey(r)
		if !inLookup[r.Later.Value] && !declaresLookup(r.Earlier) && !declaresLookup(r.Later) {
			finding.Warning, finding.Fix = true, "The last value wins, as in CloudFormation: remove the other."
		}
		findings = append(findings, finding)
	}
	return findings.Sorted()
}

// declaresLookup reports whether a field holds a lookup, or is the Type of one.
func declaresLookup(f tree.Field) bool { return tree.NewMap(f).Any(IsLookup) }
