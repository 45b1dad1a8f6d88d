package query

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/tree"
)

// NotShown stands in a message for an SSM value or a stack's output, since people keep secrets in those.
const NotShown = "(not shown)"

// Show returns the value at a path as a message may quote it.
func (r *Resource) Show(path string) string {
	if r.Value(path) != nil && r.typ.IsPrivate(path) {
		return NotShown
	}
	return Show(r.Value(path))
}

// ShowDerived is Show for a value that may have been computed from any property of a type.
func ShowDerived(typeName string, value *tree.Node) string {
	if value != nil && (typeName == cfn.ValuesType || len(catalog.FactsOf(typeName).Private) > 0) || catalog.HoldsCredential(value) {
		return NotShown
	}
	return Show(value)
}

// MayBePrivate reports whether a recorded attribute is an SSM value or a stack's output, or may be computed from one.
func MayBePrivate(typeName, attribute string) bool {
	facts := catalog.FactsOf(typeName)
	if len(facts.Private) == 0 {
		return typeName == cfn.ValuesType
	}
	t, found := catalog.Find(typeName)
	return facts.IsPrivate(attribute) || !found || !slices.ContainsFunc(strings.Split(attribute, "."), func(step string) bool {
		return t.Root.Fields[step] != nil || step == "Ref" || step == "Lookup" || step == "Tags"
	})
}
