package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/catalog"
)

const policyWorld = `
Roles: [{Arn: "arn:aws:iam::111122223333:role/reader"}]
Resources:
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, CidrBlock: 10.0.0.0/16, EnableDnsSupport: true, Tags: {Name: prod}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-0a, VpcId: vpc-0a, AvailabilityZone: a}}
  - {Type: AWS::EC2::SecurityGroup, Properties: {Id: sg-0a, GroupId: sg-0a, GroupName: web}}
  - {Type: AWS::EC2::Image, Properties: {ImageId: ami-0a, Name: base, OwnerId: "111122223333"}}
  - {Type: AWS::KMS::Key, Properties: {KeyId: 1234abcd-12ab-34cd-56ef-1234567890ab, Description: data, Tags: {Name: data}}}
  - {Type: AWS::KMS::Alias, Properties: {AliasName: alias/data, TargetKeyId: 1234abcd-12ab-34cd-56ef-1234567890ab}}
  - {Type: AWS::Route53::HostedZone, Properties: {Id: Z1, Name: example.com., NameServers: [ns1], HostedZoneTags: {Name: main}}}
  - Type: AWS::CertificateManager::Certificate
    Identifier: arn:aws:acm:eu-west-1:111122223333:certificate/1234abcd-12ab-34cd-56ef-1234567890ab
    Properties: {DomainName: example.com, Status: ISSUED, SubjectAlternativeNames: [MANY example.com], Tags: {Name: main}}
  - Type: AWS::SecretsManager::Secret
    Properties: {Id: "arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-AbCdEf", Name: db, Tags: {Name: db}}
  - {Type: AWS::SNS::Topic, Properties: {TopicName: alerts, Tags: {Name: alerts}}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /name, Type: String, Value: prod}}
  - {Type: AWS::IAM::Role, Properties: {RoleName: deploy, Arn: "arn:role"}}
`

// With all else denied the lookup gives the same answer, and with any one action of the policy denied too it does not.
func TestPolicySufficesAndIsLeast(t *testing.T) {
	for _, c := range []struct{ kind, properties, use string }{
		{"EC2::VPC", "{Tags: {Name: prod}}", "${It.CidrBlock}"},
		{"EC2::VPC", "{Identifier: vpc-0a}", "${It.EnableDnsSupport}"},
		{"EC2::VPC", "{Tags: {Name: !Ref Stored}}", "${It}"},
		{"EC2::VPC", `{RoleArn: "arn:aws:iam::111122223333:role/reader"}`, "${It}"},
		{"EC2::Subnet", "{Match: {VpcId: vpc-0a}, SortBy: AvailabilityZone, Expect: OneOrMore}", "${It.0.AvailabilityZone}"},
		{"EC2::SecurityGroup", "{Match: {GroupName: web}}", "${It}"},
		{"EC2::Image", "{Owners: [self], Match: {Name: base}}", "${It}"},
		{"KMS::Key", "{Identifier: alias/data}", "${It.Arn}"},
		{"KMS::Key", "{Tags: {Name: data}}", "${It}"},
		{"KMS::Key", "{Match: {Description: data}}", "${It}"},
		{"Route53::HostedZone", "{Match: {Name: example.com}}", "${It}"},
		{"Route53::HostedZone", "{Tags: {Name: main}}", "${It.NameServers.0}"},
		{"CertificateManager::Certificate", "{Match: {DomainName: example.com}}", "${It}"},
		{"CertificateManager::Certificate", "{Tags: {Name: main}, Match: {SubjectAlternativeNames: {Covers: example.com}}}", "${It}"},
		{"SecretsManager::Secret", "{Identifier: db}", "${It}"},
		{"SecretsManager::Secret", "{Tags: {Name: db}}", "${It}"},
		{"SNS::Topic", "{Match: {TopicArn: {Like: 'arn:*'}}}", "${It}"},
		{"SNS::Topic", "{Tags: {Name: alerts}}", "${It}"},
		{"SNS::Topic", `{Where: "TopicName == 'alerts'"}`, "${It.Tags.Name}"},
		{"SSM::Parameter", "{Identifier: !Ref Name}", "${It.Value}"},
		{"IAM::Role", "{Match: {RoleName: deploy}}", "${It.Arn}"},
		{"IAM::Role", "{Match: {RoleName: {Like: dep*}}, Assert: {Arn: 'arn:role'}}", "${It}"},
	} {
		t.Run(c.kind+c.properties, func(t *testing.T) {
			template := fmt.Sprintf(`
Transform: DataLookup
Parameters:
  Name: {Type: String}
  Stored: {Type: "AWS::SSM::Parameter::Value<String>", Default: /name}
Resources:
  It: {Type: "Lookup::%s", Properties: %s}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Sub "%s"}}`, c.kind, c.properties, c.use)
			render := func(denied ...string) outcome {
				// ACM's listing holds only the first hundred names of a certificate.
				serve(t, strings.Replace(policyWorld, "MANY", strings.Repeat("other.example,", 100), 1), denied...)
				return run(template, "render", "-", "-p", "Name=/name")
			}
			want := render()
			if want.code != exitDone {
				t.Fatal(want.stderr)
			}
			granted := grantedActions(t, template)
			others := slices.DeleteFunc(everyAction("AWS::"+c.kind), func(action string) bool { return slices.Contains(granted, action) })
			if got := render(others...); got != want {
				t.Errorf("%v is too little: %s", granted, got.stderr)
			}
			for _, action := range granted {
				if strings.HasPrefix(action, "route53:ListHostedZones") {
					continue // a search by name can do with either listing
				}
				if action == "ssm:DescribeParameters" && strings.Contains(c.properties, "Stored") {
					continue // only the macro needs it, where it may have been given the stored value
				}
				if render(append(slices.Clone(others), action)...) == want {
					t.Errorf("%s is not needed", action)
				}
			}
		})
	}
}

