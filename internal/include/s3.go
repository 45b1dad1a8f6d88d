package include

import (
	"context"
	"errors"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/internal/template"
)

// Fetch returns the content of an object in S3.
type Fetch func(ctx context.Context, bucket, key string) ([]byte, error)

// FromS3 returns a Fetch that reads each object once. It asks for the settings only when it needs them.
func FromS3(settings func(context.Context) (aws.Config, error)) Fetch {
	var objects memo.Map[[2]string, []byte]
	return func(ctx context.Context, bucket, key string) ([]byte, error) {
		return objects.Do([2]string{bucket, key}, func() ([]byte, error) {
			cfg, err := settings(ctx)
			if err != nil {
				return nil, err
			}
			return getObject(ctx, cfg, &s3.GetObjectInput{Bucket: &bucket, Key: &key})
		})
	}
}

func getObject(ctx context.Context, cfg aws.Config, input *s3.GetObjectInput) ([]byte, error) {
	client := s3.NewFromConfig(cfg, func(o *s3.Options) { o.DisableLogOutputChecksumValidationSkipped = true })
	object, err := client.GetObject(ctx, input)
	if refusal := new(awshttp.ResponseError); errors.As(err, &refusal) && refusal.HTTPStatusCode() != 0 {
		// S3 says where a bucket is when it is asked in another region.
		if region := refusal.Response.Header.Get("X-Amz-Bucket-Region"); region != "" && region != cfg.Region {
			object, err = client.GetObject(ctx, input, func(o *s3.Options) { o.Region = region })
		}
	}
	if err != nil {
		return nil, err
	}
	defer object.Body.Close()
	// One byte too many lets the reader say that the file is too large.
	return io.ReadAll(io.LimitReader(object.Body, template.MaxBytes+1))
}

// explain says why an object could not be fetched.
func explain(err error) (d diag.Diagnostic) {
	var refusal smithy.APIError
	switch {
	case errors.As(err, &d):
		return d
	case errors.Is(err, context.DeadlineExceeded):
		return diag.Diagnostic{Code: diag.Timeout, Cause: "time ran out", Fix: "Try again, or raise --timeout."}
	case errors.Is(err, context.Canceled):
		return diag.Diagnostic{Code: diag.Interrupted, Cause: "interrupted"}
	case !errors.As(err, &refusal):
		return diag.Diagnostic{Code: diag.AWSFailure, Cause: err.Error(), Fix: "Check the credentials and the network."}
	}
	switch refusal.ErrorCode() {
	case "NoSuchBucket":
		return diag.Diagnostic{Code: diag.InvalidInclude, Cause: "there is no such bucket", Fix: "Check the Location."}
	case "NoSuchKey":
		return diag.Diagnostic{Code: diag.InvalidInclude, Cause: "there is no such object", Fix: "Upload it, or check the Location."}
	case "AccessDenied":
		return diag.Diagnostic{Code: diag.AccessDenied, Cause: "access is denied", Fix: "Check that it exists, and that you are allowed s3:GetObject on it."}
	}
	return diag.Diagnostic{Code: diag.AWSFailure, Cause: refusal.ErrorCode() + ": " + diag.Clip(refusal.ErrorMessage(), 200)}
}
