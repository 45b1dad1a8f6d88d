package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/kms/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

func kmsService() call.Service[kms.Client, kms.Options] {
	return call.Service[kms.Client, kms.Options]{ID: kms.ServiceID, New: kms.NewFromConfig}
}

// kmsKey follows aliases, and reads tags itself because Cloud Control shows a key whose tags are denied as untagged.
func kmsKey() *reader.Reader {
	return reader.New(reader.Type[types.KeyMetadata]{
		About: reader.About{
			Name:         "AWS::KMS::Key",
			CloudControl: reader.OtherProperties,
			Example:      `{"Identifier": "alias/<Name>"}`,
			Identifier: reader.Identifier{
				Properties: []string{"KeyId"}, Others: []string{"Arn"},
				Form: `(?:arn:|alias/)[\w:/-]+|[\w-]+`, Example: "alias/app, a key ID or an ARN",
			},
			ListActions: []string{"kms:ListKeys", "kms:DescribeKey"},
			ReadActions: []string{"kms:DescribeKey"},
			NotFound:    []string{"NotFoundException"},
			Details:     []reader.Detail{{Actions: []string{"kms:ListResourceTags"}, Properties: []reader.Property{{Name: "Tags"}}, Read: keyTags}},
			Rules:       catalog.Rules{AlwaysPresent: []string{"KeyManager"}, TagCaveat: "A key looks untagged to a reader that is denied kms:ListResourceTags."},
			Notes: "Follows aliases. A search describes each key that its filters do not rule out, so one key that denies " +
				"`kms:DescribeKey` fails it: use an alias. A key that is scheduled for deletion is not found. A search has only this account's keys: give another's by its ARN.",
		},
		List: listKeys,
		Read: readKey,
		Properties: func(key types.KeyMetadata) []reader.Property {
			return []reader.Property{
				{Name: "KeyId", Value: text(key.KeyId), Filter: wildcards("KeyId")},
				{Name: "Arn", Value: text(key.Arn), Filter: wildcards("Arn")},
				{Name: "Description", Value: text(key.Description)},
				{Name: "Enabled", Value: tree.NewBool(key.Enabled)},
				{Name: "KeySpec", Value: enum(key.KeySpec)},
				{Name: "KeyUsage", Value: enum(key.KeyUsage)},
				{Name: "MultiRegion", Value: boolean(key.MultiRegion)},
				{Name: "Origin", Value: enum(key.Origin)},
				addedScalar("KeyManager", enum(key.KeyManager)),
			}
		},
	})
}

// listKeys describes the listed keys, since only that tells which are being deleted.
// KMS has no filters, so the keys that the search excludes are dropped here, before they are described.
func listKeys(ctx context.Context, c *call.Conn, search reader.Search) ([]types.KeyMetadata, error) {
	entries, err := call.Pages(ctx, c, kmsService(), (*kms.Client).ListKeys, kms.ListKeysInput{Limit: aws.Int32(1000)},
		func(out *kms.ListKeysOutput, next *kms.ListKeysInput) ([]types.KeyListEntry, bool) {
			return out.Keys, call.Follow(&next.Marker, out.NextMarker) || out.Truncated
		})
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, entry := range entries {
		if id := aws.ToString(entry.KeyId); !search.Excludes("KeyId", id) && !search.Excludes("Arn", aws.ToString(entry.KeyArn)) {
			ids = append(ids, id)
		}
	}
	return reader.ReadEach(ctx, "key", ids, func(id string) (types.KeyMetadata, error) { return readKey(ctx, c, reader.Target{ID: id}) })
}

func readKey(ctx context.Context, c *call.Conn, target reader.Target) (key types.KeyMetadata, _ error) {
	out, err := call.Ask(ctx, c, kmsService(), (*kms.Client).DescribeKey, kms.DescribeKeyInput{KeyId: &target.ID})
	switch {
	case err != nil:
		return key, err
	case out.KeyMetadata == nil:
		return key, call.UnreadableAnswer("kms:DescribeKey")
	case out.KeyMetadata.KeyState == types.KeyStatePendingDeletion, out.KeyMetadata.KeyState == types.KeyStatePendingReplicaDeletion:
		return key, call.NotFound("the key is scheduled for deletion")
	}
	return *out.KeyMetadata, nil
}

func keyTags(ctx context.Context, c *call.Conn, key *tree.Node) (fields, error) {
	id := key.Get("KeyId").Scalar()
	// AWS's own keys cannot be tagged, and the policy of aws/acm lets nobody ask.
	if metadata, err := readKey(ctx, c, reader.Target{ID: id}); err != nil || metadata.KeyManager == types.KeyManagerTypeAws {
		return nil, err
	}
	tags, err := call.Pages(ctx, c, kmsService(), (*kms.Client).ListResourceTags, kms.ListResourceTagsInput{KeyId: &id},
		func(out *kms.ListResourceTagsOutput, next *kms.ListResourceTagsInput) ([]types.Tag, bool) {
			return out.Tags, call.Follow(&next.Marker, out.NextMarker) || out.Truncated
		})
	return fields{"Tags": tagList(tags, func(t types.Tag) (_, _ *string) { return t.TagKey, t.TagValue })}, err
}
