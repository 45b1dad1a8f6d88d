package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
)

func cloudFrontOriginRequestPolicy() *reader.Reader {
	return reader.New(reader.Type[types.OriginRequestPolicy]{
		About: cloudFrontAbout("OriginRequestPolicy", "OriginRequestPolicies"),
		List: func(ctx context.Context, c *call.Conn, _ reader.Search) ([]types.OriginRequestPolicy, error) {
			return call.Pages(ctx, c, cloudFrontService(), (*cloudfront.Client).ListOriginRequestPolicies, cloudfront.ListOriginRequestPoliciesInput{},
				func(out *cloudfront.ListOriginRequestPoliciesOutput, next *cloudfront.ListOriginRequestPoliciesInput) (all []types.OriginRequestPolicy, more bool) {
					for _, summary := range out.OriginRequestPolicyList.Items {
						all = append(all, orZero(summary.OriginRequestPolicy))
					}
					return all, call.Follow(&next.Marker, out.OriginRequestPolicyList.NextMarker)
				})
		},
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (types.OriginRequestPolicy, error) {
			input := cloudfront.GetOriginRequestPolicyInput{Id: &target.ID}
			out, err := call.Ask(ctx, c, cloudFrontService(), (*cloudfront.Client).GetOriginRequestPolicy, input)
			return orZero(orZero(out).OriginRequestPolicy), err
		},
		Properties: func(p types.OriginRequestPolicy) []reader.Property {
			return cloudFrontRows(p.Id, p.LastModifiedTime, "OriginRequestPolicyConfig", cloudFrontPlainLists(sameShape(p.OriginRequestPolicyConfig)))
		},
	})
}
