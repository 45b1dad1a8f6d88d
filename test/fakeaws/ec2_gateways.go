package fakeaws

import (
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// ec2Gateways lead out of a VPC. EC2 goes on listing each for a while after it is deleted.
func ec2Gateways() []ec2Type {
	// inState describes a type to which EC2 adds a State, perhaps an OwnerId, and any further properties.
	inState := func(id, state string, owned bool, further ...string) nativeType {
		return nativeType{added: append([]string{"State", "OwnerId"}, further...), defaults: func(r *Resource) object {
			defaults := object{id: r.id(), "State": str(state)}
			if owned {
				defaults["OwnerId"] = str(r.Account)
			}
			return defaults
		}}
	}
	return []ec2Type{{
		name: "AWS::EC2::NatGateway", operation: "DescribeNatGateways", set: "NatGatewaySet",
		ids: "NatGatewayId", prefix: "nat-", notFound: "NatGatewayNotFound", maxResults: 1000,
		filters:    map[string]string{"tag:": "Tags", "nat-gateway-id": "NatGatewayId", "vpc-id": "VpcId", "subnet-id": "SubnetId", "state": "State"},
		nativeType: inState("NatGatewayId", "available", false, "PublicIp"),
		items: func(p *tree.Node) []object {
			primary := ec2Item(p, "AllocationId PublicIp PrivateIpAddress=PrivateIp EniId=NetworkInterfaceId")
			primary["IsPrimary"] = tree.NewBool(true)
			item := ec2Item(p, "NatGatewayId VpcId SubnetId State ConnectivityType AvailabilityMode Tags")
			item["NatGatewayAddressSet"] = tree.NewList(append(eachAs(p.Get("SecondaryPrivateIpAddresses"), "PrivateIp").Items, primary.node())...)
			return []object{item}
		},
	}, {
		name: "AWS::EC2::TransitGateway", operation: "DescribeTransitGateways", set: "TransitGatewaySet",
		ids: "TransitGatewayIds", prefix: "tgw-", notFound: "InvalidTransitGatewayID.NotFound", maxResults: 1000,
		filters:    map[string]string{"transit-gateway-id": "Id", "state": "State", "owner-id": "OwnerId"},
		nativeType: inState("Id", "available", true),
		items: func(p *tree.Node) []object {
			item := ec2Item(p, "Id=TransitGatewayId TransitGatewayArn Description State OwnerId Tags")
			item["Options"] = ec2Item(p, "AmazonSideAsn AssociationDefaultRouteTableId PropagationDefaultRouteTableId AutoAcceptSharedAttachments "+
				"DefaultRouteTableAssociation DefaultRouteTablePropagation DnsSupport MulticastSupport SecurityGroupReferencingSupport "+
				"VpnEcmpSupport TransitGatewayCidrBlocks").node()
			return []object{item}
		},
	}, {
		name: "AWS::EC2::VPCEndpoint", operation: "DescribeVpcEndpoints", set: "VpcEndpointSet",
		ids: "VpcEndpointId", prefix: "vpce-", notFound: "InvalidVpcEndpointId.NotFound", maxResults: 1000,
		filters:    map[string]string{"tag:": "Tags", "vpc-endpoint-id": "Id", "vpc-id": "VpcId", "service-name": "ServiceName"},
		nativeType: inState("Id", "available", true, "PrefixListId"),
		items: func(p *tree.Node) []object {
			item := ec2Item(p, "Id=VpcEndpointId VpcId ServiceName ServiceRegion VpcEndpointType IpAddressType PrivateDnsEnabled State OwnerId Tags "+
				"NetworkInterfaceIds=NetworkInterfaceIdSet RouteTableIds=RouteTableIdSet SubnetIds=SubnetIdSet")
			item["GroupSet"] = eachAs(p.Get("SecurityGroupIds"), "GroupId")
			item["DnsEntrySet"] = each(texts(p.Get("DnsEntries")), func(entry string) *tree.Node {
				if zone, name, ok := strings.Cut(entry, ":"); ok {
					return object{"HostedZoneId": str(zone), "DnsName": str(name)}.node()
				}
				return object{"DnsName": str(entry)}.node()
			})
			return []object{item}
		},
	}, {
		name: "AWS::EC2::VPCPeeringConnection", operation: "DescribeVpcPeeringConnections", set: "VpcPeeringConnectionSet",
		ids: "VpcPeeringConnectionId", prefix: "pcx-", notFound: "InvalidVpcPeeringConnectionID.NotFound", maxResults: 1000,
		filters: map[string]string{
			"tag:": "Tags", "vpc-peering-connection-id": "Id", "status-code": "State", "requester-vpc-info.vpc-id": "VpcId",
			"accepter-vpc-info.vpc-id": "PeerVpcId", "accepter-vpc-info.owner-id": "PeerOwnerId",
		},
		nativeType: inState("Id", "active", false, "Region", "CidrBlock", "CidrBlocks", "Ipv6CidrBlocks", "PeerCidrBlock", "PeerCidrBlocks", "PeerIpv6CidrBlocks"),
		items: func(p *tree.Node) []object {
			item := ec2Item(p, "Id=VpcPeeringConnectionId Tags")
			side := func(prefix string) *tree.Node {
				info := object{
					"CidrBlockSet":     eachAs(p.Get(prefix+"CidrBlocks"), "CidrBlock"),
					"Ipv6CidrBlockSet": eachAs(p.Get(prefix+"Ipv6CidrBlocks"), "Ipv6CidrBlock"),
				}
				for _, name := range []string{"VpcId", "OwnerId", "Region", "CidrBlock"} {
					info[name] = p.Get(prefix + name)
				}
				return info.node()
			}
			item["RequesterVpcInfo"], item["AccepterVpcInfo"], item["Status"] = side(""), side("Peer"), ec2Item(p, "State=Code").node()
			return []object{item}
		},
	}, {
		name: "AWS::EC2::VPNGateway", operation: "DescribeVpnGateways", set: "VpnGatewaySet",
		ids: "VpnGatewayId", prefix: "vgw-", notFound: "InvalidVpnGatewayID.NotFound",
		filters:    map[string]string{"tag:": "Tags", "vpn-gateway-id": "VPNGatewayId", "state": "State"},
		nativeType: inState("VPNGatewayId", "available", false, "VpcId", "FormerVpcId"),
		items: func(p *tree.Node) []object {
			attachments := tree.NewList()
			for _, kind := range [][2]string{{"FormerVpcId", "detached"}, {"VpcId", "attached"}} {
				if vpc := p.Get(kind[0]); vpc != nil {
					attachments.Items = append(attachments.Items, object{"VpcId": vpc, "State": str(kind[1])}.node())
				}
			}
			item := ec2Item(p, "VPNGatewayId=VpnGatewayId Type AmazonSideAsn State Tags")
			item["Attachments"] = attachments
			return []object{item}
		},
	}}
}