func grantedActions(t *testing.T, template string) (actions []string) {
	t.Helper()
	got := run(template, "policy", "-", "--json")
	var result struct {
		Policies []struct {
			Policy struct{ Statement []struct{ Action []string } }
		}
	}
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil {
		t.Fatal(err, got.stderr)
	}
	for _, p := range result.Policies {
		for _, statement := range p.Policy.Statement {
			actions = append(actions, statement.Action...)
		}
	}
	return actions
}

// everyAction returns all that the fake serves, and all that it makes a type's handlers ask for.
func everyAction(typeName string) []string {
	actions := strings.Fields(`cloudformation:ListResources cloudformation:GetResource cloudformation:DescribeType sts:AssumeRole
		ec2:DescribeVpcs ec2:DescribeSubnets ec2:DescribeSecurityGroups ec2:DescribeImages
		acm:ListCertificates acm:DescribeCertificate acm:ListTagsForCertificate
		route53:ListHostedZones route53:ListHostedZonesByName route53:GetHostedZone route53:ListTagsForResource
		secretsmanager:ListSecrets secretsmanager:DescribeSecret kms:ListKeys kms:DescribeKey kms:ListResourceTags`)
	for _, name := range []string{typeName, "AWS::SSM::Parameter"} {
		facts, _ := catalog.Find(name)
		actions = slices.Concat(actions, facts.ReadActions, facts.ListActions)
	}
	return actions
}

// Without the value, it cannot be told whether Match fixes the identifier.
func TestPolicyCoversEitherSearchForAnUnknownInput(t *testing.T) {
	serve(t, "")
	const template = `
Transform: DataLookup
Parameters:
  Id: {Type: String}
Resources:
  It: {Type: Lookup::Route53::HostedZone, Properties: {Match: {Id: !Ref Id}}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Ref It}}`
	if got, want := grantedActions(t, template), []string{"route53:GetHostedZone", "route53:ListHostedZones", "route53:ListHostedZonesByName"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
