package native

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
)

func ec2EIP() *reader.Reader {
	about := reader.About{
		Name: "AWS::EC2::EIP",
		Identifier: reader.Identifier{
			Properties: []string{"PublicIp", "AllocationId"},
			Form:       `[0-9.]+\|eipalloc-[\w-]+`, Example: "192.0.2.1|eipalloc-0123456789abcdef0",
		},
		NotFound: []string{"InvalidAllocationID.NotFound"},
	}
	about.Rules.AlwaysPresent = []string{"AssociationId", "NetworkInterfaceId", "PrivateIpAddress"}
	return ec2Reader("ec2:DescribeAddresses", about, describeAddresses, func(address types.Address) []reader.Property {
		return []reader.Property{
			{Name: "PublicIp", Value: text(elasticIP(address)), Filter: wholeValues("public-ip")},
			{Name: "AllocationId", Value: text(address.AllocationId), Filter: wildcards("allocation-id")},
			{Name: "Domain", Value: enum(address.Domain)},
			{Name: "NetworkBorderGroup", Value: text(address.NetworkBorderGroup)},
			{Name: "PublicIpv4Pool", Value: text(address.PublicIpv4Pool)},
			addedScalar("AssociationId", text(address.AssociationId)),
			addedScalar("NetworkInterfaceId", text(address.NetworkInterfaceId)),
			addedScalar("PrivateIpAddress", text(address.PrivateIpAddress)),
			ec2Tags(address.Tags),
		}
	})
}

// elasticIP allows for an address in a Wavelength Zone, which has a carrier's IP in place of a public one.
func elasticIP(address types.Address) *string { return cmp.Or(address.PublicIp, address.CarrierIp) }

// describeAddresses is one call, which has no pages.
func describeAddresses(ctx context.Context, c *call.Conn, q ec2Query) ([]types.Address, error) {
	input, wanted := ec2.DescribeAddressesInput{Filters: q.filters}, ""
	if q.ids != nil {
		ip, allocation, _ := strings.Cut(q.ids[0], "|")
		input.AllocationIds, wanted = []string{allocation}, ip
	}
	out, err := call.Ask(ctx, c, ec2Service(), (*ec2.Client).DescribeAddresses, input)
	return slices.DeleteFunc(slices.Clone(orZero(out).Addresses), func(address types.Address) bool {
		return wanted != "" && wanted != aws.ToString(elasticIP(address))
	}), err
}
