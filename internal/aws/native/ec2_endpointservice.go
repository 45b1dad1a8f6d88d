package native

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

func ec2EndpointService() *reader.Reader {
	about := reader.About{
		Name:         "AWS::EC2::EndpointService",
		CloudControl: reader.NotInCloudControl,
		Identifier:   reader.Identifier{Properties: []string{"ServiceName"}, Form: `[\w-]+(?:\.[\w-]+)+`, Example: "com.amazonaws.eu-west-1.s3"},
		NotFound:     []string{"InvalidServiceName"},
		Notes: "Any service that a VPC endpoint can reach. `ServiceType` is a list, since S3 and DynamoDB are both `Gateway` and " +
			"`Interface`; `AvailabilityZones` has the zones that offer every type.",
	}
	about.Rules.AlwaysPresent = []string{"BaseEndpointDnsNames", "VpcEndpointPolicySupported"}
	return ec2Reader("ec2:DescribeVpcEndpointServices", about, describeEndpointServices, func(service types.ServiceDetail) []reader.Property {
		var kinds []string
		for _, kind := range service.ServiceType {
			kinds = append(kinds, string(kind.ServiceType))
		}
		sorted := func(texts []string) *tree.Node {
			return tree.NewStrings(slices.Compact(slices.Sorted(slices.Values(texts))))
		}
		return []reader.Property{
			{Name: "ServiceName", Value: text(service.ServiceName), Filter: wildcards("service-name")},
			// A filter by type would hide a service's other type.
			{Name: "ServiceType", Value: sorted(kinds), Shape: catalog.ListShape},
			{Name: "AvailabilityZones", Value: sorted(service.AvailabilityZones), Shape: catalog.ListShape},
			{Name: "Owner", Value: text(service.Owner)},
			{Name: "PrivateDnsName", Value: text(service.PrivateDnsName)},
			addedList("BaseEndpointDnsNames", service.BaseEndpointDnsNames),
			addedScalar("VpcEndpointPolicySupported", boolean(service.VpcEndpointPolicySupported)),
		}
	})
}

// describeEndpointServices gives one item for each name. EC2 gives one for each type of endpoint.
func describeEndpointServices(ctx context.Context, c *call.Conn, q ec2Query) ([]types.ServiceDetail, error) {
	input := ec2.DescribeVpcEndpointServicesInput{ServiceNames: q.ids, Filters: q.filters, MaxResults: q.pageSize}
	details, err := call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeVpcEndpointServices, input,
		func(out *ec2.DescribeVpcEndpointServicesOutput, next *ec2.DescribeVpcEndpointServicesInput) ([]types.ServiceDetail, bool) {
			return out.ServiceDetails, call.Follow(&next.NextToken, out.NextToken)
		})
	byName := map[string]types.ServiceDetail{}
	for _, detail := range details {
		name := aws.ToString(detail.ServiceName)
		if other, ok := byName[name]; ok {
			detail.ServiceType = slices.Concat(other.ServiceType, detail.ServiceType)
			detail.AvailabilityZones = slices.DeleteFunc(slices.Clone(detail.AvailabilityZones), func(zone string) bool {
				return !slices.Contains(other.AvailabilityZones, zone)
			})
			detail.BaseEndpointDnsNames = slices.Concat(other.BaseEndpointDnsNames, detail.BaseEndpointDnsNames)
			detail.VpcEndpointPolicySupported = new(orZero(other.VpcEndpointPolicySupported) && orZero(detail.VpcEndpointPolicySupported))
			detail.PrivateDnsName = cmp.Or(other.PrivateDnsName, detail.PrivateDnsName)
		}
		byName[name] = detail
	}
	return slices.Collect(maps.Values(byName)), err
}
