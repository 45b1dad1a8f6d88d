package source

import (
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

func TestListing(t *testing.T) {
	const repeated = "AWS gave the same page token twice, so the list may be incomplete. Try again, or look the resource up by Identifier."
	const cut = ", where it is known to cut the list off, so there may be more. Look the resource up by Identifier."
	many := func(typeName string, count int) string {
		return fmt.Sprintf("\nResources: [{Type: %s, Count: %d, Identifier: 'r{n}'}]", typeName, count)
	}
	for name, c := range map[string]struct {
		world, typeName, want string
		calls                 int
	}{
		"empty first page":  {"EmptyFirstPage: true\nPageSize: 2" + threeStreams, stream, "t1 t2 t3", 3},
		"overlapping pages": {"OverlapPages: true\nPageSize: 1" + threeStreams, stream, "t1 t2 t3", 3},
		"same token again":  {"RepeatToken: true" + threeStreams, stream, repeated, 2},
		"an earlier token":  {"RepeatToken: true\nPageSize: 1" + threeStreams, stream, repeated, 3},
		"API keys cut off":  {many("AWS::ApiGateway::ApiKey", 25), "AWS::ApiGateway::ApiKey", "AWS listed exactly 25 AWS::ApiGateway::ApiKey" + cut, 1},
		"too many":          {"PageSize: 12600" + many(stream, 25300), stream, "there are more than 25000 candidates. " + narrowIt, 2},
		"throttled":         {"Throttle: {First: 2}" + threeStreams, stream, "t1 t2 t3", 3},
		"throttled inside":  {"Throttle: {First: 2, Wrapped: true}" + threeStreams, stream, "t1 t2 t3", 3},
		"denied":            {"Deny: ['cloudformation:*']", stream, "access denied: cloudformation:ListResources" + allowIt, 1},
		"handler denied":    {"Deny: [kinesis:ListStreams]", stream, "access denied: kinesis:ListStreams" + allowIt, 1},
		"denied inside":     {"Deny: [kinesis:ListStreams]\nDenyWrapped: true", stream, "access denied: kinesis:ListStreams" + allowIt, 1},
		"unlistable":        {"Types: {AWS::Kinesis::Stream: {Unlistable: true}}", stream, "AWS Cloud Control cannot list this type. Look the resource up by Identifier.", 1},
		"no such type": {"", "Acme::Shop::Till",
			"the registry of this account and region has no such type. Check that the region offers the type, or activate it there if it is a third party's.", 1},
		"no model": {"", "AWS::EKS::Nodegroup",
			"listing this type needs a valid ResourceModel, and AWS asks for ClusterName. Name the parent resource under ResourceModel, or use Identifier.", 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := open(t, c.world)
			for range 2 {
				expect(t, a.list(resolver.ListRequest{Type: c.typeName}), c.want)
			}
			// A denial also asks who was denied.
			expect(t, strings.TrimSuffix(a.calls(), ", sts:GetCallerIdentity 1"), fmt.Sprint("cloudformation:ListResources ", c.calls))
		})
	}
}

func TestQueuesAreCutOffOnlyByCloudControl(t *testing.T) {
	a := open(t, "{CutOffAt: 1000, IgnoreModel: true, Resources: [{Type: AWS::SQS::Queue, Count: 1001, Properties: {QueueName: 'q{n}'}}]}")
	listed, err := a.List(t.Context(), resolver.ListRequest{Type: "AWS::SQS::Queue"})
	expect(t, fmt.Sprint(len(listed), err), "1001 <nil>")
	// The reader takes no ResourceModel, so this goes to Cloud Control.
	expect(t, a.list(resolver.ListRequest{Type: "AWS::SQS::Queue", Model: tree.NewMap().With("FifoQueue", tree.NewBool(false))}),
		"AWS listed exactly 1000 AWS::SQS::Queue, where it is known to cut the list off, so there may be more. Look the resource up by Identifier.")
}

func TestAPagedListOfTheCutOffLengthIsWhole(t *testing.T) {
	a := open(t, "{PageSize: 25, Resources: [{Type: AWS::ApiGateway::ApiKey, Count: 50, Identifier: 'k{n}'}]}")
	listed, err := a.List(t.Context(), resolver.ListRequest{Type: "AWS::ApiGateway::ApiKey"})
	expect(t, fmt.Sprint(len(listed), err), "50 <nil>")
}

