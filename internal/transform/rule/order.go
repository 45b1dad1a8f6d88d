package rule

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// readsInOrder reports whether the order of a list parameter, or a repeated item, could matter to an answer.
// It cannot in a filter or a loop.
func readsInOrder(template *tree.Node, parameter string) bool {
	refersToIt := func(n *tree.Node) bool { return n.Get("Ref").Scalar() == parameter || n.Get("Ref").Is(tree.Map) }
	inFunction := func(f tree.Field) bool {
		return strings.HasPrefix(f.Key, "Fn::") && f.Key != "Fn::If" && !intrinsics.IsLoopKey(f.Key) && f.Value.Any(refersToIt)
	}
	outsideFilter := func(property tree.Field) bool {
		return !slices.Contains([]string{"Tags", "Match", "Owners"}, property.Key) && property.Value.Any(refersToIt)
	}
	return template.With("Rules", nil).Any(func(n *tree.Node) bool {
		return slices.ContainsFunc(n.Fields, inFunction) || cfn.IsLookup(n) && slices.ContainsFunc(n.Get("Properties").Entries(), outsideFilter)
	})
}
