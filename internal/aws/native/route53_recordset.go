package native

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

var route53ZoneID = lazyPattern(`^[\w-]{1,32}$`)

type route53Record struct {
	types.ResourceRecordSet
	zoneID string
}

// id joins what tells one record from all others, since Route 53 gives records no ID.
func (r route53Record) id() string {
	if r.Name == nil {
		return ""
	}
	// A | in the name stays escaped, so that the parts can be told apart.
	name := strings.ReplaceAll(strings.TrimSuffix(props.UnescapeDNS(*r.Name), "."), "|", `\174`)
	parts := []string{r.zoneID, name, string(r.Type)}
	if r.SetIdentifier != nil {
		parts = append(parts, *r.SetIdentifier)
	}
	return strings.Join(parts, "|")
}

func route53RecordSet() *reader.Reader {
	return reader.New(reader.Type[route53Record]{
		About: reader.About{
			Name:         "AWS::Route53::RecordSet",
			CloudControl: reader.NotInCloudControl,
			Identifier: reader.Identifier{
				Properties: []string{"Id"}, Form: `[\w-]{1,32}\|[^|]+\|[A-Z]+(?:\|.+)?`, Example: "Z0123456789ABCDEFGHIJ|www.example.com|A",
			},
			ListActions: []string{"route53:ListResourceRecordSets"},
			ReadActions: []string{"route53:ListResourceRecordSets"},
			NotFound:    []string{"NoSuchHostedZone"},
			Rules: catalog.Rules{
				ListInputs: [][]string{{"HostedZoneId"}}, RefPath: "Name", TrimDot: "Name", DNSNames: []string{"Name", "AliasTarget.DNSName"},
			},
			Notes: "Records of one name and type that differ in `SetIdentifier` are separate matches.",
		},
		List:       listRecords,
		Read:       readRecord,
		Properties: recordProperties,
	})
}

func recordProperties(r route53Record) []reader.Property {
	var ttl *tree.Node
	if r.TTL != nil {
		ttl = tree.NewString(fmt.Sprint(*r.TTL)) // the schema has it as a string
	}
	return []reader.Property{
		{Name: "Id", Value: enum(r.id())},
		{Name: "HostedZoneId", Value: enum(r.zoneID)},
		{Name: "Name", Value: enum(props.UnescapeDNS(aws.ToString(r.Name))), Filter: wholeValues("StartRecordName")},
		{Name: "Type", Value: enum(r.Type)},
		{Name: "TTL", Value: ttl},
		{Name: "ResourceRecords", Value: listOf(r.ResourceRecords, func(record types.ResourceRecord) *tree.Node { return tree.NewString(aws.ToString(record.Value)) })},
		{Name: "AliasTarget", Value: sameShape(r.AliasTarget)},
		{Name: "SetIdentifier", Value: text(r.SetIdentifier)},
		{Name: "Weight", Value: number(r.Weight)},
		{Name: "Region", Value: enum(r.Region)},
		{Name: "Failover", Value: enum(r.Failover)},
		{Name: "MultiValueAnswer", Value: boolean(r.MultiValueAnswer)},
		{Name: "GeoLocation", Value: sameShape(r.GeoLocation)},
		{Name: "GeoProximityLocation", Value: sameShape(r.GeoProximityLocation)},
		{Name: "CidrRoutingConfig", Value: sameShape(r.CidrRoutingConfig)},
		{Name: "HealthCheckId", Value: text(r.HealthCheckId)},
	}
}

func listRecords(ctx context.Context, c *call.Conn, search reader.Search) ([]route53Record, error) {
	zoneID := search.Input("HostedZoneId")
	if !route53ZoneID().MatchString(zoneID) {
		return nil, diag.Diagnostic{
			Code: diag.InvalidLookup, Cause: fmt.Sprintf("%q is not the ID of a hosted zone", zoneID),
			Fix: "Give HostedZoneId in Match, such as Z0123456789ABCDEFGHIJ, without /hostedzone/.",
		}
	}
	return recordsNamed(ctx, c, zoneID, search.Values("Name"))
}

func readRecord(ctx context.Context, c *call.Conn, target reader.Target) (route53Record, error) {
	parts := strings.SplitN(target.ID, "|", 4)
	name := strings.ToLower(strings.TrimSuffix(props.UnescapeDNS(parts[1]), "."))
	records, err := recordsNamed(ctx, c, parts[0], []string{name})
	return only(slices.DeleteFunc(records, func(r route53Record) bool {
		return !route53Same(aws.ToString(r.Name), parts[1]) || string(r.Type) != parts[2] || aws.ToString(r.SetIdentifier) != strings.Join(parts[3:], "")
	}), err)
}

// recordsNamed returns at least the records that have those names, or all if there are none.
func recordsNamed(ctx context.Context, c *call.Conn, zoneID string, names []string) ([]route53Record, error) {
	// list starts at a name and stops after it. For "" it lists the whole zone.
	list := func(name string) ([]route53Record, error) {
		input := route53.ListResourceRecordSetsInput{HostedZoneId: &zoneID}
		if name != "" {
			input.StartRecordName = &name
		}
		return call.Pages(ctx, c, route53Service(), (*route53.Client).ListResourceRecordSets, input,
			func(out *route53.ListResourceRecordSetsOutput, next *route53.ListResourceRecordSetsInput) (records []route53Record, more bool) {
				for _, set := range out.ResourceRecordSets {
					if name == "" || route53Same(aws.ToString(set.Name), name) {
						records = append(records, route53Record{set, zoneID})
					}
				}
				next.StartRecordName, next.StartRecordType, next.StartRecordIdentifier = out.NextRecordName, out.NextRecordType, out.NextRecordIdentifier
				return records, out.IsTruncated && (name == "" || !route53After(aws.ToString(out.NextRecordName), name))
			})
	}
	if stored := route53Names(names); stored != nil {
		return listEach(stored, list)
	}
	return list("")
}
