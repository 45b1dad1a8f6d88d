package fakeaws

import (
	"cmp"

	"github.com/datalookup/datalookup/tree"
)

// ec2Places are what AWS itself offers: zones, regions, services and instance types.
func ec2Places() []ec2Type {
	optedIn := func(input string) func(*call, *Resource) bool {
		return func(c *call, r *Resource) bool {
			return c.arg(input) == "true" || r.Properties.Get("OptInStatus").Scalar() != "not-opted-in"
		}
	}
	return []ec2Type{{
		name: "AWS::EC2::AvailabilityZone", operation: "DescribeAvailabilityZones", set: "AvailabilityZoneInfo",
		ids: "ZoneName", notFound: "InvalidParameterValue", shown: optedIn("AllAvailabilityZones"),
		items: ec2Flat("ZoneName ZoneId ZoneType State=ZoneState OptInStatus RegionName GroupName NetworkBorderGroup ParentZoneName ParentZoneId"),
		nativeType: nativeType{notInCloudControl: true, defaults: func(r *Resource) object {
			return object{
				"ZoneName": r.id(), "ZoneType": str("availability-zone"), "State": str("available"),
				"OptInStatus": str("opt-in-not-required"), "RegionName": str(r.Region),
			}
		}},
	}, {
		name: "AWS::EC2::Region", operation: "DescribeRegions", set: "RegionInfo",
		ids: "RegionName", notFound: "InvalidParameterValue", shown: optedIn("AllRegions"),
		items: ec2Flat("RegionName OptInStatus"),
		nativeType: nativeType{notInCloudControl: true, global: true, defaults: func(r *Resource) object {
			return object{"RegionName": r.id(), "OptInStatus": str("opt-in-not-required")}
		}},
	}, {
		name: "AWS::EC2::EndpointService", operation: "DescribeVpcEndpointServices", set: "ServiceDetailSet",
		ids: "ServiceName", notFound: "InvalidServiceName", maxResults: 1000,
		filters: map[string]string{"service-name": "ServiceName"},
		// EC2 gives an item for each type of endpoint, as it does for S3.
		items: func(p *tree.Node) (items []object) {
			for _, kind := range p.Get("ServiceType").Elements() {
				item := ec2Item(p, "ServiceName Owner PrivateDnsName AvailabilityZones=AvailabilityZoneSet "+
					"BaseEndpointDnsNames=BaseEndpointDnsNameSet VpcEndpointPolicySupported")
				item["ServiceType"] = eachAs(tree.NewList(kind), "ServiceType")
				items = append(items, item)
			}
			return items
		},
		nativeType: nativeType{notInCloudControl: true, defaults: func(r *Resource) object {
			return object{"ServiceName": r.id(), "Owner": str("amazon"), "ServiceType": tree.NewList(str("Interface"))}
		}},
	}, {
		name: "AWS::EC2::InstanceType", operation: "DescribeInstanceTypes", set: "InstanceTypeSet",
		ids: "InstanceType", notFound: "InvalidInstanceType", maxResults: 100,
		filters: map[string]string{"instance-type": "InstanceType", "current-generation": "CurrentGeneration"},
		items: func(p *tree.Node) []object {
			item := object{}
			for _, f := range p.Fields {
				item[f.Key] = f.Value
			}
			return []object{item}
		},
		nativeType: nativeType{notInCloudControl: true},
	}, {
		name: "AWS::EC2::InstanceTypeOffering", operation: "DescribeInstanceTypeOfferings", set: "InstanceTypeOfferingSet", maxResults: 1000,
		filters: map[string]string{"instance-type": "InstanceType"},
		shown: func(c *call, r *Resource) bool {
			return r.Properties.Get("LocationType").Scalar() == cmp.Or(c.arg("LocationType"), "region")
		},
		items: ec2Flat("InstanceType Location LocationType"),
		nativeType: nativeType{notInCloudControl: true, defaults: func(*Resource) object {
			return object{"LocationType": str("availability-zone")}
		}},
	}}
}
