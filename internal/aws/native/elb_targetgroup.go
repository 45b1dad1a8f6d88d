package native

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/tree"
)

func elbTargetGroup() *reader.Reader {
	return reader.New(reader.Type[types.TargetGroup]{
		About: reader.About{
			Name: "AWS::ElasticLoadBalancingV2::TargetGroup",
			Identifier: reader.Identifier{
				Properties: []string{"TargetGroupArn"}, Form: elbARNStart + `targetgroup/[\w-]+/\w+`,
				Example: "arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/web/73e2d6bc24d8a067",
			},
			ListActions: []string{"elasticloadbalancing:DescribeTargetGroups"},
			ReadActions: []string{"elasticloadbalancing:DescribeTargetGroups"},
			NotFound:    []string{"TargetGroupNotFound"},
			Details:     []reader.Detail{elbTags()},
			Notes:       "Tags take a call for every twenty candidates.",
		},
		List: func(ctx context.Context, c *call.Conn, search reader.Search) ([]types.TargetGroup, error) {
			return elbList(search, func(names []string) ([]types.TargetGroup, error) {
				input := elb.DescribeTargetGroupsInput{Names: names}
				if names == nil {
					input.PageSize = aws.Int32(elbPageSize)
				}
				return describeTargetGroups(ctx, c, input)
			})
		},
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (types.TargetGroup, error) {
			return only(describeTargetGroups(ctx, c, elb.DescribeTargetGroupsInput{TargetGroupArns: []string{target.ID}}))
		},
		Properties: func(group types.TargetGroup) []reader.Property {
			arn := aws.ToString(group.TargetGroupArn)
			return []reader.Property{
				{Name: "TargetGroupArn", Value: enum(arn)},
				{Name: "Name", Value: text(group.TargetGroupName), Filter: wholeValues("Names")},
				{Name: "TargetGroupName", Value: text(group.TargetGroupName)},
				{Name: "TargetGroupFullName", Value: enum(arn[strings.LastIndex(arn, ":")+1:])},
				{Name: "VpcId", Value: text(group.VpcId)},
				{Name: "Port", Value: number(group.Port)},
				{Name: "Protocol", Value: enum(group.Protocol)},
				{Name: "TargetType", Value: enum(group.TargetType)},
				{Name: "LoadBalancerArns", Value: tree.NewStrings(group.LoadBalancerArns)},
			}
		},
	})
}

func describeTargetGroups(ctx context.Context, c *call.Conn, input elb.DescribeTargetGroupsInput) ([]types.TargetGroup, error) {
	return call.Pages(ctx, c, elbService(), (*elb.Client).DescribeTargetGroups, input,
		func(out *elb.DescribeTargetGroupsOutput, next *elb.DescribeTargetGroupsInput) ([]types.TargetGroup, bool) {
			return out.TargetGroups, call.Follow(&next.Marker, out.NextMarker)
		})
}
