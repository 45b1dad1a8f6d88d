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
)

func ec2InstanceTypeOffering() *reader.Reader {
	actions := []string{"ec2:DescribeInstanceTypeOfferings"}
	return reader.New(reader.Type[types.InstanceTypeOffering]{
		About: reader.About{
			Name:         "AWS::EC2::InstanceTypeOffering",
			CloudControl: reader.NotInCloudControl,
			Identifier: reader.Identifier{
				Properties: []string{"Location", "InstanceType"}, Form: `[\w:/-]+\|` + instanceTypeForm, Example: "eu-west-1a|t3.micro",
			},
			ListActions: actions,
			ReadActions: actions,
			Rules: catalog.Rules{
				RefPath: "Location",
				Implied: []catalog.Implied{{Path: "LocationType", Only: []string{"availability-zone"}, SearchOnly: true}},
			},
			Notes:   "An instance type in one place. `LocationType` may also be `availability-zone-id`, `region` or `outpost`.",
			Example: `{"Match": {"InstanceType": "<InstanceType>"}, "Expect": "OneOrMore"}`,
		},
		List: func(ctx context.Context, c *call.Conn, search reader.Search) ([]types.InstanceTypeOffering, error) {
			kinds := slices.DeleteFunc([]string{"availability-zone", "availability-zone-id", "outpost", "region"},
				func(kind string) bool { return search.Excludes("LocationType", kind) })
			// The kind of place is an input of its own, and no filter.
			narrowings := slices.DeleteFunc(slices.Clone(search.Narrowings), func(n reader.Narrowing) bool { return n.Path == "LocationType" })
			return describeOfferings(ctx, c, kinds, ec2Filters(narrowings))
		},
		Read: readOffering,
		Properties: func(offering types.InstanceTypeOffering) []reader.Property {
			return []reader.Property{
				{Name: "InstanceType", Value: enum(offering.InstanceType), Filter: wildcards("instance-type")},
				// EC2's filter takes only the places of this region and of one kind, so it is not used.
				{Name: "Location", Value: text(offering.Location)},
				{Name: "LocationType", Value: enum(offering.LocationType), Filter: wildcards("LocationType")},
			}
		},
	})
}

func readOffering(ctx context.Context, c *call.Conn, target reader.Target) (types.InstanceTypeOffering, error) {
	location, instanceType, _ := strings.Cut(target.ID, "|")
	kinds := []string{"availability-zone", "availability-zone-id"}
	if location == c.Place().Region {
		kinds = []string{"region"}
	} else if strings.HasPrefix(location, "arn:") {
		kinds = []string{"outpost"}
	}
	offerings, err := describeOfferings(ctx, c, kinds, []types.Filter{{Name: aws.String("instance-type"), Values: []string{instanceType}}})
	return only(slices.DeleteFunc(offerings, func(offering types.InstanceTypeOffering) bool {
		return aws.ToString(offering.Location) != location || string(offering.InstanceType) != instanceType
	}), err)
}

// describeOfferings makes a listing for each kind of place, since EC2 takes one at a time.
func describeOfferings(ctx context.Context, c *call.Conn, kinds []string, filters []types.Filter) ([]types.InstanceTypeOffering, error) {
	return listEach(kinds, func(kind string) ([]types.InstanceTypeOffering, error) {
		input := ec2.DescribeInstanceTypeOfferingsInput{LocationType: types.LocationType(kind), Filters: filters}
		return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeInstanceTypeOfferings, input,
			func(out *ec2.DescribeInstanceTypeOfferingsOutput, next *ec2.DescribeInstanceTypeOfferingsInput) ([]types.InstanceTypeOffering, bool) {
				return out.InstanceTypeOfferings, call.Follow(&next.NextToken, out.NextToken)
			})
	})
}
