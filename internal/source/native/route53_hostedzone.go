package native

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/source/awscall"
	"github.com/datalookup/datalookup/internal/source/reader"
	"github.com/datalookup/datalookup/tree"
)

func route53Service() awscall.Service[route53.Client, route53.Options] {
	return awscall.Service[route53.Client, route53.Options]{ID: route53.ServiceID, New: route53.NewFromConfig, Global: true}
}

// Route 53 writes most punctuation in a name as a backslash and three octal digits.
var octalEscape = regexp.MustCompile(`\\[0-3][0-7]{2}`)

// hostedZone has VPCs and name servers only if it was read.
type hostedZone struct {
	types.HostedZone
	vpcs        []types.VPC
	nameServers []string
}

// route53HostedZone adds whether a zone is private, which Cloud Control does not say.
func route53HostedZone() *reader.Reader {
	return reader.New(reader.Type[hostedZone]{
		About: reader.About{
			Name:         "AWS::Route53::HostedZone",
			CloudControl: reader.OtherProperties,
			Identifier:   reader.Identifier{Properties: []string{"Id"}, Form: `(?:/?hostedzone/)?([\w-]{1,32})`, Example: "Z0123456789ABCDEFGHIJ"},
			ListActions:  []string{"route53:ListHostedZones"},
			ReadActions:  []string{"route53:GetHostedZone"},
			NotFound:     []string{"NoSuchHostedZone"},
			Details: []reader.Detail{
				{Actions: []string{"route53:ListTagsForResource"}, Properties: []reader.Property{{Name: "HostedZoneTags"}}, Read: zoneTags},
			},
			Rules: catalog.Rules{DNSNames: []string{"Name"}, TrimDot: "Name"},
			Notes: "A public and a private zone of one name are two matches.",
		},
		List: listZones,
		Read: readZone,
		Properties: func(zone hostedZone) []reader.Property {
			config := orZero(zone.Config)
			return []reader.Property{
				{Name: "Id", Value: enum(strings.TrimPrefix(aws.ToString(zone.Id), "/hostedzone/"))},
				{Name: "Name", Value: enum(unescapeName(aws.ToString(zone.Name)))},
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

func listZones(ctx context.Context, c *awscall.Conn, _ reader.Search) ([]hostedZone, error) {
	return awscall.Pages(ctx, c, route53Service(), (*route53.Client).ListHostedZones, route53.ListHostedZonesInput{},
		func(out *route53.ListHostedZonesOutput, next *route53.ListHostedZonesInput) (zones []hostedZone, more bool) {
			for _, zone := range out.HostedZones {
				zones = append(zones, hostedZone{HostedZone: zone})
			}
			return zones, awscall.Follow(&next.Marker, out.NextMarker) || out.IsTruncated
		})
}

func readZone(ctx context.Context, c *awscall.Conn, target reader.Target) (hostedZone, error) {
	out, err := awscall.Ask(ctx, c, route53Service(), (*route53.Client).GetHostedZone, route53.GetHostedZoneInput{Id: &target.ID})
	if err != nil {
		return hostedZone{}, err
	}
	return hostedZone{orZero(out.HostedZone), out.VPCs, orZero(out.DelegationSet).NameServers}, nil
}

// unescapeName keeps the escapes of a name whose bytes are not text.
func unescapeName(name string) string {
	decoded := octalEscape.ReplaceAllStringFunc(name, func(escape string) string {
		code, _ := strconv.ParseUint(escape[1:], 8, 8)
		return string([]byte{byte(code)})
	})
	if !utf8.ValidString(decoded) {
		return name
	}
	return decoded
}

func zoneTags(ctx context.Context, c *awscall.Conn, zone *tree.Node) (fields, error) {
	input := route53.ListTagsForResourceInput{ResourceType: types.TagResourceTypeHostedzone, ResourceId: aws.String(zone.Get("Id").Scalar())}
	out, err := awscall.Ask(ctx, c, route53Service(), (*route53.Client).ListTagsForResource, input)
	if err != nil {
		return nil, err
	}
	return fields{"HostedZoneTags": tagList(orZero(out.ResourceTagSet).Tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })}, nil
}
