package native

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

// cloudFormationStack never asks Cloud Control, whose handler reads only by ID and fails on a stack written in YAML.
func cloudFormationStack() *reader.Reader {
	return reader.New(reader.Type[types.Stack]{
		About: reader.About{
			Name:         "AWS::CloudFormation::Stack",
			CloudControl: reader.NeverAsked,
			Identifier: reader.Identifier{
				Properties: []string{"StackId"}, Others: []string{"StackName"},
				Form: `[a-zA-Z][a-zA-Z0-9-]*|arn:[\w:/.-]+`, Example: "network, or the stack's ID",
			},
			// DescribeStacks needs ListStacks too when it is not given a name.
			ListActions: []string{"cloudformation:DescribeStacks", "cloudformation:ListStacks"},
			ReadActions: []string{"cloudformation:DescribeStacks"},
			NotFound:    []string{"ValidationError: does not exist"},
			Rules:       catalog.Rules{NameProperty: "StackName", HasOutputs: true},
			Details: []reader.Detail{
				{Actions: []string{"cloudformation:GetStackPolicy"}, Properties: []reader.Property{{Name: "StackPolicyBody"}}, Read: stackPolicy},
			},
			Notes: "Never gives the parameters or the template. A deleted stack is not found.",
		},
		List: func(ctx context.Context, c *call.Conn, _ reader.Search) ([]types.Stack, error) {
			return describeStacks(ctx, c, nil)
		},
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (types.Stack, error) {
			return only(describeStacks(ctx, c, &target.ID))
		},
		Properties: func(s types.Stack) []reader.Property {
			return []reader.Property{
				{Name: "StackId", Value: text(s.StackId)},
				{Name: "StackName", Value: text(s.StackName)},
				{Name: "Description", Value: text(s.Description)},
				{Name: "StackStatus", Value: enum(s.StackStatus)},
				{Name: "StackStatusReason", Value: text(s.StackStatusReason)},
				{Name: "CreationTime", Value: instantInMilliseconds(s.CreationTime)},
				{Name: "LastUpdateTime", Value: instantInMilliseconds(s.LastUpdatedTime)},
				{Name: "ParentId", Value: text(s.ParentId)},
				{Name: "RootId", Value: text(s.RootId)},
				{Name: "ChangeSetId", Value: text(s.ChangeSetId)},
				{Name: "RoleARN", Value: text(s.RoleARN)},
				{Name: "Capabilities", Value: listOf(s.Capabilities, enum)},
				{Name: "NotificationARNs", Value: listOf(s.NotificationARNs, tree.NewString)},
				{Name: "DisableRollback", Value: boolean(s.DisableRollback)},
				{Name: "TimeoutInMinutes", Value: number(s.TimeoutInMinutes)},
				{Name: "EnableTerminationProtection", NotListed: true, Value: boolean(s.EnableTerminationProtection)},
				{Name: "Tags", Value: tagList(s.Tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })},
				{Name: "Outputs", Value: listOf(s.Outputs, func(o types.Output) *tree.Node {
					return object(fields{
						"OutputKey": text(o.OutputKey), "OutputValue": text(o.OutputValue),
						"Description": text(o.Description), "ExportName": text(o.ExportName),
					})
				})},
			}
		},
	})
}

// describeStacks returns the stack of that name or ID, or all if it is nil. CloudFormation still describes a deleted stack by its ID.
func describeStacks(ctx context.Context, c *call.Conn, name *string) ([]types.Stack, error) {
	stacks, err := call.Pages(ctx, c, cloudFormationService(), (*cloudformation.Client).DescribeStacks, cloudformation.DescribeStacksInput{StackName: name},
		func(out *cloudformation.DescribeStacksOutput, next *cloudformation.DescribeStacksInput) ([]types.Stack, bool) {
			return out.Stacks, call.Follow(&next.NextToken, out.NextToken)
		})
	return slices.DeleteFunc(stacks, func(s types.Stack) bool { return s.StackStatus == types.StackStatusDeleteComplete }), err
}

func stackPolicy(ctx context.Context, c *call.Conn, stack *tree.Node) (fields, error) {
	input := cloudformation.GetStackPolicyInput{StackName: aws.String(stack.Get("StackId").Scalar())}
	out, err := call.Ask(ctx, c, cloudFormationService(), (*cloudformation.Client).GetStackPolicy, input)
	if err != nil || aws.ToString(out.StackPolicyBody) == "" {
		return nil, err
	}
	policy, err := tree.ParseJSON([]byte(*out.StackPolicyBody))
	if err != nil {
		return nil, call.UnreadableAnswer("cloudformation:GetStackPolicy")
	}
	return fields{"StackPolicyBody": policy}, nil
}
