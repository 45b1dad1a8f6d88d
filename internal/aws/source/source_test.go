package source

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

const (
	stream      = "AWS::Kinesis::Stream"
	vpc         = "AWS::EC2::VPC"
	subnet      = "AWS::EC2::Subnet"
	group       = "AWS::EC2::SecurityGroup"
	image       = "AWS::EC2::Image"
	certificate = "AWS::CertificateManager::Certificate"
	zone        = "AWS::Route53::HostedZone"
	secret      = "AWS::SecretsManager::Secret"
	key         = "AWS::KMS::Key"

	threeStreams = "\nResources: [{Type: AWS::Kinesis::Stream, Count: 3, Properties: {Name: 't{n}', Arn: 'd{n}'}}]"
	narrowIt     = "Narrow the search, or look the resource up by Identifier."
	allowIt      = " is not allowed. Allow it for arn:aws:iam::111122223333:user/tester; datalookup policy prints all that a template needs."
)

// account is a Source and the fake that it looks at.
type account struct {
	*Source
	t    testing.TB
	fake *fakeaws.Server
}

func open(t testing.TB, text string) account {
	t.Helper()
	fake := awstest.Serve(t, text)
	return account{New(fake.Config(), fakeaws.DefaultAccount), t, fake}
}

// list returns the sorted identifiers, or the message.
func (a account) list(request resolver.ListRequest) string {
	resources, err := a.List(a.t.Context(), request)
	if err != nil {
		return err.Error()
	}
	var ids []string
	for _, resource := range resources {
		ids = append(ids, resource.Identifier)
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func (a account) get(typeName, id string, need ...string) string {
	return show(a.Get(a.t.Context(), resolver.GetRequest{Type: typeName, Identifier: id, Need: need}))
}

func (a account) calls() string {
	return strings.ReplaceAll(strings.TrimSpace(a.fake.Stats().String()), "\n", ", ")
}

func show(resource resolver.Resource, err error) string {
	switch {
	case errors.Is(err, resolver.ErrNotFound):
		return "not found"
	case err != nil:
		return err.Error()
	}
	out := resource.Identifier + " " + string(resource.Properties.JSON())
	if !resource.Complete {
		out += " partial"
	}
	if len(resource.Removed) > 0 {
		out += fmt.Sprint(" without ", resource.Removed)
	}
	return out
}

type fields map[string]*tree.Node

func object(all fields) *tree.Node {
	out := tree.NewMap()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		out = out.With(name, all[name])
	}
	return out
}

func expect(t testing.TB, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("\ngot  %v\nwant %s", got, want)
	}
}

func TestAccountIsAskedOnceAndOnlyIfUnknown(t *testing.T) {
	a := open(t, "Account: 444455556666")
	for s, want := range map[*Source]string{a.Source: fakeaws.DefaultAccount, New(a.fake.Config(), ""): "444455556666"} {
		for range 2 {
			id, err := s.Account(t.Context())
			expect(t, fmt.Sprint(id, err), want+"<nil>")
		}
	}
	expect(t, a.calls(), "sts:GetCallerIdentity 1")
}

func TestConnectionsAreKeptForTheNextSource(t *testing.T) {
	a := open(t, "{Delay: 30ms, Resources: [{Type: AWS::Kinesis::Stream, Count: 20, Identifier: 't{n}'}]}")
	cfg := a.fake.Config()
	cfg.HTTPClient = nil // as the SDK's ordinary settings leave it
	for range 5 {
		a.Source = New(cfg, "")
		var reads sync.WaitGroup
		for n := range 20 {
			reads.Go(func() { expect(t, a.get(stream, fmt.Sprint("t", n+1)), fmt.Sprint("t", n+1, " {}")) })
		}
		reads.Wait()
	}
	if opened := a.fake.Stats().Connections; opened > 40 {
		t.Errorf("five rounds of 20 calls opened %d connections", opened)
	}
}

func TestSchema(t *testing.T) {
	a := open(t, `
Types: {Acme::Shop::Till: {Schema: {typeName: Acme::Shop::Till, primaryIdentifier: [/properties/Id], properties: {Id: {type: string}}, handlers: {read: {}}}}}
Resources: [{Type: Acme::Shop::Till, Properties: {Id: one}}]`)
	schema, err := a.Schema(t.Context(), resolver.Place{}, "Acme::Shop::Till")
	if err != nil || !strings.HasPrefix(string(schema), `{"typeName":"Acme::Shop::Till"`) {
		t.Errorf("got %s, %v", schema, err)
	}
	expect(t, a.get("Acme::Shop::Till", "one"), `one {"Id":"one"}`)
	_, err = a.Schema(t.Context(), resolver.Place{}, "Acme::Shop::Door")
	expect(t, err, "the type Acme::Shop::Door was not found")
	expect(t, errors.Is(err, resolver.ErrNotFound), "true")
}

func TestPlaces(t *testing.T) {
	const role = "arn:aws:iam::444455556666:role/reader"
	a := open(t, `
Roles: [{Arn: "`+role+`", ExternalId: word}]
Resources:
- {Type: AWS::Kinesis::Stream, Identifier: home}
- {Type: AWS::Kinesis::Stream, Identifier: east, Region: us-east-1}
- {Type: AWS::Kinesis::Stream, Identifier: theirs, Account: 444455556666}
- {Type: AWS::Kinesis::Stream, Identifier: theirs-east, Account: 444455556666, Region: us-east-1}`)
	for place, want := range map[resolver.Place]string{
		{}:                                  "home",
		{Region: "us-east-1"}:               "east",
		{RoleArn: role, ExternalID: "word"}: "theirs",
		{RoleArn: role, ExternalID: "word", Region: "us-east-1"}: "theirs-east",
		{RoleArn: role}:        "cannot assume " + role + ": sts:AssumeRole was denied. Allow arn:aws:iam::111122223333:user/tester sts:AssumeRole on it, name that caller in its trust policy, and check ExternalId.",
		{RoleArn: "reader"}:    `"reader" is not the ARN of a role. Write one such as arn:aws:iam::111122223333:role/reader.`,
		{Region: "eu-west-1a"}: `"eu-west-1a" is not the name of a region. Write one such as eu-west-1.`,
		{Region: "eu.west/1"}:  `"eu.west/1" is not the name of a region. Write one such as eu-west-1.`,
	} {
		expect(t, a.list(resolver.ListRequest{Place: place, Type: stream}), want)
	}
	expect(t, a.calls(), "cloudformation:ListResources 4, sts:AssumeRole 2, sts:GetCallerIdentity 1")
}
