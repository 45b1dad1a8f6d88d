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
		if got := matching(t, stored, "AWS::EC2::RouteTable", match); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", match, got, want)
		}
	}
}

func TestANullTellsALackingPropertyFromOneAddedSince(t *testing.T) {
	for properties, want := range map[string]string{
		`{NatGatewayId: nat-01}`:                 "the source did not return PublicIp",
		`{NatGatewayId: nat-01, PublicIp: null}`: "nat-01",
	} {
		stored, err := Read("snapshot.yaml", strings.NewReader(`
Version: 1
Region: eu-west-1
Listings: [{Type: AWS::EC2::NatGateway, Resources: [{Identifier: nat-01, Properties: `+properties+`}]}]`))
		if err != nil {
			t.Fatal(err)
		}
		got := matching(t, stored, "AWS::EC2::NatGateway", `{"PublicIp": {"Exists": false}}`)
		if !strings.Contains(got, want) || want == "nat-01" && got != want {
			t.Errorf("%s\ngot  %s\nwant %s", properties, got, want)
		}
	}
}

func TestAListingDoesNotAnswerForWhatComesOnlyWhenAskedFor(t *testing.T) {
	stored, err := Read("snapshot.yaml", strings.NewReader(`
Version: 1
Region: eu-west-1
Listings:
  - Type: AWS::SSM::Parameter
    Resources: [{Identifier: /app/size, Properties: {Name: /app/size}}]
  - Type: AWS::IAM::ManagedPolicy
    Resources: [{Identifier: "arn:aws:iam::111122223333:policy/own", Properties: {ManagedPolicyName: own}}]`))
	if err != nil {
		t.Fatal(err)
	}
	const uncovered = "that covers this search, only one made for other filters"
	for _, c := range []struct{ kind, match, want string }{
		{"SSM::Parameter", `{"Name": {"Like": "/app/*"}}`, "/app/size"},
		{"SSM::Parameter", `{"Name": {"Like": "/aws/service/ecs/*"}}`, uncovered},
		{"IAM::ManagedPolicy", `{"ManagedPolicyName": "own"}`, "policy/own"},
		{"IAM::ManagedPolicy", `{"ManagedPolicyName": "ReadOnlyAccess", "AwsManaged": true}`, uncovered},
	} {
		if got := matching(t, stored, "AWS::"+c.kind, c.match); !strings.Contains(got, c.want) {
			t.Errorf("%s\ngot  %s\nwant %s", c.match, got, c.want)
		}
	}
}

// matching returns the identifiers that match, or the message.
func matching(t *testing.T, stored *Snapshot, typeName, match string) string {
	t.Helper()
	properties, err := tree.ParseJSON([]byte(`{"Expect": "ZeroOrMore", "Match": ` + match + `}`))
	if err != nil {
		t.Fatal(err)
	}
	result, err := resolver.New(stored, "eu-west-1").Resolve(t.Context(), resolver.Query{Type: typeName, Properties: properties})
	if err != nil {
		return err.Error()
	}
	return strings.Join(result.Identifiers(), " ")
}
