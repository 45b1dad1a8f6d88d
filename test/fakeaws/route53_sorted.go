package fakeaws

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

const recordType = "AWS::Route53::RecordSet"

// storedName spells a name as Route 53 stores it: in lower case, with a final dot, and with punctuation escaped.
func storedName(written string) string {
	var name strings.Builder
	for _, b := range []byte(strings.TrimSuffix(strings.ToLower(written), ".") + ".") {
		if strings.IndexByte("abcdefghijklmnopqrstuvwxyz0123456789-_.", b) >= 0 {
			name.WriteByte(b)
		} else {
			fmt.Fprintf(&name, `\%03o`, b)
		}
	}
	return name.String()
}

// position is a place in one of Route 53's sorted listings: a stored name, and what tells apart those that share it.
type position struct{ name, second, third string }

func (p position) compare(other position) int {
	reversed := func(name string) string {
		labels := strings.Split(strings.TrimSuffix(name, "."), ".")
		slices.Reverse(labels)
		return strings.Join(labels, ".") + "."
	}
	return cmp.Or(strings.Compare(reversed(p.name), reversed(other.name)), strings.Compare(p.second, other.second), strings.Compare(p.third, other.third))
}

// sortedPage returns the page that starts at a position, and where the next one starts, or nil. A later page has a second part.
func (b Behaviour) sortedPage(all []*Resource, of func(*Resource) position, start position, size int) (page []*Resource, next *position) {
	slices.SortFunc(all, func(a, b *Resource) int { return of(a).compare(of(b)) })
	if start.name != "" {
		all = slices.DeleteFunc(all, func(r *Resource) bool { return of(r).compare(start) < 0 })
	}
	if size = min(size, cmp.Or(b.PageSize, size)); b.EmptyFirstPage && start.second == "" {
		size = 0
	}
	switch {
	case len(all) > size:
		return all[:size], new(of(all[size]))
	case b.RepeatToken && len(all) > 0:
		return all, new(of(all[0]))
	}
	return all, nil
}

func (s *Server) listZonesByName(c *call) object {
	of := func(r *Resource) position {
		return position{name: storedName(r.Properties.Get("Name").Scalar()), second: r.Identifier}
	}
	page, next := s.behaviour(zoneType).sortedPage(s.visible(c, zoneType, every), of, position{name: c.arg("dnsname"), second: c.arg("hostedzoneid")}, 100)
	answer := object{"HostedZones": each(page, zone), "IsTruncated": tree.NewBool(next != nil), "MaxItems": tree.NewInt(100)}
	if next != nil {
		answer["NextDNSName"], answer["NextHostedZoneId"] = str(next.name), str(next.second)
	}
	return answer
}

func recordDefaults(r *Resource) object {
	get := func(name string) string { return r.Properties.Get(name).Scalar() }
	parts := []string{get("HostedZoneId"), strings.TrimSuffix(get("Name"), "."), get("Type"), get("SetIdentifier")}
	return object{"Id": str(strings.TrimSuffix(strings.Join(parts, "|"), "|"))}
}

func (s *Server) listRecords(c *call) (object, *fault) {
	if s.first(c, zoneType, named(c.arg("Id"))) == nil {
		return nil, refuse("NoSuchHostedZone", "No hosted zone found with ID: %s", c.arg("Id")).withStatus(http.StatusNotFound)
	}
	of := func(r *Resource) position {
		return position{storedName(r.Properties.Get("Name").Scalar()), r.Properties.Get("Type").Scalar(), r.Properties.Get("SetIdentifier").Scalar()}
	}
	all := s.visible(c, recordType, func(r *Resource) bool { return r.Properties.Get("HostedZoneId").Scalar() == c.arg("Id") })
	page, next := s.behaviour(recordType).sortedPage(all, of, position{c.arg("name"), c.arg("type"), c.arg("identifier")}, 300)
	answer := object{"IsTruncated": tree.NewBool(next != nil), "MaxItems": tree.NewInt(300), "ResourceRecordSets": each(page, func(r *Resource) *tree.Node {
		set := r.Properties.With("Id", nil).With("HostedZoneId", nil).With("Name", str(of(r).name))
		if values := set.Get("ResourceRecords"); values != nil {
			set = set.With("ResourceRecords", each(values.Items, func(value *tree.Node) *tree.Node { return object{"Value": value}.node() }))
		}
		return set
	})}
	if next != nil {
		answer["NextRecordName"], answer["NextRecordType"], answer["NextRecordIdentifier"] = str(next.name), str(next.second), nonEmpty(next.third)
	}
	return answer, nil
}
