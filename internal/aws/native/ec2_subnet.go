package native

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// ec2Subnet leaves the network ACL, the IPv6 blocks and the nested settings to Cloud Control.
func ec2Subnet() *reader.Reader {
	about := reader.About{
		Name:         "AWS::EC2::Subnet",
		CloudControl: reader.OtherProperties,
		Identifier:   ec2ID("SubnetId", "subnet"),
		NotFound:     []string{"InvalidSubnetID.NotFound"},
		Rules:        catalog.Rules{TagCaveat: sharedTagsCaveat},
		Details: []reader.Detail{{
			Actions:    []string{"ec2:DescribeRouteTables"},
			Properties: []reader.Property{{Name: "RouteTableId", Shape: catalog.ScalarShape}, {Name: "SubnetType", Shape: catalog.ScalarShape}},
			Read:       subnetRouting,
		}},
		Notes: "`RouteTableId` is the subnet's own table, or else its VPC's main one. `SubnetType` is `Public` if that has a working route " +
			"to an internet gateway, `Private` if it has another default route, and otherwise `Isolated`.",
	}
	about.Rules.AlwaysPresent = []string{"RouteTableId", "SubnetType", "Arn", "AvailableIpAddressCount"}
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
			addedScalar("Arn", text(subnet.SubnetArn)),
			addedScalar("AvailableIpAddressCount", number(subnet.AvailableIpAddressCount)),
			ec2Owner(subnet.OwnerId),
			ec2Tags(subnet.Tags),
		}
	})
}

func describeSubnets(ctx context.Context, c *call.Conn, q ec2Query) ([]types.Subnet, error) {
	input := ec2.DescribeSubnetsInput{SubnetIds: q.ids, Filters: q.filters, MaxResults: q.pageSize}
	return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeSubnets, input,
		func(out *ec2.DescribeSubnetsOutput, next *ec2.DescribeSubnetsInput) ([]types.Subnet, bool) {
			return out.Subnets, call.Follow(&next.NextToken, out.NextToken)
		})
}

// subnetRouting reads all the route tables of the subnet's VPC, so that one call serves every subnet in it.
func subnetRouting(ctx context.Context, c *call.Conn, subnet *tree.Node) (fields, error) {
	id, vpc := subnet.Get("SubnetId").Scalar(), subnet.Get("VpcId").Scalar()
	tables, err := describeRouteTables(ctx, c, ec2Query{filters: []types.Filter{{Name: aws.String("vpc-id"), Values: []string{vpc}}}})
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(tables, func(table types.RouteTable) bool { return slices.Contains(associatedSubnets(table), id) })
	if i < 0 {
		i = slices.IndexFunc(tables, isMainTable)
	}
	if i < 0 {
		return nil, diag.Diagnostic{
			Code:  diag.HiddenData,
			Cause: "the route table of " + id + " cannot be seen from this account",
			Fix:   "Look in the account that owns the VPC with RoleArn, or do without RouteTableId and SubnetType.",
		}
	}
	return fields{"RouteTableId": text(tables[i].RouteTableId), "SubnetType": tree.NewString(subnetType(tables[i].Routes))}, nil
}

// subnetType counts a route whose target is gone, so that replacing a NAT gateway does not make a subnet Isolated meanwhile.
// A dead route to an internet gateway is the exception: it makes a subnet neither Public nor Private.
func subnetType(routes []types.Route) string {
	kind := "Isolated"
	for _, route := range routes {
		switch {
		case strings.HasPrefix(aws.ToString(route.GatewayId), "igw-"):
			if route.State != types.RouteStateBlackhole {
				return "Public"
			}
		case aws.ToString(route.DestinationCidrBlock) == "0.0.0.0/0", aws.ToString(route.DestinationIpv6CidrBlock) == "::/0":
			kind = "Private"
		}
	}
	return kind
}
