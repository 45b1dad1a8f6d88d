package native

import (
	"cmp"
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/tree"
)

// oidcProvider has only its ARN unless it was read.
type oidcProvider struct {
	arn                          string
	clientIDs, thumbprints, tags *tree.Node
}

// iamOIDCProvider takes the URL from the ARN, so that a search by URL reads no other provider.
func iamOIDCProvider() *reader.Reader {
	return reader.New(reader.Type[oidcProvider]{
		About: reader.About{
			Name: "AWS::IAM::OIDCProvider",
			Identifier: reader.Identifier{
				Properties: []string{"Arn"}, Form: `arn:[\w-]+:iam::\d{12}:oidc-provider/\S+`, Example: "arn:aws:iam::111122223333:oidc-provider/id.example.com",
			},
			ListActions: []string{"iam:ListOpenIDConnectProviders"},
			ReadActions: []string{"iam:GetOpenIDConnectProvider"},
			NotFound:    []string{iamNotFound},
			Notes:       "`Url` starts with `https://`, and a search by it takes one call.",
		},
		List: listOIDCProviders,
		Read: readOIDCProvider,
		Properties: func(provider oidcProvider) []reader.Property {
			_, address, _ := strings.Cut(provider.arn, ":oidc-provider/")
			return []reader.Property{
				{Name: "Arn", Value: enum(provider.arn)},
				{Name: "Url", Value: tree.NewString("https://" + address)},
				{Name: "ClientIdList", NotListed: true, Value: provider.clientIDs},
				{Name: "ThumbprintList", NotListed: true, Value: provider.thumbprints},
				{Name: "Tags", NotListed: true, Value: provider.tags},
			}
		},
	})
}

// listOIDCProviders makes one call, which IAM does not page.
func listOIDCProviders(ctx context.Context, c *call.Conn, _ reader.Search) (providers []oidcProvider, _ error) {
	out, err := call.Ask(ctx, c, iamService(), (*iam.Client).ListOpenIDConnectProviders, iam.ListOpenIDConnectProvidersInput{})
	for _, entry := range orZero(out).OpenIDConnectProviderList {
		providers = append(providers, oidcProvider{arn: aws.ToString(entry.Arn)})
	}
	return providers, err
}

func readOIDCProvider(ctx context.Context, c *call.Conn, target reader.Target) (oidcProvider, error) {
	input := iam.GetOpenIDConnectProviderInput{OpenIDConnectProviderArn: &target.ID}
	out, err := call.Ask(ctx, c, iamService(), (*iam.Client).GetOpenIDConnectProvider, input)
	if err != nil {
		return oidcProvider{}, err
	}
	// Cloud Control gives this type's lists even when they are empty.
	return oidcProvider{target.ID, tree.NewStrings(out.ClientIDList), tree.NewStrings(out.ThumbprintList), cmp.Or(iamTags(out.Tags), tree.NewList())}, nil
}
