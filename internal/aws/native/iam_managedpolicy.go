package native

import (
	"context"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

var awsPolicyARN = regexp.MustCompile(`^arn:[\w-]+:iam::aws:`)

// iamManagedPolicy keeps AWS's own policies out of searches, where one could share a name with the account's.
func iamManagedPolicy() *reader.Reader {
	return reader.New(reader.Type[types.Policy]{
		About: reader.About{
			Name: "AWS::IAM::ManagedPolicy",
			Identifier: reader.Identifier{
				Properties: []string{"PolicyArn"}, Form: `arn:[\w-]+:iam::\w+:policy/\S+`, Example: "arn:aws:iam::aws:policy/ReadOnlyAccess",
			},
			ListActions: []string{"iam:ListPolicies"},
			ReadActions: []string{"iam:GetPolicy"},
			NotFound:    []string{iamNotFound},
			Details:     []reader.Detail{{Actions: []string{"iam:GetPolicyVersion"}, Properties: []reader.Property{{Name: "PolicyDocument"}}, Read: policyDocument}},
			Rules: catalog.Rules{
				Implied:       []catalog.Implied{{Path: "AwsManaged", Except: []string{"true"}, SearchOnly: true}},
				AlwaysPresent: []string{"AwsManaged"},
			},
			Notes: "An `Identifier` also finds one of AWS's own policies. `AwsManaged: false` shortens a search.",
		},
		List: listPolicies,
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (types.Policy, error) {
			out, err := call.Ask(ctx, c, iamService(), (*iam.Client).GetPolicy, iam.GetPolicyInput{PolicyArn: &target.ID})
			return orZero(orZero(out).Policy), err
		},
		Properties: func(policy types.Policy) []reader.Property {
			return []reader.Property{
				{Name: "PolicyArn", Value: text(policy.Arn)},
				{Name: "ManagedPolicyName", Value: text(policy.PolicyName), Filter: wildcards("PolicyName")},
				{Name: "Path", Value: text(policy.Path), Filter: wildcards("PathPrefix")},
				{Name: "PolicyId", Value: text(policy.PolicyId)},
				{Name: "DefaultVersionId", Value: text(policy.DefaultVersionId)},
				{Name: "IsAttachable", Value: tree.NewBool(policy.IsAttachable)},
				{Name: "AttachmentCount", Value: number(policy.AttachmentCount)},
				{Name: "AwsManaged", Value: tree.NewBool(awsPolicyARN.MatchString(aws.ToString(policy.Arn))), Shape: catalog.ScalarShape, Filter: trueOrFalse("Scope")},
			}
		},
	})
}

// listPolicies lists the account's and AWS's side by side. AWS's are over a thousand, so
// those that the name rules out are dropped here, before a snapshot would record them.
func listPolicies(ctx context.Context, c *call.Conn, search reader.Search) ([]types.Policy, error) {
	scopes := []string{string(types.PolicyScopeTypeLocal), string(types.PolicyScopeTypeAws)}
	switch wanted := search.Values("AwsManaged"); {
	case slices.Equal(wanted, []string{"false"}):
		scopes = scopes[:1]
	case slices.Equal(wanted, []string{"true"}):
		scopes = scopes[1:]
	}
	policies, err := listEach(scopes, func(scope string) ([]types.Policy, error) {
		input := iam.ListPoliciesInput{Scope: types.PolicyScopeType(scope), PathPrefix: iamPathPrefix(search), MaxItems: aws.Int32(iamPageSize)}
		return call.Pages(ctx, c, iamService(), (*iam.Client).ListPolicies, input,
			func(out *iam.ListPoliciesOutput, next *iam.ListPoliciesInput) ([]types.Policy, bool) {
				return out.Policies, call.Follow(&next.Marker, out.Marker) || out.IsTruncated
			})
	})
	return slices.DeleteFunc(policies, func(p types.Policy) bool { return search.Excludes("ManagedPolicyName", aws.ToString(p.PolicyName)) }), err
}

func policyDocument(ctx context.Context, c *call.Conn, policy *tree.Node) (fields, error) {
	input := iam.GetPolicyVersionInput{PolicyArn: aws.String(policy.Get("PolicyArn").Scalar()), VersionId: aws.String(policy.Get("DefaultVersionId").Scalar())}
	out, err := call.Ask(ctx, c, iamService(), (*iam.Client).GetPolicyVersion, input)
	if err != nil {
		return nil, err
	}
	document, err := iamDocument("iam:GetPolicyVersion", orZero(out.PolicyVersion).Document)
	return fields{"PolicyDocument": document}, err
}
