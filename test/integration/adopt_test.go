//go:build integration

package integration

import (
	"os"
	"strings"
	"testing"
)

const exportingTemplate = `Resources:
  Vpc:
    Type: AWS::EC2::VPC
    Properties:
      CidrBlock: 10.7.0.0/16
      Tags: [{Key: Name, Value: prod}]
Outputs:
  VpcId:
    Value: !Ref Vpc
    Export: {Name: prod-VpcId}
  Cidr:
    Value: 10.7.0.0/16
    Export: {Name: prod-Cidr}
`

// moto cannot update a stack whose template names no format version.
const importingTemplate = `AWSTemplateFormatVersion: "2010-09-09"

Parameters:
  Env: {Type: String}

Resources:
  Group:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: shop
      VpcId: !ImportValue prod-VpcId  # the network team's
      SecurityGroupIngress:
        - IpProtocol: tcp
          FromPort: 443
          ToPort: 443
          CidrIp:
            Fn::ImportValue: !Sub ${Env}-Cidr
`

// TestAdoptStacksJoinedByExports takes the steps of docs/adopt.md.
func TestAdoptStacksJoinedByExports(t *testing.T) {
	t.Parallel()
	sh, _ := startMoto(t)
	group := func() string {
		return sh.run("aws", "ec2", "describe-security-groups", "--filters", "Name=description,Values=shop",
			"--query", "SecurityGroups[].[VpcId, IpPermissions[0].IpRanges[0].CidrIp]", "--output", "text")
	}
	shop := writeFile(t, "shop.yaml", importingTemplate)
	// moto neither exports nor imports in a stack that a change set creates.
	sh.run("aws", "cloudformation", "create-stack", "--stack-name", "network", "--template-body", exportingTemplate)
	sh.run("aws", "cloudformation", "create-stack", "--stack-name", "shop", "--template-body", importingTemplate, "--parameters", "ParameterKey=Env,ParameterValue=prod")
	before := group()
	if !strings.HasPrefix(before, "vpc-") || !strings.HasSuffix(before, "\t10.7.0.0/16\n") {
		t.Fatalf("the imports gave the group %q", before)
	}

	sh.datalookup("adopt", shop, "--stack", "shop", "--write")
	adopted := string(must(os.ReadFile(shop)))
	for _, want := range []string{"VpcId: !GetAtt NetworkStack.Outputs.VpcId  # the network team's\n", "Identifier: !Sub ${Env}-Cidr\n", "CidrIp: !GetAtt CidrExport.Value\n"} {
		if !strings.Contains(adopted, want) {
			t.Errorf("the adopted template lacks %q:\n%s", want, adopted)
		}
	}
	checkPlan := func() {
		if plan := sh.datalookup("plan", shop, "--stack", "shop"); plan != "Stack shop: no change\n" {
			t.Errorf("plan shows:\n%s", plan)
		}
	}
	checkPlan()

	rendered := writeFile(t, "plain.yaml", sh.datalookup("render", shop, "--stack", "shop", "-p", "Env=prod"))
	sh.run("aws", "cloudformation", "deploy", "--stack-name", "shop", "--template-file", rendered)
	if held := sh.run("aws", "cloudformation", "get-template", "--stack-name", "shop"); strings.Contains(held, "ImportValue") || !strings.Contains(held, "DataLookupKept") {
		t.Errorf("the stack does not hold the rendered template:\n%s", held)
	}
	if after := group(); after != before {
		t.Errorf("the group was %q, and is now %q", before, after)
	}
	checkPlan()
	if again := sh.datalookup("adopt", shop, "--stack", "shop"); again != "" {
		t.Errorf("a second adoption changes:\n%s", again)
	}
}
