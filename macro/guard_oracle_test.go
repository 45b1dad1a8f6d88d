package macro_test

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

// This file says what a deployment loses without asking the catalog or the product's evaluator, so that it can judge them.

// place is a property, and whether its registry schema lists it under createOnlyProperties.
type place struct {
	typeName, property string
	createOnly         bool
}

func generatedPlaces() []place {
	return []place{
		{"AWS::EC2::SecurityGroup", "VpcId", true},
		{"AWS::EFS::MountTarget", "SubnetId", true},
		{"AWS::Logs::LogGroup", "LogGroupName", true},
		{"AWS::Logs::LogGroup", "KmsKeyId", false},
		{"AWS::SNS::Topic", "TopicName", true},
		{"AWS::SNS::Topic", "DisplayName", false},
		{"AWS::SQS::Queue", "KmsMasterKeyId", false},
	}
}

func TestTheGeneratedPlacesAreAsTheSchemasSay(t *testing.T) {
	archive := harness.Archive(t, "schemas.zip")
	for _, at := range generatedPlaces() {
		var schema struct{ CreateOnlyProperties, ConditionalCreateOnlyProperties []string }
		text, err := fs.ReadFile(archive, strings.ToLower(strings.ReplaceAll(at.typeName, "::", "-"))+".json")
		if err == nil {
			err = json.Unmarshal(text, &schema)
		}
		pointer := "/properties/" + at.property
		if err != nil || slices.Contains(schema.CreateOnlyProperties, pointer) != at.createOnly || slices.Contains(schema.ConditionalCreateOnlyProperties, pointer) {
			t.Errorf("%v, but the schema has %v (%v)", at, schema, err)
		}
	}
}

// lostBySchemas returns the resources of one processed template that another drops, or gives another create-only value.
func lostBySchemas(t *testing.T, before, after *tree.Node) (lost []string) {
	was, is := processed{t, before}, processed{t, after}
	for _, f := range before.Get("Resources").Fields {
		now := after.Get("Resources").Get(f.Key)
		replaces := func(at place) bool {
			return at.createOnly && at.typeName == now.Get("Type").Text &&
				was.text(f.Value.Get("Properties").Get(at.property)) != is.text(now.Get("Properties").Get(at.property))
		}
		if was.creates(f.Value) && (!is.creates(now) || slices.ContainsFunc(generatedPlaces(), replaces)) {
			lost = append(lost, f.Key)
		}
	}
	slices.Sort(lost)
	return lost
}

// processed evaluates the few functions that a generated template can be left with.
type processed struct {
	t    *testing.T
	root *tree.Node
}

func (p processed) creates(resource *tree.Node) bool {
	return resource != nil && (resource.Get("Condition") == nil || p.holds(resource.Get("Condition")))
}

func (p processed) holds(name *tree.Node) bool {
	return p.text(p.root.Get("Conditions").Get(name.Text)) == "true"
}

func (p processed) text(n *tree.Node) string {
	if !n.Is(tree.Map) {
		return n.Scalar()
	}
	switch function, argument := n.Fields[0].Key, n.Fields[0].Value; function {
	case "Condition":
		return strconv.FormatBool(p.holds(argument))
	case "Fn::Not":
		return strconv.FormatBool(p.text(argument.Items[0]) != "true")
	case "Fn::Equals":
		return strconv.FormatBool(p.text(argument.Items[0]) == p.text(argument.Items[1]))
	case "Fn::If":
		if p.holds(argument.Items[0]) {
			return p.text(argument.Items[1])
		}
		return p.text(argument.Items[2])
	case "Fn::Join":
		var parts []string
		for _, item := range argument.Items[1].Items {
			parts = append(parts, p.text(item))
		}
		return strings.Join(parts, argument.Items[0].Text)
	case "Fn::GetAtt":
		// The only one is Note.Value, which gives the property of that name.
		return p.text(p.root.Get("Resources").Get("Note").Get("Properties").Get("Value"))
	}
	p.t.Fatalf("cannot evaluate %s", n.JSON())
	return ""
}
