package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
)

func iamServerCertificate() *reader.Reader {
	return reader.New(reader.Type[types.ServerCertificate]{
		About: reader.About{
			Name:        "AWS::IAM::ServerCertificate",
			Identifier:  reader.Identifier{Properties: []string{"ServerCertificateName"}, Form: iamNameForm, Example: "web-2026"},
			ListActions: []string{"iam:ListServerCertificates"},
			ReadActions: []string{"iam:GetServerCertificate"},
			NotFound:    []string{iamNotFound},
			Rules:       catalog.Rules{AlwaysPresent: []string{"Expiration"}},
			Notes:       "Expired certificates match too, so sort by `Expiration` and pick the last.",
		},
		List: listServerCertificates,
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (types.ServerCertificate, error) {
			out, err := call.Ask(ctx, c, iamService(), (*iam.Client).GetServerCertificate, iam.GetServerCertificateInput{ServerCertificateName: &target.ID})
			return orZero(orZero(out).ServerCertificate), err
		},
		Properties: func(certificate types.ServerCertificate) []reader.Property {
			metadata := orZero(certificate.ServerCertificateMetadata)
			return []reader.Property{
				{Name: "ServerCertificateName", Value: text(metadata.ServerCertificateName)},
				{Name: "Arn", Value: text(metadata.Arn)},
				{Name: "Path", Value: text(metadata.Path), Filter: wildcards("PathPrefix")},
				{Name: "Expiration", Value: instant(metadata.Expiration), Shape: catalog.ScalarShape},
				{Name: "Tags", NotListed: true, Value: iamTags(certificate.Tags)},
			}
		},
	})
}

func listServerCertificates(ctx context.Context, c *call.Conn, search reader.Search) ([]types.ServerCertificate, error) {
	input := iam.ListServerCertificatesInput{PathPrefix: iamPathPrefix(search), MaxItems: aws.Int32(iamPageSize)}
	return call.Pages(ctx, c, iamService(), (*iam.Client).ListServerCertificates, input,
		func(out *iam.ListServerCertificatesOutput, next *iam.ListServerCertificatesInput) (certificates []types.ServerCertificate, more bool) {
			for _, metadata := range out.ServerCertificateMetadataList {
				certificates = append(certificates, types.ServerCertificate{ServerCertificateMetadata: &metadata})
			}
			return certificates, call.Follow(&next.Marker, out.Marker) || out.IsTruncated
		})
}
