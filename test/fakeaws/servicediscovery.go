package fakeaws

import (
	"slices"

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
	page, next := s.behaviour(privateNamespaceType).page(s.namespaces(c, every), c.arg("NextToken"), 100)
	return object{"Namespaces": each(page, namespace), "NextToken": nonEmpty(next)}
}

func (s *Server) readNamespace(c *call) (object, *fault) {
	found := s.namespaces(c, func(r *Resource) bool {
		return r.Identifier == c.arg("Id") || r.Properties.Get("Arn").Scalar() == c.arg("ResourceARN")
	})
	switch {
	case len(found) == 0:
		return nil, refuse("NamespaceNotFound", "No namespace exists with the specified ID.")
	case c.operation == "ListTagsForResource":
		return found[0].tagsAsList(), nil
	}
	return object{"Namespace": namespace(found[0])}, nil
}

func namespace(r *Resource) *tree.Node {
	out := pick(r.Properties, "Id", "Arn", "Name", "Description")
	out["Type"] = str(map[string]string{privateNamespaceType: "DNS_PRIVATE", publicNamespaceType: "DNS_PUBLIC"}[r.Type])
	out["Properties"] = object{"DnsProperties": pick(r.Properties, "HostedZoneId").node()}.node()
	return out.node()
}
