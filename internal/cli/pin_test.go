package cli

import (
	"strings"
	"testing"
)

// What preview says to paste passes today, silences the warning, and stops another answer.
func TestPastedAssertPinsTheAnswer(t *testing.T) {
	const (
		one     = "\n  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-01, CidrBlock: 10.0.1.0/24}}"
		moved   = "\n  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-01, CidrBlock: 10.0.9.0/24}}"
		two     = "\n  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-02, CidrBlock: 10.0.2.0/24}}"
		three   = "\n  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-03, CidrBlock: 10.0.2.0/24}}"
		nothing = " []"
		failing = "It: Assert fails"
	)
	for _, c := range []struct{ name, properties, use, today, later, failure string }{
		{"another resource", "SortBy: SubnetId", "!Ref It", one, two, failing},
		{"another value", "SortBy: SubnetId", "!GetAtt It.CidrBlock", one, moved, failing},
		{"another member", "Expect: OneOrMore", "!Join ['', !Ref It]", one + two, one + three, failing},
		{"a member's other value", "Expect: OneOrMore", "!Join ['', !GetAtt It.CidrBlock]", one + two, moved + two, failing},
		{"a picked member's other value", "Expect: OneOrMore", "!GetAtt It.0.CidrBlock", one + two, moved + two, failing},
		{"a computed attribute's other value", "Attributes: {Block: CidrBlock}", "!GetAtt It.Block", one, moved, failing},
		{"a member is gone", "Expect: OneOrMore", "!Join ['', !Ref It]", one + two, one, "expected 2"},
		{"it is gone", "Expect: ZeroOrOne", "!Ref It", one, nothing, "It: no AWS::EC2::Subnet"},
		{"it appears", "Expect: ZeroOrOne", "!Ref It", nothing, one, failing},
	} {
		t.Run(c.name, func(t *testing.T) {
			template := "Transform: {Name: DataLookup, Parameters: {Keep: Never}}\nResources:\n" +
				"  Table: {Type: AWS::DynamoDB::Table, Properties: {TableName: " + c.use + "}}\n" +
				"  It:\n    Type: Lookup::EC2::Subnet\n    Properties:\n"
			own := "      " + c.properties + "\n"
			serve(t, "Resources:"+c.today)
			got := run(template+own, "preview", "-")
			_, pin, warned := strings.Cut(got.stdout, "Properties.\n\n")
			if !warned {
				t.Fatalf("no warning: %+v", got)
			}
			if !strings.Contains(pin, "Expect:") {
				pin += own
			}
			if got = run(template+pin, "preview", "-"); got.code != exitDone || strings.Contains(got.stdout, "warning") {
				t.Fatalf("with\n%s\ngot %+v", pin, got)
			}
			serve(t, "Resources:"+c.later)
			if got = run(template+pin, "preview", "-"); got.code != exitFailed || !strings.Contains(got.stderr, c.failure) {
				t.Errorf("with\n%s\ngot %+v, want a failure with %q", pin, got, c.failure)
			}
		})
	}
}
