package install

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
)

// This file is about what a company's accounts require of a stack: a permissions boundary and tags.

// boundaryOf returns the permissions boundary that the macro's role has, however it came by it, or "".
func (r *Region) boundaryOf(ctx context.Context, s *stack.Stack, deployed, ours *Template) (string, error) {
	if roleArn := s.Outputs["RoleArn"]; roleArn != "" {
		out, err := r.iam.GetRole(ctx, &iam.GetRoleInput{RoleName: new(path.Base(roleArn))})
		if unlessDeleted(err) != nil {
			return "", err
		}
		if err == nil && out.Role != nil && out.Role.PermissionsBoundary != nil {
			return aws.ToString(out.Role.PermissionsBoundary.PermissionsBoundaryArn), nil
		}
	}
	switch written := deployed.role().Get(permissionsBoundary); {
	case written == nil || written.Equal(ours.role().Get(permissionsBoundary)):
		return s.Values()[permissionsBoundary], nil
	case written.IsScalar():
		return written.Text, nil
	}
	return "", diag.Diagnostic{
		Code: diag.WouldOverwrite, Cause: "the template of stack " + s.Name + " gives the role a permissions boundary, but IAM shows none",
		Fix: "Say which it is with --set PermissionsBoundary=ARN, or leave the ARN out for none.",
	}
}

// retag returns a stack's tags with some changed, and a line for each difference. An empty value removes a tag.
func retag(present, wanted map[string]string) (tags map[string]string, lines []string) {
	tags = map[string]string{}
	maps.Copy(tags, present)
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		switch value := wanted[key]; value {
		case tags[key]:
		case "":
			delete(tags, key)
			lines = append(lines, "the tag "+key+" is removed")
		default:
			tags[key] = value
			lines = append(lines, "the tag "+key+" is set to "+value)
		}
	}
	return tags, lines
}
