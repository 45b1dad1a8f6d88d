package schema

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/query"
)

const (
	// computedKey matches a key that is a function or a loop, or has a loop's variable in it.
	computedKey = `^Fn::|^Ref$|[$&]\{`
	// checkedType matches the types that must be known by name, which leaves out custom resources and third parties' types.
	checkedType = `^([Aa][Ww][Ss]|[Ll]ook[Uu]ps?):`
	// uncheckedType matches the exceptions: SAM's and the CDK's types, modules, and a type that a loop completes.
	uncheckedType = `^AWS::(Serverless|CDK)::|::MODULE$|[$&]\{`
)

func defined(name string) node { return node{Ref: "#/definitions/" + name} }

// editorSchema checks each resource's Type, and the keys of each lookup. The rest of a template is left to other schemas.
func editorSchema(lookups []lookupType, resources []string) node {
	resources = append(resources, catalog.Names()...)
	definitions := map[string]node{"resources": {Patterns: map[string]node{
		`^Fn::ForEach::`: {Items: []node{{}, {}, defined("resources")}},
		`.`:              defined("resource"),
	}}}
	var resource node
	var names []string
	for _, l := range lookups {
		id := strings.ReplaceAll(l.name, "::", "-")
		names, definitions[id] = append(names, l.name), l.declaration()
		resource.AllOf = append(resource.AllOf, node{
			If:   &node{Required: []string{"Type"}, Properties: map[string]node{"Type": {Enum: []string{l.name}}}},
			Then: new(defined(id)),
		})
		for _, name := range l.propertyNames() {
			definitions[name] = property(name)
		}
	}
	resource.Properties = map[string]node{"Type": {AnyOf: []node{
		{Enum: slices.Concat(names, slices.Compact(slices.Sorted(slices.Values(resources))))},
		{Pattern: uncheckedType},
		{Not: &node{Pattern: checkedType}},
	}}}
	definitions["resource"] = resource
	return node{
		Schema: "http://json-schema.org/draft-07/schema#", Comment: mark,
		Description: "A CloudFormation template with DataLookup's lookups.",
		Properties: map[string]node{
			"Resources": defined("resources"),
			"Transform": {Description: "To use lookups, put DataLookup first, or your team's macro, whose name starts with DataLookup."},
		},
		Definitions: definitions,
	}
}

// declaration describes a whole entry of Resources.
func (l lookupType) declaration() node {
	properties := map[string]node{}
	for _, name := range l.propertyNames() {
		properties[name] = defined(name)
	}
	if paths := l.paths(); paths != nil {
		tests := only(anyValues(slices.Concat(paths, query.Operators())))
		tests.Patterns[`^(`+strings.Join(paths, "|")+`)\.`] = node{}
		for _, name := range []string{"Match", "Assert"} {
			tests.Description = property(name).Description
			properties[name] = tests
		}
	}
	keys := anyValues([]string{"Type", "Condition", "DependsOn", "Metadata"})
	keys["Properties"] = only(properties)
	return only(keys)
}

// only describes a map that has no other keys than these. A function may stand in its place.
func only(properties map[string]node) node {
	return node{Properties: properties, Patterns: map[string]node{computedKey: {}}, OtherKeys: new(false)}
}

func anyValues(keys []string) map[string]node {
	properties := make(map[string]node, len(keys))
	for _, key := range keys {
		properties[key] = node{}
	}
	return properties
}
