package fakeaws_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	cfntypes "github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}

func TestBadWorlds(t *testing.T) {
	for text, want := range map[string]string{
		"PageSise: 1":                        `unknown object member name "PageSise"`,
		"Resources: [{Type: AWS::EC2::VPC}]": "resource 1 (AWS::EC2::VPC): give Identifier, or the property VpcId",
		"Resources: [{Type: A::B::C}]":       "resource 1 (A::B::C): the catalog lacks this type, so give its Schema under Types",
		"Types: {A::B::C: {List: All}}":      `A::B::C: the value of List is Identifiers or Whole, not "All"`,
	} {
		world, err := fakeaws.Parse(text)
		if err == nil {
			_, err = fakeaws.Start(world)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestEnvSelectsTheAccount(t *testing.T) {
	awstest.Use(t, awstest.Serve(t, "Account: 444455556666"))
	client := sts.NewFromConfig(must(config.LoadDefaultConfig(t.Context())))
	expect(t, *must(client.GetCallerIdentity(t.Context(), nil)).Account, "444455556666")
}

func TestDepthCountsRoundTrips(t *testing.T) {
	fake := awstest.Serve(t, "Hang: [ec2:DescribeVpcs]")
	ctx, giveUp := context.WithCancel(t.Context())
	var beside sync.WaitGroup
	beside.Go(func() { _, _ = ec2.NewFromConfig(fake.Config()).DescribeVpcs(ctx, nil) })
	for range 3 {
		must(sts.NewFromConfig(fake.Config()).GetCallerIdentity(t.Context(), nil))
	}
	// The call beside them is never answered, so nothing waited for it.
	expect(t, fake.Stats().Depth, "3")
	giveUp()
	beside.Wait()
}

func TestCloudControlHides(t *testing.T) {
	client := cloudcontrol.NewFromConfig(awstest.Serve(t, `
Deny: [sns:ListTagsForResource]
Resources:
- {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-1, DefaultForAz: true, Ipv4NetmaskLength: 24, Tags: {"aws:x": a, Name: b}}}
- {Type: AWS::SNS::Topic, Properties: {TopicArn: t, Tags: {Name: b}}}`).Config())
	get := func(typeName, id string) string {
		return *must(client.GetResource(t.Context(), &cloudcontrol.GetResourceInput{TypeName: &typeName, Identifier: &id})).ResourceDescription.Properties
	}
	expect(t, get("AWS::EC2::Subnet", "subnet-1"), `{"SubnetId":"subnet-1","Tags":[{"Key":"Name","Value":"b"}]}`)
	expect(t, get("AWS::SNS::Topic", "t"), `{"TopicArn":"t"}`)
}

func TestEC2FiltersAndPages(t *testing.T) {
	client := ec2.NewFromConfig(awstest.Serve(t, `
Resources:
- {Type: AWS::EC2::SecurityGroup, Count: 5, Properties: {Id: "sg-{n}", GroupName: other}}
- {Type: AWS::EC2::SecurityGroup, Properties: {Id: sg-a, GroupName: "a*"}}
- {Type: AWS::EC2::SecurityGroup, Properties: {Id: sg-b, GroupName: a}}
- {Type: AWS::EC2::SecurityGroup, Properties: {Id: sg-c, GroupName: 'a\b'}}`).Config())
	describe := func(pattern string, size *int32) (ids []string) {
		input := &ec2.DescribeSecurityGroupsInput{MaxResults: size, Filters: []ec2types.Filter{{Name: aws.String("group-name"), Values: []string{pattern}}}}
		out := must(client.DescribeSecurityGroups(t.Context(), input))
		for _, group := range out.SecurityGroups {
			ids = append(ids, *group.GroupId)
		}
		if out.NextToken != nil {
			ids = append(ids, "more")
		}
		return ids
	}
	expect(t, describe(`a*`, nil), "[sg-a sg-b sg-c]")
	expect(t, describe(`a?`, nil), "[sg-a sg-b]")
	expect(t, describe(`a\*`, nil), "[sg-a]")
	expect(t, describe(`a\\b`, nil), "[sg-c]")
	expect(t, describe(`a*`, aws.Int32(5)), "[more]")
}

func TestACMOmitsKeyTypesUnlessAsked(t *testing.T) {
	client := acm.NewFromConfig(awstest.Serve(t, `
Resources:
- {Type: AWS::CertificateManager::Certificate, Identifier: usual}
- {Type: AWS::CertificateManager::Certificate, Identifier: big, Properties: {KeyAlgorithm: RSA_4096}}`).Config())
	expect(t, len(must(client.ListCertificates(t.Context(), nil)).CertificateSummaryList), "1")
}

func TestStacks(t *testing.T) {
	client := cloudformation.NewFromConfig(awstest.Serve(t, `Stacks: [{Name: app, Parameters: {Size: 3}, Template: "a: <b>", Processed: {a: 1}}]`).Config())
	name := aws.String("app")
	stack := must(client.DescribeStacks(t.Context(), &cloudformation.DescribeStacksInput{StackName: name})).Stacks[0]
	expect(t, *stack.Parameters[0].ParameterKey+"="+*stack.Parameters[0].ParameterValue, "Size=3")
	for stage, want := range map[cfntypes.TemplateStage]string{"Original": "a: <b>", "Processed": `{"a":"1"}`} {
		expect(t, *must(client.GetTemplate(t.Context(), &cloudformation.GetTemplateInput{StackName: stack.StackId, TemplateStage: stage})).TemplateBody, want)
	}
	_, err := client.GetTemplate(t.Context(), &cloudformation.GetTemplateInput{StackName: aws.String("other")})
	if !strings.HasSuffix(fmt.Sprint(err), "ValidationError: Stack with id other does not exist") {
		t.Errorf("got %v", err)
	}
}

func TestShuffleFollowsTheSeed(t *testing.T) {
	order := func(seed int) (ids []string) {
		server := awstest.Serve(t, fmt.Sprintf(`{Shuffle: true, Seed: %d, Resources: [{Type: AWS::SNS::Topic, Count: 20, Identifier: "t{n}"}]}`, seed))
		input := &cloudcontrol.ListResourcesInput{TypeName: aws.String("AWS::SNS::Topic")}
		for _, d := range must(cloudcontrol.NewFromConfig(server.Config()).ListResources(t.Context(), input)).ResourceDescriptions {
			ids = append(ids, *d.Identifier)
		}
		return ids
	}
	if first := order(1); !slices.Equal(first, order(1)) || slices.Equal(first, order(2)) {
		t.Errorf("the order %v does not follow the seed", first)
	}
}
