package fakeaws

import (
	"github.com/datalookup/datalookup/tree"
)

const prefixListType = "AWS::EC2::PrefixList"

// ec2Networks are a VPC and its parts.
func ec2Networks() []ec2Type {
	no := tree.NewBool(false)
	return []ec2Type{{
		name: "AWS::EC2::VPC", operation: "DescribeVpcs", set: "VpcSet",
		ids: "VpcId", prefix: "vpc-", notFound: "InvalidVpcID.NotFound", maxResults: 1000,
		filters: map[string]string{"tag:": "Tags", "vpc-id": "VpcId", "cidr": "CidrBlock", "is-default": "IsDefault", "owner-id": "OwnerId"},
		items:   vpcItems,
		nativeType: nativeType{added: []string{"IsDefault", "OwnerId", "CidrBlocks", "FormerCidrBlocks", "DhcpOptionsId"}, defaults: func(r *Resource) object {
			return object{"VpcId": r.id(), "IsDefault": no, "OwnerId": str(r.Account)}
		}},
	}, {
		name: subnetType, operation: "DescribeSubnets", set: "SubnetSet",
		ids: "SubnetId", prefix: "subnet-", notFound: "InvalidSubnetID.NotFound", maxResults: 1000,
		filters: map[string]string{
			"tag:": "Tags", "subnet-id": "SubnetId", "vpc-id": "VpcId", "availability-zone": "AvailabilityZone",
			"availability-zone-id": "AvailabilityZoneId", "cidr-block": "CidrBlock", "default-for-az": "DefaultForAz", "owner-id": "OwnerId",
		},
		items: ec2Flat("SubnetId VpcId AvailabilityZone AvailabilityZoneId CidrBlock MapPublicIpOnLaunch " +
			"AssignIpv6AddressOnCreation EnableDns64 Ipv6Native OutpostArn DefaultForAz OwnerId Tags Arn=SubnetArn AvailableIpAddressCount"),
		nativeType: nativeType{added: []string{"DefaultForAz", "OwnerId", "Arn", "AvailableIpAddressCount"}, defaults: func(r *Resource) object {
			return object{"SubnetId": r.id(), "DefaultForAz": no, "OwnerId": str(r.Account)}
		}},
	}, {
		name: "AWS::EC2::SecurityGroup", operation: "DescribeSecurityGroups", set: "SecurityGroupInfo",
		ids: "GroupId", prefix: "sg-", notFound: "InvalidGroup.NotFound", maxResults: 1000,
		filters: map[string]string{"tag:": "Tags", "group-id": "GroupId", "group-name": "GroupName", "vpc-id": "VpcId", "owner-id": "OwnerId"},
		items:   ec2Flat("GroupId GroupName GroupDescription VpcId OwnerId Tags"),
		nativeType: nativeType{added: []string{"OwnerId"}, defaults: func(r *Resource) object {
			return object{"Id": r.id("GroupId"), "GroupId": r.id("Id"), "OwnerId": str(r.Account)}
		}},
	}, {
		name: "AWS::EC2::RouteTable", operation: "DescribeRouteTables", set: "RouteTableSet",
		ids: "RouteTableId", prefix: "rtb-", notFound: "InvalidRouteTableID.NotFound", maxResults: 100,
		filters: map[string]string{
			"tag:": "Tags", "route-table-id": "RouteTableId", "vpc-id": "VpcId", "owner-id": "OwnerId",
			"association.subnet-id": "SubnetIds", "association.main": "Main",
		},
		items: routeTableItems,
		nativeType: nativeType{added: []string{"Main", "SubnetIds", "FormerSubnetIds", "Routes", "OwnerId"}, defaults: func(r *Resource) object {
			return object{"RouteTableId": r.id(), "Main": no, "OwnerId": str(r.Account)}
		}},
	}, {
		name: prefixListType, operation: "DescribeManagedPrefixLists", set: "PrefixListSet",
		ids: "PrefixListId", prefix: "pl-", notFound: "InvalidPrefixListID.NotFound", maxResults: 100,
		filters: map[string]string{"prefix-list-id": "PrefixListId", "prefix-list-name": "PrefixListName", "owner-id": "OwnerId"},
		items:   ec2Flat("PrefixListId PrefixListName OwnerId Arn=PrefixListArn AddressFamily MaxEntries Version State Tags"),
		nativeType: nativeType{added: []string{"State"}, defaults: func(r *Resource) object {
			return object{"PrefixListId": r.id(), "State": str("create-complete"), "OwnerId": str(r.Account)}
		}},
	}, {
		name: "AWS::EC2::NetworkInterface", operation: "DescribeNetworkInterfaces", set: "NetworkInterfaceSet",
		ids: "NetworkInterfaceId", prefix: "eni-", notFound: "InvalidNetworkInterfaceID.NotFound", maxResults: 1000,
		filters: map[string]string{
			"tag:": "Tags", "network-interface-id": "Id", "description": "Description", "vpc-id": "VpcId", "subnet-id": "SubnetId",
			"private-ip-address": "PrivateIpAddress", "group-id": "GroupSet", "status": "State", "owner-id": "OwnerId",
		},
		items: func(p *tree.Node) []object {
			item := ec2Item(p, "Id=NetworkInterfaceId Description VpcId SubnetId PrivateIpAddress InterfaceType SourceDestCheck State=Status OwnerId Tags "+
				"AvailabilityZone MacAddress PrivateDnsName")
			item["Association"] = ec2Item(p, "PublicIp").node()
			item["GroupSet"] = eachAs(p.Get("GroupSet"), "GroupId")
			return []object{item}
		},
		nativeType: nativeType{added: []string{"State", "OwnerId", "AvailabilityZone", "MacAddress", "PrivateDnsName", "PublicIp"}, defaults: func(r *Resource) object {
			return object{"Id": r.id(), "State": str("in-use"), "OwnerId": str(r.Account), "PrivateIpAddress": r.Properties.Get("PrimaryPrivateIpAddress")}
		}},
	}, {
		name: "AWS::EC2::EIP", operation: "DescribeAddresses", set: "AddressesSet",
		ids: "AllocationId", id: "AllocationId", prefix: "eipalloc-", notFound: "InvalidAllocationID.NotFound",
		filters:    map[string]string{"tag:": "Tags", "public-ip": "PublicIp", "allocation-id": "AllocationId"},
		items:      ec2Flat("PublicIp AllocationId Domain InstanceId NetworkBorderGroup PublicIpv4Pool Tags AssociationId NetworkInterfaceId PrivateIpAddress"),
		nativeType: nativeType{added: []string{"AssociationId", "NetworkInterfaceId", "PrivateIpAddress"}},
	}}
}

