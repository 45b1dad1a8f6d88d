package transform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// computedReferences returns the references that are left with a function in them.
// A name that is not known is "", and an attribute that is not known is "*".
func computedReferences(template *tree.Node) (computed []intrinsics.Reference) {
	template.Any(func(n *tree.Node) bool {
		switch name, argument := intrinsics.Call(n); {
		case name == "Ref" && argument.Is(tree.Map):
			computed = append(computed, intrinsics.Reference{})
		case name == "Fn::GetAtt" && len(argument.Elements()) == 2 && (argument.Items[0].Is(tree.Map) || argument.Items[1].Is(tree.Map)):
			computed = append(computed, intrinsics.Reference{Name: argument.Items[0].Scalar(), Attribute: attributeIn(argument.Items[1])})
		}
		return false
	})
	return computed
}

// attributeIn returns a written attribute, or what follows the member in !Sub ${Id}.Attribute.
func attributeIn(n *tree.Node) string {
	_, rest, ok := strings.Cut(n.Get("Fn::Sub").Scalar(), "}.")
	if ok && !strings.Contains(rest, "{") {
		return rest
	}
	return cmp.Or(n.Scalar(), props.Everything)
}

// withComputed adds to a lookup's attributes those that may be asked of it once the loops are unrolled, which a policy must allow too.
func (l *lookup) withComputed(attributes []string, computed []intrinsics.Reference) []string {
	for _, ref := range computed {
		meant := ref.Name == l.Name || ref.Name == "" && l.pattern != nil
		if meant && l.Query != nil && (ref.Attribute == props.Everything || l.Query.NotInCatalog(ref.Attribute) == nil) {
			attributes = append(attributes, ref.Attribute)
		}
	}
	slices.Sort(attributes)
	return slices.Compact(attributes)
}
