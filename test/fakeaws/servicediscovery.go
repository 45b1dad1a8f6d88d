package fakeaws

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

const (
	privateNamespaceType = "AWS::ServiceDiscovery::PrivateDnsNamespace"
	publicNamespaceType  = "AWS::ServiceDiscovery::PublicDnsNamespace"
)

func serviceDiscoveryService() service {
	namespace := nativeType{notInCloudControl: true, defaults: func(r *Resource) object {
		return object{"Id": r.id("Id"), "Arn": r.arn("servicediscovery", "namespace/"+r.id("Id").Scalar())}
	}}
	return service{
		name: "servicediscovery",
		operations: map[string]handler{
			"ListNamespaces":      always((*Server).listNamespaces),
			"GetNamespace":        (*Server).readNamespace,
			"ListTagsForResource": (*Server).readNamespace,
		},
		types: map[string]nativeType{privateNamespaceType: namespace, publicNamespaceType: namespace},
	}
}

func (s *Server) namespaces(c *call, keep func(*Resource) bool) []*Resource {
	return slices.Concat(s.visible(c, privateNamespaceType, keep), s.visible(c, publicNamespaceType, keep))
}

func (s *Server) listNamespaces(c *call) object {
	ownOnly := slices.ContainsFunc(c.body.Get("Filters").Elements(), func(filter *tree.Node) bool {
		return filter.Get("Name").Scalar() == "RESOURCE_OWNER" && slices.Contains(texts(filter.Get("Values")), "SELF")
	})
	all := s.namespaces(c, func(r *Resource) bool { return !ownOnly || ownsNamespace(c, r) })
	page, next := s.behaviour(privateNamespaceType).page(all, c.arg("NextToken"), 100)
	return object{"Namespaces": each(page, namespace), "NextToken": nonEmpty(next)}
}

func (s *Server) readNamespace(c *call) (object, *fault) {
	found := s.namespaces(c, func(r *Resource) bool {
		return r.Identifier == c.arg("Id") && ownsNamespace(c, r) || r.Properties.Get("Arn").Scalar() == c.arg("Id")+c.arg("ResourceARN")
	})
	switch {
	case len(found) == 0:
		return nil, refuse("NamespaceNotFound", "No namespace exists with the specified ID.")
	case c.operation == "ListTagsForResource":
		return found[0].tagsAsList(), nil
	}
	return object{"Namespace": namespace(found[0])}, nil
}

// ownsNamespace goes by the ARN. A namespace's Account is who can see it.
func ownsNamespace(c *call, r *Resource) bool {
	return strings.Contains(r.Properties.Get("Arn").Scalar(), ":"+c.account+":")
}

func namespace(r *Resource) *tree.Node {
	out := pick(r.Properties, "Id", "Arn", "Name", "Description")
	out["Type"] = str(map[string]string{privateNamespaceType: "DNS_PRIVATE", publicNamespaceType: "DNS_PUBLIC"}[r.Type])
	out["Properties"] = object{"DnsProperties": pick(r.Properties, "HostedZoneId").node()}.node()
	return out.node()
}
