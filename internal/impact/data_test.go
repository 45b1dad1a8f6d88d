package impact_test

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// withResource returns a resource, and a template that has it beside a cluster, a lookup and a parameter.
func withResource(t *testing.T, text string) (resource, root *tree.Node) {
	t.Helper()
	document, err := template.Read("t.yaml", strings.NewReader(`Parameters: {P: {Type: String}}
Resources:
  Cluster: {Type: AWS::RDS::DBCluster}
  Found: {Type: Lookup::RDS::DBCluster}
  R: `+text))
	if err != nil {
		t.Fatal(err)
	}
	return document.Root.Get("Resources").Get("R"), document.Root
}

func TestHoldsDataByType(t *testing.T) {
	for want, names := range map[bool]string{
		true: `AWS::MemoryDB::Cluster AWS::MSK::Cluster AWS::DSQL::Cluster AWS::Cassandra::Table AWS::ECR::Repository AWS::EC2::Instance
			AWS::CloudFormation::Stack AWS::Serverless::SimpleTable AWS::Newer::Database MongoDB::Atlas::Cluster`,
		false: `AWS::EC2::Subnet AWS::SSM::Parameter AWS::Neptune::DBInstance AWS::SNS::Topic AWS::Serverless::Function AWS::Serverless::Api
			AWS::Serverless::Connector AWS::CDK::Metadata AWS::CloudFormation::CustomResource Custom::Thing My::Own::Network::MODULE`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := impact.HoldsData(withResource(t, "{Type: "+name+"}")); got != want {
				t.Errorf("%s: got %t", name, got)
			}
		}
	}
}

func TestHoldsDataByProperties(t *testing.T) {
	const (
		instance = "{Type: AWS::RDS::DBInstance, Properties: "
		client   = "{Type: AWS::Cognito::UserPoolClient, Properties: "
		function = "{Type: AWS::Serverless::Function, Properties: "
		api      = "{Type: AWS::Serverless::Api, Properties: "
	)
	for text, want := range map[string]bool{
		instance + "{Engine: postgres}}":                                      true,
		instance + "{DBClusterIdentifier: shop}}":                             false,
		instance + "{DBClusterIdentifier: !Ref Cluster}}":                     false,
		instance + "{DBClusterIdentifier: !ImportValue cluster}}":             false,
		instance + "{DBClusterIdentifier: ''}}":                               true,
		instance + "{DBClusterIdentifier: !Ref P}}":                           true,
		instance + "{DBClusterIdentifier: !Ref Found}}":                       true,
		instance + "{DBClusterIdentifier: !If [C, shop, !Ref AWS::NoValue]}}": true,

		client + "{GenerateSecret: true}}":                    true,
		client + "{GenerateSecret: false}}":                   false,
		client + "{GenerateSecret: !Ref P}}":                  true,
		client + "{ClientName: a, Fn::Transform: {Name: M}}}": true,

		function + "{Events: {E: {Properties: {SqsSubscription: true}}}}}":                                                 true,
		function + "{Events: {E: {Properties: {SqsSubscription: {QueueArn: a, QueueUrl: b}}}}}}":                           false,
		function + "{Events: {E: {Properties: {DeadLetterConfig: {Type: SQS}}}}}}":                                         true,
		function + "{Events: {E: {Properties: {DeadLetterConfig: {Arn: a}}}}}}":                                            false,
		function + "{EventInvokeConfig: {DestinationConfig: {OnFailure: {Type: SQS}}}}}":                                   true,
		function + "{EventInvokeConfig: {DestinationConfig: {OnFailure: {Type: SNS}}}}}":                                   false,
		function + "{EventInvokeConfig: {DestinationConfig: {OnFailure: {Type: SQS, Destination: !GetAtt Cluster.Arn}}}}}": false,

		api + "{Auth: {UsagePlan: {CreateUsagePlan: PER_API}}}}":                    true,
		api + "{Auth: {UsagePlan: {CreateUsagePlan: NONE}}}}":                       false,
		api + "{}}\nGlobals: {Api: {Auth: {UsagePlan: {CreateUsagePlan: SHARED}}}}": true,
	} {
		if got := impact.HoldsData(withResource(t, text)); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}

func TestRetains(t *testing.T) {
	unknown := intrinsics.ScopeFunc(func(intrinsics.Reference) intrinsics.Answer { return intrinsics.Answer{State: intrinsics.Unknown} })
	for text, want := range map[string]struct{ deleted, replaced bool }{
		"{Type: AWS::RDS::DBCluster}":                                                                     {deleted: true},
		"{Type: AWS::RDS::DBInstance}":                                                                    {deleted: true},
		"{Type: AWS::Organizations::Account}":                                                             {deleted: true},
		"{Type: AWS::DocDB::DBCluster}":                                                                   {},
		"{Type: AWS::RDS::DBCluster, DeletionPolicy: Delete}":                                             {},
		"{Type: AWS::RDS::DBCluster, DeletionPolicy: !Ref P}":                                             {},
		"{Type: AWS::EC2::Volume, UpdateReplacePolicy: Snapshot}":                                         {replaced: true},
		"{Type: AWS::DynamoDB::Table, DeletionPolicy: Snapshot, UpdateReplacePolicy: Snapshot}":           {},
		"{Type: AWS::DynamoDB::Table, DeletionPolicy: RetainExceptOnCreate, UpdateReplacePolicy: Retain}": {true, true},
	} {
		resource, root := withResource(t, text)
		a := impact.Of(impact.Subject{Written: root, Scope: unknown})
		if deleted, replaced := a.Retains(resource, catalog.Deletes), a.Retains(resource, catalog.Replaces); deleted != want.deleted || replaced != want.replaced {
			t.Errorf("%s: retained when deleted %t, when replaced %t", text, deleted, replaced)
		}
	}
}
