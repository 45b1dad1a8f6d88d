package native

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// hostedZone has VPCs and name servers only if it was read.
type hostedZone struct {
	types.HostedZone
	partition   string
	vpcs        []types.VPC
	nameServers []string
}

// route53HostedZone adds the ARN and whether a zone is private, which Cloud Control does not give.
func route53HostedZone() *reader.Reader {
	return reader.New(reader.Type[hostedZone]{
		About: reader.About{
			Name:         "AWS::Route53::HostedZone",
			CloudControl: reader.OtherProperties,
			Identifier:   reader.Identifier{Properties: []string{"Id"}, Form: `(?:/?hostedzone/)?([\w-]{1,32})`, Example: "Z0123456789ABCDEFGHIJ"},
			ListActions:  []string{"route53:ListHostedZones", "route53:ListHostedZonesByName"},
			ReadActions:  []string{"route53:GetHostedZone"},
			NotFound:     []string{"NoSuchHostedZone"},
			Details: []reader.Detail{
				{Actions: []string{"route53:ListTagsForResource"}, Properties: []reader.Property{{Name: "HostedZoneTags"}}, Read: zoneTags},
			},
			Rules: catalog.Rules{DNSNames: []string{"Name"}, TrimDot: "Name", AlwaysPresent: []string{"Arn"}},
			Notes: "A public and a private zone of one name are two matches.",
		},
		List: listZones,
		Read: readZone,
		Properties: func(zone hostedZone) []reader.Property {
			id, config := strings.TrimPrefix(aws.ToString(zone.Id), "/hostedzone/"), orZero(zone.Config)
			return []reader.Property{
				{Name: "Id", Value: enum(id)},
				{Name: "Arn", Value: tree.NewString("arn:" + zone.partition + ":route53:::hostedzone/" + id), Shape: catalog.ScalarShape},
				{Name: "Name", Value: enum(props.UnescapeDNS(aws.ToString(zone.Name))), Filter: wholeValues("DNSName")},
				{Name: "PrivateZone", Value: tree.NewBool(config.PrivateZone), Shape: catalog.ScalarShape},
				{Name: "HostedZoneConfig", Value: object(fields{"Comment": enum(aws.ToString(config.Comment))})},
				{Name: "NameServers", NotListed: true, Value: listOf(zone.nameServers, tree.NewString)},
				{Name: "VPCs", NotListed: true, Value: listOf(zone.vpcs, func(vpc types.VPC) *tree.Node {
					return object(fields{"VPCId": text(vpc.VPCId), "VPCRegion": enum(vpc.VPCRegion)})
				})},
			}
		},
	})
}

func listZones(ctx context.Context, c *call.Conn, search reader.Search) (zones []hostedZone, err error) {
	var listed []types.HostedZone
	if names := route53Names(search.Values("Name")); names != nil {
		listed, err = listEach(names, func(name string) ([]types.HostedZone, error) { return zonesNamed(ctx, c, name) })
	} else {
		listed, err = call.Pages(ctx, c, route53Service(), (*route53.Client).ListHostedZones, route53.ListHostedZonesInput{},
			func(out *route53.ListHostedZonesOutput, next *route53.ListHostedZonesInput) ([]types.HostedZone, bool) {
				return out.HostedZones, call.Follow(&next.Marker, out.NextMarker) || out.IsTruncated
			})
	}
	for _, zone := range listed {
		zones = append(zones, hostedZone{HostedZone: zone, partition: cfn.PartitionOf(c.Place().Region).Name})
	}
	return zones, err
}

// zonesNamed starts a sorted listing at a name, and stops after it.
func zonesNamed(ctx context.Context, c *call.Conn, name string) ([]types.HostedZone, error) {
	return call.Pages(ctx, c, route53Service(), (*route53.Client).ListHostedZonesByName, route53.ListHostedZonesByNameInput{DNSName: &name},
		func(out *route53.ListHostedZonesByNameOutput, next *route53.ListHostedZonesByNameInput) (zones []types.HostedZone, more bool) {
			for _, zone := range out.HostedZones {
				if route53Same(aws.ToString(zone.Name), name) {
					zones = append(zones, zone)
				}
			}
			next.DNSName, next.HostedZoneId = out.NextDNSName, out.NextHostedZoneId
			return zones, out.IsTruncated && !route53After(aws.ToString(out.NextDNSName), name)
		})
}

func readZone(ctx context.Context, c *call.Conn, target reader.Target) (hostedZone, error) {
	out, err := call.Ask(ctx, c, route53Service(), (*route53.Client).GetHostedZone, route53.GetHostedZoneInput{Id: &target.ID})
	if err != nil {
		return hostedZone{}, err
	}
	return hostedZone{orZero(out.HostedZone), cfn.PartitionOf(c.Place().Region).Name, out.VPCs, orZero(out.DelegationSet).NameServers}, nil
}

func zoneTags(ctx context.Context, c *call.Conn, zone *tree.Node) (fields, error) {
	input := route53.ListTagsForResourceInput{ResourceType: types.TagResourceTypeHostedzone, ResourceId: aws.String(zone.Get("Id").Scalar())}
	out, err := call.Ask(ctx, c, route53Service(), (*route53.Client).ListTagsForResource, input)
	if err != nil {
		return nil, err
	}
	return fields{"HostedZoneTags": tagList(orZero(out.ResourceTagSet).Tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })}, nil
}
