package adopt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/adopt"
	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/template/edit"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

const estate = `
Resources:
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0000000a, CidrBlock: 10.0.0.0/16, Tags: {Name: prod}}}
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0000000b, CidrBlock: 10.1.0.0/16, Tags: {Name: twin}}}
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0000000c, CidrBlock: 10.2.0.0/16, Tags: {Name: twin}}}
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0000000d, CidrBlock: 10.2.0.0/16, Tags: {Name: twin}}}
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0000000e, CidrBlock: 10.3.0.0/16, Tags: {Name: "{{resolve:ssm:x}}"}}}
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0000000f, CidrBlock: 10.4.0.0/16, Tags: {Name: own}}}
Stacks:
  - {Name: network, Exports: {vpc: vpc-0000000a, cidr: 10.0.0.0/16}}
  - {Name: shop, Template: {Resources: {Vpc: {Type: AWS::EC2::VPC}}}, Resources: {Vpc: vpc-0000000f}}
`

// using returns a template in which one property has a value.
func using(value string) string {
	return "Resources:\n  Table:\n    Type: AWS::EC2::RouteTable\n    Properties:\n      VpcId: " + value + "  # stays\n"
}

func walk(t *testing.T, fake *fakeaws.Server, text string) *project.Stack {
	t.Helper()
	file, err := project.Read("t.yaml", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	top, err := project.Walk(t.Context(), file, project.Options{Source: source.New(fake.Config(), ""), Region: fakeaws.DefaultRegion, StackName: "shop"})
	if err != nil {
		t.Fatal(err)
	}
	return top
}

func rewrite(t *testing.T, fake *fakeaws.Server, text string, parameters ...string) (*adopt.Result, error) {
	t.Helper()
	editor, err := edit.New("t.yaml", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	deployed, err := stack.New(fake.Config()).Stack(t.Context(), "shop")
	if err != nil {
		t.Fatal(err)
	}
	return adopt.Rewrite(t.Context(), adopt.Input{
		Editor: editor, Stacks: []adopt.Deployment{{Today: walk(t, fake, text), Deployed: deployed}}, Source: source.New(fake.Config(), ""), Parameters: parameters,
	})
}

func shopID(t *testing.T, fake *fakeaws.Server) string {
	t.Helper()
	deployed, err := stack.New(fake.Config()).Stack(t.Context(), "shop")
	if err != nil {
		t.Fatal(err)
	}
	return deployed.ID
}

func mustRewrite(t *testing.T, fake *fakeaws.Server, text string, parameters ...string) *adopt.Result {
	t.Helper()
	result, err := rewrite(t, fake, text, parameters...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestThePlainestFilterThatMatchesOneResourceIsChosen(t *testing.T) {
	fake := awstest.Serve(t, estate)
	for value, want := range map[string]string{
		"vpc-0000000a":      `{"Tags":{"Name":"prod"}}`,
		"vpc-0000000b":      `{"Tags":{"Name":"twin"},"Match":{"CidrBlock":"10.1.0.0/16"}}`,
		"vpc-0000000e":      `{"Match":{"CidrBlock":"10.3.0.0/16"}}`, // its tag must not become a dynamic reference
		"!ImportValue vpc":  `{"Tags":{"Name":"prod"}}`,
		"!ImportValue cidr": `{"Identifier":"cidr"}`,
	} {
		result := mustRewrite(t, fake, using(value))
		if len(result.Adopted) != 1 || result.Adopted[0].Line != 5 {
			t.Fatalf("%s: adopted %v, left %v", value, result.Adopted, result.Left)
		}
		after := walk(t, fake, string(result.Edits[0].Text))
		document, _ := template.Read("t.yaml", strings.NewReader(string(result.Edits[0].Text)))
		if got := string(document.Root.Get("Resources").Get(result.Adopted[0].Lookup).Get("Properties").JSON()); got != want {
			t.Errorf("%s: got %s, want %s", value, got, want)
		}
		if findings := result.Check(shopID(t, fake), after); len(findings) > 0 || !strings.HasSuffix(string(result.Edits[0].Text), "  # stays\n") {
			t.Errorf("%s: %v\n%s", value, findings, result.Edits[0].Text)
		}
	}
}

func TestWhatStaysIsExplained(t *testing.T) {
	fake := awstest.Serve(t, estate)
	for value, want := range map[string]string{
		"vpc-0000000c":                       "only its ID tells it from others",
		"vpc-0000000f":                       "this stack created it",
		"vpc-00000000":                       "there is no such EC2::VPC in 111122223333/eu-west-1",
		"arn:aws:iam::444455556666:role/app": "it belongs to account 444455556666",
		"!ImportValue absent":                "there is no such export in eu-west-1",
		`"{{resolve:ssm:/vpc-0000000a/x}}"`:  "it is in a dynamic reference",
		`"${literal} vpc-0000000a"`:          "Fn::Sub would take for a variable",
	} {
		result := mustRewrite(t, fake, using(value))
		if len(result.Edits) > 0 || len(result.Left) != 1 || !strings.Contains(result.Left[0].Reason, want) {
			t.Errorf("%s: left %v, want %q and no edit", value, result.Left, want)
		}
	}
}

func TestAnExportIsFreedOnlyIfNothingReadsIt(t *testing.T) {
	fake := awstest.Serve(t, estate)
	for value, want := range map[string]string{
		"[!ImportValue vpc, !ImportValue cidr]":                   "[vpc] [cidr]",
		"[!ImportValue vpc, !Transform {Name: !ImportValue vpc}]": "[] []",
	} {
		result := mustRewrite(t, fake, using(value))
		if got := fmt.Sprint(result.FreedExports, result.LookedUpExports); got != want {
			t.Errorf("%s: freed and looked up are %s, want %s", value, got, want)
		}
	}
}

func TestCheckFindsALookupThatGivesAnotherValue(t *testing.T) {
	result := mustRewrite(t, awstest.Serve(t, estate), using("vpc-0000000a"))
	moved := awstest.Serve(t, strings.ReplaceAll(estate, "vpc-0000000a", "vpc-00000009"))
	const want = "t.yaml: ProdVpc: this lookup would give vpc-00000009 in place of vpc-0000000a."
	if got := result.Check(shopID(t, moved), walk(t, moved, string(result.Edits[0].Text))).Error(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAParameterBecomesALookupOfItsName(t *testing.T) {
	fake := awstest.Serve(t, estate)
	declaring := func(fields string) string {
		return "Parameters:\n  Net: {Type: String, " + fields + "}\n" + using("!Ref Net")
	}
	text := string(mustRewrite(t, fake, declaring("Default: vpc-0000000a"), "Net").Edits[0].Text)
	if strings.Contains(text, "Default") || !strings.Contains(text, "  Net:\n    Type: Lookup::EC2::VPC\n") || !strings.Contains(text, "VpcId: !Ref Net") {
		t.Errorf("got\n%s", text)
	}
	for fields, want := range map[string]string{
		"Default: vpc-0000000a, NoEcho: true": "it is NoEcho",
		"Default: prod":                       `"prod" is not an ID or an ARN`,
		"Default: vpc-0000000c":               "vpc-0000000c stays, as only its ID tells it from others",
	} {
		if _, err := rewrite(t, fake, declaring(fields), "Net"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", fields, err, want)
		}
	}
}
