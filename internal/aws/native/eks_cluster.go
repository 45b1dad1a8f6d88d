package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
)

// eksCluster leaves the tags and the nested settings to Cloud Control, which reshapes them.
func eksCluster() *reader.Reader {
	return reader.New(reader.Type[types.Cluster]{
		About: reader.About{
			Name:        "AWS::EKS::Cluster",
			Identifier:  reader.Identifier{Properties: []string{"Name"}, Form: `[0-9A-Za-z][\w-]*`, Example: "prod"},
			ListActions: []string{"eks:ListClusters"},
			ReadActions: []string{"eks:DescribeCluster"},
			Rules:       catalog.Rules{AlwaysPresent: []string{"VpcId", "Status", "PlatformVersion", "CreatedAt"}},
			Notes:       "A listing has only the names, so any other test reads each cluster.",
		},
		List: listClusters,
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (types.Cluster, error) {
			out, err := call.Ask(ctx, c, eksService(), (*eks.Client).DescribeCluster, eks.DescribeClusterInput{Name: &target.ID})
			return orZero(orZero(out).Cluster), err
		},
		Properties: clusterProperties,
	})
}

func clusterProperties(cluster types.Cluster) []reader.Property {
	network := orZero(cluster.ResourcesVpcConfig)
	rows := []reader.Property{
		{Name: "Arn", Value: text(cluster.Arn)},
		{Name: "Endpoint", Value: text(cluster.Endpoint)},
		{Name: "Version", Value: text(cluster.Version)},
		{Name: "RoleArn", Value: text(cluster.RoleArn)},
		{Name: "CertificateAuthorityData", Value: text(orZero(cluster.CertificateAuthority).Data)},
		{Name: "OpenIdConnectIssuerUrl", Value: text(orZero(orZero(cluster.Identity).Oidc).Issuer)},
		{Name: "ClusterSecurityGroupId", Value: text(network.ClusterSecurityGroupId)},
		addedScalar("VpcId", text(network.VpcId)),
		addedScalar("Status", enum(cluster.Status)),
		addedScalar("PlatformVersion", text(cluster.PlatformVersion)),
		addedScalar("CreatedAt", instant(cluster.CreatedAt)),
	}
	for i := range rows {
		rows[i].NotListed = true
		// Only a cluster that was read has a status. Of a listed one, a null would claim too much.
		rows[i].Unknown = cluster.Status == ""
	}
	return append(rows, reader.Property{Name: "Name", Value: text(cluster.Name)})
}

func listClusters(ctx context.Context, c *call.Conn, _ reader.Search) ([]types.Cluster, error) {
	return call.Pages(ctx, c, eksService(), (*eks.Client).ListClusters, eks.ListClustersInput{MaxResults: aws.Int32(100)},
		func(out *eks.ListClustersOutput, next *eks.ListClustersInput) (clusters []types.Cluster, more bool) {
			for _, name := range out.Clusters {
				clusters = append(clusters, types.Cluster{Name: &name})
			}
			return clusters, call.Follow(&next.NextToken, out.NextToken)
		})
}
