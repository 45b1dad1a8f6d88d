package include_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/template/include"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

func call(location string) string {
	return "{Name: AWS::Include, Parameters: {Location: " + location + "}}"
}

// at is the entry that includes a location.
func at(location string) string { return "Fn::Transform: " + call(location) }

func read(t *testing.T, text string) *template.Document {
	t.Helper()
	document, err := template.ReadTemplate("t.yaml", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// expand expands a template that stands beside some snippets. Only a Location that is {Ref: Known} can be evaluated.
func expand(t *testing.T, text string, fetch include.Fetch) *include.Expansion {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"t.yaml": text, "ab.yaml": "A: 1\nB: 2\n", "c.yaml": "# a comment\nC: 3\n", "list.yaml": "[x, z]\n",
		"short.yaml": "A: 1\nB: !Ref X\n", "outer.yaml": at("ab.yaml"), "circle.yaml": at("t.yaml"),
	} {
		harness.WriteFile(t, ".", name, content)
	}
	return include.Expand(t.Context(), include.Input{
		Document: read(t, text), Name: "t.yaml", Dir: ".", Fetch: fetch,
		Evaluate: func(location *tree.Node) string {
			return map[string]string{"Known": "s3://near/a"}[location.Get("Ref").Scalar()]
		},
	})
}

func expectTree(t *testing.T, got *tree.Node, want string) {
	t.Helper()
	if got, want := string(got.JSON()), string(read(t, want).Root.JSON()); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSnippetsTakeThePlaceOfIncludesAndGiveItBack(t *testing.T) {
	for text, want := range map[string]string{
		"M: {X: 0, " + at("ab.yaml") + ", Z: 9}":                                "M: {X: 0, A: 1, B: 2, Z: 9}",
		"M: {" + at("list.yaml") + "}":                                          "M: [x, z]",
		"M: [{" + at("c.yaml") + "}, {" + at("c.yaml") + "}]":                   "M: [{C: 3}, {C: 3}]",
		"M: {Fn::Transform: [" + call("ab.yaml") + ", " + call("c.yaml") + "]}": "M: {A: 1, B: 2, C: 3}",
		"M: {Fn::Transform: [" + call("c.yaml") + ", {Name: Other}]}":           "M: {C: 3, Fn::Transform: [{Name: Other}]}",
		"Transform: [" + call("c.yaml") + ", DataLookup]":                       "{C: 3, Transform: [DataLookup]}",
	} {
		x := expand(t, text, nil)
		if len(x.Findings) > 0 {
			t.Errorf("%s: %v", text, x.Findings)
		}
		expectTree(t, x.Root, want)
		expectTree(t, x.Restore(x.Root), text)
	}
}

func TestATemplateWithoutIncludesHasNoExpansion(t *testing.T) {
	if x := expand(t, "M: {Fn::Transform: {Name: Other}}", nil); x != nil {
		t.Errorf("got %s", x.Root.JSON())
	}
}

func TestAChangedSnippetStaysWrittenOut(t *testing.T) {
	x := expand(t, "M: {"+at("ab.yaml")+"}\nO: {"+at("c.yaml")+"}", nil)
	changed := x.Root.With("M", x.Root.Get("M").With("B", tree.NewString("found")))
	expectTree(t, x.Restore(changed), "M: {A: 1, B: found}\nO: {"+at("c.yaml")+"}")
	expectTree(t, x.Restore(x.Root, int(x.Root.Get("O").Get("C").Origin.Line)), "M: {"+at("ab.yaml")+"}\nO: {C: 3}")
}

func TestLinesLeadBackToTheirFiles(t *testing.T) {
	x := expand(t, "M: {"+at("ab.yaml")+"}\nO: {"+at("c.yaml")+"}\nP: 1\n", nil)
	for want, n := range map[string]*tree.Node{
		"ab.yaml:1": x.Root.Get("M").Get("A"), "ab.yaml:2": x.Root.Get("M").Get("B"), "c.yaml:2": x.Root.Get("O").Get("C"), ":3": x.Root.Get("P"),
	} {
		if file, line := x.Locate(int(n.Origin.Line)); fmt.Sprintf("%s:%d", file, line) != want {
			t.Errorf("got %s:%d, want %s", file, line, want)
		}
	}
	if got := fmt.Sprint(x.LocalFiles()); got != "[ab.yaml c.yaml]" {
		t.Errorf("the local files are %s", got)
	}
}

func TestAnIncludeWithAMistakeStaysAsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"M: {B: 3, " + at("ab.yaml") + "}":                                          "t.yaml:1: line 2 of ab.yaml gives B, which is already here",
		"M: {B: 3, " + at("list.yaml") + "}":                                        "list.yaml is no map",
		"M: {" + at("absent.yaml") + "}":                                            "cannot read the included file absent.yaml",
		"M: {" + at("short.yaml") + "}":                                             "short.yaml:2: an included file cannot use short forms such as !Ref",
		"M: {" + at("outer.yaml") + "}":                                             "outer.yaml:1: an included file cannot have an AWS::Include of its own",
		"M: {" + at("circle.yaml") + "}":                                            "in a circle: t.yaml -> circle.yaml -> t.yaml",
		"M: {" + at("t.yaml") + "}":                                                 "a template includes itself",
		"M: {" + at(`"https://example.com/a"`) + "}":                                "AWS::Include cannot read https://example.com/a",
		"M: {Fn::Transform: {Name: AWS::Include}}":                                  "this AWS::Include has no Location",
		"Parameters: {" + at("ab.yaml") + "}":                                       "does not allow AWS::Include in Parameters",
		"Transform: [DataLookup, " + call("ab.yaml") + "]":                          "this include comes after DataLookup",
		"Resources: {Vpc: {Type: Lookup::EC2::VPC}}\nM: {" + at("{Ref: Vpc}") + "}": "cannot use the lookup Vpc",
	} {
		x := expand(t, text, nil)
		if len(x.Findings) != 1 || !strings.Contains(x.Findings.Error(), want) {
			t.Errorf("%s\ngot  %v\nwant %s", text, x.Findings, want)
		}
		expectTree(t, x.Root, text)
	}
}

