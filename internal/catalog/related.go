package catalog

import (
	"slices"
	"strings"
)

// Relation says how a resource of one type stands for one of another.
type Relation struct {
	Type, Other string
	// Names is set if Type's identifier may be given where Other's is expected.
	Names bool
	// Creates is set if creating a Type can change what a search for Other finds.
	Creates bool
	// Mark, if set, is in the identifier of every Other that a Type creates.
	Mark string
}

// relations is the one table of which types stand for which. It is written without "AWS::".
func relations() []Relation {
	return []Relation{
		{Type: "ApiGateway::DomainName", Other: "ApiGatewayV2::DomainName", Creates: true},
		{Type: "ApiGatewayV2::DomainName", Other: "ApiGateway::DomainName", Creates: true},
		{Type: "CloudWatch::CompositeAlarm", Other: "CloudWatch::Alarm", Names: true},
		{Type: "DocDB::DBCluster", Other: "RDS::DBCluster", Creates: true},
		{Type: "DocDB::DBClusterParameterGroup", Other: "RDS::DBClusterParameterGroup", Creates: true},
		{Type: "DocDB::DBInstance", Other: "RDS::DBInstance", Creates: true},
		{Type: "DocDB::DBSubnetGroup", Other: "RDS::DBSubnetGroup", Creates: true},
		{Type: "DynamoDB::GlobalTable", Other: "DynamoDB::Table", Names: true, Creates: true},
		{Type: "DynamoDB::Table", Other: "DynamoDB::GlobalTable", Creates: true},
		{Type: "EC2::VPCEndpointService", Other: "EC2::EndpointService", Creates: true, Mark: "vpce-svc-"},
		{Type: "Elasticsearch::Domain", Other: "OpenSearchService::Domain", Creates: true},
		{Type: "IAM::Policy", Other: "IAM::GroupPolicy", Creates: true},
		{Type: "IAM::Policy", Other: "IAM::RolePolicy", Creates: true},
		{Type: "IAM::Policy", Other: "IAM::UserPolicy", Creates: true},
		{Type: "IAM::ServiceLinkedRole", Other: "IAM::Role", Names: true, Creates: true, Mark: "AWSServiceRoleFor"},
		{Type: "ImageBuilder::Image", Other: "EC2::Image", Creates: true},
		{Type: "Kinesis::StreamConsumer", Other: "Kinesis::Stream", Names: true},
		{Type: "KMS::Alias", Other: "KMS::Key", Names: true, Creates: true, Mark: "alias/"},
		{Type: "KMS::Key", Other: "KMS::Alias", Names: true},
		{Type: "KMS::Key", Other: "KMS::ReplicaKey", Names: true},
		{Type: "KMS::ReplicaKey", Other: "KMS::Key", Names: true, Creates: true},
		{Type: "Lambda::Alias", Other: "Lambda::Function", Names: true},
		{Type: "Lambda::Version", Other: "Lambda::Function", Names: true},
		{Type: "Neptune::DBCluster", Other: "RDS::DBCluster", Creates: true},
		{Type: "Neptune::DBClusterParameterGroup", Other: "RDS::DBClusterParameterGroup", Creates: true},
		{Type: "Neptune::DBInstance", Other: "RDS::DBInstance", Creates: true},
		{Type: "Neptune::DBParameterGroup", Other: "RDS::DBParameterGroup", Creates: true},
		{Type: "Neptune::DBSubnetGroup", Other: "RDS::DBSubnetGroup", Creates: true},
		{Type: "Route53::RecordSetGroup", Other: "Route53::RecordSet", Creates: true},
		{Type: "S3::AccessPoint", Other: "S3::Bucket", Names: true},
		{Type: "SecretsManager::SecretTargetAttachment", Other: "SecretsManager::Secret", Names: true},
		{Type: "Serverless::Api", Other: "ApiGateway::RestApi", Creates: true},
		{Type: "Serverless::Application", Other: "CloudFormation::Stack", Creates: true},
		{Type: "Serverless::Function", Other: "Lambda::Function", Creates: true},
		{Type: "Serverless::GraphQLApi", Other: "AppSync::GraphQLApi", Creates: true},
		{Type: "Serverless::HttpApi", Other: "ApiGatewayV2::Api", Creates: true},
		{Type: "Serverless::LayerVersion", Other: "Lambda::LayerVersion", Creates: true},
		{Type: "Serverless::SimpleTable", Other: "DynamoDB::Table", Creates: true},
		{Type: "Serverless::StateMachine", Other: "StepFunctions::StateMachine", Creates: true},
		{Type: "ServiceDiscovery::PrivateDnsNamespace", Other: "Route53::HostedZone", Creates: true},
		{Type: "ServiceDiscovery::PublicDnsNamespace", Other: "Route53::HostedZone", Creates: true},
		{Type: "SNS::TopicPolicy", Other: "SNS::TopicInlinePolicy", Creates: true},
		{Type: "SQS::QueuePolicy", Other: "SQS::QueueInlinePolicy", Creates: true},
		{Type: "StepFunctions::StateMachineAlias", Other: "StepFunctions::StateMachine", Names: true},
		{Type: "StepFunctions::StateMachineVersion", Other: "StepFunctions::StateMachine", Names: true},
	}
}

// Related returns the relations of a type to others, with both names in full.
func Related(typeName string) (related []Relation) {
	short, isAWS := strings.CutPrefix(typeName, "AWS::")
	for _, r := range relations() {
		if isAWS && r.Type == short {
			r.Type, r.Other = typeName, "AWS::"+r.Other
			related = append(related, r)
		}
	}
	return related
}

// CreatedType returns the type of what a resource creates, which for SAM's is another.
func CreatedType(typeName string) string {
	if strings.HasPrefix(typeName, "AWS::Serverless::") {
		if related := Related(typeName); len(related) > 0 {
			return related[0].Other
		}
	}
	return typeName
}

func standsFor(typeName string) (others []string) {
	for _, r := range slices.DeleteFunc(Related(typeName), func(r Relation) bool { return !r.Names }) {
		others = append(others, r.Other)
	}
	return others
}
