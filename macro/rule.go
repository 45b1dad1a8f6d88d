package macro

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/transform/rule"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// heldParameters names, sorted, those that "use previous template" must not change, since that does not run the macro.
// It cannot change the stack's name, account or region.
func (r Request) heldParameters(template *tree.Node, decisive []string) []string {
	names := slices.Concat(decisive, r.behindSettings(template))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		// A number has lost its spelling: a rule that wanted 1.1 would refuse the 1.10 that was given.
		isNumber := func(n *tree.Node) bool { return n.Is(tree.Number) }
		return name == rule.StackName || r.parameter(intrinsics.Reference{Name: name}).Value.Any(isNumber)
	})
}

// behindSettings names the parameters that seem to decide a setting. CloudFormation has evaluated the settings, so only a
// value can tell: it is a whole setting, or the account or the name in the RoleArn. Any other part of a setting
// may match by chance, as 1 does in eu-west-1, and so counts only for a parameter that nothing else reads.
func (r Request) behindSettings(template *tree.Node) (names []string) {
	settings := r.settings().With("StackName", nil)
	role := settings.Get("RoleArn").Scalar()
	var parts []string
	for _, setting := range settings.Entries() {
		parts = append(parts, setting.Value.Scalar())
	}
	if fields := strings.Split(role, ":"); len(fields) == 6 {
		parts = append(parts, fields[4], fields[5][strings.LastIndex(fields[5], "/")+1:])
	}
	for _, declared := range template.Get("Parameters").Entries() {
		value := r.parameter(intrinsics.Reference{Name: declared.Key}).Value.Scalar()
		within := func(part string) bool { return strings.Contains(part, value) }
		if value != "" && (slices.Contains(parts, value) || slices.ContainsFunc(parts, within) && !reads(template, declared.Key)) {
			names = append(names, declared.Key)
		}
	}
	return names
}

func reads(template *tree.Node, parameter string) bool {
	return template.Any(func(n *tree.Node) bool {
		return n.Get("Ref").Scalar() == parameter || strings.Contains(n.Text, "${"+parameter+"}")
	})
}