func TestAListingOfLargeResourcesIsCutShort(t *testing.T) {
	t.Parallel()
	a := open(t, "{List: Whole, PageSize: 9, Resources: [{Type: AWS::Kinesis::Stream, Count: 99, Identifier: 't{n}', Properties: {Arn: "+strings.Repeat("x", 1<<20)+"}}]}")
	expect(t, a.list(resolver.ListRequest{Type: stream}), "the candidates' properties come to more than 16 MB. "+narrowIt)
	expect(t, a.calls(), "cloudformation:ListResources 2")
}

func TestModelIsSent(t *testing.T) {
	a := open(t, "Resources: [{Type: AWS::EKS::Nodegroup, Count: 2, Identifier: 'g{n}', Properties: {ClusterName: 'c{n}'}}]")
	model := tree.NewMap().With("ClusterName", tree.NewString("c2"))
	expect(t, a.list(resolver.ListRequest{Type: "AWS::EKS::Nodegroup", Model: model}), "g2")
}

func TestGet(t *testing.T) {
	const world = `
EchoIdentifier: true
Types: {AWS::Events::Rule: {Unreadable: true}}
Resources:
- {Type: AWS::Kinesis::Stream, Identifier: broken, GetFails: HandlerInternalFailure}
- {Type: AWS::ApiGateway::Stage, Properties: {RestApiId: api, StageName: live}}
- {Type: AWS::CloudFormation::StackSet, Properties: {StackSetId: id, TemplateBody: hidden}}
- {Type: AWS::IVS::StreamKey, Properties: {Arn: k, Value: hidden}}`
	const stage = `api|live {"RestApiId":"api","StageName":"live"}`
	for _, c := range []struct {
		typeName, id, want string
		calls              int
	}{
		{stream, "missing", "not found", 1},
		{stream, "broken", "AWS's handler for this type failed on cloudformation:GetResource (HandlerInternalFailureException). Try again. If it always fails, use Identifier, or filter on values that the listing holds.", 3},
		{"AWS::Events::Rule", "q", "AWS Cloud Control cannot read this type. Pass the value as a parameter, or keep it in an SSM parameter and look that up.", 1},
		{"AWS::ApiGateway::Stage", "api|live", stage, 1},
		{"AWS::ApiGateway::Stage", `{"StageName":"live","RestApiId":"api"}`, stage, 1},
		{"AWS::ApiGateway::Stage", "api", "cloudformation:GetResource failed with ValidationException: Identifier api is not valid for identifier [/properties/RestApiId, /properties/StageName].", 1},
		{"AWS::CloudFormation::StackSet", "id", `id {"StackSetId":"id"} without [TemplateBody]`, 1},
		{"AWS::IVS::StreamKey", "k", `k {"Arn":"k"} without [Value]`, 1},
	} {
		a := open(t, world)
		ctx, calls := call.CountCalls(t.Context())
		expect(t, show(a.Get(ctx, resolver.GetRequest{Type: c.typeName, Identifier: c.id})), c.want)
		expect(t, a.get(c.typeName, c.id, "*"), c.want)
		expect(t, a.calls(), fmt.Sprint("cloudformation:GetResource ", c.calls))
		expect(t, calls.Load(), fmt.Sprint(c.calls))
	}
}

func TestListedSecretsAreRemoved(t *testing.T) {
	a := open(t, "{List: Whole, Resources: [{Type: AWS::ApiGateway::ApiKey, Properties: {APIKeyId: k, Value: hidden}}]}")
	listed, err := a.List(t.Context(), resolver.ListRequest{Type: "AWS::ApiGateway::ApiKey"})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, show(listed[0], nil), `k {"APIKeyId":"k"} partial without [Value]`)
}

func TestFaultsNeverShortenAListing(t *testing.T) {
	for seed := range 12 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			a := open(t, fmt.Sprintf("PageSize: 1\nFaultRate: 0.3\nSeed: %d%s", seed, threeStreams))
			if listed, err := a.List(t.Context(), resolver.ListRequest{Type: stream}); err == nil && len(listed) != 3 {
				t.Errorf("listed %d of 3", len(listed))
			}
		})
	}
}
