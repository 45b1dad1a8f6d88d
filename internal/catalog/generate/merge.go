package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
)

// merge adds the spec's facts to the types, and returns them with those that only the spec has.
func (s *spec) merge(types map[string]*catalog.Type) []*catalog.Type {
	for _, r := range s.resources {
		if r.Transform != "" {
			continue
		}
		if types[r.Name] == nil {
			types[r.Name] = s.specOnly(r)
		}
		t := types[r.Name]
		if len(r.Ref) == 1 && !slices.Equal(r.Ref, t.Identifier) {
			t.RefPath = r.Ref[0]
		}
		s.relate(t.Root, r.Properties, map[*catalog.Property]bool{})
		s.markReplacing(t, r)
	}
	return slices.Collect(maps.Values(types))
}

func (s *spec) specOnly(r resource) *catalog.Type {
	made := map[string]*catalog.Property{}
	root := &catalog.Property{Kind: catalog.Object, Fields: map[string]*catalog.Property{}}
	for name, attribute := range r.Attributes {
		if top, _, nested := strings.Cut(name, "."); nested {
			root.Fields[top] = &catalog.Property{}
		} else if root.Fields[name] == nil {
			root.Fields[name] = s.shape(attribute.Type, made)
		}
	}
	for name, p := range r.Properties {
		root.Fields[name] = s.shape(p.Type, made)
	}
	t := &catalog.Type{Name: r.Name, Root: root, Tags: r.Tags.Property, SpecOnly: true}
	for _, part := range r.Identifier {
		t.Identifier = append(t.Identifier, strings.ReplaceAll(part, "/", "."))
	}
	return t
}

func (s *spec) shape(v valueType, made map[string]*catalog.Property) *catalog.Property {
	switch v.Kind {
	case "string", "integer", "number", "boolean", "date-time":
		return &catalog.Property{Kind: catalog.Scalar}
	case "array":
		return &catalog.Property{Kind: catalog.List, Item: s.shape(*v.Element, made)}
	case "map":
		return &catalog.Property{Kind: catalog.FreeMap, Item: s.shape(*v.Element, made)}
	case "tag":
		text := &catalog.Property{Kind: catalog.Scalar}
		return &catalog.Property{Kind: catalog.Object, Fields: map[string]*catalog.Property{"Key": text, "Value": text}}
	case "ref":
		id := v.Reference.ID
		if made[id] == nil {
			made[id] = &catalog.Property{Kind: catalog.Object, Fields: map[string]*catalog.Property{}}
			for name, p := range s.definitions[id] {
				made[id].Fields[name] = s.shape(p.Type, made)
			}
		}
		return made[id]
	}
	return &catalog.Property{}
}

// relate sets RefersTo on the fields of object, and of the objects inside it.
func (s *spec) relate(object *catalog.Property, properties map[string]property, seen map[*catalog.Property]bool) {
	if seen[object] || len(properties) == 0 {
		return
	}
	seen[object] = true
	for _, name := range slices.Sorted(maps.Keys(object.Fields)) {
		field, p := object.Fields[name], properties[name]
		if field.Kind == catalog.Scalar || field.Kind == catalog.List && field.Item.Kind == catalog.Scalar {
			object.Fields[name] = related(field, p)
			continue
		}
		inner, v := field, p.Type
		for inner.Item != nil && v.Element != nil {
			inner, v = inner.Item, *v.Element
		}
		s.relate(inner, s.definitions[v.Reference.ID], seen)
	}
}

// related returns a copy if it adds anything, since fields of one shape share a Property.
func related(field *catalog.Property, p property) *catalog.Property {
	if len(p.Relationships) == 0 {
		return field
	}
	targets := slices.Clone(field.RefersTo)
	for _, relationship := range p.Relationships {
		targets = append(targets, relationship.Type)
	}
	changed := *field
	changed.RefersTo = sorted(targets)
	return &changed
}

// markReplacing adds the spec's paths where the schema has no word on them. The spec keeps a mark that
// AWS has since lifted, so a property that the schema knows and leaves unmarked only may replace.
func (s *spec) markReplacing(t *catalog.Type, r resource) {
	mark := func(path string) {
		if !t.SpecOnly && t.Has(path) {
			t.MayReplace = append(t.MayReplace, path)
		} else {
			t.Replacing = append(t.Replacing, path)
		}
	}
	var visit func(prefix string, properties map[string]property, inside []string)
	visit = func(prefix string, properties map[string]property, inside []string) {
		for name, p := range properties {
			path := prefix + name
			if slices.Contains(t.Replacing, path) {
				continue
			}
			switch {
			case slices.Contains(t.MayReplace, path):
			case p.Replacement == "yes":
				mark(path)
				continue
			case p.Replacement == "maybe":
				t.MayReplace = append(t.MayReplace, path)
			}
			v := p.Type
			for v.Kind == "array" {
				v = *v.Element
			}
			if id := v.Reference.ID; id != "" && !slices.Contains(inside, id) {
				visit(path+".", s.definitions[id], append(inside, id))
			}
		}
	}
	visit("", r.Properties, nil)
	for _, steps := range r.Replacing {
		if path := strings.ReplaceAll(strings.Join(steps, "."), ".*", ""); !slices.Contains(t.Replacing, path) {
			mark(path)
		}
	}
	t.Replacing, t.MayReplace = sorted(t.Replacing), sorted(t.MayReplace)
}

func sorted(set []string) []string {
	slices.Sort(set)
	return slices.Compact(set)
}
