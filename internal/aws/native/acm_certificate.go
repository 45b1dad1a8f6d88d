package native

import (
	"cmp"
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

func acmService() call.Service[acm.Client, acm.Options] {
	return call.Service[acm.Client, acm.Options]{ID: acm.ServiceID, New: acm.NewFromConfig}
}

// acmCertificate asks ACM alone, since Cloud Control has no status or expiry.
func acmCertificate() *reader.Reader {
	return reader.New(reader.Type[types.CertificateDetail]{
		About: reader.About{
			Name:         "AWS::CertificateManager::Certificate",
			CloudControl: reader.NeverAsked,
			Identifier: reader.Identifier{
				Properties: []string{"CertificateArn"},
				Form:       `arn:[\w-]+:acm:[\w-]*:\d+:certificate/\S+`, Example: "arn:aws:acm:eu-west-1:111122223333:certificate/ID",
			},
			ListActions: []string{"acm:ListCertificates"},
			ReadActions: []string{"acm:DescribeCertificate"},
			Details:     []reader.Detail{{Actions: []string{"acm:ListTagsForCertificate"}, Properties: []reader.Property{{Name: "Tags"}}, Read: certificateTags}},
			Rules: catalog.Rules{
				DNSNames:      []string{"DomainName", "SubjectAlternativeNames"},
				AlwaysPresent: []string{"Type", "CertificateKeyPairOrigin", "RootHierarchyType", "CertificateUsage"},
				Implied: []catalog.Implied{
					{Path: "Status", Only: []string{"ISSUED"}},
					// ACM has no key for an ACME certificate. An N2 one lasts longer than the rest, and may be for clients only.
					{Path: "CertificateKeyPairOrigin", Except: []string{"ACME"}, SearchOnly: true},
					{Path: "RootHierarchyType", Except: []string{"N2_AMAZON_MANAGED", "N2_SFG2_AMAZON_MANAGED"}, SearchOnly: true, AskedBy: []string{"CertificateUsage"}},
				},
			},
			Notes: "Every key type and root is searched, which takes two listings. `RootHierarchyType` and `CertificateUsage` are `NONE` except for an N2 certificate.",
		},
		List:       listCertificates,
		Read:       readCertificate,
		Properties: certificateProperties,
	})
}

func certificateProperties(cert types.CertificateDetail) []reader.Property {
	options := orZero(cert.Options)
	rows := []reader.Property{
		{Name: "CertificateArn", Value: text(cert.CertificateArn)},
		{Name: "DomainName", Value: text(cert.DomainName)},
		// ACM may answer RSA-2048 for what a template calls RSA_2048.
		{Name: "KeyAlgorithm", Value: enum(strings.ReplaceAll(string(cert.KeyAlgorithm), "-", "_"))},
		{Name: "Status", Value: enum(cert.Status), Shape: catalog.ScalarShape, Filter: wholeValues("CertificateStatuses")},
		{Name: "Type", Value: enum(cert.Type), Shape: catalog.ScalarShape, Unknown: cert.Type == ""},
		{Name: "CertificateKeyPairOrigin", Value: enum(cert.CertificateKeyPairOrigin), Shape: catalog.ScalarShape, Unknown: cert.CertificateKeyPairOrigin == ""},
		{Name: "NotBefore", Value: instant(cert.NotBefore), Shape: catalog.ScalarShape},
		{Name: "NotAfter", Value: instant(cert.NotAfter), Shape: catalog.ScalarShape},
		{Name: "SubjectAlternativeNames", NotListed: true, Value: listOf(cert.SubjectAlternativeNames, tree.NewString)},
		{Name: "CertificateAuthorityArn", NotListed: true, Value: text(cert.CertificateAuthorityArn)},
		{Name: "CertificateExport", NotListed: true, Value: enum(options.Export)},
		//nolint:staticcheck // ACM no longer lets it be changed, but it is still a property of the type.
		{Name: "CertificateTransparencyLoggingPreference", NotListed: true, Value: enum(options.CertificateTransparencyLoggingPreference)},
		{Name: "DomainValidationOptions", NotListed: true, Value: listOf(cert.DomainValidationOptions, func(v types.DomainValidation) *tree.Node {
			return object(fields{"DomainName": text(v.DomainName), "ValidationDomain": text(v.ValidationDomain)})
		})},
	}
	// Every field of a summary is optional, but an issued certificate has them all.
	if cert.Status == "" || cert.Status == types.CertificateStatusIssued {
		for i := range rows {
			rows[i].Unknown = rows[i].Value == nil
		}
	}
	// ACM gives these for N2 certificates only. NONE tells the rest from those of a snapshot that is older than the properties.
	n2 := func(name, value string) reader.Property {
		return reader.Property{Name: name, Value: tree.NewString(cmp.Or(value, "NONE")), Shape: catalog.ScalarShape, Unknown: value == "" && cert.Type == ""}
	}
	return append(rows, n2("RootHierarchyType", string(cert.RootHierarchyType)), n2("CertificateUsage", string(cert.CertificateUsage)))
}

func listCertificates(ctx context.Context, c *call.Conn, search reader.Search) ([]types.CertificateDetail, error) {
	// ACM leaves out most key types, and ACME certificates, unless they are named.
	usual := acm.ListCertificatesInput{
		Includes:                  &types.Filters{KeyTypes: types.KeyAlgorithm("").Values()},
		CertificateKeyPairOrigins: types.CertificateKeyPairOrigin("").Values(),
		CertificateStatuses:       knownValues(search.Values("Status"), types.CertificateStatus("").Values()),
		MaxItems:                  aws.Int32(1000),
	}
	// Those under Amazon's N2 roots come only in a listing of their own.
	otherRoots := usual
	otherRoots.RootHierarchyTypes = types.RootHierarchyType("").Values()
	var all []types.CertificateDetail
	for _, input := range []acm.ListCertificatesInput{usual, otherRoots} {
		summaries, err := call.Pages(ctx, c, acmService(), (*acm.Client).ListCertificates, input,
			func(out *acm.ListCertificatesOutput, next *acm.ListCertificatesInput) ([]types.CertificateSummary, bool) {
				return out.CertificateSummaryList, call.Follow(&next.NextToken, out.NextToken)
			})
		if err != nil {
			return nil, err
		}
		for _, summary := range summaries {
			all = append(all, summarised(summary))
		}
	}
	return all, nil
}

func summarised(summary types.CertificateSummary) types.CertificateDetail {
	cert := types.CertificateDetail{
		CertificateArn: summary.CertificateArn, DomainName: summary.DomainName, KeyAlgorithm: summary.KeyAlgorithm,
		Status: summary.Status, Type: summary.Type, NotBefore: summary.NotBefore, NotAfter: summary.NotAfter,
		CertificateKeyPairOrigin: summary.CertificateKeyPairOrigin, RootHierarchyType: summary.RootHierarchyType, CertificateUsage: summary.CertificateUsage,
	}
	// A summary stops at 100 names.
	if !aws.ToBool(summary.HasAdditionalSubjectAlternativeNames) {
		cert.SubjectAlternativeNames = summary.SubjectAlternativeNameSummaries
	}
	return cert
}

func readCertificate(ctx context.Context, c *call.Conn, target reader.Target) (types.CertificateDetail, error) {
	out, err := call.Ask(ctx, c, acmService(), (*acm.Client).DescribeCertificate, acm.DescribeCertificateInput{CertificateArn: &target.ID})
	return orZero(orZero(out).Certificate), err
}

func certificateTags(ctx context.Context, c *call.Conn, cert *tree.Node) (fields, error) {
	input := acm.ListTagsForCertificateInput{CertificateArn: aws.String(cert.Get("CertificateArn").Scalar())}
	out, err := call.Ask(ctx, c, acmService(), (*acm.Client).ListTagsForCertificate, input)
	return fields{"Tags": tagList(orZero(out).Tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })}, err
}
