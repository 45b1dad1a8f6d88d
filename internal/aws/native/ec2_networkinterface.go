package native

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

// ec2NetworkInterface leaves secondary addresses, prefixes and IPv6 to Cloud Control.
func ec2NetworkInterface() *reader.Reader {
	about := reader.About{
		Name:       "AWS::EC2::NetworkInterface",
		Identifier: ec2ID("Id", "eni"),
		NotFound:   []string{"InvalidNetworkInterfaceID.NotFound"},
	}
	about.Rules.AlwaysPresent = []string{"State", "OwnerId", "AvailabilityZone", "MacAddress", "PrivateDnsName", "PublicIp"}
	return ec2Reader("ec2:DescribeNetworkInterfaces", about, describeNetworkInterfaces, func(eni types.NetworkInterface) []reader.Property {
		return []reader.Property{
			{Name: "Id", Value: text(eni.NetworkInterfaceId), Filter: wildcards("network-interface-id")},
			{Name: "Description", Value: text(eni.Description), Filter: wildcards("description")},
			{Name: "VpcId", Value: text(eni.VpcId), Filter: wildcards("vpc-id")},
			{Name: "SubnetId", Value: text(eni.SubnetId), Filter: wildcards("subnet-id")},
			{Name: "PrivateIpAddress", Value: text(eni.PrivateIpAddress), Filter: wholeValues("private-ip-address")},
			{Name: "PrimaryPrivateIpAddress", Value: text(eni.PrivateIpAddress), Filter: wholeValues("private-ip-address")},
			{Name: "GroupSet", Filter: wildcards("group-id"), Value: ec2List(eni.Groups, func(group types.GroupIdentifier) *tree.Node {
				return tree.NewString(aws.ToString(group.GroupId))
			})},
			// EC2's filter spells some types differently from its answer.
			{Name: "InterfaceType", Value: enum(eni.InterfaceType)},
			{Name: "SourceDestCheck", Value: boolean(eni.SourceDestCheck)},
			{Name: "State", Value: enum(eni.Status), Shape: catalog.ScalarShape, Filter: wholeValues("status")},
			addedScalar("AvailabilityZone", text(eni.AvailabilityZone)),
			addedScalar("MacAddress", text(eni.MacAddress)),
			addedScalar("PrivateDnsName", text(eni.PrivateDnsName)),
			addedScalar("PublicIp", text(orZero(eni.Association).PublicIp)),
			ec2Owner(eni.OwnerId),
			ec2Tags(eni.TagSet),
		}
	})
}

func describeNetworkInterfaces(ctx context.Context, c *call.Conn, q ec2Query) ([]types.NetworkInterface, error) {
	input := ec2.DescribeNetworkInterfacesInput{NetworkInterfaceIds: q.ids, Filters: q.filters, MaxResults: q.pageSize, IncludeManagedResources: aws.Bool(true)}
	// In a large account EC2 refuses a listing without pages, unless it has one of these filters.
	if q.ids == nil && !slices.ContainsFunc(q.filters, func(filter types.Filter) bool {
		return slices.Contains([]string{"group-id", "private-ip-address", "subnet-id", "vpc-id"}, aws.ToString(filter.Name))
	}) {
		input.MaxResults = aws.Int32(ec2PageSize)
	}
	return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeNetworkInterfaces, input,
		func(out *ec2.DescribeNetworkInterfacesOutput, next *ec2.DescribeNetworkInterfacesInput) ([]types.NetworkInterface, bool) {
			return out.NetworkInterfaces, call.Follow(&next.NextToken, out.NextToken)
		})
}
