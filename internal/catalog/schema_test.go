package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func schemaWith(property string) []byte {
	return fmt.Appendf(nil, `{
		"typeName": "Acme::Shop::Cart", "primaryIdentifier": ["/properties/Id"],
		"definitions": {
			"Text": {"type": "string"},
			"Texts": {"type": "array", "items": {"$ref": "#/definitions/Text"}},
			"Loop": {"$ref": "#/definitions/Loop"},
			"Tree": {"type": "object", "properties": {"Kids": {"type": "array", "items": {"$ref": "#/definitions/Tree"}}}}
		},
		"properties": {"Id": {"type": "string"}, "P": %s}}`, property)
}

// sketch writes a shape down, with "^" for a way back to an enclosing one.
func sketch(p *Property, inside ...*Property) string {
	if slices.Contains(inside, p) {
		return "^"
	}
	inside = append(inside, p)
	switch p.Kind {
	case Scalar:
		return "scalar" + strings.Join(p.RefersTo, ",")
	case List:
		if p.Unordered {
			return "set of " + sketch(p.Item, inside...)
		}
		return "list of " + sketch(p.Item, inside...)
	case FreeMap:
		return "map of " + sketch(p.Item, inside...)
	case Object:
		var fields []string
		for _, name := range slices.Sorted(maps.Keys(p.Fields)) {
			fields = append(fields, name+": "+sketch(p.Fields[name], inside...))
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return "any"
}

func TestShapes(t *testing.T) {
	for _, c := range []struct{ schema, want string }{
		{`{}`, "any"},
		{`{"type": ["string", "integer"]}`, "scalar"},
		{`{"type": ["object", "string"]}`, "any"},
		{`{"type": "object"}`, "map of any"},
		{`{"type": "array"}`, "list of any"},
		{`{"$ref": "#/definitions/Texts"}`, "list of scalar"},
		{`{"$ref": "#/definitions/Texts", "insertionOrder": false}`, "set of scalar"},
		{`{"$ref": "#/definitions/Loop"}`, "any"},
		{`{"$ref": "#/definitions/Missing"}`, "any"},
		{`{"$ref": "other.json#/definitions/Text"}`, "any"},
		{`{"$ref": "#/definitions/Tree"}`, "{Kids: list of ^}"},
		{`{"patternProperties": {".*": {"type": "string"}}}`, "map of scalar"},
		{`{"patternProperties": {".*": {"type": "string"}}, "properties": {"A": {"type": "array"}}}`, "map of any"},
		{`{"oneOf": [{"type": "string"}, {"$ref": "#/definitions/Texts"}]}`, "any"},
		{`{"anyOf": [{"type": "string"}, {}]}`, "any"},
		{`{"oneOf": [{"properties": {"A": {"type": "string"}}}, {"properties": {"B": {"type": "array"}}}]}`, "{A: scalar, B: list of any}"},
		{`{"oneOf": [{"properties": {"A": {"type": "string"}}}, {"properties": {"A": {"type": "array"}}}]}`, "{A: any}"},
		{`{"properties": {"A": {"type": "string"}}, "oneOf": [{"required": ["A"]}]}`, "{A: scalar}"},
		{`{"$ref": "#/definitions/Text", "relationshipRef": {"typeName": "AWS::EC2::VPC"}}`, "scalarAWS::EC2::VPC"},
	} {
		cart, err := FromSchema(schemaWith(c.schema))
		if err != nil {
			t.Fatal(err)
		}
		text, err := encode(cart)
		if err != nil {
			t.Fatal(err)
		}
		stored, err := decode(cart.Name, string(text))
		if err != nil {
			t.Fatal(err)
		}
		for _, root := range []*Property{cart.Root, stored.Root} {
			if got := sketch(root.Fields["P"]); got != c.want {
				t.Errorf("%s is %s, want %s", c.schema, got, c.want)
			}
		}
	}
}

func TestFromSchema(t *testing.T) {
	got, err := FromSchema([]byte(`{
		"typeName": "AWS::Cognito::UserPoolClient",
		"properties": {"Pool": {"type": "string"}, "Id": {"type": "string"}, "Labels": {"type": "array"}},
		"primaryIdentifier": ["/properties/Pool", "/properties/Id"],
		"additionalIdentifiers": [["/properties/Names/First"]],
		"writeOnlyProperties": ["/properties/Users/*/Password"],
		"createOnlyProperties": ["/properties/Pool"],
		"conditionalCreateOnlyProperties": ["/properties/Labels"],
		"tagging": {"tagProperty": "/properties/Labels"},
		"handlers": {
			"read": {"permissions": ["shop:Get", "shop:Describe", ""]},
			"list": {"permissions": ["shop:List"],
				"handlerSchema": {"required": ["Pool"], "oneOf": [{"required": ["A"]}, {"required": ["B"]}]}}
		}}`))
	if err != nil {
		t.Fatal(err)
	}
	want := &Type{
		Name: "AWS::Cognito::UserPoolClient", Root: got.Root, Tags: "Labels",
		Identifier: []string{"Pool", "Id"}, Secondary: [][]string{{"Names.First"}},
		Readable: true, Listable: true, ListInputs: [][]string{{"A", "Pool"}, {"B", "Pool"}},
		ReadActions: []string{"shop:Describe", "shop:Get"}, ListActions: []string{"shop:List"},
		WriteOnly: []string{"Users.Password"}, Replacing: []string{"Pool"}, MayReplace: []string{"Labels"},
		Quirks: Quirks{Facts: FactsOf("AWS::Cognito::UserPoolClient"), Secrets: []string{"ClientSecret"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFromSchemaRefuses(t *testing.T) {
	for schema, want := range map[string]string{
		`{`:                       "the schema is not JSON: ",
		`[]`:                      "the schema has no typeName",
		`{"typeName": "A::B::C"}`: "the schema of A::B::C has no properties",
		`{"typeName": "A::B::C", "properties": {"Id": {}}}`: "the schema of A::B::C has no primaryIdentifier",
	} {
		if _, err := FromSchema([]byte(schema)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", schema, err, want)
		}
	}
}

func FuzzFromSchema(f *testing.F) {
	f.Add(schemaWith(`{"oneOf": [{"$ref": "#/definitions/Tree"}, {"patternProperties": {".": {"$ref": "#/properties/P"}}}]}`))
	f.Fuzz(func(t *testing.T, schema []byte) {
		described, err := FromSchema(schema)
		if err != nil {
			return
		}
		seen := map[*Property]bool{}
		for queue := []*Property{described.Root}; len(queue) > 0; queue = queue[1:] {
			p := queue[0]
			if seen[p] {
				continue
			}
			seen[p] = true
			if (p.Item != nil) != (p.Kind == List || p.Kind == FreeMap) {
				t.Fatalf("kind %d has item %v", p.Kind, p.Item)
			}
			if p.Item != nil {
				queue = append(queue, p.Item)
			}
			queue = slices.AppendSeq(queue, maps.Values(p.Fields))
		}
	})
}
