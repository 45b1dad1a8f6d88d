package query

import (
	"slices"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// A snapshot holds only those of a stack's outputs that were read, so each can be settled on its own.

// SingleOutputs returns, sorted, the paths that name one output each. It is nil if another path reads them all.
func SingleOutputs(t *catalog.Type, paths []string) []string {
	if slices.Contains(paths, "Outputs") || slices.Contains(paths, props.Everything) {
		return nil
	}
	outputs := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isOutput(t, path) })
	slices.Sort(outputs)
	return slices.Compact(outputs)
}

// withEarlierOutputs adds to properties the outputs that an earlier read settled and this one does not.
func (r *Resource) withEarlierOutputs(properties *tree.Node, earlier *Resource) *tree.Node {
	if !r.typ.HasOutputs || r.settles("Outputs") {
		return properties
	}
	outputs := slices.Clone(properties.Get("Outputs").Elements())
	for _, output := range earlier.Properties.Get("Outputs").Elements() {
		key := output.Get("OutputKey").Scalar()
		if r.settles(outputPrefix+key) || !earlier.settles("Outputs") && !earlier.settles(outputPrefix+key) {
			continue
		}
		if i := slices.IndexFunc(outputs, func(other *tree.Node) bool { return other.Get("OutputKey").Scalar() == key }); i >= 0 {
			outputs[i] = output
		} else {
			outputs = append(outputs, output)
		}
	}
	if len(outputs) == 0 {
		return properties
	}
	return properties.With("Outputs", &tree.Node{Kind: tree.List, Data: true, Items: outputs})
}
