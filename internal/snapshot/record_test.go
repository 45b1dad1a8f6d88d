package snapshot

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

const account = `
Roles: [{Arn: "arn:aws:iam::444455556666:role/reader", ExternalId: hidden-word}]
Types:
  Acme::Shop::Till: {Schema: {typeName: Acme::Shop::Till, primaryIdentifier: [/properties/Id], properties: {Id: {type: string}}, handlers: {read: {}, list: {}}}}
Resources:
- {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-01, CidrBlock: 10.1.0.0/16, EnableDnsSupport: true, Tags: {Env: prod, Team: a}}}
- {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-02, CidrBlock: 10.2.0.0/16, Tags: {Env: dev, Team: a}}}
- {Type: AWS::EC2::Image, Properties: {ImageId: ami-01, Name: base-1.10}}
- {Type: AWS::SNS::Topic, Count: 3, Properties: {TopicArn: "t{n}", DisplayName: "00{n}"}}
- {Type: AWS::SNS::Topic, Account: 444455556666, Region: us-east-1, Properties: {TopicArn: theirs, DisplayName: "yes"}}
- {Type: AWS::EKS::Nodegroup, Properties: {Id: c/g, ClusterName: c, NodegroupName: g, DiskSize: 20}}
- {Type: AWS::ApiGateway::ApiKey, Properties: {APIKeyId: k, Name: partner, Value: hidden-key}}
- {Type: AWS::SSM::Parameter, Properties: {Name: /p, Type: SecureString, Value: hidden-cipher}}
- {Type: AWS::CloudFormation::Stack, Properties: {StackId: id, StackName: app, TemplateBody: hidden-body}}
- {Type: Acme::Shop::Till, Properties: {Id: one}}`

// lookup is a query in YAML, one attribute of it, and the value or the start of the message.
type lookup struct{ typeName, properties, attribute, want string }

// everyKind returns lookups that make every kind of entry.
func everyKind() []lookup {
	return []lookup{
		{"AWS::EC2::VPC", "Tags: {Env: prod}", "EnableDnsSupport", "true"},
		{"AWS::EC2::VPC", "{Identifier: vpc-0f, Expect: ZeroOrOne}", "Lookup.Found", "false"},
		{"AWS::EC2::Image", "{Owners: [self], Match: {Name: {Like: base-*}}}", "", `"ami-01"`},
		{"AWS::SNS::Topic", "Expect: OneOrMore", "DisplayName", `["001","002","003"]`},
		{"AWS::SNS::Topic", "{Region: us-east-1, RoleArn: 'arn:aws:iam::444455556666:role/reader', ExternalId: hidden-word}", "DisplayName", `"yes"`},
		{"AWS::SNS::Topic", "Match: {DisplayName: none}", "", "no AWS::SNS::Topic"},
		{"AWS::EKS::Nodegroup", "ResourceModel: {ClusterName: c}", "DiskSize", "20"},
		{"AWS::ApiGateway::ApiKey", "Match: {Name: partner}", "", `"k"`},
		{"AWS::SSM::Parameter", "Identifier: /p", "Value", "Value"},
		{"AWS::CloudFormation::Stack", "Identifier: app", "StackId", `"id"`},
		{"Acme::Shop::Till", "Identifier: one", "Id", `"one"`},
		{"Acme::Shop::Door", "Identifier: one", "", "there is no type Acme::Shop::Door"},
	}
}

// answer returns the attribute as JSON, or the message.
func (l lookup) answer(t *testing.T, from resolver.Source) string {
	document, err := template.Read("lookup", strings.NewReader(l.properties))
	if err != nil {
		return err.Error()
	}
	query := resolver.Query{Type: l.typeName, Properties: document.Root, Attributes: []string{l.attribute}}
	result, err := resolver.New(from, fakeaws.DefaultRegion).Resolve(t.Context(), query)
	if err != nil {
		return err.Error()
	}
	value, err := result.Attribute(l.attribute)
	if err != nil {
		return err.Error()
	}
	return string(value.JSON())
}

func (l lookup) check(t *testing.T, from resolver.Source) {
	t.Helper()
	if got := l.answer(t, from); !strings.HasPrefix(got, l.want) {
		t.Errorf("%s %s\ngot  %s\nwant %s", l.typeName, l.properties, got, l.want)
	}
}

