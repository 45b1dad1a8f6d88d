package snapshot

import (
	"errors"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
)

const byHand = `
Version: 1
Account: 012345670123
Listings:
  - Type: AWS::EC2::VPC
    Resources:
      - {Identifier: vpc-0a, Properties: {CidrBlock: 10.0.0.0/16, Tags: {Name: prod}}}
      - {Identifier: vpc-0b, Properties: {CidrBlock: 10.1.0.0/16}}
  - Type: AWS::EC2::VPC
    Region: us-east-1
    Resources: [{Identifier: vpc-0e}]
  - Type: AWS::SNS::Topic
    Resources: [{Identifier: t1, Complete: false}]
  - Type: AWS::SecretsManager::Secret
    Resources: [{Identifier: "arn:db", Properties: {Name: db}}]
  - Type: AWS::CloudFormation::Stack
    Resources: [{Identifier: id, Properties: {StackName: app, StackId: id}}]
  - Type: AWS::EC2::Image
    Owners: [self]
    Resources: [{Identifier: ami-01}]
  - Type: AWS::EKS::Nodegroup
    Model: {ClusterName: 1}
    Resources: [{Identifier: 1/g}]
Reads:
  - Type: AWS::ApiGateway::Stage
    Identifier: api|live
    Resource: {Identifier: api|live, Properties: {Description: 1.10}}
NotFounds:
  - {Type: AWS::SNS::Topic, Identifier: gone}
`

func TestAFileWrittenByHand(t *testing.T) {
	const vpc, topic, optional = "AWS::EC2::VPC", "AWS::SNS::Topic", ", Expect: ZeroOrOne}"
	for _, text := range []string{byHand, "\ufeff" + strings.ReplaceAll(byHand, "\n", "\r\n")} {
		replay := mustRead(t, text)
		for _, l := range []lookup{
			{vpc, "Tags: {Name: prod}", "CidrBlock", `"10.0.0.0/16"`},
			{vpc, "Identifier: vpc-0b", "CidrBlock", `"10.1.0.0/16"`},
			{vpc, "{}", "", "2 AWS::EC2::VPC"},
			{vpc, "Region: us-east-1", "", `"vpc-0e"`},
			{vpc, "{Identifier: vpc-0f" + optional, "Lookup.Found", "false"},
			{vpc, "RoleArn: arn:aws:iam::444455556666:role/r", "", "the snapshot has no listing of AWS::EC2::VPC in eu-west-1 as arn:aws:iam::444455556666:role/r."},
			{topic, "{Identifier: gone" + optional, "Lookup.Found", "false"},
			{topic, "{Identifier: other" + optional, "Lookup.Found", "the snapshot has no full read of AWS::SNS::Topic other in eu-west-1."},
			{topic, "Identifier: t1", "DisplayName", "the snapshot has no full read of AWS::SNS::Topic t1 in eu-west-1."},
			{"AWS::SecretsManager::Secret", "Identifier: db", "", `"arn:db"`},
			{"AWS::CloudFormation::Stack", "Identifier: app", "StackId", `"id"`},
			{"AWS::EC2::Image", "Owners: [self]", "", `"ami-01"`},
			{"AWS::EC2::Image", "Owners: [amazon]", "", "the snapshot has no listing of AWS::EC2::Image in eu-west-1 that covers this search"},
			{"AWS::EC2::Image", "{Owners: [amazon], Identifier: ami-01}", "", "the snapshot has no full read of AWS::EC2::Image ami-01"},
			{"AWS::EKS::Nodegroup", "ResourceModel: {ClusterName: '1'}", "Lookup.Identifier", `"1/g"`},
			{"AWS::EKS::Nodegroup", "ResourceModel: {ClusterName: 2}", "", "the snapshot has no listing of AWS::EKS::Nodegroup"},
			{"AWS::ApiGateway::Stage", "Identifier: {StageName: live, RestApiId: api}", "Description", "1.10"},
			{"Acme::Shop::Till", "Identifier: one", "", "the snapshot has no schema of Acme::Shop::Till in eu-west-1. Record it again with --record, or add an entry to its Schemas."},
		} {
			l.check(t, replay)
		}
		if id, err := replay.Account(t.Context()); id != "012345670123" {
			t.Errorf("got the account %q, %v", id, err)
		}
	}
}

