//go:build integration

package integration

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/tree"
)

// The template needs each way of holding a value: a rule on a list, and conditions on its order, an SSM type and the stack's name.
const heldTemplate = `Transform:
  - {Name: DataLookup, Parameters: {StackName: !Ref AWS::StackName, Keep: Never}}
  - AWS::Serverless-2016-10-31
Parameters:
  Names: {Type: CommaDelimitedList, Default: "a, b"}
  Suffix: {Type: "AWS::SSM::Parameter::Value<String>", Default: /suffix}
Resources:
  Vpc:
    Type: Lookup::EC2::VPC
    Properties: {Tags: {Name: !Join ["-", [!Ref AWS::StackName, !Select [0, !Ref Names], !Ref Suffix]]}}
  Table:
    Type: AWS::Serverless::SimpleTable
    Properties: {Tags: {Vpc: !Ref Vpc}}
`

const heldSnapshot = `Version: 1
Account: "111122223333"
Region: eu-west-1
Listings:
  - {Type: AWS::EC2::VPC, Resources: [{Identifier: vpc-0a, Properties: {VpcId: vpc-0a, Tags: [{Key: Name, Value: shop-a-1}]}}]}
  - {Type: AWS::SSM::Parameter, Resources: [{Identifier: /suffix, Properties: {Name: /suffix, Type: String, Value: "1"}}]}
`

func TestTheRuleLintsAndTranslates(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "AWS_DEFAULT_REGION="+region)
	text := sh.datalookup("render", writeFile(t, "t.yaml", heldTemplate), "--snapshot", writeFile(t, "snapshot.yaml", heldSnapshot), "--stack-name", "shop", "-p", "Names=a, b", "-p", "Suffix=/suffix", "--json")
	if got := strings.Count(text, `"AWS::CloudFormation::WaitConditionHandle"`); got != 3 {
		t.Fatalf("%d values are held by a condition, want 3:\n%s", got, text)
	}
	file := writeFile(t, "plain.json", text)
	sh.run("python", cfnLint("--", file)...)

	rendered := must(tree.ParseJSON([]byte(text)))
	translated := must(tree.ParseJSON([]byte(sh.run("python", "test/integration/testdata/translate.py", file))))
	for _, section := range []string{"Rules", "Conditions", "Resources"} {
		for _, f := range rendered.Get(section).Entries() {
			if got := translated.Get(section).Get(f.Key); f.Key != "Table" && !reflect.DeepEqual(unordered(f.Value), unordered(got)) {
				t.Errorf("SAM made %s of %s.%s", got.JSON(), section, f.Key)
			}
		}
	}
}

// unordered forgets the order of keys, which SAM does not keep.
func unordered(n *tree.Node) (value any) {
	_ = json.Unmarshal(n.JSON(), &value) // a node's JSON is valid
	return value
}
