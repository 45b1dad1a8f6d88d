package fakeaws

import (
	"slices"
	"time"

	"github.com/datalookup/datalookup/tree"
)

// ec2Machines are instances and what they start from.
func ec2Machines() []ec2Type {
	return []ec2Type{{
		name: "AWS::EC2::Instance", operation: "DescribeInstances", set: "ReservationSet",
		ids: "InstanceId", prefix: "i-", notFound: "InvalidInstanceID.NotFound", maxResults: 1000,
		filters: map[string]string{
			"tag:": "Tags", "instance-id": "InstanceId", "instance-state-name": "State.Name", "image-id": "ImageId", "instance-type": "InstanceType",
			"availability-zone": "AvailabilityZone", "vpc-id": "VpcId", "subnet-id": "SubnetId", "private-ip-address": "PrivateIp",
			"ip-address": "PublicIp", "owner-id": "OwnerId",
		},
		items: func(p *tree.Node) []object {
			instance := ec2Item(p, "InstanceId State=InstanceState ImageId InstanceType VpcId SubnetId PrivateIp=PrivateIpAddress PublicIp=IpAddress "+
				"PrivateDnsName PublicDnsName=DnsName KeyName EbsOptimized SourceDestCheck LaunchTime Tags")
			instance["Placement"] = ec2Item(p, "AvailabilityZone Tenancy").node()
			return []object{{"OwnerId": p.Get("OwnerId"), "InstancesSet": tree.NewList(instance.node())}}
		},
		nativeType: nativeType{added: []string{"OwnerId", "LaunchTime"}, defaults: func(r *Resource) object {
			return object{
				"InstanceId": r.id(), "OwnerId": str(r.Account), "PrivateIp": r.Properties.Get("PrivateIpAddress"),
				"State": object{"Code": str("16"), "Name": str("running")}.node(),
			}
		}},
	}, {
		name: "AWS::EC2::Image", operation: "DescribeImages", set: "ImagesSet",
		ids: "ImageId", prefix: "ami-", notFound: "InvalidAMIID.NotFound", maxResults: 1000,
		filters: map[string]string{
			"tag:": "Tags", "image-id": "ImageId", "name": "Name", "architecture": "Architecture", "state": "State",
			"virtualization-type": "VirtualizationType", "root-device-type": "RootDeviceType",
		},
		shown: func(c *call, r *Resource) bool {
			if r.Properties.Get("State").Scalar() == "disabled" && c.arg("IncludeDisabled") != "true" {
				return false
			}
			return ownedBy(c, r, "ImageOwnerAlias") && (c.arg("IncludeDeprecated") == "true" || c.args("ImageId") != nil || !hiddenAsDeprecated(c, r))
		},
		items: func(p *tree.Node) []object {
			item := ec2Item(p, "OwnerId=ImageOwnerId State=ImageState")
			for _, f := range p.With("OwnerId", nil).With("State", nil).Fields {
				item[f.Key] = f.Value
			}
			return []object{item}
		},
		nativeType: nativeType{notInCloudControl: true, defaults: func(r *Resource) object {
			return object{"ImageId": r.id(), "State": str("available"), "OwnerId": str(r.Account)}
		}},
	}, {
		name: "AWS::EC2::Snapshot", operation: "DescribeSnapshots", set: "SnapshotSet",
		ids: "SnapshotId", prefix: "snap-", notFound: "InvalidSnapshot.NotFound", maxResults: 1000,
		filters: map[string]string{
			"tag:": "Tags", "snapshot-id": "SnapshotId", "volume-id": "VolumeId", "description": "Description", "status": "State", "owner-id": "OwnerId",
		},
		shown: func(c *call, r *Resource) bool { return ownedBy(c, r, "OwnerAlias") },
		items: ec2Flat("SnapshotId VolumeId Description State=Status StartTime CompletionTime VolumeSize Encrypted KmsKeyId StorageTier OwnerId OwnerAlias Tags"),
		nativeType: nativeType{notInCloudControl: true, defaults: func(r *Resource) object {
			return object{"SnapshotId": r.id(), "State": str("completed"), "OwnerId": str(r.Account)}
		}},
	}}
}

// ownedBy goes by a resource's OwnerId and its owner's alias. Its Account is who can see it.
func ownedBy(c *call, r *Resource, alias string) bool {
	owners := c.args("Owner")
	return owners == nil || slices.ContainsFunc(owners, func(owner string) bool {
		if owner == "self" {
			owner = c.account
		}
		return owner == r.Properties.Get("OwnerId").Scalar() || owner == r.Properties.Get(alias).Scalar()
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
