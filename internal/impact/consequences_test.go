package impact_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/intrinsics"
)

func TestHarms(t *testing.T) {
	const lookups = "Resources:\n  A: {Type: Lookup::EC2::VPC}\n"
	for name, c := range map[string]struct{ template, want string }{
		"a property that replaces": {`  R: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref A}}`, "A"},
		"a property that updates":  {`  R: {Type: AWS::ElasticLoadBalancingV2::Listener, Properties: {Certificates: [{CertificateArn: !Ref A}]}}`, ""},
		"a property that may":      {`  R: {Type: AWS::EC2::Instance, Properties: {UserData: {Fn::Base64: !Sub "x ${A.CidrBlock}"}}}`, "A"},
		"a property that is new":   {`  R: {Type: AWS::SNS::Topic, Properties: {NewerThanTheCatalog: !Ref A}}`, "A"},
		"an output and metadata":   {"  R: {Type: AWS::SNS::Topic, Metadata: {X: !Ref A}}\nOutputs: {O: {Value: !Ref A}}", ""},
		"a nested stack":           {`  R: {Type: AWS::CloudFormation::Stack, Properties: {Parameters: {P: !Ref A}}}`, "A"},
		"a custom resource":        {`  R: {Type: Custom::Thing, Properties: {P: !Ref A}}`, "A"},
		"SAM":                      {`  R: {Type: AWS::Serverless::Function, Properties: {FunctionName: !Ref A}}`, "A"},
		"SAM's globals":            {"  R: {Type: AWS::Serverless::Function}\nGlobals: {Function: {RolePath: !Ref A}}", "A"},
		"a version that an update makes": {`  T: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {ImageId: !Ref A}}}
  R: {Type: AWS::EC2::Instance, Properties: {LaunchTemplate: {Version: !GetAtt T.LatestVersionNumber}}}`, "A"},
		"a revision in a Ref": {`  J: {Type: AWS::Batch::JobDefinition, Properties: {ContainerProperties: {Image: !Ref A}}}
  R: {Type: AWS::SNS::Topic, Properties: {TopicName: !Ref J}}`, "A"},
		"a value that a resource hands on": {`  P: {Type: AWS::SSM::Parameter, Properties: {Value: !Ref A}}
  R: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Sub "${P.Value}"}}`, "A"},
		"an identifier that an update leaves": {`  L: {Type: AWS::ElasticLoadBalancingV2::Listener, Properties: {Certificates: [{CertificateArn: !Ref A}]}}
  R: {Type: AWS::ElasticLoadBalancingV2::ListenerRule, Properties: {ListenerArn: !Ref L}}
  S: {Type: AWS::ElasticLoadBalancingV2::ListenerRule, Properties: {ListenerArn: !GetAtt L.ListenerArn}}`, ""},
		"a port that an update moves": {`  D: {Type: AWS::RDS::DBCluster, Properties: {Port: !Ref A}}
  R: {Type: AWS::EC2::SecurityGroupIngress, Properties: {FromPort: !GetAtt D.Endpoint.Port}}`, "A"},
		"a dynamic reference to a parameter": {`  P: {Type: AWS::SSM::Parameter, Properties: {Value: !Ref A}}
  R: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Sub "{{resolve:ssm:${P}}}"}}`, "A"},
		"a parameter's name": {`  P: {Type: AWS::SSM::Parameter, Properties: {Value: !Ref A}}
  R: {Type: AWS::SNS::Topic, Properties: {TopicName: !Sub "for-${P}"}}`, ""},
		"a group's launch template": {`  T: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {ImageId: !Ref A}}}
  R: {Type: AWS::AutoScaling::AutoScalingGroup, UpdatePolicy: {AutoScalingRollingUpdate: {}}, Properties: {LaunchTemplate: {Version: !GetAtt T.LatestVersionNumber}}}`, "A"},
		"another macro's snippet":            {`  Fn::Transform: {Name: M, Parameters: {X: !Ref A}}`, "A"},
		"another macro's attribute":          {`  R: {Type: AWS::SNS::Topic, Count: !GetAtt A.Lookup.Count}`, "A"},
		"the name of a resource's condition": {`  R: {Type: AWS::SNS::Topic, Condition: !Sub "Is${A.Tags.Tier}"}`, "A"},
		"the name of an If's condition":      {`  R: {Type: AWS::SNS::Topic, Properties: {TopicName: !If [!Sub "Is${A.Tags.Tier}", a, b]}}`, "A"},
		"a resource's condition":             {"  R: {Type: AWS::SNS::Topic, Condition: D}\nConditions: {C: !Equals [!Ref A, x], D: !Not [!Condition C]}", "A"},
		"an If that updates":                 {"  R: {Type: AWS::SNS::Topic, Properties: {DisplayName: !If [C, a, b]}}\nConditions: {C: !Equals [!Ref A, x]}", ""},
		"an If that replaces":                {"  R: {Type: AWS::SNS::Topic, Properties: {TopicName: !Join ['', [!If [C, a, b]]]}}\nConditions: {C: !Equals [!Ref A, x]}", "A"},
		"an If over all":                     {"  R: {Type: AWS::SNS::Topic, Properties: !If [C, {}, {TopicName: b}]}\nConditions: {C: !Equals [!Ref A, x]}", "A"},
		"a loop":                             {`  Fn::ForEach::L: [I, !Ref A, {"R&{I}": {Type: AWS::SNS::Topic}}]`, "A"},
		"a loop of conditions":               {"  R: {Type: AWS::SNS::Topic, Condition: Hasx}\nConditions: {Fn::ForEach::L: [I, !Ref A, {'Has&{I}': !Equals [a, a]}]}", "A"},
		"a computed name":                    {`  Fn::ForEach::L: [I, [A], {"R&{I}": {Type: AWS::EC2::Subnet, Properties: {VpcId: {Ref: !Ref I}}}}]`, "A"},
		"another lookup": {`  B: {Type: Lookup::EC2::Subnet, Properties: {Match: {VpcId: !Ref A}}}
  C: {Type: Lookup::EC2::Subnet, Properties: {Match: {VpcId: !Ref B}}}
  R: {Type: AWS::EC2::Instance, Properties: {SubnetId: !Ref B}}`, "A B"},
		"another lookup's condition": {`  B: {Type: Lookup::EC2::Subnet, Condition: C}
  R: {Type: AWS::EC2::Instance, Properties: {SubnetId: !Ref B}}
Conditions: {C: !Equals [!Ref A, x]}`, "A B"},
		"a place that two share": {`  B: {Type: Lookup::EC2::VPC}
  P: {Type: AWS::SSM::Parameter, Properties: {Value: !Sub "${A}${B}"}}
  R: {Type: AWS::EC2::Subnet, Properties: {VpcId: !GetAtt P.Value}}`, "A B"},
	} {
		document, err := template.Read(name, strings.NewReader(lookups+c.template))
		if err != nil {
			t.Fatal(err)
		}
		nothing := intrinsics.ScopeFunc(func(intrinsics.Reference) intrinsics.Answer { return intrinsics.Answer{} })
		could := impact.Of(impact.Subject{Written: document.Root, Scope: nothing}).Harms()
		maps.DeleteFunc(could, func(_ string, harm impact.Harm) bool { return harm != impact.Harmful })
		if got := strings.Join(slices.Sorted(maps.Keys(could)), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
