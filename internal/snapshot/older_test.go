package snapshot

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

func TestAPropertyAddedSinceTheRecordingIsNotAbsent(t *testing.T) {
	stored, err := Read("snapshot.yaml", strings.NewReader(`
Version: 1
Region: eu-west-1
Listings:
  - Type: AWS::EC2::RouteTable
    Resources: [{Identifier: rtb-01, Properties: {RouteTableId: rtb-01, VpcId: vpc-01}}]`))
	if err != nil {
		t.Fatal(err)
	}
	for match, want := range map[string]string{
		`{"VpcId": "vpc-01"}`: "rtb-01",
		`{"Main": true}`:      "cannot read rtb-01, so the search is incomplete: the source did not return Main. If the source is a snapshot, record it again.",
	} {
		properties, err := tree.ParseJSON([]byte(`{"Expect": "ZeroOrMore", "Match": ` + match + `}`))
		if err != nil {
			t.Fatal(err)
		}
		var got string
		if result, err := resolver.New(stored, "eu-west-1").Resolve(t.Context(), resolver.Query{Type: "AWS::EC2::RouteTable", Properties: properties}); err != nil {
			got = err.Error()
		} else {
			got = strings.Join(result.Identifiers(), " ")
		}
		if got != want {
			t.Errorf("%s\ngot  %s\nwant %s", match, got, want)
		}
	}
}
