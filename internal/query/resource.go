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

// Resource is what is known of one resource. It is shared between lookups, and never changed.
type Resource struct {
	Identifier string
	Properties *tree.Node
	// Tags maps key to value.
	Tags *tree.Node

	typ      *catalog.Type
	complete bool
	settled  []string
	removed  []string
	// nulls has the AlwaysPresent properties that the resource is known to lack.
	nulls []string
}

// Reading is how much of a resource was read, as resolver.Resource describes it.
type Reading struct {
	Complete bool
	Settled  []string
	Removed  []string
}

// NewResource takes the secrets out of a resource's properties and puts them in normal form.
func NewResource(t *catalog.Type, identifier string, properties *tree.Node, reading Reading) *Resource {
	properties, removed := t.Redact(cmp.Or(properties, tree.NewMap()), reading.Complete)
	for path, text := range t.IdentifierParts(identifier) {
		if !strings.Contains(path, ".") && text != "" && !props.Exists(properties.Get(path)) {
			properties = properties.With(path, tree.NewString(text))
		}
	}
	if name := properties.Get(t.TrimDot); t.TrimDot != "" && name.Is(tree.String) {
		properties = properties.With(t.TrimDot, tree.NewString(strings.TrimSuffix(name.Text, ".")))
	}
	r := &Resource{Identifier: identifier, typ: t, complete: reading.Complete, settled: reading.Settled, removed: slices.Concat(reading.Removed, removed)}
	for _, name := range t.AlwaysPresent {
		if properties.Get(name).Is(tree.Null) {
			r.nulls = append(r.nulls, name)
		}
	}
	r.set(props.Normal(properties, t.Root))
	return r
}

// defaultResource makes the resource of a Default, whose values stay as the author wrote them.
func defaultResource(t *catalog.Type, properties *tree.Node) *Resource {
	r := &Resource{typ: t, complete: true}
	r.set(props.Normal(properties, nil))
	parts := make([]string, len(t.Identifier))
	for i, path := range t.Identifier {
		parts[i] = r.Value(path).Scalar()
	}
	if !slices.Contains(parts, "") {
		r.Identifier = strings.Join(parts, "|")
	}
	return r
}

// set takes properties that nothing else holds.
func (r *Resource) set(properties *tree.Node) {
	for i, f := range properties.Fields {
		if f.Key == tagProperty(r.typ) {
			properties.Fields[i].Value = props.SortedTags(f.Value)
		}
	}
	r.Properties = properties
	r.Tags = props.Tags(r.Value("Tags"))
}

// After returns what this read gave, together with what an earlier one settled and this one lacks.
func (r *Resource) After(earlier *Resource) *Resource {
	out := *r
	out.Identifier = earlier.Identifier
	out.complete = r.complete || earlier.complete
	out.settled, out.removed = slices.Concat(r.settled, earlier.settled), slices.Clone(r.removed)
	out.nulls = slices.Concat(r.nulls, earlier.nulls)
	properties := *r.Properties
	properties.Fields = slices.Clone(properties.Fields)
	for _, f := range earlier.Properties.Fields {
		if properties.Get(f.Key) == nil && earlier.Knows(f.Key) && !slices.Contains(r.removed, f.Key) {
			properties.Fields = append(properties.Fields, f)
		}
	}
	for _, path := range earlier.removed {
		if earlier.settles(topLevel(r.typ, path)) || earlier.settles(path) {
			out.removed = append(out.removed, path)
		}
	}
	properties = *r.withEarlierOutputs(&properties, earlier)
	slices.SortFunc(properties.Fields, func(a, b tree.Field) int { return strings.Compare(a.Key, b.Key) })
	out.set(&properties)
	return &out
}

func (r *Resource) settles(name string) bool { return r.complete || slices.Contains(r.settled, name) }

// Knows reports whether the value at a path, or its absence, can be believed without a read.
func (r *Resource) Knows(path string) bool {
	switch name := topLevel(r.typ, path); {
	case slices.Contains(r.typ.AlwaysPresent, name) && r.Properties.Get(name) == nil:
		return slices.Contains(r.nulls, name)
	case r.complete:
		return true
	case path == props.Everything:
		return r.settles(props.Everything)
	case r.settles(name), isOutput(r.typ, path) && r.settles(path):
		return true
	case strings.HasPrefix(path, TagPrefix), isOutput(r.typ, path):
		return r.Value(path).Scalar() != ""
	}
	return props.GetOutsideLists(r.Properties, path).Scalar() != ""
}

// Unread returns those of the paths that it does not know.
func (r *Resource) Unread(paths []string) (unread []string) {
	for _, path := range paths {
		if !r.Knows(path) {
			unread = append(unread, path)
		}
	}
	return unread
}

// Value returns the value at a path, or nil.
func (r *Resource) Value(path string) *tree.Node {
	switch {
	case path == "Tags":
		return cmp.Or(r.Properties.Get(r.typ.Tags), r.Properties.Get("Tags"))
	case strings.HasPrefix(path, TagPrefix):
		// A Default may spell the whole path as one key.
		return cmp.Or(r.Tags.Get(path[len(TagPrefix):]), r.Properties.Get(path))
	case isOutput(r.typ, path) && r.Properties.Get("Outputs").Is(tree.List):
		for _, output := range r.Properties.Get("Outputs").Elements() {
			if output.Get("OutputKey").Scalar() == path[len(outputPrefix):] {
				return output.Get("OutputValue")
			}
		}
		return nil
	}
	return props.Get(r.Properties, path)
}

// Has reports whether the resource shows that a path is real. A name applied to an empty list shows nothing.
func (r *Resource) Has(path string) bool {
	return props.Exists(r.Value(path)) || props.GetOutsideLists(r.Properties, path) != nil
}

// Withheld returns an error if a path is a secret that was removed, lies in one, or held one.
func (r *Resource) Withheld(paths ...string) error {
	for _, secret := range r.removed {
		for _, path := range paths {
			plain := stored(r.typ, path)
			// One tag or output that was removed is noted under its key, and says nothing of the others.
			if strings.HasPrefix(secret, TagPrefix) || isOutput(r.typ, secret) {
				if strings.HasPrefix(path, TagPrefix) || isOutput(r.typ, path) {
					if path != secret {
						continue
					}
					plain = secret
				} else if topLevel(r.typ, path) == topLevel(r.typ, secret) {
					plain, _, _ = strings.Cut(secret, ".")
				}
			}
			switch {
			case props.Under(plain, secret):
				return finding(diag.Secret, tree.Origin{}, secretFix, "%s of %s is a secret", path, r.Identifier)
			case props.Under(secret, plain), path == props.Everything:
				return finding(diag.Secret, tree.Origin{}, "Name the values inside it one by one, by their paths.",
					"%s of %s held the secret %s", strings.Replace(path, props.Everything, "the whole", 1), r.Identifier, secret)
			}
		}
	}
	return nil
}
