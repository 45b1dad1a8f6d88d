package policy

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
)

func TestRoleTemplate(t *testing.T) {
	got, err := RoleTemplate(Policy{Account: "444455556666", RoleArns: []string{readerArn}, Actions: []string{"ec2:DescribeVpcs"}})
	if err != nil {
		t.Fatal(err)
	}
	harness.Golden(t, "testdata/role.json", string(got))
}

func TestRoleForTheMacrosOwnPolicyAssumesNoOther(t *testing.T) {
	got, err := RoleTemplate(Policy{RoleArns: []string{readerArn}, Actions: []string{"ec2:DescribeVpcs", "sts:AssumeRole"}})
	if text := string(got); err != nil || strings.Contains(text, "network") || !strings.Contains(text, `"Default": "DataLookupReader"`) {
		t.Errorf("got %v and\n%s", err, text)
	}
}

func TestRoleTemplateRefuses(t *testing.T) {
	for want, p := range map[string]Policy{
		"no lookup reads this account, so it needs no role": {RoleArns: []string{readerArn}, Actions: []string{"sts:AssumeRole"}},
		`"arn:aws:iam::444455556666:user/Ann" is not the ARN of a role`: {
			Account: "444455556666", RoleArns: []string{"arn:aws:iam::444455556666:user/Ann"}, Actions: []string{"ec2:DescribeVpcs"},
		},
	} {
		if _, err := RoleTemplate(p); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
