package cli

import (
	"strings"
	"testing"
)

func TestWarnsOfATemplateThatMustComeFromS3(t *testing.T) {
	serve(t, "Resources: [{Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a}}]")
	padded := func(bytes int) string {
		return `Transform: DataLookup
Resources:
  Vpc: {Type: Lookup::EC2::VPC}
  Topic: {Type: AWS::SNS::Topic, Metadata: {Vpc: !Ref Vpc, Padding: ` + strings.Repeat("x", bytes) + "}}"
	}
	if got := run(padded(50_000), "render", "-"); got.code != exitDone || got.stderr != "" {
		t.Errorf("a small template gave %d and %q", got.code, got.stderr)
	}
	got := run(padded(51_200), "preview", "-", "--json")
	if got.code != exitDone || !strings.Contains(got.stderr, "takes more than 51,200 only from S3") || !strings.Contains(got.stdout, `"Code": "too-large"`) {
		t.Errorf("a large template gave %d, %q and %s", got.code, got.stderr, got.stdout)
	}
}
