package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

func ec2TransitGateway() *reader.Reader {
	about := reader.About{
		Name:       "AWS::EC2::TransitGateway",
		Identifier: ec2ID("Id", "tgw"),
		NotFound:   []string{"InvalidTransitGatewayID.NotFound"},
		Rules:      ec2Without("State", "deleting", "deleted"),
	}
	about.Rules.TagCaveat = sharedTagsCaveat
	about.Rules.AlwaysPresent = []string{"State", "OwnerId"}
	return ec2Reader("ec2:DescribeTransitGateways", about, describeTransitGateways, func(gateway types.TransitGateway) []reader.Property {
		options := orZero(gateway.Options)
		return []reader.Property{
			{Name: "Id", Value: text(gateway.TransitGatewayId), Filter: wildcards("transit-gateway-id")},
			{Name: "TransitGatewayArn", Value: text(gateway.TransitGatewayArn)},
			{Name: "Description", Value: text(gateway.Description)},
			{Name: "State", Value: enum(gateway.State), Shape: catalog.ScalarShape, Filter: wholeValues("state")},
			{Name: "AmazonSideAsn", Value: number(options.AmazonSideAsn)},
			{Name: "AssociationDefaultRouteTableId", Value: text(options.AssociationDefaultRouteTableId)},
			{Name: "PropagationDefaultRouteTableId", Value: text(options.PropagationDefaultRouteTableId)},
			{Name: "AutoAcceptSharedAttachments", Value: enum(options.AutoAcceptSharedAttachments)},
			{Name: "DefaultRouteTableAssociation", Value: enum(options.DefaultRouteTableAssociation)},
			{Name: "DefaultRouteTablePropagation", Value: enum(options.DefaultRouteTablePropagation)},
			{Name: "DnsSupport", Value: enum(options.DnsSupport)},
			{Name: "MulticastSupport", Value: enum(options.MulticastSupport)},
			{Name: "SecurityGroupReferencingSupport", Value: enum(options.SecurityGroupReferencingSupport)},
			{Name: "VpnEcmpSupport", Value: enum(options.VpnEcmpSupport)},
			{Name: "TransitGatewayCidrBlocks", Value: tree.NewStrings(options.TransitGatewayCidrBlocks)},
			ec2Owner(gateway.OwnerId),
			ec2TagsWithoutFilter(gateway.Tags),
		}
	})
}

func describeTransitGateways(ctx context.Context, c *call.Conn, q ec2Query) ([]types.TransitGateway, error) {
	input := ec2.DescribeTransitGatewaysInput{TransitGatewayIds: q.ids, Filters: q.filters, MaxResults: q.pageSize}
	return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeTransitGateways, input,
		func(out *ec2.DescribeTransitGatewaysOutput, next *ec2.DescribeTransitGatewaysInput) ([]types.TransitGateway, bool) {
			return out.TransitGateways, call.Follow(&next.NextToken, out.NextToken)
		})
}
