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
	"github.com/datalookup/datalookup/tree"
)

func ec2RouteTable() *reader.Reader {
	about := reader.About{
		Name:       "AWS::EC2::RouteTable",
		Identifier: ec2ID("RouteTableId", "rtb"),
		NotFound:   []string{"InvalidRouteTableID.NotFound"},
		Rules:      catalog.Rules{TagCaveat: sharedTagsCaveat},
		Notes:      "`SubnetIds` has the subnets that are explicitly associated. Tags that start with `aws:` are not shown.",
	}
	about.Rules.AlwaysPresent = []string{"Main", "SubnetIds", "Routes", "OwnerId"}
	return ec2Reader("ec2:DescribeRouteTables", about, describeRouteTables, func(table types.RouteTable) []reader.Property {
		// Cloud Control hides these tags, and a table's Tags must stay as they were.
		tags := slices.DeleteFunc(slices.Clone(table.Tags), func(tag types.Tag) bool { return strings.HasPrefix(aws.ToString(tag.Key), "aws:") })
		return []reader.Property{
			{Name: "RouteTableId", Value: text(table.RouteTableId), Filter: wildcards("route-table-id")},
			{Name: "VpcId", Value: text(table.VpcId), Filter: wildcards("vpc-id")},
			// EC2's filter association.main would leave out a table that has no association at all.
			{Name: "Main", Value: tree.NewBool(isMainTable(table)), Shape: catalog.ScalarShape},
			{Name: "SubnetIds", Value: tree.NewStrings(associatedSubnets(table)), Shape: catalog.ListShape, Filter: wildcards("association.subnet-id")},
			{Name: "Routes", Value: routeList(table.Routes), Shape: routesShape},
			ec2Owner(table.OwnerId),
			ec2Tags(tags),
		}
	})
}

func describeRouteTables(ctx context.Context, c *call.Conn, q ec2Query) ([]types.RouteTable, error) {
	input := ec2.DescribeRouteTablesInput{RouteTableIds: q.ids, Filters: q.filters, MaxResults: q.pageSizeUpTo(100)}
	return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeRouteTables, input,
		func(out *ec2.DescribeRouteTablesOutput, next *ec2.DescribeRouteTablesInput) ([]types.RouteTable, bool) {
			return out.RouteTables, call.Follow(&next.NextToken, out.NextToken)
		})
}

// inForce is false for an association that is ending or has failed, which EC2 still shows for a while.
func inForce(association types.RouteTableAssociation) bool {
	state := orZero(association.AssociationState).State
	return state == "" || state == types.RouteTableAssociationStateCodeAssociated || state == types.RouteTableAssociationStateCodeAssociating
}

func isMainTable(table types.RouteTable) bool {
	return slices.ContainsFunc(table.Associations, func(a types.RouteTableAssociation) bool { return inForce(a) && aws.ToBool(a.Main) })
}

// associatedSubnets returns their IDs, sorted.
func associatedSubnets(table types.RouteTable) []string {
	var ids []string
	for _, association := range table.Associations {
		if association.SubnetId != nil && inForce(association) {
			ids = append(ids, *association.SubnetId)
		}
	}
	slices.Sort(ids)
	return ids
}

const routesShape = "[].DestinationCidrBlock [].DestinationIpv6CidrBlock [].DestinationPrefixListId [].CarrierGatewayId [].CoreNetworkArn " +
	"[].EgressOnlyInternetGatewayId [].GatewayId [].InstanceId [].LocalGatewayId [].NatGatewayId [].NetworkInterfaceId " +
	"[].TransitGatewayId [].VpcPeeringConnectionId [].Origin [].State"

// routeList sorts the routes, since EC2 promises no order.
func routeList(routes []types.Route) *tree.Node {
	list := ec2List(routes, func(route types.Route) *tree.Node {
		return object(fields{
			"DestinationCidrBlock":        text(route.DestinationCidrBlock),
			"DestinationIpv6CidrBlock":    text(route.DestinationIpv6CidrBlock),
			"DestinationPrefixListId":     text(route.DestinationPrefixListId),
			"CarrierGatewayId":            text(route.CarrierGatewayId),
			"CoreNetworkArn":              text(route.CoreNetworkArn),
			"EgressOnlyInternetGatewayId": text(route.EgressOnlyInternetGatewayId),
			"GatewayId":                   text(route.GatewayId),
			"InstanceId":                  text(route.InstanceId),
			"LocalGatewayId":              text(route.LocalGatewayId),
			"NatGatewayId":                text(route.NatGatewayId),
			"NetworkInterfaceId":          text(route.NetworkInterfaceId),
			"TransitGatewayId":            text(route.TransitGatewayId),
			"VpcPeeringConnectionId":      text(route.VpcPeeringConnectionId),
			"Origin":                      enum(route.Origin),
			"State":                       enum(route.State),
		})
	})
	slices.SortFunc(list.Items, func(a, b *tree.Node) int { return strings.Compare(string(a.JSON()), string(b.JSON())) })
	return list
}
