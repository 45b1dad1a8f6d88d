package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

const instanceTypeForm = `[a-z0-9-]+\.[a-z0-9-]+`

func ec2InstanceType() *reader.Reader {
	about := reader.About{
		Name:         "AWS::EC2::InstanceType",
		CloudControl: reader.NotInCloudControl,
		Identifier:   reader.Identifier{Properties: []string{"InstanceType"}, Form: instanceTypeForm, Example: "t3.micro"},
		NotFound:     []string{"InvalidInstanceType"},
		Notes:        "The types that the region offers, in the names of EC2's API, such as `VCpuInfo.DefaultVCpus` and `MemoryInfo.SizeInMiB`.",
	}
	return ec2Reader("ec2:DescribeInstanceTypes", about, describeInstanceTypes, func(t types.InstanceTypeInfo) []reader.Property {
		return append([]reader.Property{
			{Name: "InstanceType", Value: enum(t.InstanceType), Filter: wildcards("instance-type")},
			{Name: "CurrentGeneration", Value: boolean(t.CurrentGeneration), Filter: trueOrFalse("current-generation")},
			{Name: "BareMetal", Value: boolean(t.BareMetal)},
			{Name: "BurstablePerformanceSupported", Value: boolean(t.BurstablePerformanceSupported)},
			{Name: "FreeTierEligible", Value: boolean(t.FreeTierEligible)},
			{Name: "HibernationSupported", Value: boolean(t.HibernationSupported)},
			{Name: "Hypervisor", Value: enum(t.Hypervisor)},
			{Name: "InstanceStorageSupported", Value: boolean(t.InstanceStorageSupported)},
			{Name: "NitroEnclavesSupport", Value: enum(t.NitroEnclavesSupport)},
			{Name: "SupportedBootModes", Value: sortedTexts(t.SupportedBootModes), Shape: catalog.ListShape},
			{Name: "SupportedUsageClasses", Value: sortedTexts(t.SupportedUsageClasses), Shape: catalog.ListShape},
		}, instanceHardware(t)...)
	})
}

func instanceHardware(t types.InstanceTypeInfo) []reader.Property {
	processor, cpus, network := orZero(t.ProcessorInfo), orZero(t.VCpuInfo), orZero(t.NetworkInfo)
	ebs, disks, gpus := orZero(t.EbsInfo), orZero(t.InstanceStorageInfo), orZero(t.GpuInfo)
	group := func(name string, shape catalog.Shape, parts fields) reader.Property {
		row := reader.Property{Name: name, Shape: shape}
		if value := object(parts); len(value.Fields) > 0 {
			row.Value = value
		}
		return row
	}
	return []reader.Property{
		group("ProcessorInfo", "Manufacturer SupportedArchitectures.[]", fields{
			"Manufacturer": text(processor.Manufacturer), "SupportedArchitectures": sortedTexts(processor.SupportedArchitectures),
		}),
		group("VCpuInfo", "DefaultVCpus DefaultCores DefaultThreadsPerCore", fields{
			"DefaultVCpus": number(cpus.DefaultVCpus), "DefaultCores": number(cpus.DefaultCores), "DefaultThreadsPerCore": number(cpus.DefaultThreadsPerCore),
		}),
		group("MemoryInfo", "SizeInMiB", fields{"SizeInMiB": number(orZero(t.MemoryInfo).SizeInMiB)}),
		group("NetworkInfo", "NetworkPerformance MaximumNetworkInterfaces Ipv4AddressesPerInterface Ipv6Supported EnaSupport EfaSupported", fields{
			"NetworkPerformance": text(network.NetworkPerformance), "MaximumNetworkInterfaces": number(network.MaximumNetworkInterfaces),
			"Ipv4AddressesPerInterface": number(network.Ipv4AddressesPerInterface), "Ipv6Supported": boolean(network.Ipv6Supported),
			"EnaSupport": enum(network.EnaSupport), "EfaSupported": boolean(network.EfaSupported),
		}),
		group("EbsInfo", "EbsOptimizedSupport EncryptionSupport NvmeSupport", fields{
			"EbsOptimizedSupport": enum(ebs.EbsOptimizedSupport), "EncryptionSupport": enum(ebs.EncryptionSupport), "NvmeSupport": enum(ebs.NvmeSupport),
		}),
		group("InstanceStorageInfo", "TotalSizeInGB NvmeSupport", fields{"TotalSizeInGB": number(disks.TotalSizeInGB), "NvmeSupport": enum(disks.NvmeSupport)}),
		group("GpuInfo", "TotalGpuMemoryInMiB Gpus.[].Name Gpus.[].Manufacturer Gpus.[].Count", fields{
			"TotalGpuMemoryInMiB": number(gpus.TotalGpuMemoryInMiB),
			"Gpus": listOf(gpus.Gpus, func(gpu types.GpuDeviceInfo) *tree.Node {
				return object(fields{"Name": text(gpu.Name), "Manufacturer": text(gpu.Manufacturer), "Count": number(gpu.Count)})
			}),
		}),
	}
}

func describeInstanceTypes(ctx context.Context, c *call.Conn, q ec2Query) ([]types.InstanceTypeInfo, error) {
	input := ec2.DescribeInstanceTypesInput{Filters: q.filters, MaxResults: q.pageSizeUpTo(100)}
	for _, id := range q.ids {
		input.InstanceTypes = append(input.InstanceTypes, types.InstanceType(id))
	}
	return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeInstanceTypes, input,
		func(out *ec2.DescribeInstanceTypesOutput, next *ec2.DescribeInstanceTypesInput) ([]types.InstanceTypeInfo, bool) {
			return out.InstanceTypes, call.Follow(&next.NextToken, out.NextToken)
		})
}
