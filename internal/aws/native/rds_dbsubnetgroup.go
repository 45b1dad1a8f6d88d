package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
)

// rdsDBSubnetGroup leaves the subnets to Cloud Control, so that their order is the one that deployed stacks got.
func rdsDBSubnetGroup() *reader.Reader {
	actions := []string{"rds:DescribeDBSubnetGroups"}
	return reader.New(reader.Type[types.DBSubnetGroup]{
		About: reader.About{
			Name:        "AWS::RDS::DBSubnetGroup",
			Identifier:  reader.Identifier{Properties: []string{"DBSubnetGroupName"}, Form: `[\w .-]+`, Example: "orders"},
			ListActions: actions,
			ReadActions: actions,
			NotFound:    []string{"DBSubnetGroupNotFoundFault"},
			Rules:       catalog.Rules{AlwaysPresent: []string{"SupportedNetworkTypes", "VpcId"}},
		},
		List: func(ctx context.Context, c *call.Conn, _ reader.Search) ([]types.DBSubnetGroup, error) {
			return describeDBSubnetGroups(ctx, c, nil)
		},
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (types.DBSubnetGroup, error) {
			return only(describeDBSubnetGroups(ctx, c, &target.ID))
		},
		Properties: func(group types.DBSubnetGroup) []reader.Property {
			return []reader.Property{
				{Name: "DBSubnetGroupName", Value: text(group.DBSubnetGroupName)},
				{Name: "DBSubnetGroupArn", Value: text(group.DBSubnetGroupArn)},
				{Name: "DBSubnetGroupDescription", Value: text(group.DBSubnetGroupDescription)},
				addedList("SupportedNetworkTypes", group.SupportedNetworkTypes),
				addedScalar("VpcId", text(group.VpcId)),
			}
		},
	})
}

func describeDBSubnetGroups(ctx context.Context, c *call.Conn, name *string) ([]types.DBSubnetGroup, error) {
	input := rds.DescribeDBSubnetGroupsInput{DBSubnetGroupName: name, MaxRecords: aws.Int32(rdsPageSize)}
	return call.Pages(ctx, c, rdsService(), (*rds.Client).DescribeDBSubnetGroups, input,
		func(out *rds.DescribeDBSubnetGroupsOutput, next *rds.DescribeDBSubnetGroupsInput) ([]types.DBSubnetGroup, bool) {
			return out.DBSubnetGroups, call.Follow(&next.Marker, out.Marker)
		})
}
