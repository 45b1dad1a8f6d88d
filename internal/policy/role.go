package policy

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	cfn "github.com/awslabs/goformation/v7/cloudformation"
	"github.com/awslabs/goformation/v7/cloudformation/iam"
)

// trustPolicy names an account and tests the caller's ARN, instead of naming the role as the principal.
// IAM pins a principal to one incarnation of a role, and the macro has a role for each region and installation.
// Either the organization or the account must equal the caller's, so a * for the account alone trusts nobody.
const trustPolicy = `{
	"Version": "` + languageVersion + `",
	"Statement": [{
		"Effect": "Allow",
		"Action": "sts:AssumeRole",
		"Principal": {"AWS": %q},
		"Condition": {"ArnLike": {"aws:PrincipalArn": %q}, "StringEquals": {
			"aws:PrincipalOrgID": %q, "aws:PrincipalAccount": %q, "sts:ExternalId": %q
		}}
	}]
}`

// RoleTemplate returns a JSON template for a role that the macro can assume to read p's account.
// The role's name and path default to those of that account's first RoleArn.
func RoleTemplate(p Policy) ([]byte, error) {
	// The macro does not go on from one role to another.
	p.Actions = slices.DeleteFunc(slices.Clone(p.Actions), func(action string) bool { return action == assumeRole })
	if len(p.Actions) == 0 {
		return nil, errors.New("no lookup reads this account, so it needs no role")
	}
	folder, name := "/", "DataLookupReader"
	if p.Account != "" && len(p.RoleArns) > 0 {
		role, err := arn.Parse(p.RoleArns[0])
		if err != nil || !strings.HasPrefix(role.Resource, "role/") {
			return nil, fmt.Errorf("%q is not the ARN of a role", p.RoleArns[0])
		}
		folder, name = path.Split(strings.TrimPrefix(role.Resource, "role"))
	}

	t := cfn.NewTemplate()
	t.Description = "A role that the DataLookup macro assumes to look up resources in this account."
	t.Parameters = roleParameters(folder, name)
	t.Conditions["HasExternalId"] = cfn.Not([]string{cfn.Equals(cfn.Ref("ExternalId"), "")})
	t.Conditions["HasOrganization"] = cfn.Not([]string{cfn.Equals(cfn.Ref("OrganizationId"), "")})
	account, nothing := cfn.Select(4, cfn.Split(":", cfn.Ref("MacroRoleArn"))), cfn.Ref("AWS::NoValue")
	t.Resources["Reader"] = &iam.Role{
		RoleName: cfn.RefPtr("RoleName"),
		Path:     cfn.RefPtr("RolePath"),
		AssumeRolePolicyDocument: json.RawMessage(fmt.Sprintf(trustPolicy,
			cfn.If("HasOrganization", "*", account), cfn.Ref("MacroRoleArn"),
			cfn.If("HasOrganization", cfn.Ref("OrganizationId"), nothing), cfn.If("HasOrganization", nothing, account),
			cfn.If("HasExternalId", cfn.Ref("ExternalId"), nothing))),
		Policies: []iam.Role_Policy{{
			PolicyName:     "lookups",
			PolicyDocument: json.RawMessage(document(append(p.statements(), denial())...).JSON()),
		}},
	}
	t.Outputs["RoleArn"] = cfn.Output{Description: new("The lookups' RoleArn."), Value: cfn.GetAtt("Reader", "Arn")}
	text, err := t.JSON()
	if err != nil {
		return nil, err
	}
	return append(text, '\n'), nil
}

func roleParameters(folder, name string) cfn.Parameters {
	return cfn.Parameters{
		"MacroRoleArn": {
			Type:           "String",
			Description:    new("The RoleArn output of the macro's stack. A * in its name trusts several roles. With OrganizationId, write arn:aws:iam::*:role/datalookup/*."),
			AllowedPattern: new(`arn:[a-z-]+:iam::([0-9]{12}|\*):role/.+`),
		},
		"OrganizationId": {
			Type:           "String",
			Description:    new("If set, MacroRoleArn may have * for its account, and is then trusted in every account of this organization."),
			AllowedPattern: new(`(o-[a-z0-9]{10,32})?`),
			Default:        "",
		},
		"ExternalId": {Type: "String", Description: new("If set, lookups must give this ExternalId."), Default: ""},
		"RoleName":   {Type: "String", Description: new("The name in the lookups' RoleArn."), Default: name},
		"RolePath":   {Type: "String", Description: new("The path in the lookups' RoleArn."), Default: folder},
	}
}
