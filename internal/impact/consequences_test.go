package impact_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// Each case is the rest of a template whose lookup A has that type.
func TestHarmOfWhatIsFollowedRevisedOrRolled(t *testing.T) {
	const (
		certificate = "CertificateManager::Certificate"
		custom      = `  R: {Type: Custom::Thing, Properties: {P: %s}}`
		child       = `  R: {Type: AWS::CloudFormation::Stack, Properties: {Parameters: {P: %s}}}`
		output      = "Outputs: {O: {Value: %s}}"
		task        = "  T: {Type: AWS::ECS::TaskDefinition, Properties: {ContainerDefinitions: [{Image: !Ref A}]}}\n"
		launch      = "  T: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {ImageId: !Ref A}}}\n"
		function    = "  F: {Type: AWS::Serverless::Function, Properties: {AutoPublishAlias: live, Environment: {Variables: {V: !Ref A}}}}\n"
		decides     = "\nConditions: {C: !Equals [!Ref A, x]}"
	)
	with := fmt.Sprintf
	for name, c := range map[string]struct {
		lookup, template string
		want             impact.Harm
	}{
		"a VPC in an output":                  {"EC2::VPC", with(output, "!Ref A"), impact.HarmfulIfNested},
		"a certificate in an output":          {certificate, with(output, "!Ref A"), impact.Harmless},
		"a certificate in a child":            {certificate, with(child, "!Ref A"), impact.Harmless},
		"a certificate in a custom resource":  {certificate, with(custom, "!Ref A"), impact.Harmless},
		"a certificate by TypeName":           {"Resource, Properties: {TypeName: AWS::" + certificate + "}", with(child, "!Ref A"), impact.Harmless},
		"a certificate in a SAM API":          {certificate, `  R: {Type: AWS::Serverless::Api, Properties: {Domain: {CertificateArn: !Ref A}}}`, impact.Harmless},
		"a certificate that replaces":         {certificate, `  R: {Type: AWS::AppSync::DomainName, Properties: {CertificateArn: !Ref A}}`, impact.Harmful},
		"a certificate's domain":              {certificate, with(child, "!GetAtt A.DomainName"), impact.Harmful},
		"a certificate that decides":          {certificate, with(child, "!If [C, a, b]") + decides, impact.Harmful},
		"a certificate that is handed on":     {certificate, "  P: {Type: AWS::SSM::Parameter, Properties: {Value: !Ref A}}\n" + with(custom, "!GetAtt P.Value"), impact.Harmless},
		"a certificate that finds a VPC":      {certificate, "  B: {Type: Lookup::EC2::VPC, Properties: {Tags: {C: !Ref A}}}\n" + with(child, "!Ref B"), impact.Harmful},
		"a VPC that finds a certificate":      {"EC2::VPC", "  B: {Type: Lookup::" + certificate + ", Properties: {Tags: {V: !Ref A}}}\n" + with(child, "!Ref B"), impact.Harmless},
		"a VPC beside a certificate":          {"EC2::VPC", "  B: {Type: Lookup::" + certificate + "}\n" + with(child, "!Sub '${B},${A}'"), impact.Harmful},
		"a certificate beside a VPC":          {certificate, "  B: {Type: Lookup::EC2::VPC}\n" + with(child, "!Sub '${B},${A}'"), impact.Harmless},
		"what a child makes of a certificate": {certificate, with(child, "!Ref A") + "\n  S: {Type: AWS::EC2::Subnet, Properties: {VpcId: !GetAtt R.Outputs.Vpc}}", impact.Harmful},
		"a layer":                             {"Lambda::LayerVersion", with(child, "!Ref A"), impact.Harmless},
		"a secret's version":                  {"SecretsManager::Secret", with(custom, "!Sub '${A}:${A.CurrentVersionId}'"), impact.Harmless},
		"a secret alone":                      {"SecretsManager::Secret", with(custom, "!Ref A") + "\n" + with(output, "!GetAtt A.CurrentVersionId"), impact.Harmful},
		"an object's version":                 {"S3::Object", with(child, "!GetAtt A.VersionId, K: !Ref A, B: !GetAtt A.Bucket"), impact.Harmless},

		"an image in a service":           {"ECR::Image", task + `  R: {Type: AWS::ECS::Service, Properties: {TaskDefinition: !Ref T}}`, impact.Harmless},
		"an image's revision in a child":  {"ECR::Image", task + with(child, "!Ref T"), impact.Harmless},
		"any other revision in a child":   {"SSM::Parameter", task + with(child, "!Ref T"), impact.Harmful},
		"a revision that replaces":        {"ECR::Image", task + `  R: {Type: AWS::ECS::TaskSet, Properties: {TaskDefinition: !Ref T}}`, impact.Harmful},
		"a node group's image":            {"EC2::Image", launch + `  R: {Type: AWS::EKS::Nodegroup, Properties: {LaunchTemplate: {Version: !GetAtt T.LatestVersionNumber}}}`, impact.Harmful},
		"a group that leaves its servers": {"EC2::Image", launch + `  R: {Type: AWS::AutoScaling::AutoScalingGroup, Properties: {LaunchTemplate: {Version: !GetAtt T.LatestVersionNumber}}}`, impact.Harmless},
		"a launch configuration that rolls": {"EC2::Image", `  L: {Type: AWS::AutoScaling::LaunchConfiguration, Properties: {ImageId: !Ref A}}
  R: {Type: AWS::AutoScaling::AutoScalingGroup, UpdatePolicy: {AutoScalingRollingUpdate: {}}, Properties: {LaunchConfigurationName: !Ref L}}`, impact.Harmful},

		"a function's alias":           {"EC2::VPC", function + `  R: {Type: AWS::Lambda::Permission, Properties: {FunctionName: !Ref F.Alias}}`, impact.Harmless},
		"a function's version":         {"EC2::VPC", function + `  R: {Type: AWS::Lambda::Permission, Properties: {FunctionName: !Ref F.Version}}`, impact.Harmful},
		"a global variable":            {"EC2::VPC", "  R: {Type: AWS::Serverless::Function}\nGlobals: {Function: {Environment: {Variables: {V: !Ref A}}}}", impact.Harmless},
		"a global that is overruled":   {"EC2::VPC", "  R: {Type: AWS::Serverless::Function, Properties: {RolePath: /}}\nGlobals: {Function: {RolePath: !Ref A}}", impact.Harmless},
		"a global that is ignored":     {"EC2::VPC", "  R: {Type: AWS::Serverless::Function, IgnoreGlobals: [RolePath]}\nGlobals: {Function: {RolePath: !Ref A}}", impact.Harmless},
		"an implicit API's domain":     {"EC2::VPC", "  R: {Type: AWS::Serverless::Function, Properties: {Events: {E: {Type: Api}}}}\nGlobals: {Api: {Domain: {DomainName: !Ref A}}}", impact.Harmful},
		"a global of a newer kind":     {"EC2::VPC", "Globals: {Newer: {Name: !Ref A}}", impact.Harmful},
		"an embedded connector":        {"EC2::VPC", `  R: {Type: AWS::Serverless::Function, Connectors: {C: {Properties: {Destination: {Type: AWS::SQS::Queue, Arn: !Ref A}}}}}`, impact.Harmless},
		"one role or another":          {"EC2::VPC", `  R: {Type: AWS::Serverless::Function, Properties: {Role: !If [C, a, b]}}` + decides, impact.Harmless},
		"a role or SAM's own":          {"EC2::VPC", `  R: {Type: AWS::Serverless::Function, Properties: {Role: !If [C, a, !Ref AWS::NoValue]}}` + decides, impact.Harmful},
		"a domain that leaves its VPC": {"EC2::VPC", `  R: {Type: AWS::OpenSearchService::Domain, Properties: {VPCOptions: !If [C, {}, !Ref AWS::NoValue]}}` + decides, impact.Harmful},
	} {
		analysis := analyse(t, "Resources:\n  A: {Type: Lookup::"+c.lookup+"}\n"+c.template)
		reached := impact.Harmless
		for _, use := range analysis.Reached("A", func(impact.Use) bool { return true }) {
			reached = max(reached, use.Harm())
		}
		if got := analysis.Harms()["A"]; got != c.want || reached != c.want {
			t.Errorf("%s: Harms gives %v and Reached %v, want %v", name, got, reached, c.want)
		}
	}
}

