package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// iamAccount has one resource: the account that the lookup looks in.
func iamAccount() *reader.Reader {
	actions := []string{"sts:GetCallerIdentity"}
	return reader.New(reader.Type[string]{
		About: reader.About{
			Name:         "AWS::IAM::Account",
			CloudControl: reader.NotInCloudControl,
			Identifier:   reader.Identifier{Properties: []string{"AccountId"}, Form: `\d{12}`, Example: `"111122223333", in quotes`},
			ListActions:  actions,
			ReadActions:  actions,
			Details: []reader.Detail{
				{Actions: []string{"iam:ListAccountAliases"}, Properties: []reader.Property{{Name: "Alias"}}, Read: accountAlias},
				{Actions: []string{"s3:ListAllMyBuckets"}, Properties: []reader.Property{{Name: "CanonicalUserId"}}, Read: canonicalUserID},
			},
			Notes: "The account that the lookup looks in, so it needs no filter; `RoleArn` leads to another. " +
				"`Alias` and `CanonicalUserId` each take a call, which is made only if they are used.",
			Example: `{}`,
		},
		List: func(ctx context.Context, c *call.Conn, _ reader.Search) ([]string, error) {
			id, err := c.Account(ctx)
			return []string{id}, err
		},
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (string, error) {
			id, err := c.Account(ctx)
			if err == nil && id != target.ID {
				return "", diag.New(diag.InvalidLookup, "the lookup looks in account %s, not in %s", id, target.ID).
					WithFix("Leave the account's ID out, or look in that account with RoleArn.")
			}
			return id, err
		},
		Properties: func(id string) []reader.Property { return []reader.Property{{Name: "AccountId", Value: enum(id)}} },
	})
}

// accountAlias relies on IAM allowing an account one alias at most.
func accountAlias(ctx context.Context, c *call.Conn, _ *tree.Node) (fields, error) {
	aliases, err := call.Pages(ctx, c, iamService(), (*iam.Client).ListAccountAliases, iam.ListAccountAliasesInput{},
		func(out *iam.ListAccountAliasesOutput, next *iam.ListAccountAliasesInput) ([]string, bool) {
			return out.AccountAliases, call.Follow(&next.Marker, out.Marker) || out.IsTruncated
		})
	if err != nil || len(aliases) == 0 {
		return nil, err
	}
	return fields{"Alias": tree.NewString(aliases[0])}, nil
}

// canonicalUserID takes the owner from a list of buckets, which names it even if there are none.
func canonicalUserID(ctx context.Context, c *call.Conn, _ *tree.Node) (fields, error) {
	out, err := call.Ask(ctx, c, s3Service(), (*s3.Client).ListBuckets, s3.ListBucketsInput{MaxBuckets: aws.Int32(1)})
	if err != nil {
		return nil, err
	}
	id := aws.ToString(orZero(out.Owner).ID)
	if id == "" {
		return nil, call.UnreadableAnswer("s3:ListAllMyBuckets")
	}
	return fields{"CanonicalUserId": tree.NewString(id)}, nil
}
