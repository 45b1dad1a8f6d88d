package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/source/awscall"
	"github.com/datalookup/datalookup/internal/source/reader"
)

// ec2Subnet leaves the network ACL, the IPv6 blocks and the nested settings to Cloud Control.
func ec2Subnet() *reader.Reader {
	about := reader.About{
		Name:         "AWS::EC2::Subnet",
		CloudControl: reader.OtherProperties,
		Identifier:   ec2ID("SubnetId", "subnet"),
		NotFound:     []string{"InvalidSubnetID.NotFound"},
		Rules:        catalog.Rules{TagCaveat: sharedTagsCaveat},
	}
	return ec2Reader("ec2:DescribeSubnets", about, describeSubnets, func(subnet types.Subnet) []reader.Property {
		return []reader.Property{
			{Name: "SubnetId", Value: text(subnet.SubnetId), Filter: wildcards("subnet-id")},
			{Name: "VpcId", Value: text(subnet.VpcId), Filter: wildcards("vpc-id")},
			{Name: "AvailabilityZone", Value: text(subnet.AvailabilityZone), Filter: wildcards("availability-zone")},
			{Name: "AvailabilityZoneId", Value: text(subnet.AvailabilityZoneId), Filter: wildcards("availability-zone-id")},
			{Name: "CidrBlock", Value: text(subnet.CidrBlock), Filter: wholeValues("cidr-block")},
			{Name: "MapPublicIpOnLaunch", Value: boolean(subnet.MapPublicIpOnLaunch)},
			{Name: "AssignIpv6AddressOnCreation", Value: boolean(subnet.AssignIpv6AddressOnCreation)},
			{Name: "EnableDns64", Value: boolean(subnet.EnableDns64)},
			{Name: "Ipv6Native", Value: boolean(subnet.Ipv6Native)},
			{Name: "OutpostArn", Value: text(subnet.OutpostArn)},
			{Name: "DefaultForAz", Value: boolean(subnet.DefaultForAz), Shape: catalog.ScalarShape, Filter: trueOrFalse("default-for-az")},
			{Name: "OwnerId", Value: text(subnet.OwnerId), Shape: catalog.ScalarShape, Filter: wildcards("owner-id")},
			ec2Tags(subnet.Tags),
		}
	})
}

func describeSubnets(ctx context.Context, c *awscall.Conn, q ec2Query) ([]types.Subnet, error) {
	input := ec2.DescribeSubnetsInput{SubnetIds: q.ids, Filters: q.filters, MaxResults: q.pageSize}
	return awscall.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeSubnets, input,
		func(out *ec2.DescribeSubnetsOutput, next *ec2.DescribeSubnetsInput) ([]types.Subnet, bool) {
			return out.Subnets, awscall.Follow(&next.NextToken, out.NextToken)
		})
}
