package fakeaws_test

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

const threeStacks = `
PageSize: 1
Stacks:
  - Name: shop
    Parameters: {Password: hunter2}
    Exports: {a: "1", b: "2"}
    Resources: {Child: shop-Child}
    Template:
      Description: café
      Parameters: {Password: {Type: String, NoEcho: true}}
      Resources: {Child: {Type: AWS::CloudFormation::Stack, Properties: {TimeoutInMinutes: 5}}}
  - {Name: shop-Child, Parent: shop, Status: REVIEW_IN_PROGRESS, Template: "Resources: {}"}
  - {Name: old, Status: DELETE_COMPLETE}
`

func TestStackIsAsAwkwardAsOnAWS(t *testing.T) {
	server := awstest.Serve(t, threeStacks)
	client, shop := cloudformation.NewFromConfig(server.Config()), aws.String("shop")
	body := func(name *string) string {
		return *must(client.GetTemplate(t.Context(), &cloudformation.GetTemplateInput{StackName: name})).TemplateBody
	}
	expect(t, body(shop), `{"Description":"caf?","Parameters":{"Password":{"Type":"String","NoEcho":"true"}},`+
		`"Resources":{"Child":{"Type":"AWS::CloudFormation::Stack","Properties":{"TimeoutInMinutes":"5"}}}}`)
	expect(t, *must(client.DescribeStacks(t.Context(), &cloudformation.DescribeStacksInput{StackName: shop})).Stacks[0].Parameters[0].ParameterValue, "****")
	child := must(client.ListStackResources(t.Context(), &cloudformation.ListStackResourcesInput{StackName: shop})).StackResourceSummaries[0]
	expect(t, body(child.PhysicalResourceId), "")

	server.PutStack(fakeaws.Stack{Name: "shop", Template: must(fakeaws.Parse("Stacks: [{Template: new}]")).Stacks[0].Template})
	expect(t, body(shop), "new")
}

func TestStacksAndExportsComeInPages(t *testing.T) {
	client := cloudformation.NewFromConfig(awstest.Serve(t, threeStacks).Config())
	var got []string
	for pages := cloudformation.NewDescribeStacksPaginator(client, &cloudformation.DescribeStacksInput{}); pages.HasMorePages(); {
		got = append(got, *must(pages.NextPage(t.Context())).Stacks[0].StackName)
	}
	for pages := cloudformation.NewListStacksPaginator(client, &cloudformation.ListStacksInput{}); pages.HasMorePages(); {
		got = append(got, *must(pages.NextPage(t.Context())).StackSummaries[0].StackName)
	}
	for pages := cloudformation.NewListExportsPaginator(client, &cloudformation.ListExportsInput{}); pages.HasMorePages(); {
		export := must(pages.NextPage(t.Context())).Exports[0]
		got = append(got, fmt.Sprint(*export.Name, "=", *export.Value))
	}
	expect(t, got, "[shop shop-Child shop shop-Child old a=1 b=2]")
}
