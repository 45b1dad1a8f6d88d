//go:build integration

package integration

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
)

// everyFeature is correct. It has functions in the place of values, a native-only type and its attribute.
const everyFeature = `
Transform:
  - {Name: DataLookup, Parameters: {StackName: !Ref AWS::StackName}}
Parameters:
  Mode: {Type: String, Default: Always}
Conditions:
  Keeps: !Equals [!Ref Mode, Always]
Resources:
  Images:
    Type: Lookup::EC2::Image
    Properties:
      Owners: self
      Match: {Architecture: !If [Keeps, arm64, x86_64], Tags.Team: web}
      Expect: !If [Keeps, OneOrMore, ZeroOrMore]
      SortBy: CreationDate
      Pick: Last
      OnePer: Architecture
      Limit: !If [Keeps, 2, !Ref AWS::NoValue]
      Keep: !Ref Mode
      Revision: 2027-01
  Jobs: {Type: Lookup::SQS::Queue, Properties: {Tags: {Team: web}}}
  Any: {Type: Lookup::Resource, Properties: {TypeName: AWS::SNS::Topic, Tags: {Team: web}, Search: TagIndex}}
  Queue:
    Type: AWS::SQS::Queue
    Properties:
      Tags: [{Key: a, Value: !GetAtt Images.0.ImageId}, {Key: b, Value: !Sub "${Jobs.Arn} ${Any}"}]
`

// mistake is everyFeature with one word changed.
func mistake(t *testing.T, right, wrong string) string {
	return writeFile(t, "wrong.yaml", strings.Replace(everyFeature, right, wrong, 1))
}

// withSchemas returns a shell in a folder that has the schemas where the shipped configuration expects them.
func withSchemas(t *testing.T, templates ...string) shell {
	sh := newShell(t).in(t.TempDir())
	sh.datalookup(append([]string{"schema", "--out", ".datalookup"}, templates...)...)
	return sh
}

func TestCfnLintKnowsLookups(t *testing.T) {
	t.Parallel()
	sh, right := withSchemas(t), writeFile(t, "right.yaml", everyFeature)
	configured := []string{"--config-file", harness.InCheckout("examples/.cfnlintrc.yaml"), "--template"}
	sh.datalookup("check", right)
	sh.run("python", cfnLint(slices.Concat(configured, exampleTemplates(t), []string{right})...)...)

	rules := map[string]string{
		mistake(t, "Lookup::SQS::Queue", "Lookup::SQS::Qeue"): "E3006:Resource type 'Lookup::SQS::Qeue'",
		mistake(t, "AWS::SQS::Queue", "AWS::SQS::Qeue"):       "E3006:Resource type 'AWS::SQS::Qeue'",
		mistake(t, "SortBy:", "SortBi:"):                      "E9701:A lookup has no property 'SortBi'. Did you mean 'SortBy'?",
		mistake(t, "Tags: [", "Tagz: ["):                      "E3002:",
	}
	for path := range rules {
		configured = append(configured, path)
	}
	found := sh.fail(2, "python", cfnLint(configured...)...)
	for path, want := range rules {
		if !slices.ContainsFunc(strings.Split(found, "\n"), func(line string) bool { return strings.HasPrefix(line, path) && strings.Contains(line, want) }) {
			t.Errorf("no %s in\n%s", want, found)
		}
	}
}

func TestMetadataQuietsCfnLintWithoutSchemas(t *testing.T) {
	t.Parallel()
	const (
		quiet = "Metadata: {cfn-lint: {config: {ignore_checks: [E3006]}}}"
		text  = `Transform: DataLookup
#template
Resources:
  Vpc:
    Type: Lookup::EC2::VPC
    #lookup
    Properties: {Tags: {Name: prod}}
  Group:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: !Sub Inside ${Vpc.CidrBlock}
      VpcId: !Ref Vpc
      SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: !GetAtt Vpc.CidrBlock}]
`
	)
	sh := newShell(t).in(t.TempDir())
	onLookup := strings.Replace(text, "#lookup", quiet, 1)
	quieted := []string{writeFile(t, "lookup.yaml", onLookup), writeFile(t, "template.yaml", strings.Replace(text, "#template", quiet, 1))}
	sh.datalookup(append([]string{"check", "--fail-on", "warning"}, quieted...)...)
	sh.run("python", cfnLint(append([]string{"--template"}, quieted...)...)...)

	found := sh.fail(2, "python", cfnLint("--template", writeFile(t, "loud.yaml", text), writeFile(t, "wrong.yaml", onLookup+"  Queue: {Type: AWS::SQS::Qeue}\n"))...)
	for _, want := range []string{"E3006:Resource type 'Lookup::EC2::VPC'", "E3006:Resource type 'AWS::SQS::Qeue'"} {
		if strings.Count(found, want) != 1 {
			t.Errorf("want %s once in\n%s", want, found)
		}
	}
}

// validate prints each error of each template, which it reads twice: with short forms as
// functions, and with their tags dropped, as an editor does.
const validate = `
import json, sys, jsonschema, yaml
from cfnlint.decode import cfn_yaml

class Untagged(yaml.SafeLoader): pass
Untagged.add_multi_constructor("!", lambda loader, _, node: getattr(loader, "construct_" + node.id)(node))

schema = json.load(open(sys.argv[1]))
jsonschema.Draft7Validator.check_schema(schema)
for path in sys.argv[2:]:
    for template in cfn_yaml.load(path), yaml.load(open(path), Untagged):
        for error in jsonschema.Draft7Validator(schema).iter_errors(template):
            print(error.json_path, error.message[:60])
`

func TestTheEditorsSchemaKnowsLookups(t *testing.T) {
	t.Parallel()
	right := append(exampleTemplates(t), writeFile(t, "right.yaml", everyFeature))
	errorsIn := func(sh shell, templates ...string) string {
		return sh.run("python", append([]string{"-c", validate, filepath.Join(".datalookup", "template.schema.json")}, templates...)...)
	}
	for _, sh := range []shell{withSchemas(t), withSchemas(t, right...)} {
		if found := errorsIn(sh, right...); found != "" {
			t.Errorf("correct templates are refused:\n%s", found)
		}
		found := errorsIn(sh,
			mistake(t, "Lookup::SQS::Queue", "Lookup::SQS::Qeue"), mistake(t, "AWS::SQS::Queue", "AWS::SQS::Qeue"),
			mistake(t, "SortBy:", "SortBi:"), mistake(t, "{Architecture:", "{Architektur:"),
			writeFile(t, "loop.yaml", `Resources: {"Fn::ForEach::A": [A, [a], {"Vpc${A}": {Type: Lookup::EC2::VPC, Properties: {Tgas: {}}}}]}`))
		for _, want := range []string{"Jobs.Type 'Lookup::SQS::Qeue'", "Queue.Type 'AWS::SQS::Qeue'", "Images.Properties 'SortBi'", "Match 'Architektur'", "'Tgas'"} {
			if strings.Count(found, want) != 2 {
				t.Errorf("want %s for both readings in\n%s", want, found)
			}
		}
	}
}
