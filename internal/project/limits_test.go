package project_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/project"
)

func TestWhatAWalkRefuses(t *testing.T) {
	include := func(name string) string {
		return "Fn::Transform: {Name: 'AWS::Include', Parameters: {Location: " + name + "}}"
	}
	child := func(name string) string {
		return "{Type: 'AWS::CloudFormation::Stack', Properties: {TemplateURL: " + name + "}}"
	}
	many := func(n int, body string) (text string) {
		for i := range n {
			text += fmt.Sprintf("R%d: %s, ", i, body)
		}
		return text
	}
	files := map[string]string{
		"type":    "Type: Lookup::EC2::VPC",
		"filters": "Tags: {A: b}\nTags: {C: d}",
		"large":   "Resources: {A: {Type: 'Custom::A', Properties: {Text: " + strings.Repeat("x", 900_000) + "}}}",
	}
	for i := range 101 {
		files[fmt.Sprint("level", i)] = "Resources: {Next: " + child(fmt.Sprint("level", i+1)) + "}"
	}
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const vpcs = "Vpcs: {Type: 'Lookup::EC2::VPC', Properties: {Expect: OneOrMore}}, "
	for name, c := range map[string]struct{ resources, want string }{
		"depth":                   {"A: " + child("level0"), "stacks are nested more than 100 deep"},
		"fan-out":                 {many(50, child("large")), "the nested templates come to more than 32 MB"},
		"includes":                {many(500, "{"+include("large")+"}"), "the included snippets come to more than 4 MB"},
		"pattern":                 {"V: {Type: 'Lookup::EC2::VPC', Properties: {Tags: {A: {Regex: '(a?){1000}(a?){1000}'}}}}", "the pattern for Tags.A has more than 4000 parts"},
		"repeat in a lookup":      {"V: {" + include("type") + ", Properties: {Tags: {A: b}, Tags: {C: d}}}", `duplicate key "Tags"`},
		"repeat in a snippet":     {"V: {" + include("type") + ", Properties: {" + include("filters") + "}}", `duplicate key "Tags"`},
		"repeated include":        {"V: {" + include("filters") + ", " + include("type") + "}", `duplicate key "Fn::Transform"`},
		"lookup that is dropped":  {"V: {" + include("type") + "}, V: {Type: 'Custom::A'}", `duplicate key "V"`},
		"lookup that drops":       {"V: {Type: 'Custom::A'}, V: {" + include("type") + "}", `duplicate key "V"`},
		"loop over a lookup":      {vpcs + "'Fn::ForEach::L': [[I, V], !Ref Vpcs, {A: {Type: 'Custom::A'}}]", "Fn::ForEach::L has the wrong arguments"},
		"loop in a loop":          {vpcs + "'Fn::ForEach::O': [X, [a], {'Fn::ForEach::L': [V, !Ref Vpcs]}]", "Fn::ForEach::L has the wrong arguments"},
		"loop that hides lookups": {"'Fn::ForEach::L': [[a], {" + vpcs + "}]", "Fn::ForEach::L has the wrong arguments"},
	} {
		t.Run(name, func(t *testing.T) {
			file, err := project.Read(filepath.Join(dir, "top"), strings.NewReader("Transform: DataLookup\nResources: {"+c.resources+"}"))
			if err != nil {
				t.Fatal(err)
			}
			top, err := project.Walk(t.Context(), file, project.Options{})
			if err == nil && top.Findings().Failed() {
				err = top.Findings()
			}
			if err == nil || strings.Count(err.Error(), c.want) != 1 {
				t.Errorf("got %.500v, want once: %s", err, c.want)
			}
		})
	}
}
