package native

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
)

func ec2AvailabilityZone() *reader.Reader {
	about := reader.About{
		Name:         "AWS::EC2::AvailabilityZone",
		CloudControl: reader.NotInCloudControl,
		Example:      `{"Expect": {"Min": 2}, "SortBy": "ZoneId", "Limit": 2}`,
		Identifier:   reader.Identifier{Properties: []string{"ZoneName"}, Others: []string{"ZoneId"}, Form: `[a-z0-9]+(?:-[a-z0-9]+)+`, Example: "eu-west-1a"},
		Rules: catalog.Rules{Implied: []catalog.Implied{
			{Path: "ZoneType", Only: []string{"availability-zone"}, SearchOnly: true},
			// A zone in trouble is still the account's. To drop it would replace subnets in the middle of an incident.
			{Path: "State", Only: []string{"available", "information", "impaired"}},
			{Path: "OptInStatus", Except: []string{"not-opted-in"}},
		}},
	}
	about.Rules.AlwaysPresent = []string{"ParentZoneId"}
	return ec2Reader("ec2:DescribeAvailabilityZones", about, describeAvailabilityZones, func(zone types.AvailabilityZone) []reader.Property {
		return []reader.Property{
			{Name: "ZoneName", Value: text(zone.ZoneName)},
			{Name: "ZoneId", Value: text(zone.ZoneId)},
			{Name: "ZoneType", Value: text(zone.ZoneType)},
			{Name: "State", Value: enum(zone.State)},
			{Name: "OptInStatus", Value: enum(zone.OptInStatus)},
			{Name: "RegionName", Value: text(zone.RegionName)},
			{Name: "GroupName", Value: text(zone.GroupName)},
			{Name: "NetworkBorderGroup", Value: text(zone.NetworkBorderGroup)},
			{Name: "ParentZoneName", Value: text(zone.ParentZoneName)},
			addedScalar("ParentZoneId", text(zone.ParentZoneId)),
		}
	})
}

// describeAvailabilityZones always asks for all the zones. They are few, so one call serves every lookup.
func describeAvailabilityZones(ctx context.Context, c *call.Conn, q ec2Query) ([]types.AvailabilityZone, error) {
	input := ec2.DescribeAvailabilityZonesInput{AllAvailabilityZones: aws.Bool(true)}
	out, err := call.Ask(ctx, c, ec2Service(), (*ec2.Client).DescribeAvailabilityZones, input)
	return slices.DeleteFunc(slices.Clone(orZero(out).AvailabilityZones), func(zone types.AvailabilityZone) bool {
		return q.ids != nil && q.ids[0] != aws.ToString(zone.ZoneName) && q.ids[0] != aws.ToString(zone.ZoneId)
	}), err
}
