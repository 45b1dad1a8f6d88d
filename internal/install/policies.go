package install

import (
	"context"
	"errors"
	"path"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
)

// holdersOf names the identities that a policy is attached to. A stack that was never fully created has no policy, and gives "".
func (r *Region) holdersOf(ctx context.Context, policyArn string) (holders []string, _ error) {
	pages := iam.NewListEntitiesForPolicyPaginator(r.iam, &iam.ListEntitiesForPolicyInput{PolicyArn: &policyArn})
	for policyArn != "" && pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, unlessDeleted(err)
		}
		for _, role := range page.PolicyRoles {
			holders = append(holders, "role "+aws.ToString(role.RoleName))
		}
		for _, user := range page.PolicyUsers {
			holders = append(holders, "user "+aws.ToString(user.UserName))
		}
		for _, group := range page.PolicyGroups {
			holders = append(holders, "group "+aws.ToString(group.GroupName))
		}
	}
	return holders, nil
}

// detachPolicies frees the macro's role for deletion, which fails if somebody has attached a policy to it by hand.
func (r *Region) detachPolicies(ctx context.Context, roleArn string) error {
	role := path.Base(roleArn)
	var attached []iamtypes.AttachedPolicy
	pages := iam.NewListAttachedRolePoliciesPaginator(r.iam, &iam.ListAttachedRolePoliciesInput{RoleName: &role})
	for roleArn != "" && pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return unlessDeleted(err)
		}
		attached = append(attached, page.AttachedPolicies...)
	}
	for _, policy := range attached {
		if _, err := r.iam.DetachRolePolicy(ctx, &iam.DetachRolePolicyInput{RoleName: &role, PolicyArn: policy.PolicyArn}); unlessDeleted(err) != nil {
			return err
		}
	}
	return nil
}

// unlessDeleted drops the error for a role or a policy that an earlier attempt has deleted.
func unlessDeleted(err error) error {
	if errors.As(err, new(*iamtypes.NoSuchEntityException)) {
		return nil
	}
	return err
}
