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

func rdsDBSnapshot() *reader.Reader {
	return reader.New(reader.Type[types.DBSnapshot]{
		About: reader.About{
			Name:         "AWS::RDS::DBSnapshot",
			CloudControl: reader.NotInCloudControl,
			Identifier:   reader.Identifier{Properties: []string{"DBSnapshotIdentifier"}, Form: rdsSnapshotForm, Example: "orders-final, or an ARN"},
			ListActions:  []string{"rds:DescribeDBSnapshots"},
			ReadActions:  []string{"rds:DescribeDBSnapshots"},
			NotFound:     []string{"DBSnapshotNotFound"},
			Rules: rdsSnapshotRules(
				"AvailabilityZone", "Iops", "LicenseModel", "OptionGroupName", "Port", "SourceDBSnapshotIdentifier", "SourceRegion", "StorageType", "VpcId",
			),
			Notes: rdsSnapshotNote,
		},
		List: listDBSnapshots,
		Read: readDBSnapshot,
		Properties: func(s types.DBSnapshot) []reader.Property {
			return []reader.Property{
				{Name: "DBSnapshotIdentifier", Value: text(s.DBSnapshotIdentifier)},
				{Name: "DBSnapshotArn", Value: text(s.DBSnapshotArn)},
				{Name: "DBInstanceIdentifier", Value: text(s.DBInstanceIdentifier), Filter: wholeValues("db-instance-id")},
				{Name: "DbiResourceId", Value: text(s.DbiResourceId)},
				{Name: "SnapshotType", Value: text(s.SnapshotType)},
				{Name: "Status", Value: text(s.Status)},
				{Name: "SnapshotCreateTime", Value: instant(s.SnapshotCreateTime)},
				{Name: "OriginalSnapshotCreateTime", Value: instant(s.OriginalSnapshotCreateTime)},
				{Name: "Engine", Value: text(s.Engine)},
				{Name: "EngineVersion", Value: text(s.EngineVersion)},
				{Name: "AllocatedStorage", Value: number(s.AllocatedStorage)},
				{Name: "Encrypted", Value: boolean(s.Encrypted)},
				{Name: "KmsKeyId", Value: text(s.KmsKeyId)},
				addedScalar("AvailabilityZone", text(s.AvailabilityZone)),
				addedScalar("Iops", number(s.Iops)),
				addedScalar("LicenseModel", text(s.LicenseModel)),
				addedScalar("OptionGroupName", text(s.OptionGroupName)),
				addedScalar("Port", number(s.Port)),
				addedScalar("SourceDBSnapshotIdentifier", text(s.SourceDBSnapshotIdentifier)),
				addedScalar("SourceRegion", text(s.SourceRegion)),
				addedScalar("StorageType", text(s.StorageType)),
				addedScalar("VpcId", text(s.VpcId)),
				{Name: "Tags", Value: rdsTags(s.TagList), Shape: catalog.TagsShape},
			}
		},
	})
}

// listDBSnapshots also asks for those of AWS Backup, which RDS does not promise in its usual listing.
func listDBSnapshots(ctx context.Context, c *call.Conn, search reader.Search) ([]types.DBSnapshot, error) {
	return listEach([]string{"", "awsbackup"}, func(snapshotType string) ([]types.DBSnapshot, error) {
		input := rds.DescribeDBSnapshotsInput{Filters: rdsSourceFilter("db-instance-id", search.Values("DBInstanceIdentifier"))}
		if snapshotType != "" {
			input.SnapshotType = &snapshotType
		}
		return describeDBSnapshots(ctx, c, input)
	})
}

func readDBSnapshot(ctx context.Context, c *call.Conn, target reader.Target) (types.DBSnapshot, error) {
	input := rds.DescribeDBSnapshotsInput{DBSnapshotIdentifier: &target.ID, SnapshotType: rdsSnapshotType(target.ID)}
	if strings.Contains(target.ID, "awsbackup:") {
		input.SnapshotType = aws.String("awsbackup")
	}
	if input.SnapshotType == nil && strings.HasPrefix(target.ID, "arn:") {
		input.IncludeShared = aws.Bool(true)
	}
	return only(describeDBSnapshots(ctx, c, input))
}

func describeDBSnapshots(ctx context.Context, c *call.Conn, input rds.DescribeDBSnapshotsInput) ([]types.DBSnapshot, error) {
	input.MaxRecords = aws.Int32(rdsPageSize)
	return call.Pages(ctx, c, rdsService(), (*rds.Client).DescribeDBSnapshots, input,
		func(out *rds.DescribeDBSnapshotsOutput, next *rds.DescribeDBSnapshotsInput) ([]types.DBSnapshot, bool) {
			return out.DBSnapshots, call.Follow(&next.Marker, out.Marker)
		})
}
