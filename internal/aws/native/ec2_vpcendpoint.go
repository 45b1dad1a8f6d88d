package native

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

// ec2VPCEndpoint leaves the policy, the DNS options and the creation time to Cloud Control, which rewrites them.
func ec2VPCEndpoint() *reader.Reader {
	about := reader.About{
		Name:       "AWS::EC2::VPCEndpoint",
		Identifier: ec2ID("Id", "vpce"),
		NotFound:   []string{"InvalidVpcEndpointId.NotFound", "InvalidVpcEndpoint.NotFound"},
		Rules:      ec2Without("State", "deleting", "deleted"),
		Details: []reader.Detail{{
			Actions:    []string{"ec2:DescribeManagedPrefixLists"},
			Properties: []reader.Property{{Name: "PrefixListId", Shape: catalog.ScalarShape}},
			Read:       gatewayPrefixList,
		}},
		Notes: "Only a gateway endpoint has a `PrefixListId`, that of its service's IPv4 ranges.",
	}
	about.Rules.AlwaysPresent = []string{"State", "OwnerId", "PrefixListId"}
	return ec2Reader("ec2:DescribeVpcEndpoints", about, describeVpcEndpoints, func(endpoint types.VpcEndpoint) []reader.Property {
		// EC2 documents a state both as Available and as available.
		state := string(endpoint.State)
		if state != "" {
			state = strings.ToLower(state[:1]) + state[1:]
		}
		return []reader.Property{
			{Name: "Id", Value: text(endpoint.VpcEndpointId), Filter: wildcards("vpc-endpoint-id")},
			{Name: "VpcId", Value: text(endpoint.VpcId), Filter: wildcards("vpc-id")},
			{Name: "ServiceName", Value: text(endpoint.ServiceName), Filter: wildcards("service-name")},
			{Name: "ServiceRegion", Value: text(endpoint.ServiceRegion)},
			{Name: "VpcEndpointType", Value: enum(endpoint.VpcEndpointType)},
			{Name: "IpAddressType", Value: enum(endpoint.IpAddressType)},
			{Name: "PrivateDnsEnabled", Value: boolean(endpoint.PrivateDnsEnabled)},
			{Name: "NetworkInterfaceIds", Value: tree.NewStrings(endpoint.NetworkInterfaceIds)},
			{Name: "RouteTableIds", Value: tree.NewStrings(endpoint.RouteTableIds)},
			{Name: "SubnetIds", Value: tree.NewStrings(endpoint.SubnetIds)},
			{Name: "SecurityGroupIds", Value: ec2List(endpoint.Groups, func(group types.SecurityGroupIdentifier) *tree.Node {
				return tree.NewString(aws.ToString(group.GroupId))
			})},
			{Name: "DnsEntries", Value: ec2List(endpoint.DnsEntries, func(entry types.DnsEntry) *tree.Node {
				return tree.NewString(strings.TrimPrefix(aws.ToString(entry.HostedZoneId)+":"+aws.ToString(entry.DnsName), ":"))
			})},
			{Name: "State", Value: enum(state), Shape: catalog.ScalarShape},
			{Name: "OwnerId", Value: text(endpoint.OwnerId), Shape: catalog.ScalarShape},
			ec2Tags(endpoint.Tags),
		}
	})
}

func describeVpcEndpoints(ctx context.Context, c *call.Conn, q ec2Query) ([]types.VpcEndpoint, error) {
	input := ec2.DescribeVpcEndpointsInput{VpcEndpointIds: q.ids, Filters: q.filters, MaxResults: q.pageSize}
	return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeVpcEndpoints, input,
		func(out *ec2.DescribeVpcEndpointsOutput, next *ec2.DescribeVpcEndpointsInput) ([]types.VpcEndpoint, bool) {
			return out.VpcEndpoints, call.Follow(&next.NextToken, out.NextToken)
		})
}

// gatewayPrefixList finds AWS's own list that is named after the endpoint's service.
func gatewayPrefixList(ctx context.Context, c *call.Conn, endpoint *tree.Node) (fields, error) {
	none := fields{"PrefixListId": orNull(nil)}
	if endpoint.Get("VpcEndpointType").Scalar() != string(types.VpcEndpointTypeGateway) {
		return none, nil
	}
	service := endpoint.Get("ServiceName").Scalar()
	lists, err := describeManagedPrefixLists(ctx, c, ec2Query{filters: []types.Filter{{Name: aws.String("prefix-list-name"), Values: []string{service}}}})
	for _, list := range lists {
		if aws.ToString(list.PrefixListName) == service && aws.ToString(list.OwnerId) == "AWS" {
			return fields{"PrefixListId": text(list.PrefixListId)}, err
		}
	}
	return none, err
}
