package native

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
)

func ec2Region() *reader.Reader {
	about := reader.About{
		Name:         "AWS::EC2::Region",
		CloudControl: reader.NotInCloudControl,
		Identifier:   reader.Identifier{Properties: []string{"RegionName"}, Form: `[a-z]+(?:-[a-z]+)+-[0-9]+`, Example: "eu-west-1"},
		Rules:        ec2Without("OptInStatus", "not-opted-in"),
	}
	return ec2Reader("ec2:DescribeRegions", about, describeRegions, func(region types.Region) []reader.Property {
		return []reader.Property{
			{Name: "RegionName", Value: text(region.RegionName)},
			{Name: "OptInStatus", Value: text(region.OptInStatus)},
		}
	})
}

// describeRegions always asks for all the regions. They are few, so one call serves every lookup.
func describeRegions(ctx context.Context, c *call.Conn, q ec2Query) ([]types.Region, error) {
	out, err := call.Ask(ctx, c, ec2Service(), (*ec2.Client).DescribeRegions, ec2.DescribeRegionsInput{AllRegions: aws.Bool(true)})
	return slices.DeleteFunc(slices.Clone(orZero(out).Regions), func(region types.Region) bool {
		return q.ids != nil && q.ids[0] != aws.ToString(region.RegionName)
	}), err
}
