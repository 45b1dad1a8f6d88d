package schema

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/query"
)

// registrySchema is a resource type as CloudFormation's registry describes one.
type registrySchema struct {
	Comment     string          `json:"$comment"`
	TypeName    string          `json:"typeName"`
	Description string          `json:"description"`
	Properties  map[string]node `json:"properties"`
	OtherKeys   bool            `json:"additionalProperties"`
	Attributes  []string        `json:"readOnlyProperties"`
	Identifier  []string        `json:"primaryIdentifier"`
}

// anyAttribute is a name that cfn-lint reads as a pattern. No list of attributes could be whole: a
// template defines its own under Attributes, and picks a member of a list by its identifier.
const anyAttribute = ".+"

// registrySchemaOf gives no attribute a type, since each is a list if the lookup expects several matches.
func registrySchemaOf(l lookupType) registrySchema {
	s := registrySchema{
		Comment: mark, TypeName: l.name, Description: "Finds existing resources, and creates nothing.",
		Properties: map[string]node{}, Identifier: []string{"/properties/" + query.Identifier},
	}
	for _, name := range l.propertyNames() {
		s.Properties[name] = property(name)
	}
	for _, name := range append(l.paths(), query.Found, query.Count, query.Identifier, query.Index, anyAttribute) {
		// cfn-lint would not let a lookup set Tags if that were read-only.
		if !slices.Contains(l.propertyNames(), name) {
			s.Properties[name], s.Attributes = node{}, append(s.Attributes, "/properties/"+name)
		}
	}
	return s
}

//go:embed lookup_properties.py
var ruleSource string

// lintRule is for cfn-lint 1.47, which takes only the type's name from a registry schema.
func lintRule() []byte {
	return []byte("# " + mark + "\n" + strings.Replace(ruleSource, "PROPERTY_NAMES", strings.Join(query.TemplatePropertyNames(), " "), 1))
}