func TestWhichListingsAnswerASearch(t *testing.T) {
	replay := mustRead(t, `
Version: 1
Listings:
  - Type: AWS::EC2::VPC
    Narrowings: [{Path: Tags.Name, Values: [prod]}]
    Resources: [{Identifier: vpc-0a, Properties: {IsDefault: false, OwnerId: "111122223333", Tags: {Name: prod}}}]
  - Type: AWS::Lambda::Function
    Search: TagIndex
    Narrowings: [{Path: Tags.Name, Values: [a]}]
    Resources: [{Identifier: a, Properties: {Tags: {Name: a}}}]
  - Type: AWS::ECS::Cluster
    Resources: [{Identifier: c, Properties: {Tags: {Name: c}}}]
  - Type: AWS::EC2::Subnet
    Resources: [{Identifier: subnet-1, Properties: {OwnerId: "111122223333"}}, {Identifier: subnet-2, Properties: {OwnerId: "444455556666"}}]
`)
	for _, l := range []lookup{
		{"AWS::EC2::VPC", "{Tags: {Name: prod}, Match: {IsDefault: false}}", "", `"vpc-0a"`},
		{"AWS::EC2::VPC", "Match: {IsDefault: false}", "", "the snapshot has no listing of"},
		{"AWS::Lambda::Function", "{Tags: {Name: a}, Search: TagIndex}", "", `"a"`},
		{"AWS::Lambda::Function", "Tags: {Name: a}", "", "the snapshot has no listing of"},
		{"AWS::ECS::Cluster", "{Tags: {Name: c}, Search: TagIndex}", "", `"c"`},
		// The checks for hidden tags came later than such snapshots, and ask them for nothing that they lack.
		{"AWS::EC2::VPC", "Tags: {Name: prod, Old: {Exists: false}}", "", `"vpc-0a"`},
		{"AWS::EC2::VPC", "{Tags: {Name: prod, Team: none}, Expect: ZeroOrOne}", "Lookup.Found", "false"},
		{"AWS::EC2::Subnet", "{Tags: {Old: {Exists: false}}, Expect: OneOrMore}", "", "the snapshot has no Account"},
	} {
		l.check(t, replay)
	}
}

func TestADefaultRegionKeepsOtherRegionsOut(t *testing.T) {
	replay := mustRead(t, byHand+"Region: eu-west-1")
	lookup{"AWS::EC2::VPC", "Tags: {Name: prod}", "", `"vpc-0a"`}.check(t, replay)
	lookup{"AWS::EC2::VPC", "Region: eu-west-2", "", "the snapshot has no listing of AWS::EC2::VPC in eu-west-2."}.check(t, replay)
}

