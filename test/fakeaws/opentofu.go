package fakeaws

import (
	"cmp"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// Only OpenTofu makes these calls, in the benchmarks that compare with it. Most give every resource the same answer.

func openTofuEC2() service {
	return service{name: "ec2", operations: map[string]handler{
		"DescribeVpcAttribute": always(func(_ *Server, c *call) object {
			return object{"VpcId": str(c.arg("VpcId")), cmp.Or(c.arg("Attribute"), "Attribute"): object{"Value": tree.NewBool(true)}.node()}
		}),
	}}
}

func openTofuELB() service {
	return service{name: "elasticloadbalancing", operations: map[string]handler{
		"DescribeLoadBalancerAttributes": always(func(*Server, *call) object { return object{"Attributes": tree.NewList()} }),
	}}
}

func openTofuSSM() service {
	return service{name: "ssm", operations: map[string]handler{
		"GetParametersByPath": always(func(s *Server, c *call) object {
			all := s.visible(c, parameterType, func(r *Resource) bool { return strings.HasPrefix(r.Identifier, c.arg("Path")+"/") })
			page, next := s.behaviour(parameterType).page(all, c.arg("NextToken"), 10)
			return object{"NextToken": nonEmpty(next), "Parameters": each(page, func(r *Resource) *tree.Node {
				return parameter(r).node().With("Value", r.Properties.Get("Value"))
			})}
		}),
	}}
}
