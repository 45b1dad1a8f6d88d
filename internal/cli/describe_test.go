package cli

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
)

func TestDescribe(t *testing.T) {
	var all strings.Builder
	for _, args := range []string{
		"EC2::Subnet", "Lookup::EC2::InstanceTypeOffering --json", "AWS::IAM::Account", "Cognito::UserPoolClient AnalyticsConfiguration",
		"EC2::Subnt", "EC2::Subnet VpcID", "SecretsManager::Secret SecretString", "Acme::Shop::Thing", "CloudFormation::WaitCondition", "subnet", "Values",
	} {
		got := run("", append([]string{"describe"}, strings.Fields(args)...)...)
		if (got.code == exitDone) != (got.stderr == "") {
			t.Errorf("%s: %+v", args, got)
		}
		all.WriteString("$ datalookup describe " + args + "\n" + got.stdout + got.stderr + "\n")
	}
	harness.Golden(t, "testdata/describe.txt", all.String())
}

func TestDescribeListsTheTypes(t *testing.T) {
	text, asJSON := run("", "describe").stdout, run("", "describe", "--json").stdout
	if !strings.Contains(text, "\nLookup::EC2::VPC  (installed)\n") || !strings.Contains(text, "\nLookup::Kinesis::Stream\n") ||
		strings.Contains(text, "WaitCondition") || strings.Count(asJSON, `"Installed"`) != strings.Count(text, "\n") {
		t.Errorf("the list is wrong:\n%s", text)
	}
}

func TestCheckFailsOnAWarningIfAsked(t *testing.T) {
	const right = `
Transform: DataLookup
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: prod}}}
  Group: {Type: AWS::EC2::SecurityGroup, Properties: {GroupDescription: web, VpcId: !GetAtt Vpc.VpcId}}
`
	misspelt := strings.Replace(right, "Vpc.VpcId", "Vpc.VpcID", 1)
	for _, c := range []struct {
		template, flags string
		code            int
		says            string
	}{
		{right, "--fail-on warning", exitDone, "0 warnings"},
		{misspelt, "", exitDone, "Did you mean VpcId?"},
		{misspelt, "--fail-on error", exitDone, "Did you mean VpcId?"},
		{misspelt, "--fail-on warning", exitFailed, "Did you mean VpcId?"},
		{misspelt, "--fail-on warning --format sarif", exitFailed, `"level": "warning"`},
		{right, "--fail-on any", exitUsage, `--fail-on is error or warning, not "any"`},
	} {
		got := run(c.template, append([]string{"check", "-"}, strings.Fields(c.flags)...)...)
		if got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.says) {
			t.Errorf("%q: got %+v, want %d and %q", c.flags, got, c.code, c.says)
		}
	}
}
