// Package schema describes lookups to other tools: to editors as a JSON Schema for whole
// templates, and to cfn-lint as a registry schema for each type.
package schema

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/query"
)

// mark is near the top of every file, so that a later run knows which it may replace.
const mark = "Written by datalookup schema, which replaces this file."

// anyType is the lookup whose TypeName says what it finds.
const anyType = cfn.LookupPrefix + "Resource"

// File is one result. Its Path has forward slashes, and starts in the output folder.
type File struct {
	Path string
	Text []byte
}

// IsOurs reports whether Files could have returned a text.
func IsOurs(text []byte) bool { return bytes.Contains(text, []byte(mark)) }

// Files describes the lookups among some values of Type, such as Lookup::EC2::VPC. The other
// values matter only if they are AWS's and newer than the catalog: the editor then accepts them.
func Files(typeNames []string) ([]File, error) {
	var lookups []lookupType
	var resources []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append([]string{anyType, cfn.ValuesType}, typeNames...)))) {
		kind, isLookup := strings.CutPrefix(name, cfn.LookupPrefix)
		switch {
		case name == anyType, name == cfn.ValuesType:
			lookups = append(lookups, lookupType{name, query.OpenType(name)})
		case isLookup && query.ValidTypeName("AWS::"+kind):
			found, ok := catalog.Find("AWS::" + kind)
			if !ok {
				found = query.OpenType("AWS::" + kind)
			}
			lookups = append(lookups, lookupType{name, found})
		case !isLookup && query.ValidTypeName(name) && query.NearestType(name) == "":
			resources = append(resources, name)
		}
	}
	text, err := marshal(editorSchema(lookups, resources))
	if err != nil {
		return nil, err
	}
	files := []File{{"template.schema.json", text}, {"cfn-lint/lookup_properties.py", lintRule()}}
	for _, l := range lookups {
		if text, err = marshal(registrySchemaOf(l)); err != nil {
			return nil, err
		}
		files = append(files, File{"cfn-lint/" + strings.ReplaceAll(l.name, "::", "-") + ".json", text})
	}
	return files, nil
}

// lookupType is a Type that a template may write, and the facts about what it finds.
type lookupType struct {
	name string
	*catalog.Type
}

// paths returns the names that a path or an attribute can start with, or nil if they are not known.
func (l lookupType) paths() (names []string) {
	for name := range l.Root.Fields {
		if !l.Hides(name) {
			names = append(names, name)
		}
	}
	if l.Tags != "" {
		names = append(names, "Tags")
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// node is as much of JSON Schema, draft 7, as is used here. The zero node accepts anything.
type node struct {
	Schema      string `json:"$schema,omitzero"`
	Comment     string `json:"$comment,omitzero"`
	Ref         string `json:"$ref,omitzero"`
	Description string `json:"description,omitzero"`

	Type    string   `json:"type,omitzero"`
	Enum    []string `json:"enum,omitzero"`
	Pattern string   `json:"pattern,omitzero"`
	Items   []node   `json:"items,omitzero"`

	Required   []string        `json:"required,omitzero"`
	Properties map[string]node `json:"properties,omitzero"`
	Patterns   map[string]node `json:"patternProperties,omitzero"`
	// OtherKeys is false in an object that takes only the keys above.
	OtherKeys *bool `json:"additionalProperties,omitzero"`

	AnyOf []node `json:"anyOf,omitzero"`
	AllOf []node `json:"allOf,omitzero"`
	Not   *node  `json:"not,omitzero"`
	If    *node  `json:"if,omitzero"`
	Then  *node  `json:"then,omitzero"`

	Definitions map[string]node `json:"definitions,omitzero"`
}

func marshal[Document node | registrySchema](document Document) ([]byte, error) {
	text, err := json.Marshal(document, json.Deterministic(true), jsontext.WithIndent("  "))
	return append(text, '\n'), err
}
