package fakeaws

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

const (
	loadBalancerType = "AWS::ElasticLoadBalancingV2::LoadBalancer"
	targetGroupType  = "AWS::ElasticLoadBalancingV2::TargetGroup"
)

func elbService() service {
	return service{
		name: "elasticloadbalancing",
		operations: map[string]handler{
			"DescribeLoadBalancers": elbDescribe(loadBalancerType, "LoadBalancer", loadBalancer),
			"DescribeTargetGroups":  elbDescribe(targetGroupType, "TargetGroup", targetGroup),
			"DescribeTags":          (*Server).describeELBTags,
		},
		types: map[string]nativeType{
			loadBalancerType: {added: []string{"VpcId"}, defaults: func(r *Resource) object {
				kind := cmp.Or(r.Properties.Get("Type").Scalar(), "application")
				short := map[string]string{"application": "app", "network": "net", "gateway": "gwy"}[kind]
				arn := r.arn("elasticloadbalancing", "loadbalancer/"+short+"/"+r.Properties.Get("Name").Scalar()+"/0a1b")
				return object{"LoadBalancerArn": cmp.Or(r.id(), arn), "Type": str(kind)}
			}},
			targetGroupType: {defaults: func(r *Resource) object {
				return object{"TargetGroupArn": cmp.Or(r.id(), r.arn("elasticloadbalancing", "targetgroup/"+r.Properties.Get("Name").Scalar()+"/0a1b"))}
			}},
		},
	}
}

var elbName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9-]{0,30}[A-Za-z0-9])?$`)

// elbDescribe fails the whole call if one name or ARN names nothing. The noun is LoadBalancer or TargetGroup.
func elbDescribe(typeName, noun string, describe func(*Resource) object) handler {
	return func(s *Server, c *call) (object, *fault) {
		names := c.args("Names.member")
		if slices.ContainsFunc(names, func(name string) bool { return !elbName.MatchString(name) || strings.HasPrefix(name, "internal-") }) {
			return nil, refuse("ValidationError", "One of %q is not a valid name", names)
		}
		size, failure := pageSize(c.arg("PageSize"), 400, 400)
		if failure != nil {
			return nil, failure
		}
		asked := slices.Concat(names, c.args(noun+"Arns.member"))
		all := s.visible(c, typeName, func(r *Resource) bool {
			return asked == nil || slices.Contains(asked, r.Identifier) || slices.Contains(names, r.Properties.Get("Name").Scalar())
		})
		if len(all) < len(asked) {
			return nil, refuse(noun+"NotFound", "One or more of %q not found", asked)
		}
		page, next := s.behaviour(typeName).page(all, c.arg("Marker"), size)
		return object{noun + "s": each(page, func(r *Resource) *tree.Node { return describe(r).node() }), "NextMarker": nonEmpty(next)}, nil
	}
}

func loadBalancer(r *Resource) object {
	out := pick(r.Properties, "LoadBalancerArn", "DNSName", "Type", "Scheme", "IpAddressType", "SecurityGroups", "VpcId")
	out["LoadBalancerName"], out["CanonicalHostedZoneId"] = r.Properties.Get("Name"), r.Properties.Get("CanonicalHostedZoneID")
	out["AvailabilityZones"] = each(r.Properties.Get("Subnets").Elements(), func(subnet *tree.Node) *tree.Node { return object{"SubnetId": subnet}.node() })
	return out
}

func targetGroup(r *Resource) object {
	out := pick(r.Properties, "TargetGroupArn", "VpcId", "Port", "Protocol", "TargetType", "LoadBalancerArns")
	out["TargetGroupName"] = r.Properties.Get("Name")
	return out
}

func (s *Server) describeELBTags(c *call) (object, *fault) {
	arns := c.args("ResourceArns.member")
	if len(arns) > 20 {
		return nil, refuse("ValidationError", "You cannot specify more than 20 resources")
	}
	typeName, noun := loadBalancerType, "LoadBalancer"
	if len(arns) > 0 && strings.Contains(arns[0], ":targetgroup/") {
		typeName, noun = targetGroupType, "TargetGroup"
	}
	found := s.visible(c, typeName, func(r *Resource) bool { return slices.Contains(arns, r.Identifier) })
	if len(found) < len(arns) {
		return nil, refuse(noun+"NotFound", "One or more of %q not found", arns)
	}
	return object{"TagDescriptions": each(found, func(r *Resource) *tree.Node {
		return object{"ResourceArn": str(r.Identifier), "Tags": r.Properties.Get("Tags")}.node()
	})}, nil
}
