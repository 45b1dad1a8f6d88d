package macro_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

func TestAnswersHoldAcrossAChangeOfMacro(t *testing.T) {
	for _, names := range [][2]string{{"DataLookup", "DataLookupShop"}, {"DataLookupShop", "DataLookup"}} {
		under := func(name, settings string) string {
			return "Transform: {Name: " + name + ", Parameters: {" + settings + "}}\n" + withVpc("", group, note)
		}
		p := &pipeline{t: t, account: network("vpc-0a")}
		p.gives(under(names[0], ""), `"vpc-0a"`)
		if p.deploys(under(names[1], "")).stored {
			t.Errorf("going from %s to %s changed the stack", names[0], names[1])
		}
		p.account = network("vpc-0b")
		for _, settings := range []string{"", "StackName: shop"} {
			p.stops(under(names[1], settings), "That would replace Group. To stay on vpc-0a, write: Transform: [{Name: "+names[1]+", Parameters:")
		}
		p.stops(under(names[1], "Keep: Always"), "Write Transform: [{Name: "+names[1]+", Parameters:")
		p.gives(under(names[1], "StackName: shop, Keep: IfReplacing"), `"vpc-0a"`)
		p.gives(under(names[0], "StackName: shop, Keep: IfReplacing"), `"vpc-0a"`)
	}
}

func TestAdviceUsesTheNameInTheEvent(t *testing.T) {
	handler := &macro.Handler{Config: awstest.Serve(t, twoAccounts).Config()}
	for template, want := range map[string]string{
		"Snippet: 1": "Name DataLookupShop in the top-level Transform",
		"Resources: {Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: !Ref AWS::StackName}}}}": "Write Transform: [{Name: DataLookupShop, ",
	} {
		if got := invoke(ownAccount(t), t, handler, eventFrom(t, "DataLookupShop", "", template)).ErrorMessage; !strings.Contains(got, want) {
			t.Errorf("got %q, want it to hold %q", got, want)
		}
	}
}

// A macro is not told of the others in Transform, so only the commands can refuse a second.
func TestASecondMacroChangesNothing(t *testing.T) {
	handler := &macro.Handler{Config: awstest.Serve(t, network("vpc-0a")).Config()}
	first := invoke(ownAccount(t), t, handler, eventFrom(t, "DataLookupShop", "", withVpc("", group)))
	second := invoke(ownAccount(t), t, handler, eventFrom(t, "DataLookup", "", string(first.Fragment)))
	if second.Status != macro.Success || !strings.Contains(string(first.Fragment), "vpc-0a") || string(second.Fragment) != string(first.Fragment) {
		t.Errorf("%s became %s %s", first.Fragment, second.Fragment, second.ErrorMessage)
	}
}

func TestEveryDenialEndsWithTheCommandThatMendsIt(t *testing.T) {
	const (
		stacks    = "The macro's role needs that, in any permissions boundary too. "
		follow    = "To follow the answer wherever it goes, set Keep: Never. "
		parameter = "The macro reads only AWS's public parameters and those in its ParameterPaths. "
	)
	lookup := func(kind, properties string) string {
		return "Resources:\n  L: {Type: Lookup::" + kind + ", Properties: {" + properties + "}}\n  Topic: {Type: AWS::SNS::Topic}"
	}
	far := "Region: us-east-2, RoleArn: " + readerRole
	for _, c := range []struct{ deny, settings, template, want string }{
		// The command names the macro's region, wherever the lookup looks.
		{"ec2:DescribeVpcs", "", lookup("EC2::VPC", "Region: us-east-2"), "Allow it for arn:aws:iam::111122223333:user/tester. INSTALL"},
		{"cloudformation:ListResources", "", lookup("Kinesis::Stream", ""), "Allow it for arn:aws:iam::111122223333:user/tester. INSTALL"},
		{"ssm:GetParameters", "", lookup("SSM::Parameter", "Identifier: /shop/word"), parameter + "INSTALL --allow-parameter /shop/word"},
		{"ssm:GetParameters", "", lookup("SSM::Parameter", "Match: {Name: {Like: /shop/*}, Value: x}"), parameter + "INSTALL --allow-parameter '/shop/*'"},
		{"ssm:GetParameters", "", lookup("SSM::Parameter", "Match: {Value: x}"), parameter + "INSTALL --allow-parameter PATH"},
		{"sts:AssumeRole", "", lookup("EC2::VPC", far), "it must be among the macro's AssumableRoleArns. INSTALL --allow-role " + readerRole},
		{"ec2:DescribeVpcs", "", lookup("EC2::VPC", far), "Allow it for " + readerRole + ", or deploy that role anew with all that the template needs. " +
			"Run datalookup policy TEMPLATE --role --account 444455556666"},
		{"cloudformation:DescribeStacks", "", withVpc("", group), stacks + "To have only its own stack read, pass StackName: !Ref AWS::StackName. " + follow + "INSTALL"},
		{"cloudformation:GetTemplate", "", withVpc("", group), stacks + "To have only its own stack read, pass StackName: !Ref AWS::StackName. " + follow + "INSTALL"},
		{"cloudformation:DescribeStacks", "StackName: shop", withVpc("", group), stacks + follow + "INSTALL"},
		{"cloudformation:GetTemplate", "StackName: shop", withVpc("", group), stacks + follow + "INSTALL"},
		{"cloudformation:DescribeStacks", "StackName: shop", withVpc("Keep: Always", group), stacks + "INSTALL"},
		{"cloudformation:GetTemplate", "StackName: shop", withVpc("Keep: Always", group), stacks + "INSTALL"},
	} {
		p := &pipeline{t: t, account: network("vpc-0a")}
		p.deploys(withVpc("", group))
		p.account = fmt.Sprintf("Deny: [%s]\nRoles: [{Arn: %q}]\n%s- {Type: AWS::SSM::Parameter, Properties: {Name: /shop/word, Type: String, Value: x}}", c.deny, readerRole, network("vpc-0b"))
		for name, flag := range map[string]string{"DataLookup": "", "DataLookupShop": " --name DataLookupShop"} {
			got := p.deploy("Transform: {Name: " + name + ", Parameters: {" + c.settings + "}}\n" + c.template).failure
			want := strings.Replace(c.want, "INSTALL", "Run datalookup install"+flag+" --for TEMPLATE --region eu-west-1", 1) + "."
			if !strings.Contains(got, c.deny) || !strings.HasSuffix(got, want) {
				t.Errorf("without %s:\ngot  %s\nwant ...%s", c.deny, got, want)
			}
		}
	}
}
