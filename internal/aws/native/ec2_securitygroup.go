package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
)

// ec2SecurityGroup leaves the rules to Cloud Control, which flattens and orders them in a way that is not documented.
func ec2SecurityGroup() *reader.Reader {
	about := reader.About{
		Name:         "AWS::EC2::SecurityGroup",
		CloudControl: reader.OtherProperties,
		Identifier:   ec2ID("Id", "sg"),
		NotFound:     []string{"InvalidGroup.NotFound"},
		Rules:        catalog.Rules{IdentifierAlias: "GroupId", TagCaveat: sharedTagsCaveat},
		Notes:        "Its rules take a read of each group.",
	}
	about.Identifier.Others = []string{"GroupId"}
	return ec2Reader("ec2:DescribeSecurityGroups", about, describeSecurityGroups, func(group types.SecurityGroup) []reader.Property {
		return []reader.Property{
			{Name: "Id", Value: text(group.GroupId), Filter: wildcards("group-id")},
			{Name: "GroupId", Value: text(group.GroupId), Filter: wildcards("group-id")},
			{Name: "GroupName", Value: text(group.GroupName), Filter: wildcards("group-name")},
			{Name: "GroupDescription", Value: text(group.Description)},
			{Name: "VpcId", Value: text(group.VpcId), Filter: wildcards("vpc-id")},
			ec2Owner(group.OwnerId),
			ec2Tags(group.Tags),
		}
	})
}

func describeSecurityGroups(ctx context.Context, c *call.Conn, q ec2Query) ([]types.SecurityGroup, error) {
	input := ec2.DescribeSecurityGroupsInput{GroupIds: q.ids, Filters: q.filters, MaxResults: q.pageSize}
	return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeSecurityGroups, input,
		func(out *ec2.DescribeSecurityGroupsOutput, next *ec2.DescribeSecurityGroupsInput) ([]types.SecurityGroup, bool) {
			return out.SecurityGroups, call.Follow(&next.NextToken, out.NextToken)
		})
}
