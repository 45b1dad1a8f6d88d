//go:build integration

package integration

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// motoNetwork is a VPC with two subnets, in a moto of its own.
type motoNetwork struct {
	*ec2.Client
	cfg                aws.Config
	vpc, first, second string
}

func (n motoNetwork) of(t *testing.T, kind string) lookups {
	return lookups{t, n.cfg, "AWS::EC2::" + kind}
}

func TestEC2Readers(t *testing.T) {
	t.Parallel()
	_, cfg := startMoto(t)
	n := motoNetwork{Client: ec2.NewFromConfig(cfg), cfg: cfg}
	n.vpc = *must(n.CreateVpc(t.Context(), &ec2.CreateVpcInput{CidrBlock: new("10.7.0.0/16")})).Vpc.VpcId
	n.first = *must(n.CreateSubnet(t.Context(), &ec2.CreateSubnetInput{VpcId: &n.vpc, CidrBlock: new("10.7.1.0/24")})).Subnet.SubnetId
	n.second = *must(n.CreateSubnet(t.Context(), &ec2.CreateSubnetInput{VpcId: &n.vpc, CidrBlock: new("10.7.2.0/24")})).Subnet.SubnetId
	t.Run("places", n.checkPlaces)
	t.Run("routes", n.checkRoutes)
	t.Run("gateways", n.checkGateways)
	t.Run("machines", n.checkMachines)
}

func (n motoNetwork) checkPlaces(t *testing.T) {
	zones := n.of(t, "AvailabilityZone")
	zones.expect("{Expect: OneOrMore, SortBy: ZoneName, Limit: 2}", "", `["eu-west-1a","eu-west-1b"]`)
	zones.expect("Identifier: eu-west-1a", "RegionName", region)
	zones.expectNone("Identifier: eu-west-1z")

	n.of(t, "Region").expect("Identifier: "+region, "OptInStatus", "opt-in-not-required")

	services := n.of(t, "EndpointService")
	services.expect("Identifier: com.amazonaws.eu-west-1.ssm", "ServiceType", `["Interface"]`)
	services.expect("Identifier: com.amazonaws.eu-west-1.s3", "ServiceType", `["Gateway","Interface"]`)
	services.expectNone("Identifier: com.amazonaws.eu-west-1.none")
}

func (n motoNetwork) checkRoutes(t *testing.T) {
	ctx := t.Context()
	gateway := must(n.CreateInternetGateway(ctx, &ec2.CreateInternetGatewayInput{})).InternetGateway.InternetGatewayId
	table := must(n.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{VpcId: &n.vpc, TagSpecifications: tagged("route-table", "Name", "public")})).RouteTable.RouteTableId
	must(n.CreateRoute(ctx, &ec2.CreateRouteInput{RouteTableId: table, DestinationCidrBlock: new("0.0.0.0/0"), GatewayId: gateway}))
	must(n.AssociateRouteTable(ctx, &ec2.AssociateRouteTableInput{RouteTableId: table, SubnetId: &n.first}))

	tables, subnets := n.of(t, "RouteTable"), n.of(t, "Subnet")
	tables.expect("Tags: {Name: public}", "SubnetIds", `["`+n.first+`"]`)
	tables.expect("Match: {SubnetIds: "+n.first+"}", "", *table)
	tables.expectNone("Identifier: rtb-0123456789abcdef0")
	subnets.expect("{Match: {VpcId: "+n.vpc+"}, Expect: OneOrMore, SortBy: CidrBlock}", "SubnetType", `["Public","Isolated"]`)
	subnets.expect("Identifier: "+n.second, "RouteTableId", tables.answer("Match: {Main: true, VpcId: "+n.vpc+"}", ""))

	must(n.CreateManagedPrefixList(ctx, &ec2.CreateManagedPrefixListInput{
		PrefixListName: new("offices"), AddressFamily: new("IPv4"), MaxEntries: new(int32(5)), Entries: []types.AddPrefixListEntry{{Cidr: new("192.0.2.0/24")}},
	}))
	lists := n.of(t, "PrefixList")
	lists.expect("Match: {PrefixListName: offices}", "Entries.Cidr", `["192.0.2.0/24"]`)
	lists.expect("Match: {PrefixListName: com.amazonaws.eu-west-1.s3}", "AddressFamily", "IPv4")
}

