package fakeaws

import (
	"net/http"

	"github.com/datalookup/datalookup/tree"
)

const addonVersionType = "AWS::EKS::AddonVersion"

func eksService() service {
	return service{
		name:       "eks",
		operations: map[string]handler{"DescribeAddonVersions": (*Server).describeAddonVersions},
		types:      map[string]nativeType{addonVersionType: {notInCloudControl: true}},
		route: func(c *call, request *http.Request) {
			if request.URL.Path == "/addons/supported-versions" {
				c.operation = "DescribeAddonVersions"
			}
		},
		encode: func(c *call, answer object, failure *fault) []byte {
			if failure != nil {
				c.header.Set("X-Amzn-Errortype", failure.code)
				answer = object{"message": str(failure.message)}
			}
			return answer.node().JSON()
		},
	}
}

// describeAddonVersions has an entry for each resource, where EKS would group them by add-on and version.
func (s *Server) describeAddonVersions(c *call) (object, *fault) {
	size, failure := pageSize(c.arg("maxResults"), 100, 100)
	if failure != nil {
		return nil, failure
	}
	wanted := object{"AddonName": nonEmpty(c.arg("addonName")), "KubernetesVersion": nonEmpty(c.arg("kubernetesVersion"))}.node()
	all := s.visible(c, addonVersionType, func(r *Resource) bool { return holds(r.Properties, wanted) })
	page, next := s.behaviour(addonVersionType).page(all, c.arg("nextToken"), size)
	return object{"nextToken": nonEmpty(next), "addons": each(page, func(r *Resource) *tree.Node {
		p := r.Properties
		compatibility := object{"clusterVersion": str(p.Get("KubernetesVersion").Scalar()), "defaultVersion": p.Get("DefaultVersion")}
		version := object{"addonVersion": p.Get("AddonVersion"), "architecture": p.Get("Architecture"), "compatibilities": tree.NewList(compatibility.node())}
		return object{"addonName": p.Get("AddonName"), "addonVersions": tree.NewList(version.node())}.node()
	})}, nil
}
