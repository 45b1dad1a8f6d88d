package rule

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

func read(t *testing.T, text string) *tree.Node {
	t.Helper()
	document, err := template.Read("test", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return document.Root
}

func TestRemoveTakesOutOnlyWhatWasAdded(t *testing.T) {
	values := []Value{{Name: Account, Text: "111122223333"}, {Name: StackName, Text: "shop"}, {Name: "P", Text: "a", Stored: true}}
	for _, text := range []string{
		"Resources: {Topic: {Type: AWS::SNS::Topic}}",
		"{Rules: {Own: {}}, Conditions: {Own: !Equals [a, b]}, Resources: {DataLookupRenderedFiles: {Type: AWS::S3::Bucket}}}",
	} {
		own := read(t, text)
		held, findings := Add(own, own, values)
		if len(findings) > 0 || held.Equal(own) || !Remove(held).Equal(own) {
			t.Errorf("%s became %s, and then %s: %v", text, held.JSON(), Remove(held).JSON(), findings)
		}
	}
}

func TestWhereOrderMatters(t *testing.T) {
	for properties, want := range map[string]bool{
		"{Tags: {Name: {AnyOf: !Ref P}}}":                      false,
		"{Match: {VpcId: !If [C, {AnyOf: !Ref P}, a]}}":        false,
		"{Owners: !Ref P, Identifier: !Select [0, !Ref Q]}":    false,
		"{Tags: {Name: !Select [0, !Ref P]}}":                  true,
		"{Tags: {Name: !Select [0, {Ref: !Sub \"${Name}\"}]}}": true,
		"{Identifier: !Ref P}":                                 true,
		"{Default: {Ref: !Ref P}}":                             true,
		"!If [C, {SortBy: !Ref P}, {}]":                        true,
	} {
		if got := readsInOrder(read(t, "Resources: {Vpc: {Type: Lookup::EC2::VPC, Properties: "+properties+"}}"), "P"); got != want {
			t.Errorf("%s: got %t", properties, got)
		}
	}
}
