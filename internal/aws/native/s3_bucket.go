package native

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

func s3Service() call.Service[s3.Client, s3.Options] {
	return call.Service[s3.Client, s3.Options]{ID: s3.ServiceID, New: s3.NewFromConfig, Actions: map[string]string{
		"ListBuckets": "ListAllMyBuckets", "HeadBucket": "ListBucket", "ListObjectVersions": "ListBucketVersions",
	}}
}

const bucketNameForm = `[\w.-]+`

// bucket is one of the account's own, in any region.
type bucket struct {
	name, region string
	// elsewhere is set if the lookup is in another region, where a read does not find the bucket.
	elsewhere bool
}

// s3Bucket works out the ARN and the domain names, for which Cloud Control would read some twenty settings.
func s3Bucket() *reader.Reader {
	return reader.New(reader.Type[bucket]{
		About: reader.About{
			Name:        "AWS::S3::Bucket",
			Identifier:  reader.Identifier{Properties: []string{"BucketName"}, Form: bucketNameForm, Example: "example-logs"},
			ListActions: []string{"s3:ListAllMyBuckets"},
			ReadActions: []string{"s3:ListAllMyBuckets", "s3:ListBucket"},
			NotFound:    []string{"NoSuchBucket", "NotFound"},
			Rules:       catalog.Rules{AlwaysPresent: []string{"BucketRegion", "WebsiteDomain", "WebsiteHostedZoneId"}},
			Details:     []reader.Detail{{Actions: []string{"s3:GetBucketTagging"}, Properties: []reader.Property{{Name: "Tags"}}, Read: bucketTags}},
			Notes: "S3 lists the buckets of every region, but only those of the lookup's region can be read. " +
				"So a search by tag needs `BucketRegion: !Ref AWS::Region` in `Match` if the account has others. " +
				"`WebsiteDomain` and `WebsiteHostedZoneId` make an alias record; the zone comes from a table, and is absent in the newest regions.",
		},
		List: func(ctx context.Context, c *call.Conn, search reader.Search) ([]bucket, error) {
			prefixes := valuesOfForm(search.Prefixes("BucketName"), bucketPrefixForm())
			if prefixes == nil {
				prefixes = []string{""}
			}
			return listEach(prefixes, func(prefix string) ([]bucket, error) { return listBuckets(ctx, c, prefix) })
		},
		Read: readBucket,
		Properties: func(b bucket) []reader.Property {
			home := cfn.PartitionOf(b.region)
			domain := func(property, name string) reader.Property {
				return reader.Property{Name: property, Value: tree.NewString(name + "." + home.URLSuffix), Unknown: b.elsewhere}
			}
			return []reader.Property{
				{Name: "BucketName", Value: enum(b.name), Filter: wildcards("prefix")},
				{Name: "BucketRegion", Value: enum(b.region), Shape: catalog.ScalarShape},
				{Name: "Arn", Value: tree.NewString("arn:" + home.Name + ":s3:::" + b.name)},
				domain("DomainName", b.name+".s3"),
				domain("RegionalDomainName", b.name+".s3."+b.region),
				domain("DualStackDomainName", b.name+".s3.dualstack."+b.region),
				domain("WebsiteURL", "http://"+b.name+"."+websiteEndpoint(b.region)),
				addedScalar("WebsiteDomain", tree.NewString(websiteEndpoint(b.region)+"."+home.URLSuffix)),
				addedScalar("WebsiteHostedZoneId", enum(websiteZones()[b.region])),
			}
		},
	})
}

var bucketPrefixForm = lazyPattern(`^` + bucketNameForm + `$`)

// listBuckets always gives a page size, without which S3 does not say where each bucket is.
func listBuckets(ctx context.Context, c *call.Conn, prefix string) ([]bucket, error) {
	input := s3.ListBucketsInput{MaxBuckets: aws.Int32(10_000)}
	if prefix != "" {
		input.Prefix = &prefix
	}
	here := c.Config().Region
	return call.Pages(ctx, c, s3Service(), (*s3.Client).ListBuckets, input,
		func(out *s3.ListBucketsOutput, next *s3.ListBucketsInput) (buckets []bucket, more bool) {
			for _, b := range out.Buckets {
				region := cmp.Or(aws.ToString(b.BucketRegion), here)
				buckets = append(buckets, bucket{aws.ToString(b.Name), region, region != here})
			}
			return buckets, call.Follow(&next.ContinuationToken, out.ContinuationToken)
		})
}

// readBucket looks among the account's own buckets first. All accounts share one set of
// names, so HeadBucket alone would take a stranger's public bucket for the one that is meant.
func readBucket(ctx context.Context, c *call.Conn, target reader.Target) (bucket, error) {
	own, err := listBuckets(ctx, c, target.ID)
	if err != nil {
		return bucket{}, err
	}
	if i := slices.IndexFunc(own, func(b bucket) bool { return b.name == target.ID }); i >= 0 {
		if own[i].elsewhere {
			return bucket{}, call.NotFound("the bucket is in " + own[i].region)
		}
		return own[i], nil
	}
	_, err = call.Ask(ctx, c, s3Service(), (*s3.Client).HeadBucket, s3.HeadBucketInput{Bucket: &target.ID})
	if region := redirectedTo(err); region != "" {
		return bucket{}, call.NotFound("the bucket is in " + region)
	}
	if err != nil && call.ErrorCode(err) != "Forbidden" {
		return bucket{}, err
	}
	// Cloud Control can read another account's bucket if its policy opens all its settings to this one.
	return bucket{}, diag.Diagnostic{
		Code:  diag.AccessDenied,
		Cause: "the bucket " + target.ID + " is not one of this account's",
		Fix:   "Check the name. If another account owns the bucket, look there with RoleArn.",
		Err:   reader.ErrTryCloudControl,
	}
}

// redirectedTo returns the region to which S3 referred a call, or "".
func redirectedTo(err error) string {
	var answer *smithyhttp.ResponseError
	if !errors.As(err, &answer) || answer.HTTPStatusCode() != http.StatusMovedPermanently {
		return ""
	}
	return cmp.Or(answer.Response.Header.Get("X-Amz-Bucket-Region"), "another region")
}

func bucketTags(ctx context.Context, c *call.Conn, b *tree.Node) (fields, error) {
	out, err := call.Ask(ctx, c, s3Service(), (*s3.Client).GetBucketTagging, s3.GetBucketTaggingInput{Bucket: aws.String(b.Get("BucketName").Scalar())})
	if call.ErrorCode(err) == "NoSuchTagSet" {
		return nil, nil
	}
	return fields{"Tags": tagList(orZero(out).TagSet, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })}, err
}
