package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
)

func cloudFrontCachePolicy() *reader.Reader {
	return reader.New(reader.Type[types.CachePolicy]{
		About: cloudFrontAbout("CachePolicy", "CachePolicies"),
		List: func(ctx context.Context, c *call.Conn, _ reader.Search) ([]types.CachePolicy, error) {
			return call.Pages(ctx, c, cloudFrontService(), (*cloudfront.Client).ListCachePolicies, cloudfront.ListCachePoliciesInput{},
				func(out *cloudfront.ListCachePoliciesOutput, next *cloudfront.ListCachePoliciesInput) (all []types.CachePolicy, more bool) {
					for _, summary := range out.CachePolicyList.Items {
						all = append(all, orZero(summary.CachePolicy))
					}
					return all, call.Follow(&next.Marker, out.CachePolicyList.NextMarker)
				})
		},
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (types.CachePolicy, error) {
			input := cloudfront.GetCachePolicyInput{Id: &target.ID}
			out, err := call.Ask(ctx, c, cloudFrontService(), (*cloudfront.Client).GetCachePolicy, input)
			return orZero(orZero(out).CachePolicy), err
		},
		Properties: func(p types.CachePolicy) []reader.Property {
			return cloudFrontRows(p.Id, p.LastModifiedTime, "CachePolicyConfig", cloudFrontPlainLists(sameShape(p.CachePolicyConfig)))
		},
	})
}
