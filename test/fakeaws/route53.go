package fakeaws

import (
	"net/http"
	"path"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

const zoneType = "AWS::Route53::HostedZone"

func route53Service() service {
	return service{
		name: "route53",
		operations: map[string]handler{
			"ListHostedZones":        (*Server).listZones,
			"ListHostedZonesByName":  always((*Server).listZonesByName),
			"ListResourceRecordSets": (*Server).listRecords,
			"GetHostedZone":          (*Server).readZone,
			"ListTagsForResource":    (*Server).readZone,
		},
		types: map[string]nativeType{
			zoneType: {global: true, added: []string{"PrivateZone"}, defaults: func(r *Resource) object {
				return object{"Id": r.id(), "PrivateZone": tree.NewBool(r.Properties.Get("VPCs") != nil)}
			}},
			recordType: {global: true, notInCloudControl: true, defaults: recordDefaults},
		},
		route: func(c *call, request *http.Request) {
			url, records := strings.CutSuffix(strings.TrimPrefix(request.URL.Path, "/2013-04-01"), "/rrset")
			parent, last := path.Split(url)
			c.form.Set("Id", last)
			switch {
			case records:
				c.operation = "ListResourceRecordSets"
			case url == "/hostedzonesbyname":
				c.operation = "ListHostedZonesByName"
			default:
				c.operation = map[string]string{"/": "ListHostedZones", "/hostedzone/": "GetHostedZone", "/tags/hostedzone/": "ListTagsForResource"}[parent]
			}
		},
		encode: func(c *call, answer object, failure *fault) []byte {
			if failure != nil {
				return dialect{}.document("ErrorResponse", failure.element())
			}
			return dialect{item: func(list string) string { return strings.TrimSuffix(list, "s") }}.document(c.operation+"Response", answer)
		},
	}
}

func (s *Server) listZones(c *call) (object, *fault) {
	page, next := s.behaviour(zoneType).page(s.visible(c, zoneType, every), c.arg("marker"), 100)
	return object{"HostedZones": each(page, zone), "IsTruncated": tree.NewBool(next != ""), "NextMarker": nonEmpty(next), "MaxItems": tree.NewInt(100)}, nil
}

func (s *Server) readZone(c *call) (object, *fault) {
	r := s.first(c, zoneType, named(c.arg("Id")))
	if r == nil {
		return nil, refuse("NoSuchHostedZone", "No hosted zone found with ID: %s", c.arg("Id")).withStatus(http.StatusNotFound)
	}
	if c.operation == "ListTagsForResource" {
		return object{"ResourceTagSet": object{"ResourceId": str(r.Identifier), "Tags": r.Properties.Get("HostedZoneTags")}.node()}, nil
	}
	answer := object{"HostedZone": zone(r), "VPCs": r.Properties.Get("VPCs")}
	if r.Properties.Get("NameServers") != nil {
		answer["DelegationSet"] = pick(r.Properties, "NameServers").node()
	}
	return answer, nil
}

func zone(r *Resource) *tree.Node {
	return object{
		"Id":              str("/hostedzone/" + r.Identifier),
		"Name":            str(storedName(r.Properties.Get("Name").Scalar())),
		"CallerReference": str(r.Identifier),
		"Config":          object{"PrivateZone": r.Properties.Get("PrivateZone"), "Comment": at(r.Properties, "HostedZoneConfig.Comment")}.node(),
	}.node()
}
