package fakeaws

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/datalookup/datalookup/tree"
)

const (
	vpcType    = "AWS::EC2::VPC"
	subnetType = "AWS::EC2::Subnet"
	groupType  = "AWS::EC2::SecurityGroup"
	imageType  = "AWS::EC2::Image"
)

func ec2Service() service {
	no := tree.NewBool(false)
	return service{
		name: "ec2",
		operations: map[string]handler{
			"DescribeVpcs": (*Server).describeEC2, "DescribeSubnets": (*Server).describeEC2,
			"DescribeSecurityGroups": (*Server).describeEC2, "DescribeImages": (*Server).describeEC2,
			"DescribeVpcAttribute": always(describeVPCExtra), "DescribeRouteTables": always(describeVPCExtra),
		},
		types: map[string]nativeType{
			vpcType: {added: []string{"IsDefault", "OwnerId"}, defaults: func(r *Resource) object {
				return object{"VpcId": r.id(), "IsDefault": no, "OwnerId": str(r.Account)}
			}},
			subnetType: {added: []string{"DefaultForAz", "OwnerId"}, defaults: func(r *Resource) object {
				return object{"SubnetId": r.id(), "DefaultForAz": no, "OwnerId": str(r.Account)}
			}},
			groupType: {added: []string{"OwnerId"}, defaults: func(r *Resource) object {
				return object{"Id": r.id("GroupId"), "GroupId": r.id("Id"), "OwnerId": str(r.Account)}
			}},
			imageType: {notInCloudControl: true, defaults: func(r *Resource) object {
				return object{"ImageId": r.id(), "State": str("available"), "OwnerId": str(r.Account)}
			}},
		},
		encode: func(c *call, answer object, failure *fault) []byte {
			if failure != nil {
				return dialect{}.document("Response", object{"Errors": failure.element().node(), "RequestID": str(c.id)})
			}
			return dialect{field: ec2Element, item: func(string) string { return "item" }}.document(c.operation+"Response", answer)
		},
	}
}

// ec2Call is what differs between EC2's Describe calls.
type ec2Call struct {
	typeName, set string
	// ids is the input that names resources, prefix starts an ID, and invalid starts the code of an error about one.
	ids, prefix, invalid string
	// filters maps a filter's name to the property that it tests.
	filters map[string]string
	// properties are those that the call returns, or nil for all.
	properties []string
}

func ec2CallFor(operation string) ec2Call {
	switch operation {
	case "DescribeVpcs":
		return ec2Call{vpcType, "VpcSet", "VpcId", "vpc-", "InvalidVpcID",
			map[string]string{"vpc-id": "VpcId", "cidr": "CidrBlock", "is-default": "IsDefault", "owner-id": "OwnerId"},
			[]string{"VpcId", "CidrBlock", "InstanceTenancy", "IsDefault", "OwnerId", "Tags"}}
	case "DescribeSubnets":
		return ec2Call{subnetType, "SubnetSet", "SubnetId", "subnet-", "InvalidSubnetID",
			map[string]string{
				"subnet-id": "SubnetId", "vpc-id": "VpcId", "availability-zone": "AvailabilityZone", "availability-zone-id": "AvailabilityZoneId",
				"cidr-block": "CidrBlock", "default-for-az": "DefaultForAz", "owner-id": "OwnerId",
			},
			[]string{
				"SubnetId", "VpcId", "AvailabilityZone", "AvailabilityZoneId", "CidrBlock", "MapPublicIpOnLaunch",
				"AssignIpv6AddressOnCreation", "EnableDns64", "Ipv6Native", "OutpostArn", "DefaultForAz", "OwnerId", "Tags",
			}}
	case "DescribeSecurityGroups":
		return ec2Call{groupType, "SecurityGroupInfo", "GroupId", "sg-", "InvalidGroup",
			map[string]string{"group-id": "GroupId", "group-name": "GroupName", "vpc-id": "VpcId", "owner-id": "OwnerId"},
			[]string{"GroupId", "GroupName", "GroupDescription", "VpcId", "OwnerId", "Tags"}}
	}
	return ec2Call{imageType, "ImagesSet", "ImageId", "ami-", "InvalidAMIID",
		map[string]string{
			"image-id": "ImageId", "name": "Name", "architecture": "Architecture", "state": "State",
			"virtualization-type": "VirtualizationType", "root-device-type": "RootDeviceType",
		}, nil}
}

