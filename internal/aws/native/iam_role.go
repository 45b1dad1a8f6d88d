package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/tree"
)

// role has its trust policy only if it was read, which keeps a long listing small.
type role struct {
	types.Role
	trustPolicy *tree.Node
}

func iamRole() *reader.Reader {
	return reader.New(reader.Type[role]{
		About: reader.About{
			Name:        "AWS::IAM::Role",
			Identifier:  reader.Identifier{Properties: []string{"RoleName"}, Form: iamNameForm, Example: "deploy"},
			ListActions: []string{"iam:ListRoles"},
			ReadActions: []string{"iam:GetRole"},
			NotFound:    []string{iamNotFound},
			Notes:       "A search by tag reads each role that its other filters leave, so test `RoleName` or `Path` too.",
		},
		List: listRoles,
		Read: readRole,
		Properties: func(r role) []reader.Property {
			return []reader.Property{
				{Name: "RoleName", Value: text(r.RoleName)},
				{Name: "RoleId", Value: text(r.RoleId)},
				{Name: "Arn", Value: text(r.Arn)},
				{Name: "Path", Value: text(r.Path), Filter: wildcards("PathPrefix")},
				{Name: "Description", Value: text(r.Description)},
				{Name: "MaxSessionDuration", Value: number(r.MaxSessionDuration)},
				{Name: "AssumeRolePolicyDocument", NotListed: true, Value: r.trustPolicy},
				{Name: "PermissionsBoundary", NotListed: true, Value: text(orZero(r.PermissionsBoundary).PermissionsBoundaryArn)},
				{Name: "Tags", NotListed: true, Value: iamTags(r.Tags)},
			}
		},
	})
}

func listRoles(ctx context.Context, c *call.Conn, search reader.Search) ([]role, error) {
	input := iam.ListRolesInput{PathPrefix: iamPathPrefix(search), MaxItems: aws.Int32(iamPageSize)}
	return call.Pages(ctx, c, iamService(), (*iam.Client).ListRoles, input,
		func(out *iam.ListRolesOutput, next *iam.ListRolesInput) (roles []role, more bool) {
			for _, r := range out.Roles {
				roles = append(roles, role{Role: r})
			}
			return roles, call.Follow(&next.Marker, out.Marker) || out.IsTruncated
		})
}

func readRole(ctx context.Context, c *call.Conn, target reader.Target) (role, error) {
	out, err := call.Ask(ctx, c, iamService(), (*iam.Client).GetRole, iam.GetRoleInput{RoleName: &target.ID})
	if err != nil {
		return role{}, err
	}
	r := role{Role: orZero(out.Role)}
	r.trustPolicy, err = iamDocument("iam:GetRole", r.AssumeRolePolicyDocument)
	return r, err
}
