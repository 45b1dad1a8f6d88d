package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
)

func cloudFrontResponseHeadersPolicy() *reader.Reader {
	return reader.New(reader.Type[types.ResponseHeadersPolicy]{
		About: cloudFrontAbout("ResponseHeadersPolicy", "ResponseHeadersPolicies"),
		List: func(ctx context.Context, c *call.Conn, _ reader.Search) ([]types.ResponseHeadersPolicy, error) {
			return call.Pages(ctx, c, cloudFrontService(), (*cloudfront.Client).ListResponseHeadersPolicies, cloudfront.ListResponseHeadersPoliciesInput{},
				func(out *cloudfront.ListResponseHeadersPoliciesOutput, next *cloudfront.ListResponseHeadersPoliciesInput) (all []types.ResponseHeadersPolicy, more bool) {
					for _, summary := range out.ResponseHeadersPolicyList.Items {
						all = append(all, orZero(summary.ResponseHeadersPolicy))
					}
					return all, call.Follow(&next.Marker, out.ResponseHeadersPolicyList.NextMarker)
				})
		},
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (types.ResponseHeadersPolicy, error) {
			input := cloudfront.GetResponseHeadersPolicyInput{Id: &target.ID}
			out, err := call.Ask(ctx, c, cloudFrontService(), (*cloudfront.Client).GetResponseHeadersPolicy, input)
			return orZero(orZero(out).ResponseHeadersPolicy), err
		},
		Properties: func(p types.ResponseHeadersPolicy) []reader.Property {
			return cloudFrontRows(p.Id, p.LastModifiedTime, "ResponseHeadersPolicyConfig", sameShape(p.ResponseHeadersPolicyConfig))
		},
	})
}
