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

func ec2VPNGateway() *reader.Reader {
	about := reader.About{
		Name:       "AWS::EC2::VPNGateway",
		Identifier: ec2ID("VPNGatewayId", "vgw"),
		NotFound:   []string{"InvalidVpnGatewayID.NotFound"},
		Rules:      ec2Without("State", "deleting", "deleted"),
	}
	about.Rules.AlwaysPresent = []string{"State", "VpcId"}
	return ec2Reader("ec2:DescribeVpnGateways", about, describeVpnGateways, func(gateway types.VpnGateway) []reader.Property {
		return []reader.Property{
			{Name: "VPNGatewayId", Value: text(gateway.VpnGatewayId), Filter: wildcards("vpn-gateway-id")},
			{Name: "Type", Value: enum(gateway.Type)},
			{Name: "AmazonSideAsn", Value: number(gateway.AmazonSideAsn)},
			{Name: "State", Value: enum(gateway.State), Shape: catalog.ScalarShape, Filter: wholeValues("state")},
			addedScalar("VpcId", attachedVpc(gateway)),
			ec2Tags(gateway.Tags),
		}
	})
}

// describeVpnGateways is one call, which has no pages.
func describeVpnGateways(ctx context.Context, c *call.Conn, q ec2Query) ([]types.VpnGateway, error) {
	out, err := call.Ask(ctx, c, ec2Service(), (*ec2.Client).DescribeVpnGateways, ec2.DescribeVpnGatewaysInput{VpnGatewayIds: q.ids, Filters: q.filters})
	return orZero(out).VpnGateways, err
}

// attachedVpc passes over earlier attachments, which EC2 goes on showing.
func attachedVpc(gateway types.VpnGateway) *tree.Node {
	for _, attachment := range gateway.VpcAttachments {
		if attachment.State == types.AttachmentStatusAttached {
			return text(attachment.VpcId)
		}
	}
	return nil
}
