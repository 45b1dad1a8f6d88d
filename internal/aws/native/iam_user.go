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

func iamUser() *reader.Reader {
	return reader.New(reader.Type[types.User]{
		About: reader.About{
			Name:        "AWS::IAM::User",
			Identifier:  reader.Identifier{Properties: []string{"UserName"}, Form: iamNameForm, Example: "ci"},
			ListActions: []string{"iam:ListUsers"},
			ReadActions: []string{"iam:GetUser"},
			NotFound:    []string{iamNotFound},
			Rules:       catalog.Rules{AlwaysPresent: []string{"UserId"}},
			Notes:       "A search by tag reads each user that its other filters leave.",
		},
		List: listUsers,
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (types.User, error) {
			out, err := call.Ask(ctx, c, iamService(), (*iam.Client).GetUser, iam.GetUserInput{UserName: &target.ID})
			return orZero(orZero(out).User), err
		},
		Properties: func(user types.User) []reader.Property {
			return []reader.Property{
				{Name: "UserName", Value: text(user.UserName)},
				{Name: "UserId", Value: text(user.UserId), Shape: catalog.ScalarShape},
				{Name: "Arn", Value: text(user.Arn)},
				{Name: "Path", Value: text(user.Path), Filter: wildcards("PathPrefix")},
				{Name: "PermissionsBoundary", NotListed: true, Value: text(orZero(user.PermissionsBoundary).PermissionsBoundaryArn)},
				{Name: "Tags", NotListed: true, Value: iamTags(user.Tags)},
			}
		},
	})
}

func listUsers(ctx context.Context, c *call.Conn, search reader.Search) ([]types.User, error) {
	input := iam.ListUsersInput{PathPrefix: iamPathPrefix(search), MaxItems: aws.Int32(iamPageSize)}
	return call.Pages(ctx, c, iamService(), (*iam.Client).ListUsers, input,
		func(out *iam.ListUsersOutput, next *iam.ListUsersInput) ([]types.User, bool) {
			return out.Users, call.Follow(&next.Marker, out.Marker) || out.IsTruncated
		})
}