func TestAMissingAccount(t *testing.T) {
	_, err := mustRead(t, "Version: 1").Account(t.Context())
	if want := "the snapshot has no Account. Record it again with --record, or add Account to it."; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestReadRefuses(t *testing.T) {
	const listings, empty = "Version: 1\nListings:\n", "- {Type: A::B::C, Resources: []}\n"
	for _, c := range []struct{ text, want string }{
		{"", "1: the file is empty. Check the path, and that the file was saved."},
		{"Resources: {}", "1: this is not a snapshot: it has no Version. Record one with --record, or start the file with Version: 1."},
		{"- a", "1: this is not a snapshot: it has no Version. Record one with --record, or start the file with Version: 1."},
		{"New: 1\nVersion: 2", "2: the snapshot is of version 2, and this DataLookup reads version 1. Upgrade DataLookup, or record the snapshot again with --record."},
		{"Version: one", "1: the snapshot's Version is not valid. Write Version: 1."},
		{"Version: 1\nListing: []", `2: unknown key "Listing" in the snapshot. Did you mean Listings?`},
		{"Version: 1\nAccount: 1234", "2: Account must have 12 digits. Write it in quotes, with any leading zeros."},
		{"Version: 1\nRegion: no", "2: Region must be text. Put quotes around it."},
		{listings, "2: Listings must be a list. Write [] for an empty one."},
		{listings + "- text", "3: a listing must be a map. It takes Type, Resources, Region, RoleArn, Model, Owners, Narrowings, Search."},
		{listings + "- Type: A::B::C", "3: a listing has no Resources. Add it."},
		{listings + "- {Type: Lookup::EC2::VPC, Resources: []}", `3: "Lookup::EC2::VPC" is not a resource type. Write AWS's full name, such as AWS::EC2::VPC.`},
		{listings + empty + empty, "4: this listing repeats the one on line 3. Make one entry of the two."},
		{listings + "- Type: A::B::C\n  Resources:\n  - Identifier: a\n  - Identifier: a", "6: a is listed twice, first on line 5. Give each resource its own Identifier."},
		{listings + "- Type: A::B::C\n  Resources:\n  - Identifier: ''", "5: Identifier is empty. Give the resource's ID, name or ARN."},
		{listings + "- Type: A::B::C\n  Resources:\n  - {Identifier: a, Properties: [b]}", "5: Properties must be a map. Write {} for an empty one."},
		{listings + "- Type: A::B::C\n  Resources:\n  - {Identifier: a, Complete: 'no'}", "5: Complete must be true or false. Write one of the two, without quotes."},
		{listings + "- {Type: A::B::C, Resources: [], Narrowings: [{Path: a}]}", "3: a narrowing has no Values. Add it."},
		{listings + "- {Type: A::B::C, Resources: [" + strings.Repeat("a,", resolver.MaxCandidates+1) + "]}", "3: this listing has more than 25000 resources. Record it again with narrower lookups."},
		{"Version: 1\nReads:\n- {Type: A::B::C, Identifier: a}", "3: a read has no Resource. Add it."},
		{"Version: 1\nSchemas:\n- {Type: A::B::C}", "3: a schema needs either Schema or NotFound: true. Give one of the two."},
	} {
		_, err := Read("s.yaml", strings.NewReader(c.text))
		if want := "s.yaml:" + c.want; !errors.As(err, new(diag.Diagnostic)) || err.Error() != want {
			t.Errorf("%.60q\ngot  %v\nwant %s", c.text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{byHand, fixture(f), `{"Version":1,"NotFounds":[{"Type":"A::B::C","Identifier":{"a":[1]}}]}`} {
		f.Add(seed, "AWS::EC2::VPC", "vpc-0a")
	}
	f.Fuzz(func(t *testing.T, text, typeName, identifier string) {
		replay, err := Read("s.yaml", strings.NewReader(text))
		if found := (diag.Diagnostic{}); err != nil {
			if !errors.As(err, &found) || found.Line < 1 || found.Fix == "" {
				t.Fatalf("no line or no fix: %v", err)
			}
			return
		}
		resources, err := replay.List(t.Context(), resolver.ListRequest{Type: typeName})
		if err != nil && !errors.As(err, new(diag.Diagnostic)) {
			t.Fatalf("a listing failed without a fix: %v", err)
		}
		switch resource, err := replay.Get(t.Context(), resolver.GetRequest{Type: typeName, Identifier: identifier}); {
		case err == nil:
			resources = append(resources, resource)
		case !errors.Is(err, resolver.ErrNotFound) && !errors.As(err, new(diag.Diagnostic)):
			t.Fatalf("a read failed without a fix: %v", err)
		}
		for _, resource := range resources {
			if resource.Identifier == "" || resource.Properties == nil {
				t.Fatalf("an unusable resource: %+v", resource)
			}
		}
	})
}
