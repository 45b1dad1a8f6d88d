package native

import (
	"context"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/tree"
)

// ownedInstance is an instance and the owner of its reservation.
type ownedInstance struct {
	types.Instance
	owner *string
}

// ec2Instance leaves to Cloud Control the volumes, the interfaces and the settings that take further calls.
func ec2Instance() *reader.Reader {
	about := reader.About{
		Name:       "AWS::EC2::Instance",
		Identifier: ec2ID("InstanceId", "i"),
		NotFound:   []string{"InvalidInstanceID.NotFound"},
		Rules:      ec2Without("State.Name", "shutting-down", "terminated"),
	}
	about.Rules.AlwaysPresent = []string{"OwnerId", "LaunchTime"}
	return ec2Reader("ec2:DescribeInstances", about, describeInstances, func(instance ownedInstance) []reader.Property {
		placement := orZero(instance.Placement)
		return []reader.Property{
			{Name: "InstanceId", Value: text(instance.InstanceId), Filter: wildcards("instance-id")},
			{Name: "State", Value: instanceState(instance.State), Filter: reader.Filter{Name: "instance-state-name", Kind: reader.WholeValues, At: "Name"}},
			{Name: "ImageId", Value: text(instance.ImageId), Filter: wildcards("image-id")},
			{Name: "InstanceType", Value: enum(instance.InstanceType), Filter: wildcards("instance-type")},
			{Name: "AvailabilityZone", Value: text(placement.AvailabilityZone), Filter: wildcards("availability-zone")},
			{Name: "VpcId", Value: text(instance.VpcId), Filter: wildcards("vpc-id")},
			{Name: "SubnetId", Value: text(instance.SubnetId), Filter: wildcards("subnet-id")},
			{Name: "PrivateIp", Value: text(instance.PrivateIpAddress), Filter: wholeValues("private-ip-address")},
			{Name: "PrivateIpAddress", Value: text(instance.PrivateIpAddress), Filter: wholeValues("private-ip-address")},
			{Name: "PublicIp", Value: text(instance.PublicIpAddress), Filter: wholeValues("ip-address")},
			{Name: "PrivateDnsName", Value: text(instance.PrivateDnsName)},
			{Name: "PublicDnsName", Value: text(instance.PublicDnsName)},
			{Name: "KeyName", Value: text(instance.KeyName)},
			{Name: "Tenancy", Value: enum(placement.Tenancy)},
			{Name: "EbsOptimized", Value: boolean(instance.EbsOptimized)},
			{Name: "SourceDestCheck", Value: boolean(instance.SourceDestCheck)},
			addedScalar("LaunchTime", instant(instance.LaunchTime)),
			ec2Owner(instance.owner),
			ec2Tags(instance.Tags),
		}
	})
}

func describeInstances(ctx context.Context, c *call.Conn, q ec2Query) ([]ownedInstance, error) {
	input := ec2.DescribeInstancesInput{InstanceIds: q.ids, Filters: q.filters, MaxResults: q.pageSize, IncludeManagedResources: aws.Bool(true)}
	return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeInstances, input,
		func(out *ec2.DescribeInstancesOutput, next *ec2.DescribeInstancesInput) (instances []ownedInstance, more bool) {
			for _, reservation := range out.Reservations {
				for _, instance := range reservation.Instances {
					instances = append(instances, ownedInstance{instance, reservation.OwnerId})
				}
			}
			return instances, call.Follow(&next.NextToken, out.NextToken)
		})
}

// instanceState has the code as text, as Cloud Control does. Only its low byte has a meaning.
func instanceState(state *types.InstanceState) *tree.Node {
	if state == nil {
		return nil
	}
	return object(fields{"Code": tree.NewString(strconv.Itoa(int(aws.ToInt32(state.Code) & 0xff))), "Name": enum(state.Name)})
}
