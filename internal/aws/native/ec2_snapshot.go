package native

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
)

func ec2Snapshot() *reader.Reader {
	about := reader.About{
		Name:         "AWS::EC2::Snapshot",
		CloudControl: reader.NotInCloudControl,
		Identifier:   ec2ID("SnapshotId", "snap"),
		NotFound:     []string{"InvalidSnapshot.NotFound"},
		Rules:        catalog.Rules{NeedsOwners: true, ShowsSystemTags: true, Implied: []catalog.Implied{{Path: "State", Only: []string{"completed"}}}},
	}
	return ec2Reader("ec2:DescribeSnapshots", about, describeSnapshots, func(snapshot types.Snapshot) []reader.Property {
		tags := ec2Tags(snapshot.Tags)
		tags.Shape = catalog.TagsShape
		return []reader.Property{
			{Name: "SnapshotId", Value: text(snapshot.SnapshotId), Filter: wildcards("snapshot-id")},
			{Name: "VolumeId", Value: text(snapshot.VolumeId), Filter: wildcards("volume-id")},
			{Name: "Description", Value: text(snapshot.Description), Filter: wildcards("description")},
			{Name: "State", Value: enum(snapshot.State), Filter: wholeValues("status")},
			{Name: "StartTime", Value: instant(snapshot.StartTime)},
			{Name: "CompletionTime", Value: instant(snapshot.CompletionTime)},
			{Name: "VolumeSize", Value: number(snapshot.VolumeSize)},
			{Name: "Encrypted", Value: boolean(snapshot.Encrypted)},
			{Name: "KmsKeyId", Value: text(snapshot.KmsKeyId)},
			{Name: "StorageTier", Value: enum(snapshot.StorageTier)},
			{Name: "OwnerAlias", Value: text(snapshot.OwnerAlias)},
			ec2Owner(snapshot.OwnerId),
			tags,
		}
	})
}

func describeSnapshots(ctx context.Context, c *call.Conn, q ec2Query) ([]types.Snapshot, error) {
	input := ec2.DescribeSnapshotsInput{SnapshotIds: q.ids, OwnerIds: q.owners, Filters: q.filters}
	// A state or an owner alone can leave tens of thousands of snapshots, which need pages.
	if q.ids == nil && !slices.ContainsFunc(q.filters, func(f types.Filter) bool { return *f.Name != "status" && *f.Name != "owner-id" }) {
		input.MaxResults = aws.Int32(ec2PageSize)
	}
	return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeSnapshots, input,
		func(out *ec2.DescribeSnapshotsOutput, next *ec2.DescribeSnapshotsInput) ([]types.Snapshot, bool) {
			return out.Snapshots, call.Follow(&next.NextToken, out.NextToken)
		})
}