func analyse(t testing.TB, text string) *impact.Analysis { return analysisOf(parse(t, text)) }

func parse(t testing.TB, text string) *tree.Node {
	t.Helper()
	document, err := template.Read("t.yaml", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return document.Root
}

func analysisOf(root *tree.Node) *impact.Analysis {
	nothing := intrinsics.ScopeFunc(func(intrinsics.Reference) intrinsics.Answer { return intrinsics.Answer{} })
	return impact.Of(impact.Subject{Written: root, Scope: nothing})
}

// BenchmarkHarms has 1,000 lookups. Each shape takes a resource's number, and holds 50 references from REFS.
func BenchmarkHarms(b *testing.B) {
	for name, shape := range map[string]string{
		"revisions": "{Type: AWS::ECS::TaskDefinition, Properties: {Family: !Ref R%d, ContainerDefinitions: [{Command: [REFS]}]}}",
		"SAM":       "{Type: AWS::Serverless::Function, Properties: {Description: !Ref R%d.Version, Layers: [REFS]}}",
		"children":  "{Type: AWS::CloudFormation::Stack, Properties: {Parameters: {P: !GetAtt R%d.Outputs.O, Q: [REFS]}}}",
	} {
		var text strings.Builder
		text.WriteString("Resources:\n")
		for i := range 1000 {
			fmt.Fprintf(&text, "  L%d: {Type: Lookup::ECR::Image}\n", i)
		}
		for i := range 100 {
			refs := make([]string, 50)
			for j := range refs {
				refs[j] = fmt.Sprint("!Ref L", (i*50+j)%1000)
			}
			fmt.Fprintf(&text, "  R%d: "+strings.Replace(shape, "REFS", strings.Join(refs, ", "), 1)+"\n", i+1, i)
		}
		root := parse(b, text.String())
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				analysisOf(root).Harms()
			}
		})
	}
}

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
		could := analyse(t, lookups+c.template).Harms()
		maps.DeleteFunc(could, func(_ string, harm impact.Harm) bool { return harm != impact.Harmful })
		if got := strings.Join(slices.Sorted(maps.Keys(could)), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
