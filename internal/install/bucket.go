package install

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install/provision"
)

// The bucket has a stack of its own, for three reasons. It must be filled before the function can be created.
// CloudFormation gives it a name that nobody can take first. And it never exists without its protections.
//
//go:embed bucket.yaml
var bucketTemplate string

// bucketDescription is how every release recognises the bucket's stack, so it must never change.
const bucketDescription = "The bucket in which datalookup install keeps the code of the DataLookup macro."

// bucket is where a region's zips are.
type bucket struct {
	region *Region
	// stack is nil if there is none, and name is "" if there is no bucket.
	stack *stack.Stack
	name  string
	// zips has every stored version of what install uploaded, in case somebody has switched versioning on.
	zips      []version
	otherKeys []string
}

type version struct {
	key, id *string
	// current is set for the version that a read of the key gives.
	current bool
}

func (r *Region) readBucket(ctx context.Context) (*bucket, error) {
	b := &bucket{region: r}
	stack, err := r.stacks.Describe(ctx, r.bucketStackName())
	if stack == nil || stack.Description != bucketDescription {
		return b, err
	}
	if b.stack, err = r.stacks.Settle(ctx, stack); b.stack == nil {
		return b, err
	}
	if b.name = b.stack.Outputs["Bucket"]; b.name == "" {
		return b, nil
	}
	err = b.list(ctx)
	if isNoSuchBucket(err) {
		b.name, err = "", nil
	}
	return b, err
}

func isNoSuchBucket(err error) bool {
	var refusal smithy.APIError
	return errors.As(err, &refusal) && refusal.ErrorCode() == "NoSuchBucket"
}

// bucketIsGone reports whether a bucket that is named as its stack would name it has been deleted, as it is with that stack.
func (r *Region) bucketIsGone(ctx context.Context, name string) bool {
	if !strings.HasPrefix(name, strings.ToLower(r.bucketStackName())+"-") {
		return false
	}
	_, err := r.s3.ListObjectVersions(ctx, &s3.ListObjectVersionsInput{Bucket: &name, ExpectedBucketOwner: &r.Account, MaxKeys: aws.Int32(1)})
	return isNoSuchBucket(err)
}

func (b *bucket) list(ctx context.Context) error {
	note := func(v version) {
		if key := aws.ToString(v.key); isCodeKey(key) {
			b.zips = append(b.zips, v)
		} else {
			b.otherKeys = append(b.otherKeys, key)
		}
	}
	input := &s3.ListObjectVersionsInput{Bucket: &b.name, ExpectedBucketOwner: &b.region.Account}
	for pages := s3.NewListObjectVersionsPaginator(b.region.s3, input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		// The SDK takes an empty reply for a page, but every real one says whether it is the last.
		if page.IsTruncated == nil {
			return diag.Diagnostic{Code: diag.AWSFailure, Cause: "S3 gave an empty answer for the contents of bucket " + b.name, Fix: "Try again."}
		}
		for _, stored := range page.Versions {
			note(version{stored.Key, stored.VersionId, aws.ToBool(stored.IsLatest)})
		}
		for _, marker := range page.DeleteMarkers {
			note(version{key: marker.Key, id: marker.VersionId})
		}
	}
	return nil
}

// made reports whether install made the bucket of that name, which may have been deleted since.
func (b *bucket) made(name string) bool {
	return b.stack != nil && b.stack.Outputs["Bucket"] == name
}

// zipKeys returns the keys that Lambda could read a zip from.
func (b *bucket) zipKeys() (keys []string) {
	for _, v := range b.zips {
		if v.current {
			keys = append(keys, *v.key)
		}
	}
	return keys
}

func (b *bucket) create(ctx context.Context, tags map[string]string) (err error) {
	if b.stack, err = b.region.stacks.Create(ctx, provision.Deployment{Name: b.region.bucketStackName(), Template: bucketTemplate, Tags: tags}); err != nil {
		return err
	}
	b.name = b.stack.Outputs["Bucket"]
	return nil
}

// retag submits the template that the stack has, so that nothing but its tags changes.
func (b *bucket) retag(ctx context.Context, tags map[string]string) error {
	deployed, err := deployedTemplate(ctx, b.stack)
	if err != nil {
		return err
	}
	deployment := provision.Deployment{Template: deployed.text, Unchanged: slices.Sorted(maps.Keys(b.stack.Parameters)), Tags: tags}
	_, err = b.region.stacks.Update(ctx, b.stack, deployment)
	return err
}

func (b *bucket) upload(ctx context.Context, code Code) error {
	b.region.progress("uploading the function's zip")
	_, err := b.region.s3.PutObject(ctx, &s3.PutObjectInput{
		Bucket: &b.name, Key: &code.key, Body: bytes.NewReader(code.zip),
		ExpectedBucketOwner: &b.region.Account, ServerSideEncryption: s3types.ServerSideEncryptionAes256,
	})
	return err
}

func (b *bucket) deleteZips(ctx context.Context) error {
	for _, v := range b.zips {
		input := &s3.DeleteObjectInput{Bucket: &b.name, Key: v.key, VersionId: v.id, ExpectedBucketOwner: &b.region.Account}
		if _, err := b.region.s3.DeleteObject(ctx, input); err != nil {
			return err
		}
	}
	return nil
}
