package native

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
)

func rdsDBClusterSnapshot() *reader.Reader {
	return reader.New(reader.Type[types.DBClusterSnapshot]{
		About: reader.About{
			Name:         "AWS::RDS::DBClusterSnapshot",
			CloudControl: reader.NotInCloudControl,
			Identifier:   reader.Identifier{Properties: []string{"DBClusterSnapshotIdentifier"}, Form: rdsSnapshotForm, Example: "orders-final, or an ARN"},
			ListActions:  []string{"rds:DescribeDBClusterSnapshots"},
			ReadActions:  []string{"rds:DescribeDBClusterSnapshots"},
			NotFound:     []string{"DBClusterSnapshotNotFoundFault"},
			Rules:        rdsSnapshotRules("AllocatedStorage", "AvailabilityZones", "LicenseModel", "Port", "SourceDBClusterSnapshotArn", "VpcId"),
			Notes:        rdsSnapshotNote + " Neptune's and DocumentDB's match too, and `Engine` tells them apart.",
		},
		List: func(ctx context.Context, c *call.Conn, search reader.Search) ([]types.DBClusterSnapshot, error) {
			return describeClusterSnapshots(ctx, c, rds.DescribeDBClusterSnapshotsInput{Filters: rdsSourceFilter("db-cluster-id", search.Values("DBClusterIdentifier"))})
		},
		Read: readClusterSnapshot,
		Properties: func(s types.DBClusterSnapshot) []reader.Property {
			return []reader.Property{
				{Name: "DBClusterSnapshotIdentifier", Value: text(s.DBClusterSnapshotIdentifier)},
				{Name: "DBClusterSnapshotArn", Value: text(s.DBClusterSnapshotArn)},
				{Name: "DBClusterIdentifier", Value: text(s.DBClusterIdentifier), Filter: wholeValues("db-cluster-id")},
				{Name: "DbClusterResourceId", Value: text(s.DbClusterResourceId)},
				{Name: "SnapshotType", Value: text(s.SnapshotType)},
				{Name: "Status", Value: text(s.Status)},
				{Name: "SnapshotCreateTime", Value: instant(s.SnapshotCreateTime)},
				{Name: "Engine", Value: text(s.Engine)},
				{Name: "EngineVersion", Value: text(s.EngineVersion)},
				{Name: "StorageEncrypted", Value: boolean(s.StorageEncrypted)},
				{Name: "KmsKeyId", Value: text(s.KmsKeyId)},
				addedScalar("AllocatedStorage", number(s.AllocatedStorage)),
				addedList("AvailabilityZones", s.AvailabilityZones),
				addedScalar("LicenseModel", text(s.LicenseModel)),
				addedScalar("Port", number(s.Port)),
				addedScalar("SourceDBClusterSnapshotArn", text(s.SourceDBClusterSnapshotArn)),
				addedScalar("VpcId", text(s.VpcId)),
				{Name: "Tags", Value: rdsTags(s.TagList), Shape: catalog.TagsShape},
			}
		},
	})
}

func readClusterSnapshot(ctx context.Context, c *call.Conn, target reader.Target) (types.DBClusterSnapshot, error) {
	input := rds.DescribeDBClusterSnapshotsInput{DBClusterSnapshotIdentifier: &target.ID, SnapshotType: rdsSnapshotType(target.ID)}
	if input.SnapshotType == nil && strings.HasPrefix(target.ID, "arn:") {
		input.IncludeShared = aws.Bool(true)
	}
	return only(describeClusterSnapshots(ctx, c, input))
}

func describeClusterSnapshots(ctx context.Context, c *call.Conn, input rds.DescribeDBClusterSnapshotsInput) ([]types.DBClusterSnapshot, error) {
	input.MaxRecords = aws.Int32(rdsPageSize)
	return call.Pages(ctx, c, rdsService(), (*rds.Client).DescribeDBClusterSnapshots, input,
		func(out *rds.DescribeDBClusterSnapshotsOutput, next *rds.DescribeDBClusterSnapshotsInput) ([]types.DBClusterSnapshot, bool) {
			return out.DBClusterSnapshots, call.Follow(&next.Marker, out.Marker)
		})
}
