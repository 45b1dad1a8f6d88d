package resolver_test

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// The language is tested through templates, in macro/testdata/language. These tests cover what only a Go caller sees.

func resolve(t *testing.T, r *resolver.Resolver, typeName, properties string, attributes ...string) *resolver.Result {
	t.Helper()
	result, err := r.Resolve(t.Context(), resolver.Query{Type: "AWS::" + typeName, Properties: yaml(t, properties), Attributes: attributes})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestStarReadsEverythingButTheSecrets(t *testing.T) {
	for _, listing := range []string{"Identifiers", "Whole"} {
		r, _ := open(t, `
List: `+listing+`
Resources:
  - {Type: AWS::Lambda::Function, Properties: {FunctionName: f, Layers: [l], Environment: {Variables: {A: hidden}}}}
  - {Type: AWS::ECS::TaskDefinition, Properties: {TaskDefinitionArn: t, ContainerDefinitions: [{Name: c, Environment: [{Name: A, Value: hidden}]}]}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: a, Arn: "arn:a", Type: SecureString, Value: hidden}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: b, Arn: "arn:b", Type: String, Value: shown}}
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-1, EnableDnsSupport: true}}
  - {Type: AWS::SecretsManager::Secret, Properties: {Id: "arn:s", Name: s, SecretString: hidden}}
`)
		for _, c := range []struct{ typeName, properties, want string }{
			{"Lambda::Function", `Identifier: f`, `[{"FunctionName":"f","Layers":["l"]}]`},
			{"ECS::TaskDefinition", `{}`, `[{"ContainerDefinitions":[{"Name":"c"}],"TaskDefinitionArn":"t"}]`},
			{"SSM::Parameter", `Expect: ZeroOrMore`, `[{"Arn":"arn:a","DataType":"text","Name":"a","Type":"SecureString","Version":1},` +
				`{"Arn":"arn:b","DataType":"text","Name":"b","Type":"String","Value":"shown","Version":1}]`},
			{"EC2::VPC", `Expect: ZeroOrMore`, `[{"EnableDnsSupport":true,"IsDefault":false,"OwnerId":"111122223333","VpcId":"vpc-1"}]`},
			{"SecretsManager::Secret", `Expect: ZeroOrMore`, `[{"Arn":"arn:s","Id":"arn:s","Name":"s"}]`},
		} {
			if got := tree.NewList(resolve(t, r, c.typeName, c.properties, "*").Properties()...).JSON(); string(got) != c.want {
				t.Errorf("%s, listed as %s: got %s, want %s", c.typeName, listing, got, c.want)
			}
		}
	}
}

func TestAttributeSaysWhyThereIsNoValue(t *testing.T) {
	r, _ := open(t, `Resources: [{Type: AWS::Kinesis::Stream, Properties: {Name: t, ShardCount: 1}}]`)
	const none = `{Match: {Name: other}, Expect: ZeroOrOne}`
	for _, c := range []struct {
		properties, asked, attribute string
		is                           error
		message                      string
	}{
		{`{}`, "", "ShardCount", resolver.ErrUnread, `attribute "ShardCount" was not read. Name it in the query's Attributes.`},
		{`{}`, "Arn", "Arn", resolver.ErrNoValue, `t has no Arn. It has Name, ShardCount.`},
		{`{}`, "ShardCoun", "ShardCoun", nil, `t has no ShardCoun. Did you mean ShardCount? It has Name, ShardCount.`},
		{`Expect: OneOrMore`, "1", "1", resolver.ErrNoValue, `there is no member 1: 1 resource found. Members count from 0. Set Expect: {Min: 2} to require enough.`},
		{none, "", "", resolver.ErrNothingFound, `nothing matched, so there is no value to use here. Give the lookup a Default, or guard this use with a condition on Lookup.Found.`},
		{none, "ShardCoun", "ShardCoun", nil, `AWS::Kinesis::Stream has no property ShardCoun. Did you mean ShardCount?`},
	} {
		_, err := resolve(t, r, "Kinesis::Stream", c.properties, c.asked).Attribute(c.attribute)
		var failure diag.Diagnostic
		if !errors.As(err, &failure) || errors.Is(err, cmp.Or(c.is, resolver.ErrNoValue)) != (c.is != nil) || err.Error() != c.message {
			t.Errorf("%q of %s: got %#v, want %q wrapping %v", c.attribute, c.properties, err, c.message, c.is)
		}
	}
}

func TestAMistakeMakesNoCallAndHasItsLine(t *testing.T) {
	r, fake := open(t, "")
	for _, c := range []struct{ typeName, properties, want string }{
		{"AWS::SNS::Topic", "Expect: One\nPick: First\nWhere: keys(@)", "Where is refused: keys() gives its result in no fixed order. Correct the JMESPath.\nPick needs SortBy. Add SortBy, with the path that says which is first."},
		{"Acme::Shop::Widget", "\n\nRegion: example.com/", `Region "example.com/" is not a region's name, such as eu-west-1.`},
	} {
		_, err := r.Resolve(t.Context(), resolver.Query{Type: c.typeName, Properties: yaml(t, c.properties)})
		var failure diag.Diagnostic
		if !errors.As(err, &failure) || failure.Line != 3 || err.Error() != c.want {
			t.Errorf("got %v (%+v), want %s on line 3", err, failure, c.want)
		}
	}
	if calls := fake.Stats(); calls.Total > 0 {
		t.Errorf("it called %s", calls)
	}
}

// stalled answers the first read and no other.
type stalled struct{ resolver.Source }

func (s stalled) Get(_ context.Context, request resolver.GetRequest) (resolver.Resource, error) {
	if request.Identifier != "t1" {
		return resolver.Resource{}, context.DeadlineExceeded
	}
	return resolver.Resource{Identifier: "t1", Complete: true}, nil
}

func TestADeadlineSaysHowFarTheSearchGot(t *testing.T) {
	_, fake := open(t, `{ListProperties: [TopicName], Resources: [{Type: AWS::SNS::Topic, Count: 3, Properties: {TopicArn: "t{n}", TopicName: "n{n}"}}]}`)
	_, err := resolver.New(stalled{live(fake)}, "eu-west-1").Resolve(t.Context(), resolver.Query{Type: "AWS::SNS::Topic", Properties: yaml(t, `Tags: {A: b}`)})
	const want = "time ran out after reading 1 of 3 AWS::SNS::Topic. " +
		"Add Search: TagIndex, which reads only resources with those tags, though its index can lag. " +
		"Give an Identifier, or add a Match on what the listing holds: TopicArn, TopicName. Or allow more time."
	if !errors.Is(err, context.DeadlineExceeded) || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

type panicking struct{ resolver.Source }

func (panicking) Get(context.Context, resolver.GetRequest) (resolver.Resource, error) { panic("boom") }

func TestAPanicInTheSourceIsAFailure(t *testing.T) {
	_, fake := open(t, `Resources: [{Type: AWS::SNS::Topic, Properties: {TopicArn: t}}]`)
	_, err := resolver.New(panicking{live(fake)}, "eu-west-1").Resolve(t.Context(), resolver.Query{Type: "AWS::SNS::Topic", Properties: yaml(t, `Tags: {A: b}`)})
	const want = "cannot read t, so the search is incomplete: internal error in DataLookup, please report it: boom"
	if err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

type orphaned struct{ resolver.Source }

func (orphaned) List(context.Context, resolver.ListRequest) ([]resolver.Resource, error) {
	return nil, resolver.ErrNotFound
}

func TestNotFoundFromAListingIsNoEmptyList(t *testing.T) {
	_, fake := open(t, "")
	query := resolver.Query{Type: "AWS::Cognito::UserPoolClient", Properties: yaml(t, `{Match: {UserPoolId: gone}, Expect: ZeroOrMore}`)}
	_, err := resolver.New(orphaned{live(fake)}, "eu-west-1").Resolve(t.Context(), query)
	const want = `cannot list AWS::Cognito::UserPoolClient: AWS does not find the parent {"UserPoolId":"gone"} in 111122223333/eu-west-1. Check the parent, the account and the region.`
	if err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
