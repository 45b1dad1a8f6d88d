package include

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/internal/template"
)

// Fetch returns the content of an object in S3.
type Fetch func(ctx context.Context, object Object) ([]byte, error)

// FromS3 returns a Fetch that reads each object once. It asks for the settings only when it needs them.
func FromS3(settings func(context.Context) (aws.Config, error)) Fetch {
	var objects memo.Map[Object, []byte]
	return func(ctx context.Context, object Object) ([]byte, error) {
		return objects.Do(object, func() ([]byte, error) {
			cfg, err := settings(ctx)
			if err != nil {
				return nil, err
			}
			input := s3.GetObjectInput{Bucket: &object.Bucket, Key: &object.Key}
			if object.Version != "" {
				input.VersionId = &object.Version
			}
			return getObject(ctx, cfg, input)
		})
	}
}

func getObject(ctx context.Context, cfg aws.Config, input s3.GetObjectInput) ([]byte, error) {
	service := call.Service[s3.Client, s3.Options]{ID: s3.ServiceID, New: s3.NewFromConfig, MayBeEmpty: []string{"GetObject"}}
	cfg.APIOptions = append(slices.Clip(cfg.APIOptions), readWithinAttempt)
	object, err := call.Send(ctx, call.Direct(cfg), service, (*s3.Client).GetObject, input)
	if refusal := new(awshttp.ResponseError); errors.As(err, &refusal) && refusal.HTTPStatusCode() != 0 {
		// S3 says where a bucket is when it is asked in another region.
		if region := refusal.Response.Header.Get("X-Amz-Bucket-Region"); region != "" && region != cfg.Region {
			cfg.Region = region
			object, err = call.Send(ctx, call.Direct(cfg), service, (*s3.Client).GetObject, input)
		}
	}
	if err != nil {
		return nil, err
	}
	defer object.Body.Close()
	return io.ReadAll(object.Body)
}

// readWithinAttempt is an API option that reads the body at once. The SDK would leave that
// to the caller, too late for a body that is cut off or stalls to be asked for again.
func readWithinAttempt(stack *middleware.Stack) error {
	read := func(ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler) (middleware.DeserializeOutput, middleware.Metadata, error) {
		out, metadata, err := next.HandleDeserialize(ctx, in)
		response, ok := out.RawResponse.(*smithyhttp.Response)
		if err != nil || !ok {
			return out, metadata, err
		}
		defer response.Body.Close()
		// One byte too many lets the reader say that the file is too large.
		body, err := io.ReadAll(io.LimitReader(response.Body, template.MaxBytes+1))
		response.Body = io.NopCloser(bytes.NewReader(body))
		return out, metadata, err
	}
	return stack.Deserialize.Add(middleware.DeserializeMiddlewareFunc("ReadBody", read), middleware.After)
}

// Explain says why an object could not be fetched.
func Explain(err error) diag.Diagnostic {
	var refusal smithy.APIError
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return diag.Diagnostic{Code: diag.Timeout, Cause: "time ran out", Fix: "Try again, or raise --timeout."}
	case errors.Is(err, context.Canceled):
		return diag.Diagnostic{Code: diag.Interrupted, Cause: "interrupted"}
	case !errors.As(err, &refusal) && errors.As(err, new(diag.Diagnostic)):
		return diag.OfCall(err)
	case refusal == nil:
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