func TestWhatCannotBeAskedForIsUnreadAndNoMistake(t *testing.T) {
	x := expand(t, "M: {O: {"+at(`"s3://near/a"`)+"}}\nP: {"+at("{Ref: Unknown}")+"}", nil)
	if got := fmt.Sprint(x.Unread); got != "[{s3://near/a 1 [M O]} { 2 [P]}]" || len(x.Findings) > 0 {
		t.Errorf("got %s and %v", got, x.Findings)
	}
}

func TestSnippetsInS3(t *testing.T) {
	const objects = "\nObjects: [{Bucket: near, Key: a, Body: 'A: 1'}, {Bucket: far, Key: a, Body: 'A: 1', Region: us-east-1}]"
	for _, c := range []struct {
		world, location, failure string
		calls                    int
	}{
		{"", `"s3://near/a"`, "", 1},
		{"", "{Ref: Known}", "", 1},
		{"", `"s3://far/a"`, "", 2},
		{"", `"s3://near/b"`, "s3://near/b: there is no such object", 1},
		{"", `"s3://absent/a"`, "there is no such bucket", 1},
		{"", `"s3://near"`, "s3://near is not the address of an object", 0},
		{"Deny: [s3:GetObject]", `"s3://near/a"`, "access is denied", 1},
	} {
		fake := awstest.Serve(t, c.world+objects)
		fetch := include.FromS3(func(context.Context) (aws.Config, error) { return fake.Config(), nil })
		x := expand(t, "M: [{"+at(c.location)+"}, {"+at(c.location)+"}]", fetch)
		if c.failure == "" {
			expectTree(t, x.Root, "M: [{A: 1}, {A: 1}]")
		} else if !strings.Contains(x.Findings.Error(), c.failure) {
			t.Errorf("%s: got %v, want %s", c.location, x.Findings, c.failure)
		}
		if got := fake.Stats().Total; got != c.calls {
			t.Errorf("%s, included twice, took %d calls, want %d", c.location, got, c.calls)
		}
	}
}