func (s *Server) describeEC2(c *call) (object, *fault) {
	e := ec2CallFor(c.operation)
	b := s.behaviour(e.typeName)
	passes, failure := ec2Filters(c, e.filters)
	if failure != nil {
		return nil, failure
	}
	ids := c.args(e.ids)
	for _, id := range ids {
		if !strings.HasPrefix(id, e.prefix) {
			return nil, refuse(e.invalid+".Malformed", "Invalid id: %q (expecting %q)", id, e.prefix+"...")
		}
		if s.first(c, e.typeName, named(id)) == nil {
			return nil, refuse(e.invalid+".NotFound", "The ID '%s' does not exist", id)
		}
	}
	owners, deprecated := c.args("Owner"), c.arg("IncludeDeprecated") == "true"
	all := s.visible(c, e.typeName, func(r *Resource) bool {
		return (ids == nil || slices.Contains(ids, r.Identifier)) && ownedBy(c, r, owners) && (deprecated || ids != nil || !hiddenAsDeprecated(c, r))
	})
	fails := func(r *Resource) bool { return !b.IgnoreNarrowing && !passes(r) }
	asked := atoi(c.arg("MaxResults"))
	if ids != nil {
		b = Behaviour{IgnoreNarrowing: b.IgnoreNarrowing}
	}
	if asked == 0 {
		all = slices.DeleteFunc(all, fails)
	}
	// With MaxResults a page is cut first and filtered afterwards, so it may come back empty.
	page, next := b.page(all, c.arg("NextToken"), asked)
	items := each(slices.DeleteFunc(page, fails), func(r *Resource) *tree.Node {
		if e.properties == nil {
			return r.Properties
		}
		return pick(r.Properties, e.properties...).node()
	})
	if e.typeName == imageType {
		for i, image := range items.Items {
			items.Items[i] = image.With("OwnerId", nil).With("ImageOwnerId", image.Get("OwnerId")).With("State", nil).With("ImageState", image.Get("State"))
		}
	}
	return object{e.set: items, "NextToken": nonEmpty(next)}, nil
}

// describeVPCExtra gives every VPC the same answer. Only OpenTofu asks, in the benchmark.
func describeVPCExtra(_ *Server, c *call) object {
	if c.operation == "DescribeRouteTables" {
		return object{"RouteTableSet": tree.NewList(object{"RouteTableId": str("rtb-0main")}.node())}
	}
	return object{"VpcId": str(c.arg("VpcId")), cmp.Or(c.arg("Attribute"), "Attribute"): object{"Value": tree.NewBool(true)}.node()}
}

// ownedBy goes by an image's OwnerId and ImageOwnerAlias. Its Account is who can see it.
func ownedBy(c *call, image *Resource, owners []string) bool {
	return owners == nil || slices.ContainsFunc(owners, func(owner string) bool {
		if owner == "self" {
			owner = c.account
		}
		return owner == image.Properties.Get("OwnerId").Scalar() || owner == image.Properties.Get("ImageOwnerAlias").Scalar()
	})
}

func hiddenAsDeprecated(c *call, r *Resource) bool {
	deprecation := r.Properties.Get("DeprecationTime")
	if deprecation == nil {
		return false
	}
	since, err := time.Parse(time.RFC3339, deprecation.Text)
	return err == nil && since.Before(time.Now()) && r.Properties.Get("OwnerId").Scalar() != c.account
}

func ec2Element(key string) string {
	switch key {
	case "Tags":
		return "tagSet"
	case "Public":
		return "isPublic"
	case "BlockDeviceMappings":
		return "blockDeviceMapping"
	case "ProductCodeId":
		return "productCode"
	case "ProductCodeType":
		return "type"
	}
	return strings.ToLower(key[:1]) + key[1:]
}
