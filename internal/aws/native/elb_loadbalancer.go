package native

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

func elbLoadBalancer() *reader.Reader {
	return reader.New(reader.Type[types.LoadBalancer]{
		About: reader.About{
			Name: "AWS::ElasticLoadBalancingV2::LoadBalancer",
			Identifier: reader.Identifier{
				Properties: []string{"LoadBalancerArn"}, Form: elbARNStart + `loadbalancer/\w+/[\w-]+/\w+`,
				Example: "arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/app/web/50dc6c495c0c9188",
			},
			ListActions: []string{"elasticloadbalancing:DescribeLoadBalancers"},
			ReadActions: []string{"elasticloadbalancing:DescribeLoadBalancers"},
			NotFound:    []string{"LoadBalancerNotFound"},
			Rules:       catalog.Rules{AlwaysPresent: []string{"VpcId"}},
			Details:     []reader.Detail{elbTags()},
			Notes:       "Tags take a call for every twenty candidates.",
		},
		List: func(ctx context.Context, c *call.Conn, search reader.Search) ([]types.LoadBalancer, error) {
			return elbList(search, func(names []string) ([]types.LoadBalancer, error) {
				input := elb.DescribeLoadBalancersInput{Names: names}
				if names == nil {
					input.PageSize = aws.Int32(elbPageSize)
				}
				return describeLoadBalancers(ctx, c, input)
			})
		},
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (types.LoadBalancer, error) {
			return only(describeLoadBalancers(ctx, c, elb.DescribeLoadBalancersInput{LoadBalancerArns: []string{target.ID}}))
		},
		Properties: func(lb types.LoadBalancer) []reader.Property {
			_, fullName, _ := strings.Cut(aws.ToString(lb.LoadBalancerArn), ":loadbalancer/")
			return []reader.Property{
				{Name: "LoadBalancerArn", Value: text(lb.LoadBalancerArn)},
				{Name: "Name", Value: text(lb.LoadBalancerName), Filter: wholeValues("Names")},
				{Name: "LoadBalancerName", Value: text(lb.LoadBalancerName)},
				{Name: "LoadBalancerFullName", Value: enum(fullName)},
				{Name: "DNSName", Value: text(lb.DNSName)},
				{Name: "CanonicalHostedZoneID", Value: text(lb.CanonicalHostedZoneId)},
				{Name: "Type", Value: enum(lb.Type)},
				{Name: "Scheme", Value: enum(lb.Scheme)},
				{Name: "IpAddressType", Value: enum(lb.IpAddressType)},
				{Name: "SecurityGroups", Value: tree.NewStrings(lb.SecurityGroups)},
				{Name: "Subnets", Value: listOf(lb.AvailabilityZones, func(zone types.AvailabilityZone) *tree.Node { return tree.NewString(aws.ToString(zone.SubnetId)) })},
				addedScalar("VpcId", text(lb.VpcId)),
			}
		},
	})
}

func describeLoadBalancers(ctx context.Context, c *call.Conn, input elb.DescribeLoadBalancersInput) ([]types.LoadBalancer, error) {
	return call.Pages(ctx, c, elbService(), (*elb.Client).DescribeLoadBalancers, input,
		func(out *elb.DescribeLoadBalancersOutput, next *elb.DescribeLoadBalancersInput) ([]types.LoadBalancer, bool) {
			return out.LoadBalancers, call.Follow(&next.Marker, out.NextMarker)
		})
}
