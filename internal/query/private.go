package query

import (
	"github.com/datalookup/datalookup/internal/catalog"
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
	if value != nil && len(catalog.FactsOf(typeName).Private) > 0 || catalog.HoldsCredential(value) {
		return NotShown
	}
	return Show(value)
}
