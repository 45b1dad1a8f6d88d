package source

import (
	"fmt"
	"strings"
	"testing"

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
		"empty first page":  {"EmptyFirstPage: true\nPageSize: 2" + threeTopics, topic, "t1 t2 t3", 3},
		"overlapping pages": {"OverlapPages: true\nPageSize: 1" + threeTopics, topic, "t1 t2 t3", 3},
		"same token again":  {"RepeatToken: true" + threeTopics, topic, repeated, 2},
		"an earlier token":  {"RepeatToken: true\nPageSize: 1" + threeTopics, topic, repeated, 3},
		"queues cut off":    {"CutOffAt: 1000" + many("AWS::SQS::Queue", 1001), "AWS::SQS::Queue", "AWS listed exactly 1000 AWS::SQS::Queue" + cut, 1},
		"API keys cut off":  {many("AWS::ApiGateway::ApiKey", 25), "AWS::ApiGateway::ApiKey", "AWS listed exactly 25 AWS::ApiGateway::ApiKey" + cut, 1},
		"too many":          {"PageSize: 12600" + many(topic, 25300), topic, "there are more than 25000 candidates. " + narrowIt, 2},
		"throttled":         {"Throttle: {First: 2}" + threeTopics, topic, "t1 t2 t3", 3},
		"throttled inside":  {"Throttle: {First: 2, Wrapped: true}" + threeTopics, topic, "t1 t2 t3", 3},
		"denied":            {"Deny: ['cloudformation:*']", topic, "access denied: cloudformation:ListResources" + allowIt, 1},
		"handler denied":    {"Deny: [sns:ListTopics]", topic, "access denied: sns:ListTopics" + allowIt, 1},
		"denied inside":     {"Deny: [sns:ListTopics]\nDenyWrapped: true", topic, "access denied: sns:ListTopics" + allowIt, 1},
		"unlistable":        {"Types: {AWS::SNS::Topic: {Unlistable: true}}", topic, "AWS Cloud Control cannot list this type. Look the resource up by Identifier.", 1},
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

func TestAPagedListOfTheCutOffLengthIsWhole(t *testing.T) {
	a := open(t, "{PageSize: 25, Resources: [{Type: AWS::ApiGateway::ApiKey, Count: 50, Identifier: 'k{n}'}]}")
	listed, err := a.List(t.Context(), resolver.ListRequest{Type: "AWS::ApiGateway::ApiKey"})
	expect(t, fmt.Sprint(len(listed), err), "50 <nil>")
}

func TestAListingOfLargeResourcesIsCutShort(t *testing.T) {
	a := open(t, "{List: Whole, PageSize: 9, Resources: [{Type: AWS::SNS::Topic, Count: 99, Identifier: 't{n}', Properties: {DisplayName: "+strings.Repeat("x", 1<<20)+"}}]}")
	expect(t, a.list(resolver.ListRequest{Type: topic}), "the candidates' properties come to more than 16 MB. "+narrowIt)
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
Types: {AWS::SQS::Queue: {Unreadable: true}}
Resources:
- {Type: AWS::SNS::Topic, Identifier: broken, GetFails: HandlerInternalFailure}
- {Type: AWS::ApiGateway::Stage, Properties: {RestApiId: api, StageName: live}}
- {Type: AWS::CloudFormation::Stack, Properties: {StackId: id, StackName: app, TemplateBody: hidden}}
- {Type: AWS::IVS::StreamKey, Properties: {Arn: k, Value: hidden}}`
	const stage = `api|live {"RestApiId":"api","StageName":"live"}`
	for _, c := range []struct {
		typeName, id, want string
		calls              int
	}{
		{topic, "missing", "not found", 1},
		{topic, "broken", "AWS's handler for this type failed on cloudformation:GetResource (HandlerInternalFailureException). Try again. If it always fails, use Identifier, or filter on values that the listing holds.", 3},
		{"AWS::SQS::Queue", "q", "AWS Cloud Control cannot read this type. Pass the value as a parameter, or keep it in an SSM parameter and look that up.", 1},
		{"AWS::ApiGateway::Stage", "api|live", stage, 1},
		{"AWS::ApiGateway::Stage", `{"StageName":"live","RestApiId":"api"}`, stage, 1},
		{"AWS::ApiGateway::Stage", "api", "cloudformation:GetResource failed with ValidationException: Identifier api is not valid for identifier [/properties/RestApiId, /properties/StageName]", 1},
		{"AWS::CloudFormation::Stack", `{"StackName":"app"}`, `id {"StackId":"id","StackName":"app"} without [TemplateBody]`, 1},
		{"AWS::IVS::StreamKey", "k", `k {"Arn":"k"} without [Value]`, 1},
	} {
		a := open(t, world)
		ctx, calls := CountCalls(t.Context())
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
			a := open(t, fmt.Sprintf("PageSize: 1\nFaultRate: 0.3\nSeed: %d%s", seed, threeTopics))
			if listed, err := a.List(t.Context(), resolver.ListRequest{Type: topic}); err == nil && len(listed) != 3 {
				t.Errorf("listed %d of 3", len(listed))
			}
		})
	}
}
