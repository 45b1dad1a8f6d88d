package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// TagPrefix starts the path of a tag, whatever the type calls its tags.
const TagPrefix = "Tags."

const outputPrefix = "Outputs."

func tagProperty(t *catalog.Type) string { return cmp.Or(t.Tags, "Tags") }

func isOutput(t *catalog.Type, path string) bool {
	return t.HasOutputs && strings.HasPrefix(path, outputPrefix)
}

// isKeyed reports whether the path holds values that are read by key, however they are stored.
func isKeyed(t *catalog.Type, path string) bool {
	return path == "Tags" || t.HasOutputs && path == "Outputs"
}

// stored returns the path, without indexes, of the property in which a path's value is kept.
func stored(t *catalog.Type, path string) string {
	switch {
	case props.Under(path, "Tags"):
		return tagProperty(t)
	case isOutput(t, path):
		return "Outputs"
	}
	return props.Plain(path)
}

// topLevel returns the top-level property that a path starts in.
func topLevel(t *catalog.Type, path string) string {
	name, _, _ := strings.Cut(stored(t, path), ".")
	return name
}

// TopLevel returns the top-level properties that paths start in, sorted.
func TopLevel(t *catalog.Type, paths []string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = topLevel(t, path)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func describe(t *catalog.Type, path string) props.Description {
	d := props.Describe(t.Root, stored(t, path))
	switch {
	case d.Property != nil && (strings.HasPrefix(path, TagPrefix) || isOutput(t, path)):
		return props.Description{Property: &catalog.Property{Kind: catalog.Scalar}}
	case props.Under(path, "Tags"):
		return d
	}
	return props.Describe(t.Root, path)
}

const secretFix = "No secret may reach a template: have CloudFormation fetch it with a dynamic reference, or name something else."

// forbidden says why a path can never be read, if so.
func forbidden(t *catalog.Type, path string, at tree.Origin) (diag.Diagnostic, bool) {
	plain := stored(t, path)
	covers := func(parent string) bool { return props.Under(plain, parent) }
	switch {
	case slices.Contains(strings.Split(path, "."), "") && (!strings.HasPrefix(path, TagPrefix) || path == TagPrefix):
		return finding(diag.InvalidLookup, at, "Write it as Name or Name.Inner.", "%q is not a path", path), true
	case slices.ContainsFunc(t.Secrets, covers):
		return finding(diag.Secret, at, secretFix, "%s of %s is a secret", path, t.Name), true
	case !slices.ContainsFunc(t.WriteOnly, covers):
		return diag.Diagnostic{}, false
	}
	fix := "Use another property."
	if slices.Contains(slices.Concat(t.ListInputs...), plain) {
		fix = "To list under that parent, put it in ResourceModel."
	}
	return finding(diag.HiddenData, at, fix, "%s of %s is write-only: AWS never returns it", path, t.Name), true
}

func unknownProperty(t *catalog.Type, path string, d props.Description, at tree.Origin) diag.Diagnostic {
	if props.Under(path, "Tags") {
		return finding(diag.UnknownProperty, at, "Use Match or Identifier.", "%s has no tags", t.Name)
	}
	return finding(diag.UnknownProperty, at, strayFix(d), "%s has no property %s", t.Name, diag.Clip(path, 100))
}

func strayFix(d props.Description) string {
	switch {
	case slices.Contains(Operators(), d.Stray):
		return oneOperatorFix
	case len(d.Choices) == 0:
		return "Nothing lies inside that value."
	}
	return diag.Suggest(d.Stray, d.Choices, "The names there are "+diag.Some(d.Choices, 30)+".")
}

// path checks a path that the lookup names.
func (p *parser) path(path string, at tree.Origin) props.Description {
	if refusal, refused := forbidden(p.Type, path, at); refused {
		p.findings = append(p.findings, refusal)
		return props.Description{}
	}
	d := describe(p.Type, path)
	if d.Property == nil && !slices.ContainsFunc(p.Doubts, func(doubt Doubt) bool { return props.Under(path, doubt.Path) }) {
		doubt := Doubt{path, unknownProperty(p.Type, path, d, at)}
		if props.Under(path, "Tags") {
			doubt.Path = "Tags"
		}
		p.Doubts = append(p.Doubts, doubt)
	}
	return d
}
