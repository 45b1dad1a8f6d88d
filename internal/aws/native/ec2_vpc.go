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

// ec2VPC leaves to Cloud Control what takes further calls, such as the DNS settings and the default group.
func ec2VPC() *reader.Reader {
	about := reader.About{
		Name:         "AWS::EC2::VPC",
		CloudControl: reader.OtherProperties,
		Identifier:   ec2ID("VpcId", "vpc"),
		NotFound:     []string{"InvalidVpcID.NotFound"},
		Rules:        catalog.Rules{TagCaveat: sharedTagsCaveat},
		Notes:        "`CidrBlocks` has every IPv4 range, the primary one included.",
	}
	about.Rules.AlwaysPresent = []string{"CidrBlocks", "DhcpOptionsId"}
	return ec2Reader("ec2:DescribeVpcs", about, describeVpcs, func(vpc types.Vpc) []reader.Property {
		return []reader.Property{
			{Name: "VpcId", Value: text(vpc.VpcId), Filter: wildcards("vpc-id")},
			{Name: "CidrBlock", Value: text(vpc.CidrBlock), Filter: wholeValues("cidr")},
			{Name: "InstanceTenancy", Value: enum(vpc.InstanceTenancy)},
			{Name: "IsDefault", Value: boolean(vpc.IsDefault), Shape: catalog.ScalarShape, Filter: trueOrFalse("is-default")},
			addedList("CidrBlocks", associatedCidrBlocks(vpc)),
			addedScalar("DhcpOptionsId", text(vpc.DhcpOptionsId)),
			ec2Owner(vpc.OwnerId),
			ec2Tags(vpc.Tags),
		}
	})
}

func describeVpcs(ctx context.Context, c *call.Conn, q ec2Query) ([]types.Vpc, error) {
	input := ec2.DescribeVpcsInput{VpcIds: q.ids, Filters: q.filters, MaxResults: q.pageSize}
	return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeVpcs, input,
		func(out *ec2.DescribeVpcsOutput, next *ec2.DescribeVpcsInput) ([]types.Vpc, bool) {
			return out.Vpcs, call.Follow(&next.NextToken, out.NextToken)
		})
}

// associatedCidrBlocks leaves out the ranges that are still being added, or that EC2 goes on showing after their removal.
func associatedCidrBlocks(vpc types.Vpc) (blocks []string) {
	for _, association := range vpc.CidrBlockAssociationSet {
		if orZero(association.CidrBlockState).State == types.VpcCidrBlockStateCodeAssociated {
			blocks = append(blocks, aws.ToString(association.CidrBlock))
		}
	}
	return blocks
}
