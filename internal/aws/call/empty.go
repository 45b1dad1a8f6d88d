package call

import (
	"context"
	"errors"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// errEmptyAnswer is the failure of an attempt that got HTTP 200 without what was asked for.
var errEmptyAnswer = errors.New("the answer is empty")

// refuseEmpty returns an API option that fails such attempts. The SDK takes them for results
// in every protocol, and they would then pass for the end of a listing or for "not found".
func refuseEmpty(mayBeEmpty []string) func(*middleware.Stack) error {
	return func(stack *middleware.Stack) error {
		operation := stack.ID()
		var body *countedBody
		count := func(ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler) (middleware.DeserializeOutput, middleware.Metadata, error) {
			out, metadata, err := next.HandleDeserialize(ctx, in)
			body = nil
			if response, ok := out.RawResponse.(*smithyhttp.Response); ok && err == nil && in.Request.(*smithyhttp.Request).Method != http.MethodHead {
				body = &countedBody{ReadCloser: response.Body}
				response.Body = body
			}
			return out, metadata, err
		}
		check := func(ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler) (middleware.DeserializeOutput, middleware.Metadata, error) {
			out, metadata, err := next.HandleDeserialize(ctx, in)
			if err == nil && body != nil && (body.read == 0 || !slices.Contains(mayBeEmpty, operation) && lacksContent(operation, out.Result)) {
				err = errEmptyAnswer
			}
			return out, metadata, err
		}
		return errors.Join(
			stack.Deserialize.Add(middleware.DeserializeMiddlewareFunc("CountBody", count), middleware.After),
			stack.Deserialize.Add(middleware.DeserializeMiddlewareFunc("RefuseEmpty", check), middleware.Before))
	}
}

type countedBody struct {
	io.ReadCloser
	read int
}

func (b *countedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	b.read += n
	return n, err
}

// lacksContent reports whether one of the SDK's outputs has nothing in it, or is a page without its list.
// The SDK makes a list that AWS gave as empty an empty slice, and leaves one that is missing nil.
func lacksContent(operation string, output any) bool {
	isPage := strings.HasPrefix(operation, "List")
	var hasLists, given bool
	for field, value := range reflect.ValueOf(output).Elem().Fields() {
		if !field.IsExported() || field.Name == "ResultMetadata" {
			continue
		}
		switch field.Name {
		case "NextToken", "Marker", "NextMarker", "PaginationToken":
			isPage = true
		}
		if isPage && value.Kind() == reflect.Pointer && value.Elem().Kind() == reflect.Struct && value.Elem().FieldByName("Quantity").IsValid() {
			return lacksItems(value.Elem())
		}
		isList := value.Kind() == reflect.Slice || value.Kind() == reflect.Map
		// S3 writes nothing for an empty list. Its pages are told by IsTruncated, which only they have as a pointer.
		if !value.IsZero() && (isList || field.Name == "IsTruncated" && value.Kind() == reflect.Pointer) {
			return false
		}
		hasLists, given = hasLists || isList, given || !value.IsZero()
	}
	return !given || isPage && hasLists
}

// lacksItems reports whether a page of CloudFront's, which leaves an empty list out, has fewer Items than its Quantity says.
func lacksItems(page reflect.Value) bool {
	quantity := page.FieldByName("Quantity")
	return quantity.IsNil() || int64(page.FieldByName("Items").Len()) < quantity.Elem().Int()
}
