package catalog

import "strings"

// showsSystemTags reports whether a type is known to return its tags that start with "aws:".
func showsSystemTags(typeName string) bool {
	name, isAWS := strings.CutPrefix(typeName, "AWS::")
	switch name {
	// Cloud Control is never asked for the tags of these, and their own services return every tag.
	case "EC2::Image", "EC2::Subnet", "SecretsManager::Secret":
		return isAWS
	// Recordings of Cloud Control show such tags on these.
	case "APS::RuleGroupsNamespace", "APS::Workspace", "AmazonMQ::Broker", "ApiGateway::RestApi", "ApiGatewayV2::Api",
		"ApiGatewayV2::DomainName", "ApiGatewayV2::VpcLink", "AppConfig::Application", "AppConfig::Environment", "AppSync::Api",
		"AutoScaling::AutoScalingGroup", "Backup::BackupPlan", "Backup::BackupVault", "Batch::JobQueue", "Bedrock::AgentAlias",
		"Bedrock::ApplicationInferenceProfile", "CE::AnomalySubscription", "CE::CostCategory", "CloudWatch::CompositeAlarm",
		"CloudWatch::Dashboard", "CodeArtifact::Domain", "CodeArtifact::Repository", "CodeStarConnections::Connection",
		"Cognito::UserPool", "DataBrew::Dataset", "DataSync::LocationS3", "DataSync::Task", "DynamoDB::Table",
		"EC2::CapacityReservation", "EC2::FlowLog", "EC2::IPAM", "EC2::IPAMPool", "EC2::Instance", "EC2::NatGateway",
		"EC2::NetworkInsightsPath", "EC2::NetworkInterface", "EC2::PrefixList", "EC2::SecurityGroup", "EC2::TransitGateway",
		"EC2::VPC", "EC2::VPCEndpoint", "EC2::VPCPeeringConnection", "EC2::VPNGateway", "EC2::Volume", "ECR::Repository",
		"EFS::AccessPoint", "EKS::Cluster", "ElasticLoadBalancingV2::ListenerRule", "ElasticLoadBalancingV2::LoadBalancer",
		"ElasticLoadBalancingV2::TargetGroup", "Events::EventBus", "Events::Rule", "FIS::ExperimentTemplate", "GuardDuty::Detector",
		"GuardDuty::Filter", "GuardDuty::PublishingDestination", "GuardDuty::ThreatEntitySet", "GuardDuty::ThreatIntelSet",
		"GuardDuty::TrustedEntitySet", "Lambda::CodeSigningConfig", "Lambda::EventSourceMapping", "Lex::BotAlias",
		"Logs::DeliveryDestination", "Logs::DeliverySource", "Logs::LogGroup", "Neptune::DBInstance", "RDS::DBParameterGroup",
		"RDS::DBProxy", "RedshiftServerless::Namespace", "ResourceExplorer2::View", "ResourceGroups::Group",
		"RolesAnywhere::TrustAnchor", "Route53Resolver::FirewallRuleGroup", "S3::AccessPoint", "S3::Bucket", "SES::ConfigurationSet",
		"SES::DedicatedIpPool", "SES::EmailIdentity", "SES::Template", "SNS::Topic", "SSM::Association", "SageMaker::Pipeline",
		"Scheduler::ScheduleGroup", "Signer::SigningProfile", "StepFunctions::StateMachine", "Transfer::Server",
		"Transfer::Workflow", "VerifiedPermissions::PolicyStore", "VpcLattice::Service",
		"VpcLattice::ServiceNetworkServiceAssociation", "VpcLattice::ServiceNetworkVpcAssociation", "WAFv2::RegexPatternSet",
		"WAFv2::WebACL":
		return isAWS
	}
	return false
}
