package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/datalookup/datalookup/internal/source/awscall"
	"github.com/datalookup/datalookup/internal/source/reader"
)

func cloudFrontResponseHeadersPolicy() *reader.Reader {
	return reader.New(reader.Type[types.ResponseHeadersPolicy]{
		About: cloudFrontAbout("ResponseHeadersPolicy", "ResponseHeadersPolicies"),
		List: func(ctx context.Context, c *awscall.Conn, _ reader.Search) ([]types.ResponseHeadersPolicy, error) {
			return awscall.Pages(ctx, c, cloudFrontService(), (*cloudfront.Client).ListResponseHeadersPolicies, cloudfront.ListResponseHeadersPoliciesInput{},
				func(out *cloudfront.ListResponseHeadersPoliciesOutput, next *cloudfront.ListResponseHeadersPoliciesInput) (all []types.ResponseHeadersPolicy, more bool) {
					for _, summary := range out.ResponseHeadersPolicyList.Items {
						all = append(all, orZero(summary.ResponseHeadersPolicy))
					}
					return all, awscall.Follow(&next.Marker, out.ResponseHeadersPolicyList.NextMarker)
				})
		},
		Read: func(ctx context.Context, c *awscall.Conn, target reader.Target) (types.ResponseHeadersPolicy, error) {
			input := cloudfront.GetResponseHeadersPolicyInput{Id: &target.ID}
			out, err := awscall.Ask(ctx, c, cloudFrontService(), (*cloudfront.Client).GetResponseHeadersPolicy, input)
			return orZero(orZero(out).ResponseHeadersPolicy), err
		},
		Properties: func(p types.ResponseHeadersPolicy) []reader.Property {
			return cloudFrontRows(p.Id, p.LastModifiedTime, "ResponseHeadersPolicyConfig", sameShape(p.ResponseHeadersPolicyConfig))
		},
	})
}
