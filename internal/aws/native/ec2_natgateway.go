package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
)

// ec2NatGateway leaves secondary addresses, and those of a regional gateway, to Cloud Control.
func ec2NatGateway() *reader.Reader {
	about := reader.About{
		Name:       "AWS::EC2::NatGateway",
		Identifier: ec2ID("NatGatewayId", "nat"),
		NotFound:   []string{"NatGatewayNotFound", "InvalidNatGatewayID.NotFound"},
		Rules:      ec2Without("State", "failed", "deleting", "deleted"),
	}
	about.Rules.AlwaysPresent = []string{"State", "PublicIp"}
	return ec2Reader("ec2:DescribeNatGateways", about, describeNatGateways, func(gateway types.NatGateway) []reader.Property {
		address := primaryNatAddress(gateway)
		return []reader.Property{
			{Name: "NatGatewayId", Value: text(gateway.NatGatewayId), Filter: wildcards("nat-gateway-id")},
			{Name: "VpcId", Value: text(gateway.VpcId), Filter: wildcards("vpc-id")},
			{Name: "SubnetId", Value: text(gateway.SubnetId), Filter: wildcards("subnet-id")},
			{Name: "State", Value: enum(gateway.State), Shape: catalog.ScalarShape, Filter: wholeValues("state")},
			{Name: "ConnectivityType", Value: enum(gateway.ConnectivityType)},
			{Name: "AvailabilityMode", Value: enum(gateway.AvailabilityMode)},
			{Name: "AllocationId", Value: text(address.AllocationId)},
			{Name: "PrivateIpAddress", Value: text(address.PrivateIp)},
			{Name: "EniId", Value: text(address.NetworkInterfaceId)},
			addedScalar("PublicIp", text(address.PublicIp)),
			ec2Tags(gateway.Tags),
		}
	})
}

// primaryNatAddress is empty for a regional gateway, which has addresses in each zone.
func primaryNatAddress(gateway types.NatGateway) types.NatGatewayAddress {
	for _, address := range gateway.NatGatewayAddresses {
		if gateway.AvailabilityMode != types.AvailabilityModeRegional && (aws.ToBool(address.IsPrimary) || len(gateway.NatGatewayAddresses) == 1) {
			return address
		}
	}
	return types.NatGatewayAddress{}
}

func describeNatGateways(ctx context.Context, c *call.Conn, q ec2Query) ([]types.NatGateway, error) {
	input := ec2.DescribeNatGatewaysInput{NatGatewayIds: q.ids, Filter: q.filters, MaxResults: q.pageSize}
	return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeNatGateways, input,
		func(out *ec2.DescribeNatGatewaysOutput, next *ec2.DescribeNatGatewaysInput) ([]types.NatGateway, bool) {
			return out.NatGateways, call.Follow(&next.NextToken, out.NextToken)
		})
}
