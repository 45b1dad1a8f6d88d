package catalog

import (
	"slices"
	"strings"
)

// mended returns a schema's paths with the type's Mends applied.
func mended(typeName string, paths []string) []string {
	mends := FactsOf(typeName).Mends
	for i, path := range paths {
		if meant, stray := mends[path]; stray {
			paths[i] = meant
		}
	}
	return sorted(slices.DeleteFunc(paths, func(path string) bool { return path == "" }))
}

// StrayPaths returns those of a schema's pointers that name no property. Such a pointer protects nothing.
func (t *Type) StrayPaths() []string {
	paths := slices.Concat(t.Identifier, slices.Concat(t.Secondary...), t.WriteOnly, t.Replacing, t.MayReplace)
	return sorted(slices.DeleteFunc(paths, t.Has))
}

// Has reports whether a path names a property, or lies inside one whose shape is open.
func (t *Type) Has(path string) bool {
	at := t.Root
	for step := range strings.SplitSeq(path, ".") {
		if at.Kind == List {
			at = at.Item
		}
		if at.Kind != Object {
			return at.Kind != Scalar
		}
		if at = at.Fields[step]; at == nil {
			return false
		}
	}
	return true
}
