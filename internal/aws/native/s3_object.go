package native

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
)

// objectVersion is an entry in a listing of versions. A delete marker has only a key, and is never current.
type objectVersion struct {
	types.ObjectVersion
	bucket, key string
}

// s3Object lists versions, because HeadObject needs s3:GetObject, which would also open the contents.
func s3Object() *reader.Reader {
	return reader.New(reader.Type[objectVersion]{
		About: reader.About{
			Name:         "AWS::S3::Object",
			CloudControl: reader.NotInCloudControl,
			Identifier:   reader.Identifier{Properties: []string{"Bucket", "Key"}, Form: bucketNameForm + `\|(?s:.+)`, Example: "example-builds|app/code.zip"},
			ListActions:  []string{"s3:ListBucketVersions"},
			ReadActions:  []string{"s3:ListBucketVersions"},
			NotFound:     []string{"NoSuchBucket"},
			Rules:        catalog.Rules{ListInputs: [][]string{{"Bucket"}}},
			Notes:        "`Ref` gives the key. The current version, never its contents. An object that was stored while versioning was off has no `VersionId`. `ETag` has no quotes.",
		},
		List: listObjects,
		Read: readObject,
		Properties: func(v objectVersion) []reader.Property {
			// S3 calls each unversioned upload "null". In a template, that would hide every later upload.
			version := text(v.VersionId)
			if version.Scalar() == "null" {
				version = nil
			}
			return []reader.Property{
				{Name: "Bucket", Value: enum(v.bucket)},
				{Name: "Key", Value: enum(v.key), Filter: wildcards("prefix")},
				{Name: "VersionId", Value: version},
				{Name: "ETag", Value: enum(strings.Trim(aws.ToString(v.ETag), `"`))},
				{Name: "Size", Value: number(v.Size)},
				{Name: "LastModified", Value: instant(v.LastModified)},
			}
		},
	})
}

func listObjects(ctx context.Context, c *call.Conn, search reader.Search) ([]objectVersion, error) {
	prefixes := search.Prefixes("Key")
	if prefixes == nil {
		prefixes = []string{""}
	}
	versions, err := listEach(prefixes, func(prefix string) ([]objectVersion, error) {
		return listVersions(ctx, c, search.Input("Bucket"), prefix, false)
	})
	return slices.DeleteFunc(versions, func(v objectVersion) bool { return !aws.ToBool(v.IsLatest) }), err
}

// readObject needs only the first entry, since a key comes before the longer keys that it starts, and its newest version first.
func readObject(ctx context.Context, c *call.Conn, target reader.Target) (objectVersion, error) {
	bucketName, key, _ := strings.Cut(target.ID, "|")
	versions, err := listVersions(ctx, c, bucketName, key, true)
	return only(slices.DeleteFunc(versions, func(v objectVersion) bool { return v.key != key || !aws.ToBool(v.IsLatest) }), err)
}

// listVersions returns old versions and delete markers too, so that they count towards the limit on a listing.
func listVersions(ctx context.Context, c *call.Conn, bucketName, prefix string, firstOnly bool) ([]objectVersion, error) {
	// XML cannot hold every character of a key, so S3 is asked to encode them.
	input := s3.ListObjectVersionsInput{Bucket: &bucketName, Prefix: &prefix, EncodingType: types.EncodingTypeUrl}
	if firstOnly {
		input.MaxKeys = aws.Int32(1)
	}
	var unreadable error
	versions, err := call.Pages(ctx, c, s3Service(), (*s3.Client).ListObjectVersions, input,
		func(out *s3.ListObjectVersionsOutput, next *s3.ListObjectVersionsInput) (page []objectVersion, more bool) {
			decoded := func(key *string) string {
				if out.EncodingType != types.EncodingTypeUrl {
					return aws.ToString(key)
				}
				plain, err := url.QueryUnescape(aws.ToString(key))
				unreadable = cmp.Or(unreadable, err)
				return plain
			}
			for _, v := range out.Versions {
				page = append(page, objectVersion{v, bucketName, decoded(v.Key)})
			}
			for _, marker := range out.DeleteMarkers {
				page = append(page, objectVersion{key: decoded(marker.Key)})
			}
			next.KeyMarker, next.VersionIdMarker = aws.String(decoded(out.NextKeyMarker)), out.NextVersionIdMarker
			return page, aws.ToBool(out.IsTruncated) && (!firstOnly || len(page) == 0)
		})
	if region := diag.Printable(redirectedTo(err)); region != "" {
		return nil, diag.Diagnostic{Code: diag.InvalidLookup, Cause: "the bucket " + bucketName + " is in " + region, Fix: "Give the lookup that Region."}
	}
	if unreadable != nil {
		return nil, call.UnreadableAnswer("s3:ListBucketVersions")
	}
	return versions, err
}
