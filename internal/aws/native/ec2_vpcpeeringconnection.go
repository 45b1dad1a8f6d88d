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

func ec2VPCPeeringConnection() *reader.Reader {
	about := reader.About{
		Name:       "AWS::EC2::VPCPeeringConnection",
		Identifier: ec2ID("Id", "pcx"),
		NotFound:   []string{"InvalidVpcPeeringConnectionID.NotFound", "InvalidVpcPeeringConnectionId.NotFound"},
		Rules:      ec2Without("State", "failed", "rejected", "expired", "deleting", "deleted"),
		Notes:      "`VpcId` is the VPC that asked for the connection, and `PeerVpcId` the one that accepted it. EC2 gives the ranges only of an active connection.",
	}
	about.Rules.AlwaysPresent = []string{
		"State", "OwnerId", "Region", "CidrBlock", "CidrBlocks", "Ipv6CidrBlocks", "PeerCidrBlock", "PeerCidrBlocks", "PeerIpv6CidrBlocks",
	}
	return ec2Reader("ec2:DescribeVpcPeeringConnections", about, describeVpcPeeringConnections, func(peering types.VpcPeeringConnection) []reader.Property {
		requester, accepter := orZero(peering.RequesterVpcInfo), orZero(peering.AccepterVpcInfo)
		return []reader.Property{
			{Name: "Id", Value: text(peering.VpcPeeringConnectionId), Filter: wildcards("vpc-peering-connection-id")},
			{Name: "VpcId", Value: text(requester.VpcId), Filter: wildcards("requester-vpc-info.vpc-id")},
			{Name: "PeerVpcId", Value: text(accepter.VpcId), Filter: wildcards("accepter-vpc-info.vpc-id")},
			{Name: "PeerOwnerId", Value: text(accepter.OwnerId), Filter: wildcards("accepter-vpc-info.owner-id")},
			{Name: "PeerRegion", Value: text(accepter.Region)},
			{Name: "State", Value: enum(orZero(peering.Status).Code), Shape: catalog.ScalarShape, Filter: wholeValues("status-code")},
			addedScalar("OwnerId", text(requester.OwnerId)),
			addedScalar("Region", text(requester.Region)),
			addedScalar("CidrBlock", text(requester.CidrBlock)),
			addedList("CidrBlocks", peeredCidrBlocks(requester)),
			addedList("Ipv6CidrBlocks", peeredIpv6CidrBlocks(requester)),
			addedScalar("PeerCidrBlock", text(accepter.CidrBlock)),
			addedList("PeerCidrBlocks", peeredCidrBlocks(accepter)),
			addedList("PeerIpv6CidrBlocks", peeredIpv6CidrBlocks(accepter)),
			ec2Tags(peering.Tags),
		}
	})
}

func describeVpcPeeringConnections(ctx context.Context, c *call.Conn, q ec2Query) ([]types.VpcPeeringConnection, error) {
	input := ec2.DescribeVpcPeeringConnectionsInput{VpcPeeringConnectionIds: q.ids, Filters: q.filters, MaxResults: q.pageSize}
	return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeVpcPeeringConnections, input,
		func(out *ec2.DescribeVpcPeeringConnectionsOutput, next *ec2.DescribeVpcPeeringConnectionsInput) ([]types.VpcPeeringConnection, bool) {
			return out.VpcPeeringConnections, call.Follow(&next.NextToken, out.NextToken)
		})
}

func peeredCidrBlocks(side types.VpcPeeringConnectionVpcInfo) (blocks []string) {
	for _, block := range side.CidrBlockSet {
		blocks = append(blocks, aws.ToString(block.CidrBlock))
	}
	return blocks
}

func peeredIpv6CidrBlocks(side types.VpcPeeringConnectionVpcInfo) (blocks []string) {
	for _, block := range side.Ipv6CidrBlockSet {
		blocks = append(blocks, aws.ToString(block.Ipv6CidrBlock))
	}
	return blocks
}
