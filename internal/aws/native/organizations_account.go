package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/organizations"
	"github.com/aws/aws-sdk-go-v2/service/organizations/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/tree"
)

func organizationsService() call.Service[organizations.Client, organizations.Options] {
	return call.Service[organizations.Client, organizations.Options]{ID: organizations.ServiceID, New: organizations.NewFromConfig, Global: true}
}

func organizationsAccount() *reader.Reader {
	return reader.New(reader.Type[types.Account]{
		About: reader.About{
			Name:        "AWS::Organizations::Account",
			Identifier:  reader.Identifier{Properties: []string{"AccountId"}, Form: `\d{12}`, Example: `"111122223333"`},
			ListActions: []string{"organizations:ListAccounts"},
			ReadActions: []string{"organizations:DescribeAccount"},
			NotFound:    []string{"AccountNotFoundException"},
			Details: []reader.Detail{
				{Actions: []string{"organizations:ListTagsForResource"}, Properties: []reader.Property{{Name: "Tags"}}, Read: organizationsTags},
			},
			Notes: "Only the management account or a delegated administrator may look, so other accounts need `RoleArn`. " +
				"Closed accounts are listed too: add `State: ACTIVE` to leave them out.",
		},
		List: func(ctx context.Context, c *call.Conn, _ reader.Search) ([]types.Account, error) {
			return call.Pages(ctx, c, organizationsService(), (*organizations.Client).ListAccounts, organizations.ListAccountsInput{},
				func(out *organizations.ListAccountsOutput, next *organizations.ListAccountsInput) ([]types.Account, bool) {
					return out.Accounts, call.Follow(&next.NextToken, out.NextToken)
				})
		},
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (types.Account, error) {
			input := organizations.DescribeAccountInput{AccountId: &target.ID}
			out, err := call.Ask(ctx, c, organizationsService(), (*organizations.Client).DescribeAccount, input)
			return orZero(orZero(out).Account), err
		},
		// Status is left to Cloud Control, because Organizations is retiring it in favour of State.
		Properties: func(account types.Account) []reader.Property {
			return []reader.Property{
				{Name: "AccountId", Value: text(account.Id)},
				{Name: "AccountName", Value: text(account.Name)},
				{Name: "Arn", Value: text(account.Arn)},
				{Name: "Email", Value: text(account.Email)},
				{Name: "JoinedMethod", Value: enum(account.JoinedMethod)},
				{Name: "State", Value: enum(account.State)},
			}
		},
	})
}

func organizationsTags(ctx context.Context, c *call.Conn, account *tree.Node) (fields, error) {
	input := organizations.ListTagsForResourceInput{ResourceId: aws.String(account.Get("AccountId").Scalar())}
	tags, err := call.Pages(ctx, c, organizationsService(), (*organizations.Client).ListTagsForResource, input,
		func(out *organizations.ListTagsForResourceOutput, next *organizations.ListTagsForResourceInput) ([]types.Tag, bool) {
			return out.Tags, call.Follow(&next.NextToken, out.NextToken)
		})
	return fields{"Tags": tagList(tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })}, err
}