// recorder looks at the account, with those settings of the fake.
func recorder(t *testing.T, settings string) *Recorder {
	t.Helper()
	fake := awstest.Serve(t, settings+account)
	return NewRecorder(source.New(fake.Config(), ""), fakeaws.DefaultRegion)
}

func marshal(t *testing.T, r *Recorder, format template.Format) string {
	t.Helper()
	text, err := r.Marshal(format)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func mustRead(t testing.TB, text string) *Snapshot {
	t.Helper()
	s, err := Read("s.yaml", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func fixture(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/version1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestReplayAnswersAsTheRecordedRunDid(t *testing.T) {
	for _, list := range []string{"Identifiers", "Whole"} {
		for _, format := range []template.Format{template.JSON, template.YAML} {
			r := recorder(t, "List: "+list)
			var live []string
			for _, l := range everyKind() {
				l.check(t, r)
				live = append(live, l.answer(t, r))
			}
			text := marshal(t, r, format)
			if strings.Contains(text, "hidden") {
				t.Errorf("a secret or the ExternalId was recorded:\n%s", text)
			}
			replay := mustRead(t, text)
			for i, l := range everyKind() {
				if got := l.answer(t, replay); got != live[i] {
					t.Errorf("%s, %s: %s %s\ngot  %s\nwant %s", list, format, l.typeName, l.properties, got, live[i])
				}
			}
		}
	}
}

// The fixture is never regenerated: it stands for the files that users have.
func TestVersion1IsStillRead(t *testing.T) {
	replay := mustRead(t, fixture(t))
	for _, l := range everyKind() {
		l.check(t, replay)
	}
}

func TestBytesDoNotDependOnOrderOrTiming(t *testing.T) {
	var first string
	for seed := range 6 {
		r := recorder(t, fmt.Sprintf("Shuffle: true\nJitter: 3ms\nSeed: %d\nPageSize: %d\nOverlapPages: %t", seed, seed%3, seed > 3))
		lookups := everyKind()
		var group sync.WaitGroup
		for _, i := range rand.New(rand.NewPCG(uint64(seed), 0)).Perm(len(lookups)) {
			group.Go(func() { lookups[i].check(t, r) })
		}
		group.Wait()
		text := marshal(t, r, template.YAML)
		if seed == 0 {
			first = text
		}
		if diff := cmp.Diff(first, text); diff != "" {
			t.Fatalf("seed %d (-first +got):\n%s", seed, diff)
		}
	}
}

func TestANarrowedListingCannotMakeAWiderFilterLookUnique(t *testing.T) {
	const again = "the snapshot has no listing of AWS::EC2::VPC in eu-west-1 that covers this search, only one made for other filters. " +
		"Record it again with --record, or add an entry to its Listings."
	r := recorder(t, "")
	lookup{"AWS::EC2::VPC", "Tags: {Env: prod, Team: a}", "", `"vpc-01"`}.check(t, r)
	replay := mustRead(t, marshal(t, r, template.YAML))
	for properties, want := range map[string]string{
		"Tags: {Team: a, Env: prod}":                                         `"vpc-01"`,
		"{Tags: {Team: a, Env: prod}, Match: {CidrBlock: {Regex: '^10.1'}}}": `"vpc-01"`,
		"Tags: {Team: a}":                                                        again,
		"Tags: {Team: a, Env: {Like: prod}}":                                     again,
		"Tags: {Team: a, Env: {AnyOf: [prod, dev]}}":                             again,
		"{Tags: {Team: a, Env: dev}, Expect: ZeroOrOne, Default: {VpcId: none}}": again,
		"{}": again,
	} {
		lookup{"AWS::EC2::VPC", properties, "", want}.check(t, replay)
	}
}

func TestAFailureIsNotRecorded(t *testing.T) {
	r := recorder(t, "Deny: [cloudformation:GetResource]")
	l := lookup{"AWS::Kinesis::Stream", "{Identifier: t1, Expect: ZeroOrOne}", "Lookup.Found", "access denied: cloudformation:GetResource"}
	l.check(t, r)
	l.want = "the snapshot has no full read of AWS::Kinesis::Stream t1 in eu-west-1. Record it again with --record, or add an entry to its Reads or NotFounds."
	l.check(t, mustRead(t, marshal(t, r, template.YAML)))
}
