package fakeaws

import (
	"net/http"
	"strings"
	"time"

	"github.com/datalookup/datalookup/tree"
)

const (
	addonVersionType = "AWS::EKS::AddonVersion"
	clusterType      = "AWS::EKS::Cluster"
)

func eksService() service {
	return service{
		name: "eks",
		operations: map[string]handler{
			"DescribeAddonVersions": (*Server).describeAddonVersions, "ListClusters": (*Server).listClusters, "DescribeCluster": (*Server).describeCluster,
		},
		types: map[string]nativeType{
			addonVersionType: {notInCloudControl: true},
			clusterType: {added: []string{"VpcId", "Status", "PlatformVersion", "CreatedAt"}, defaults: func(r *Resource) object {
				return object{"Name": r.id(), "Arn": r.arn("eks", "cluster/"+r.id("Name").Scalar()), "Status": str("ACTIVE")}
			}},
		},
		route: func(c *call, request *http.Request) {
			switch name, isCluster := strings.CutPrefix(request.URL.Path, "/clusters/"); {
			case isCluster:
				c.operation = "DescribeCluster"
				c.form.Set("name", name)
			case request.URL.Path == "/clusters":
				c.operation = "ListClusters"
			case request.URL.Path == "/addons/supported-versions":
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

func (s *Server) listClusters(c *call) (object, *fault) {
	size, failure := pageSize(c.arg("maxResults"), 100, 100)
	if failure != nil {
		return nil, failure
	}
	page, next := s.behaviour(clusterType).page(s.visible(c, clusterType, every), c.arg("nextToken"), size)
	return object{"nextToken": nonEmpty(next), "clusters": each(page, func(r *Resource) *tree.Node { return str(r.Identifier) })}, nil
}

func (s *Server) describeCluster(c *call) (object, *fault) {
	r := s.first(c, clusterType, named(c.arg("name")))
	if r == nil {
		return nil, refuse("ResourceNotFoundException", "No cluster found for name: %s.", c.arg("name")).withStatus(http.StatusNotFound)
	}
	p := r.Properties
	cluster := object{
		"name": p.Get("Name"), "arn": p.Get("Arn"), "endpoint": p.Get("Endpoint"), "version": nonEmpty(p.Get("Version").Scalar()),
		"roleArn": p.Get("RoleArn"), "status": p.Get("Status"), "platformVersion": p.Get("PlatformVersion"),
		"certificateAuthority": object{"data": p.Get("CertificateAuthorityData")}.node(),
		"identity":             object{"oidc": object{"issuer": p.Get("OpenIdConnectIssuerUrl")}.node()}.node(),
		"resourcesVpcConfig":   object{"vpcId": p.Get("VpcId"), "clusterSecurityGroupId": p.Get("ClusterSecurityGroupId")}.node(),
	}
	if created, err := time.Parse(time.RFC3339, p.Get("CreatedAt").Scalar()); err == nil {
		cluster["createdAt"] = tree.NewInt(int(created.Unix()))
	}
	return object{"cluster": cluster.node()}, nil
}