func (n motoNetwork) checkGateways(t *testing.T) {
	ctx := t.Context()
	address := must(n.AllocateAddress(ctx, &ec2.AllocateAddressInput{Domain: types.DomainTypeVpc}))
	addresses := n.of(t, "EIP")
	addresses.expect("Match: {PublicIp: "+*address.PublicIp+"}", "AllocationId", *address.AllocationId)
	addresses.expect("Identifier: "+*address.PublicIp+"|"+*address.AllocationId, "Domain", "vpc")

	old := must(n.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{SubnetId: &n.second, ConnectivityType: types.ConnectivityTypePrivate})).NatGateway.NatGatewayId
	must(n.DeleteNatGateway(ctx, &ec2.DeleteNatGatewayInput{NatGatewayId: old}))
	must(n.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{SubnetId: &n.first, AllocationId: address.AllocationId}))
	n.of(t, "NatGateway").expect("Match: {VpcId: "+n.vpc+"}", "AllocationId", *address.AllocationId)
	n.of(t, "NatGateway").expect("Match: {State: deleted}", "", *old)

	hub := must(n.CreateTransitGateway(ctx, &ec2.CreateTransitGatewayInput{Options: &types.TransitGatewayRequestOptions{AmazonSideAsn: new(int64(64600))}}))
	n.of(t, "TransitGateway").expect("Match: {AmazonSideAsn: 64600}", "", *hub.TransitGateway.TransitGatewayId)

	endpoint := must(n.CreateVpcEndpoint(ctx, &ec2.CreateVpcEndpointInput{VpcId: &n.vpc, ServiceName: new("com.amazonaws.eu-west-1.s3")})).VpcEndpoint
	n.of(t, "VPCEndpoint").expect("Match: {VpcId: "+n.vpc+", State: available}", "", *endpoint.VpcEndpointId)
	n.of(t, "VPCEndpoint").expectNone("Identifier: vpce-0123456789abcdef0")

	peer := must(n.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new("10.8.0.0/16")})).Vpc.VpcId
	must(n.CreateVpcPeeringConnection(ctx, &ec2.CreateVpcPeeringConnectionInput{VpcId: &n.vpc, PeerVpcId: peer}))
	n.of(t, "VPCPeeringConnection").expect("Match: {VpcId: "+n.vpc+"}", "PeerVpcId", *peer)

	vpn := must(n.CreateVpnGateway(ctx, &ec2.CreateVpnGatewayInput{Type: types.GatewayTypeIpsec1, TagSpecifications: tagged("vpn-gateway", "Name", "office")}))
	n.of(t, "VPNGateway").expect("Tags: {Name: office}", "", *vpn.VpnGateway.VpnGatewayId)
}

func (n motoNetwork) checkMachines(t *testing.T) {
	ctx := t.Context()
	started := must(n.RunInstances(ctx, &ec2.RunInstancesInput{
		ImageId: new("ami-12c6146b"), MinCount: new(int32(2)), MaxCount: new(int32(2)), SubnetId: &n.first, TagSpecifications: tagged("instance", "Name", "web"),
	})).Instances
	must(n.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{*started[0].InstanceId}}))
	instances := n.of(t, "Instance")
	instances.expect("Tags: {Name: web}", "PrivateIp", *started[1].PrivateIpAddress)
	instances.expect("Match: {State.Name: terminated}", "", *started[0].InstanceId)
	instances.expectNone("Identifier: i-0123456789abcdef0")

	must(n.CreateNetworkInterface(ctx, &ec2.CreateNetworkInterfaceInput{SubnetId: &n.second, Description: new("proxy"), PrivateIpAddress: new("10.7.2.9")}))
	n.of(t, "NetworkInterface").expect("Match: {Description: proxy}", "PrimaryPrivateIpAddress", "10.7.2.9")

	volume := must(n.CreateVolume(ctx, &ec2.CreateVolumeInput{AvailabilityZone: new(region + "a"), Size: new(int32(8))})).VolumeId
	snapshot := must(n.CreateSnapshot(ctx, &ec2.CreateSnapshotInput{VolumeId: volume})).SnapshotId
	n.of(t, "Snapshot").expect("{Owners: [self], Match: {VolumeId: "+*volume+"}}", "", *snapshot)
	n.of(t, "Snapshot").expectNone("Identifier: snap-0123456789abcdef0")
}
