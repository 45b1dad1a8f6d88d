package install_test

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/harness/awstest"
)

const estate = `
Roles: [{Arn: "arn:aws:iam::111122223333:role/Reader"}]
Resources:
- {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, Tags: {Env: prod, Path: /prod}}}
- {Type: AWS::SecretsManager::Secret, Properties: {Name: prod}}
- {Type: AWS::SSM::Parameter, Properties: {Name: /env, Value: prod}}
- {Type: AWS::SSM::Parameter, Properties: {Name: /prod/size, Value: "1"}}
- {Type: AWS::SSM::Parameter, Properties: {Name: /vpc-0a/size, Value: "2"}}
- {Type: AWS::SSM::Parameter, Properties: {Name: /111122223333/size, Value: "3"}}
- {Type: AWS::SSM::Parameter, Properties: {Name: /pointer, Value: /prod/size}}
- {Type: AWS::SSM::Parameter, Properties: {Name: flat, Value: "4"}}
`

const storedEnv = `Parameters: {Env: {Type: "AWS::SSM::Parameter::Value<String>", Default: /env}}` + "\n"

func TestTheCommandOfADenialMendsIt(t *testing.T) {
	server := awstest.Serve(t, estate)
	const env, vpc = "Parameters: {Env: {Type: String, Default: dev}}\n", "  Vpc: {Type: Lookup::EC2::VPC}\n"
	size := func(properties string) string { return using("SSM::Parameter", properties, "Value") }
	byRole := "Transform: DataLookup\nResources:\n" +
		"  Vpc: {Type: Lookup::EC2::VPC, Properties: {RoleArn: !Sub 'arn:aws:iam::${AWS::AccountId}:role/Reader'}}\n" +
		"  Group: {Type: AWS::EC2::SecurityGroup, Properties: {GroupDescription: x, VpcId: !Ref Vpc}}\n"
	// Each role starts with what another template needs. The fake judges an assumed role of this account by the same policy.
	start := "--only --for " + writeFile(t, using("EC2::VPC", "{}", "VpcId"))
	for _, c := range []struct{ name, template, parameters string }{
		{"a name from a parameter", env + size("{Identifier: !Sub '/${Env}/size'}"), `{"Env": "prod"}`},
		{"a pattern from a parameter", env + size("{Match: {Name: {Like: !Sub '/${Env}/*'}}}"), `{"Env": "prod"}`},
		{"a secret from a parameter", env + using("SecretsManager::Secret", "{Identifier: !Ref Env}", "Arn"), `{"Env": "prod"}`},
		{"a name from a lookup", size("{Identifier: !Sub '/${Vpc}/size'}") + vpc, "{}"},
		{"a name from the account", size("{Identifier: !Sub '/${AWS::AccountId}/size'}"), "{}"},
		{"a role from the account", byRole, "{}"},
		{"an SSM type by name", storedEnv + size("{Identifier: !Sub '/${Env}/size'}"), `{"Env": "/env"}`},
		{"an SSM type by value", storedEnv + size("{Identifier: !Sub '/${Env}/size'}"), `{"Env": "prod"}`},
		{"an output, which a parent may build on", "Transform: DataLookup\nOutputs: {Id: {Value: !Ref Vpc}}\nResources:\n  Topic: {Type: AWS::SNS::Topic}\n" + vpc, "{}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			path, flags, last := writeFile(t, c.template), start, ""
			for {
				failure := transformWith(t, server, roleOf(t, flags), c.template, c.parameters).ErrorMessage
				if failure == "" {
					break
				}
				line, _, _ := strings.Cut(failure, "\n")
				_, command, found := strings.Cut(strings.TrimSuffix(line, "."), "Run datalookup install ")
				if !found || failure == last {
					t.Fatalf("after %s: %s", flags, failure)
				}
				flags, last = flags+" "+strings.NewReplacer("TEMPLATE", path, "'", "").Replace(command), failure
			}
			if last == "" {
				t.Error("nothing was denied")
			}
		})
	}
}

func TestADenialsCommandQuotesForTheShellAndShowsNoStoredValue(t *testing.T) {
	server, role := awstest.Serve(t, estate), roleOf(t, "--allow-parameter /pointer")
	pointed := using("SSM::Parameter", "{Identifier: !GetAtt Pointer.Value}", "Value") + "  Pointer: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /pointer}}\n"
	if got := transform(t, server, role, pointed); !strings.HasSuffix(got, " --allow-parameter PATH") || strings.Contains(got, "/prod/size") {
		t.Errorf("got %s", got)
	}
	tagged := "Parameters: {Team: {Type: String}, Unused: {Type: String}}\n" + using("Kinesis::Stream", "{Tags: {Team: !Ref Team}}", "Arn")
	got := transformWith(t, server, role[1:], tagged, `{"Team": "Jo's $(team)", "Unused": "x"}`).ErrorMessage
	if want := ` --region eu-west-1 -p 'Team=Jo'\''s $(team)'`; !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want ...%s", got, want)
	}
}

func TestAParameterOfAnSSMTypeThatArrivesAsItsValue(t *testing.T) {
	server := awstest.Serve(t, estate)
	for _, c := range []struct{ tag, given, failure string }{
		{"Env", "prod", ""},
		{"Path", "/prod", ""},
		{"Env", "/pointer", "could be an SSM parameter's name or its value"},
		{"Env", "pointer", "could be an SSM parameter's name or its value"},
		{"Env", "/flat", "could be an SSM parameter's name or its value"},
		{"Env", "arn:aws:ssm:eu-west-1:444455556666:parameter/env", "It: parameter Env "},
	} {
		text := storedEnv + using("EC2::VPC", "{Tags: {"+c.tag+": !Ref Env}}", "VpcId")
		for _, flags := range []string{"", "--only --for " + writeFile(t, text)} {
			got := transformWith(t, server, roleOf(t, flags), text, `{"Env": "`+c.given+`"}`)
			if !strings.Contains(got.ErrorMessage, c.failure) || c.failure == "" && !strings.Contains(string(got.Fragment), "vpc-0a") {
				t.Errorf("%s with %q: got %q, want %q", c.given, flags, got.ErrorMessage, c.failure)
			}
		}
	}
}
