package native

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	cloudmap "github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	"github.com/aws/aws-sdk-go-v2/service/servicediscovery/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

func serviceDiscoveryService() call.Service[cloudmap.Client, cloudmap.Options] {
	return call.Service[cloudmap.Client, cloudmap.Options]{ID: cloudmap.ServiceID, New: cloudmap.NewFromConfig}
}

func serviceDiscoveryPrivateDNSNamespace() *reader.Reader {
	return reader.New(reader.Type[types.NamespaceSummary]{
		About: reader.About{
			Name:         "AWS::ServiceDiscovery::PrivateDnsNamespace",
			CloudControl: reader.NotInCloudControl,
			Identifier:   reader.Identifier{Properties: []string{"Id"}, Form: `(?:arn:[\w-]+:servicediscovery:[\w-]+:\d+:namespace/)?ns-\w+`, Example: "ns-0123456789abcdef"},
			ListActions:  []string{"servicediscovery:ListNamespaces"},
			ReadActions:  []string{"servicediscovery:GetNamespace"},
			NotFound:     []string{"NamespaceNotFound"},
			Details: []reader.Detail{
				{Actions: []string{"servicediscovery:ListTagsForResource"}, Properties: []reader.Property{{Name: "Tags"}}, Read: namespaceTags},
			},
			Rules: catalog.Rules{DNSNames: []string{"Name"}},
			Notes: "AWS does not say which VPC a namespace is in. Look up its `HostedZoneId` and read `VPCs`. " +
				"The `Id` of a namespace that another account shares, or that is named by its ARN, is that ARN, since AWS takes no other form for a shared one.",
		},
		List: listNamespaces,
		Read: readNamespace,
		Properties: func(n types.NamespaceSummary) []reader.Property {
			return []reader.Property{
				{Name: "Id", Value: text(n.Id)},
				{Name: "Arn", Value: text(n.Arn)},
				{Name: "Name", Value: text(n.Name)},
				{Name: "Description", Value: text(n.Description)},
				{Name: "HostedZoneId", Value: text(orZero(orZero(n.Properties).DnsProperties).HostedZoneId)},
			}
		},
	})
}

// listNamespaces does not filter by name: that filter may heed case, and an account has few namespaces.
func listNamespaces(ctx context.Context, c *call.Conn, _ reader.Search) ([]types.NamespaceSummary, error) {
	all, err := privateNamespaces(ctx, c, nil)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	own, err := privateNamespaces(ctx, c, []types.NamespaceFilter{{Name: types.NamespaceFilterNameResourceOwner, Values: []string{"SELF"}}})
	if err != nil {
		return nil, err
	}
	all = slices.Clone(all)
	for i, n := range all {
		if !slices.ContainsFunc(own, func(o types.NamespaceSummary) bool { return aws.ToString(o.Arn) == aws.ToString(n.Arn) }) {
			all[i].Id = n.Arn
		}
	}
	return all, nil
}

func privateNamespaces(ctx context.Context, c *call.Conn, filters []types.NamespaceFilter) ([]types.NamespaceSummary, error) {
	return call.Pages(ctx, c, serviceDiscoveryService(), (*cloudmap.Client).ListNamespaces, cloudmap.ListNamespacesInput{Filters: filters},
		func(out *cloudmap.ListNamespacesOutput, next *cloudmap.ListNamespacesInput) (private []types.NamespaceSummary, more bool) {
			for _, n := range out.Namespaces {
				if n.Type == types.NamespaceTypeDnsPrivate {
					private = append(private, n)
				}
			}
			return private, call.Follow(&next.NextToken, out.NextToken)
		})
}

func readNamespace(ctx context.Context, c *call.Conn, target reader.Target) (types.NamespaceSummary, error) {
	out, err := call.Ask(ctx, c, serviceDiscoveryService(), (*cloudmap.Client).GetNamespace, cloudmap.GetNamespaceInput{Id: &target.ID})
	n := orZero(orZero(out).Namespace)
	if n.Type != "" && n.Type != types.NamespaceTypeDnsPrivate {
		err = call.NotFound("the namespace is not a private DNS one")
	}
	if strings.HasPrefix(target.ID, "arn:") {
		n.Id = n.Arn
	}
	return types.NamespaceSummary{Id: n.Id, Arn: n.Arn, Name: n.Name, Description: n.Description, Properties: n.Properties}, err
}

func namespaceTags(ctx context.Context, c *call.Conn, namespace *tree.Node) (fields, error) {
	input := cloudmap.ListTagsForResourceInput{ResourceARN: aws.String(namespace.Get("Arn").Scalar())}
	out, err := call.Ask(ctx, c, serviceDiscoveryService(), (*cloudmap.Client).ListTagsForResource, input)
	return fields{"Tags": tagList(orZero(out).Tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })}, err
}
