package native

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

func eksService() call.Service[eks.Client, eks.Options] {
	return call.Service[eks.Client, eks.Options]{ID: eks.ServiceID, New: eks.NewFromConfig}
}

var kubernetesVersionForm = regexp.MustCompile(`^\d+\.\d+$`)

// addonVersion is one version of an add-on, on one version of Kubernetes.
type addonVersion struct {
	addon      *string
	version    types.AddonVersionInfo
	kubernetes types.Compatibility
}

func eksAddonVersion() *reader.Reader {
	return reader.New(reader.Type[addonVersion]{
		About: reader.About{
			Name:         "AWS::EKS::AddonVersion",
			CloudControl: reader.NotInCloudControl,
			Identifier: reader.Identifier{
				Properties: []string{"AddonName", "KubernetesVersion", "AddonVersion"}, Form: `[^|]+\|\d+\.\d+\|[^|]+`, Example: "vpc-cni|1.33|v1.19.5-eksbuild.1",
			},
			ListActions: []string{"eks:DescribeAddonVersions"},
			ReadActions: []string{"eks:DescribeAddonVersions"},
			Rules:       catalog.Rules{ListInputs: [][]string{{"AddonName"}}, RefPath: "AddonVersion"},
			Notes:       "A version matches once for each `KubernetesVersion` that it runs on. `DefaultVersion: true` finds the one that EKS would install.",
		},
		List: func(ctx context.Context, c *call.Conn, search reader.Search) ([]addonVersion, error) {
			wanted := valuesOfForm(search.Values("KubernetesVersion"), kubernetesVersionForm)
			if len(wanted) != 1 {
				return describeAddonVersions(ctx, c, search.Input("AddonName"), nil)
			}
			return describeAddonVersions(ctx, c, search.Input("AddonName"), &wanted[0])
		},
		Read: readAddonVersion,
		Properties: func(v addonVersion) []reader.Property {
			return []reader.Property{
				{Name: "AddonName", Value: text(v.addon)},
				{Name: "KubernetesVersion", Value: text(v.kubernetes.ClusterVersion), Filter: wholeValues("kubernetesVersion")},
				{Name: "AddonVersion", Value: text(v.version.AddonVersion)},
				{Name: "DefaultVersion", Value: tree.NewBool(v.kubernetes.DefaultVersion)},
				{Name: "Architecture", Value: tree.NewStrings(slices.Sorted(slices.Values(v.version.Architecture))), Shape: catalog.ListShape},
			}
		},
	})
}

func readAddonVersion(ctx context.Context, c *call.Conn, target reader.Target) (addonVersion, error) {
	parts := strings.Split(target.ID, "|")
	addon, kubernetes, version := parts[0], parts[1], parts[2]
	versions, err := describeAddonVersions(ctx, c, addon, &kubernetes)
	return only(slices.DeleteFunc(versions, func(v addonVersion) bool {
		return aws.ToString(v.kubernetes.ClusterVersion) != kubernetes || aws.ToString(v.version.AddonVersion) != version
	}), err)
}

func describeAddonVersions(ctx context.Context, c *call.Conn, name string, kubernetes *string) ([]addonVersion, error) {
	input := eks.DescribeAddonVersionsInput{AddonName: &name, KubernetesVersion: kubernetes, MaxResults: aws.Int32(100)}
	return call.Pages(ctx, c, eksService(), (*eks.Client).DescribeAddonVersions, input,
		func(out *eks.DescribeAddonVersionsOutput, next *eks.DescribeAddonVersionsInput) (versions []addonVersion, more bool) {
			for _, addon := range out.Addons {
				for _, version := range addon.AddonVersions {
					for _, compatibility := range version.Compatibilities {
						versions = append(versions, addonVersion{addon.AddonName, version, compatibility})
					}
				}
			}
			return versions, call.Follow(&next.NextToken, out.NextToken)
		})
}
