package native

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

// maxImages is below resolver.MaxCandidates because an image takes several kilobytes.
const maxImages = 10_000

// ec2Image includes deprecated images. They still launch, and EC2 shows them to
// their owner and by ID regardless; left out, a lookup by name would one day
// find nothing and fall to its Default. Disabled images cannot launch, and are left out unless asked for.
func ec2Image() *reader.Reader {
	return ec2Reader("ec2:DescribeImages", reader.About{
		Name:         "AWS::EC2::Image",
		CloudControl: reader.NotInCloudControl,
		Example:      `{"Owners": ["self"], "Match": {"Name": {"Like": "<Name>-*"}}, "SortBy": "CreationDate", "Pick": "Last"}`,
		Identifier:   ec2ID("ImageId", "ami"),
		NotFound:     []string{"InvalidAMIID.NotFound", "InvalidAMIID.Unavailable"},
		Rules: catalog.Rules{
			NeedsOwners: true,
			Implied:     []catalog.Implied{{Path: "State", Only: []string{"available"}}},
			Unlisted:    []catalog.Unlisted{{Path: "State", Prefix: "disabled", Fix: "Write State: disabled."}},
		},
		Notes: "Deprecated images are included. Only a search with `State: disabled` sees disabled ones.",
	}, describeImages, imageProperties)
}

func describeImages(ctx context.Context, c *call.Conn, q ec2Query) ([]types.Image, error) {
	input := ec2.DescribeImagesInput{ImageIds: q.ids, Owners: q.owners, Filters: q.filters, IncludeDeprecated: aws.Bool(true)}
	if slices.ContainsFunc(q.filters, func(f types.Filter) bool { return *f.Name == "state" && slices.Contains(f.Values, "disabled") }) {
		input.IncludeDisabled = aws.Bool(true)
	}
	// An architecture or a state alone leaves tens of thousands of a publisher's images.
	if q.ids == nil && !slices.ContainsFunc(q.filters, func(f types.Filter) bool {
		return *f.Name == "name" || *f.Name == "image-id" || strings.HasPrefix(*f.Name, "tag:")
	}) {
		input.MaxResults = aws.Int32(ec2PageSize)
	}
	return call.PagesUpTo(ctx, c, ec2Service(), (*ec2.Client).DescribeImages, input, maxImages,
		func(out *ec2.DescribeImagesOutput, next *ec2.DescribeImagesInput) ([]types.Image, bool) {
			return out.Images, call.Follow(&next.NextToken, out.NextToken)
		})
}

func imageProperties(image types.Image) []reader.Property {
	tags := ec2Tags(image.Tags)
	tags.Shape = catalog.TagsShape
	return []reader.Property{
		{Name: "ImageId", Value: text(image.ImageId), Filter: wildcards("image-id")},
		{Name: "Name", Value: text(image.Name), Filter: wildcards("name")},
		{Name: "Architecture", Value: enum(image.Architecture), Filter: wholeValues("architecture")},
		{Name: "State", Value: enum(image.State), Filter: wholeValues("state")},
		{Name: "VirtualizationType", Value: enum(image.VirtualizationType), Filter: wholeValues("virtualization-type")},
		{Name: "RootDeviceType", Value: enum(image.RootDeviceType), Filter: wholeValues("root-device-type")},
		{Name: "Description", Value: text(image.Description)},
		{Name: "CreationDate", Value: imageTime(image.CreationDate)},
		{Name: "DeprecationTime", Value: imageTime(image.DeprecationTime)},
		{Name: "LastLaunchedTime", Value: imageTime(image.LastLaunchedTime)},
		{Name: "OwnerId", Value: text(image.OwnerId)},
		{Name: "ImageOwnerAlias", Value: text(image.ImageOwnerAlias)},
		{Name: "Public", Value: boolean(image.Public)},
		{Name: "BootMode", Value: enum(image.BootMode)},
		{Name: "DeregistrationProtection", Value: text(image.DeregistrationProtection)},
		{Name: "EnaSupport", Value: boolean(image.EnaSupport)},
		{Name: "FreeTierEligible", Value: boolean(image.FreeTierEligible)},
		{Name: "Hypervisor", Value: enum(image.Hypervisor)},
		{Name: "ImageAllowed", Value: boolean(image.ImageAllowed)},
		{Name: "ImageLocation", Value: text(image.ImageLocation)},
		{Name: "ImageType", Value: enum(image.ImageType)},
		{Name: "ImdsSupport", Value: enum(image.ImdsSupport)},
		{Name: "KernelId", Value: text(image.KernelId)},
		{Name: "Platform", Value: enum(image.Platform)},
		{Name: "PlatformDetails", Value: text(image.PlatformDetails)},
		{Name: "RamdiskId", Value: text(image.RamdiskId)},
		{Name: "RootDeviceName", Value: text(image.RootDeviceName)},
		{Name: "SourceImageId", Value: text(image.SourceImageId)},
		{Name: "SourceImageRegion", Value: text(image.SourceImageRegion)},
		{Name: "SourceInstanceId", Value: text(image.SourceInstanceId)},
		{Name: "SriovNetSupport", Value: text(image.SriovNetSupport)},
		{Name: "TpmSupport", Value: enum(image.TpmSupport)},
		{Name: "UsageOperation", Value: text(image.UsageOperation)},
		{Name: "BlockDeviceMappings", Value: listOf(image.BlockDeviceMappings, blockDevice), Shape: blockDevicesShape},
		{Name: "StateReason", Value: stateReason(image.StateReason), Shape: "Code Message"},
		{Name: "ProductCodes", Value: listOf(image.ProductCodes, productCode), Shape: "[].ProductCodeId [].ProductCodeType"},
		tags,
	}
}

func productCode(code types.ProductCode) *tree.Node {
	return object(fields{"ProductCodeId": text(code.ProductCodeId), "ProductCodeType": enum(code.ProductCodeType)})
}

func stateReason(reason *types.StateReason) *tree.Node {
	if reason == nil {
		return nil
	}
	return object(fields{"Code": text(reason.Code), "Message": text(reason.Message)})
}

const blockDevicesShape = "[].DeviceName [].NoDevice [].VirtualName [].Ebs.DeleteOnTermination [].Ebs.Encrypted [].Ebs.Iops " +
	"[].Ebs.KmsKeyId [].Ebs.OutpostArn [].Ebs.SnapshotId [].Ebs.Throughput [].Ebs.VolumeSize [].Ebs.VolumeType"

func blockDevice(device types.BlockDeviceMapping) *tree.Node {
	mapping := fields{"DeviceName": text(device.DeviceName), "NoDevice": text(device.NoDevice), "VirtualName": text(device.VirtualName)}
	if ebs := device.Ebs; ebs != nil {
		mapping["Ebs"] = object(fields{
			"DeleteOnTermination": boolean(ebs.DeleteOnTermination),
			"Encrypted":           boolean(ebs.Encrypted),
			"Iops":                number(ebs.Iops),
			"KmsKeyId":            text(ebs.KmsKeyId),
			"OutpostArn":          text(ebs.OutpostArn),
			"SnapshotId":          text(ebs.SnapshotId),
			"Throughput":          number(ebs.Throughput),
			"VolumeSize":          number(ebs.VolumeSize),
			"VolumeType":          enum(ebs.VolumeType),
		})
	}
	return object(mapping)
}

// imageTime drops the milliseconds that EC2 writes. Text that is no time stays as it is.
func imageTime(value *string) *tree.Node {
	if at, err := time.Parse(time.RFC3339, aws.ToString(value)); err == nil {
		return instant(&at)
	}
	return enum(aws.ToString(value))
}