// vpcItems also shows the VPC's FormerCidrBlocks, as associations that have ended.
func vpcItems(p *tree.Node) []object {
	associations := tree.NewList()
	for _, kind := range [][2]string{{"FormerCidrBlocks", "disassociated"}, {"CidrBlocks", "associated"}} {
		for _, block := range p.Get(kind[0]).Elements() {
			associations.Items = append(associations.Items, object{"CidrBlock": block, "CidrBlockState": object{"State": str(kind[1])}.node()}.node())
		}
	}
	item := ec2Item(p, "VpcId CidrBlock InstanceTenancy IsDefault OwnerId DhcpOptionsId Tags")
	item["CidrBlockAssociationSet"] = associations
	return []object{item}
}

// routeTableItems also shows the table's FormerSubnetIds, as associations that have ended.
func routeTableItems(p *tree.Node) []object {
	var associations []object
	associate := func(subnet *tree.Node, state string) {
		associations = append(associations, object{
			"SubnetId": subnet, "Main": tree.NewBool(subnet == nil), "AssociationState": object{"State": str(state)}.node(),
		})
	}
	if p.Get("Main").Scalar() == "true" {
		associate(nil, "associated")
	}
	for _, subnet := range p.Get("SubnetIds").Elements() {
		associate(subnet, "associated")
	}
	for _, subnet := range p.Get("FormerSubnetIds").Elements() {
		associate(subnet, "disassociated")
	}
	item := ec2Item(p, "RouteTableId VpcId OwnerId Routes=RouteSet Tags")
	item["AssociationSet"] = each(associations, object.node)
	return []object{item}
}

func (s *Server) prefixListEntries(c *call) (object, *fault) {
	list := s.first(c, prefixListType, named(c.arg("PrefixListId")))
	if list == nil {
		return nil, refuse("InvalidPrefixListID.NotFound", "The prefix list ID '%s' does not exist", c.arg("PrefixListId"))
	}
	var entries []*Resource
	for _, entry := range list.Properties.Get("Entries").Elements() {
		entries = append(entries, &Resource{Properties: entry})
	}
	page, next := Behaviour{PageSize: s.behaviour(prefixListType).PageSize}.page(entries, c.arg("NextToken"), 100)
	return object{"EntrySet": each(page, func(r *Resource) *tree.Node { return r.Properties }), "NextToken": nonEmpty(next)}, nil
}
