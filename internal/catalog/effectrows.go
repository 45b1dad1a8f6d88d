package catalog

import (
	"strings"
	"sync"
)

// row says what a change does, where a schema's marks are missing, wrong or not the whole story.
type row struct {
	// types are written without "AWS::". They and the paths are separated by spaces.
	types, paths string
	effect       Effect
	// ifPolicy limits the row to resources whose UpdatePolicy has a map, or true, at this path.
	ifPolicy string
	// ifWhole limits it to adding or removing the whole value.
	ifWhole bool
	source  string
}

// In place of paths, a row may be about a whole type.
const (
	// anyReplacing is every property that the schema says replaces or may, or does not know.
	anyReplacing = "(replacing)"
	// anyOther is every other.
	anyOther = "(other)"
)

// The sources. Unless one names a year, it is AWS's text of 2026.
const (
	// reference is the type's page in CloudFormation's template reference.
	reference     = "template reference"
	reference2023 = "template reference, 2023"
	policyPage    = "template reference, UpdatePolicy attribute"
	// byNature is for what follows from the purpose of a type.
	byNature = "the type's purpose"
)

// api is the source for a property that its schema does not mark, and that this call of the service's API changes in place.
func api(call string) string { return "API reference, " + call }

// effectRows is the one table of what a change does. Of the rows that name a path, the first that fits decides.
// A path without one is judged by the marks in Type.Replacing and Type.MayReplace. The choice of rows is model-labelled.
func effectRows() []row {
	const (
		group    = "AutoScaling::AutoScalingGroup"
		launches = "LaunchConfigurationName LaunchTemplate MixedInstancesPolicy"
		search   = "OpenSearchService::Domain"
		redis    = "ElastiCache::ReplicationGroup"
	)
	return []row{
		// Replacements that no schema marks.
		{types: search, paths: "EncryptionAtRestOptions.KmsKeyId", effect: Replaces, source: reference},
		{types: search, paths: "EngineVersion", effect: Updates, ifPolicy: "EnableVersionUpgrade", source: reference},
		{types: search, paths: "EngineVersion", effect: Replaces, source: reference},
		{types: "Elasticsearch::Domain", paths: "ElasticsearchVersion", effect: Updates, ifPolicy: "EnableVersionUpgrade", source: reference},
		{types: "Elasticsearch::Domain", paths: "ElasticsearchVersion", effect: Replaces, source: reference},
		{types: redis, paths: "NodeGroupConfiguration NumNodeGroups", effect: Updates, ifPolicy: "UseOnlineResharding", source: reference},
		{types: redis, paths: "NodeGroupConfiguration NumNodeGroups", effect: Replaces, source: reference},
		// The reference of 2026 says that this only interrupts the environment.
		{types: "MWAA::Environment", paths: "AirflowVersion", effect: MayReplace, source: reference2023},

		// Updates that AWS refuses.
		{types: "EC2::Volume", paths: "AvailabilityZone Encrypted KmsKeyId SnapshotId", effect: Replaces, source: reference2023},
		{types: "EC2::Volume", paths: "AvailabilityZoneId OutpostArn SourceVolumeId", effect: Replaces, source: "API reference: ModifyVolume takes none of them"},
		{types: "KMS::Key", paths: "KeySpec KeyUsage MultiRegion Origin", effect: Replaces, source: reference},
		{types: "Backup::LogicallyAirGappedBackupVault", paths: "MpaApprovalTeamArn", effect: Replaces, source: reference},
		{types: "CloudFormation::WaitCondition", paths: "Count Handle Timeout", effect: Replaces, source: reference},
		{types: "CloudTrail::EventDataStore", paths: "KmsKeyId", effect: Replaces, source: "API reference, CreateEventDataStore"},
		{types: "DynamoDB::Table", paths: "LocalSecondaryIndexes", effect: Replaces, source: "DynamoDB developer guide, local secondary indexes"},
		{types: search + " Elasticsearch::Domain", paths: "VPCOptions", effect: Replaces, ifWhole: true, source: "OpenSearch Service developer guide, VPC support"},
		{types: "Cognito::UserPool", paths: "UsernameConfiguration", effect: Replaces, source: reference},
		{types: "EKS::Cluster", paths: "ComputeConfig.NodeRoleArn", effect: Replaces, source: reference},
		{types: "FMS::ResourceSet MediaConnect::Bridge", paths: "Name", effect: Replaces, source: reference},
		{types: "GameLift::ContainerFleet", paths: "FleetRoleArn", effect: Replaces, source: reference},
		{types: "GameLift::GameServerGroup", paths: "VpcSubnets", effect: Replaces, source: reference},
		{types: "GlobalAccelerator::Accelerator", paths: "IpAddresses", effect: Replaces, source: reference},
		{types: "IoTAnalytics::Datastore", paths: "FileFormatConfiguration", effect: Replaces, source: reference},
		{types: "PaymentCryptography::Key", paths: "Exportable KeyAttributes", effect: Replaces, source: reference},
		{types: "ServiceDiscovery::Service", paths: "DnsConfig.DnsRecords.Type HealthCheckConfig.Type", effect: Replaces, source: reference},
		{types: "Timestream::Table", paths: "Schema.CompositePartitionKey.Name Schema.CompositePartitionKey.Type", effect: Replaces, source: reference},
		{types: "WAFv2::RuleGroup", paths: "Capacity", effect: Replaces, source: reference},
		{types: "WorkSpaces::Workspace", paths: "BundleId RootVolumeEncryptionEnabled UserVolumeEncryptionEnabled VolumeEncryptionKey", effect: Replaces, source: reference},

		// Resources that roll their own servers. A group leaves them running unless its policy says otherwise, or its subnets change.
		{types: "EKS::Nodegroup", paths: "LaunchTemplate ReleaseVersion Version", effect: Rolls, source: "API reference, UpdateNodegroupVersion"},
		{types: group, paths: launches + " PlacementGroup VPCZoneIdentifier", effect: Replaces, ifPolicy: "AutoScalingReplacingUpdate.WillReplace", source: policyPage},
		{types: group, paths: launches + " PlacementGroup", effect: Rolls, ifPolicy: "AutoScalingRollingUpdate", source: policyPage},
		{types: group, paths: launches + " AvailabilityZoneIds AvailabilityZones PlacementGroup", effect: Rolls, ifPolicy: "AutoScalingInstanceRefresh", source: reference},
		{types: group, paths: "VPCZoneIdentifier", effect: Rolls, source: reference},
		{types: group, paths: launches, effect: Updates, source: reference},

		// Types whose way of being updated is a new revision.
		{types: "ECS::DaemonTaskDefinition ECS::TaskDefinition", paths: anyReplacing, effect: Revises, source: byNature},
		{types: "Batch::JobDefinition", paths: anyReplacing + " " + anyOther, effect: Revises, source: byNature},
		{types: "Lambda::LayerVersion Lambda::Version StepFunctions::StateMachineVersion AppConfig::HostedConfigurationVersion", paths: anyReplacing, effect: Revises, source: byNature},
		{types: "ApiGateway::Deployment ApiGatewayV2::Deployment AppConfig::Deployment", paths: anyReplacing, effect: Revises, source: byNature},
		{types: "AutoScaling::LaunchConfiguration", paths: anyReplacing, effect: Revises, source: byNature},

		// Types that hand their properties to another template or program.
		{types: "CloudFormation::Stack", paths: "NotificationARNs", effect: Updates, source: byNature},
		{types: "CloudFormation::CustomResource CloudFormation::Stack CloudFormation::StackSet ServiceCatalog::CloudFormationProvisionedProduct",
			paths: anyOther, effect: Unjudged, source: byNature},

		// Properties that only the CDK's specification marks, and that are updated in place.
		{types: "EKS::Cluster", paths: "ResourcesVpcConfig.SecurityGroupIds ResourcesVpcConfig.SubnetIds", effect: Updates, source: reference},
		{types: "EKS::Cluster", paths: "KubernetesNetworkConfig.ElasticLoadBalancing", effect: Updates, source: api("UpdateClusterConfig")},
		{types: "RDS::DBInstance", paths: "Port", effect: Updates, source: api("ModifyDBInstance")},
		{types: "ECS::Service", paths: "DeploymentController", effect: Updates, source: api("UpdateService")},
		{types: "EC2::CapacityReservation", paths: "InstanceMatchCriteria", effect: Updates, source: api("ModifyCapacityReservation")},
		{types: "EC2::VPNConnection", paths: "CustomerGatewayId TransitGatewayId VpnGatewayId", effect: Updates, source: api("ModifyVpnConnection")},
		{types: redis, paths: "Engine", effect: Updates, source: api("ModifyReplicationGroup")},
		{types: "ElastiCache::User ElastiCache::UserGroup", paths: "Engine", effect: Updates, source: api("ModifyUser and ModifyUserGroup")},
		{types: "KafkaConnect::Connector", paths: "ConnectorConfiguration", effect: Updates, source: api("UpdateConnector")},
		{types: "KinesisAnalyticsV2::Application", paths: "RuntimeEnvironment", effect: Updates, source: api("UpdateApplication")},
		{types: "SageMaker::Domain", paths: "AppNetworkAccessType SubnetIds", effect: Updates, source: api("UpdateDomain")},
		{types: "Transfer::Server", paths: "IdentityProviderType", effect: Updates, source: api("UpdateServer")},
		{types: "CleanRooms::ConfiguredTable", paths: "AllowedColumns AnalysisMethod TableReference", effect: Updates, source: api("UpdateConfiguredTable")},
		{types: "Connect::PhoneNumber", paths: "Description", effect: Updates, source: api("UpdatePhoneNumberMetadata")},
		{types: "EntityResolution::SchemaMapping", paths: "Description MappedInputFields", effect: Updates, source: api("UpdateSchemaMapping")},
		{types: "Omics::SequenceStore", paths: "Description FallbackLocation Name", effect: Updates, source: api("UpdateSequenceStore")},
		{types: "DataSync::LocationEFS", paths: "AccessPointArn FileSystemAccessRoleArn InTransitEncryption Subdirectory", effect: Updates, source: api("UpdateLocationEfs")},
		{types: "DataSync::LocationFSxLustre", paths: "Subdirectory", effect: Updates, source: api("UpdateLocationFsxLustre")},
		{types: "DataSync::LocationFSxONTAP DataSync::LocationFSxOpenZFS", paths: "Protocol Subdirectory", effect: Updates, source: api("UpdateLocationFsxOntap and UpdateLocationFsxOpenZfs")},
		{types: "DataSync::LocationFSxWindows", paths: "Domain Password Subdirectory User", effect: Updates, source: api("UpdateLocationFsxWindows")},
		{types: "DataSync::LocationNFS DataSync::LocationObjectStorage DataSync::LocationSMB", paths: "ServerHostname", effect: Updates, source: api("UpdateLocationNfs and its like")},
		{types: "DataSync::LocationS3", paths: "S3Config S3StorageClass Subdirectory", effect: Updates, source: api("UpdateLocationS3")},
		{types: "Location::GeofenceCollection", paths: "Description", effect: Updates, source: api("UpdateGeofenceCollection")},
		{types: "Location::Map Location::PlaceIndex Location::RouteCalculator", paths: "Description PricingPlan", effect: Updates, source: api("UpdateMap and its like")},
		{types: "Location::PlaceIndex", paths: "DataSourceConfiguration", effect: Updates, source: api("UpdatePlaceIndex")},
		{types: "Location::Tracker", paths: "Description PositionFiltering", effect: Updates, source: api("UpdateTracker")},
		{types: "S3::Bucket", paths: "ObjectLockEnabled", effect: Updates, source: "the schema's update handler, which calls PutObjectLockConfiguration"},
		{types: `AmplifyUIBuilder::Component AmplifyUIBuilder::Form AmplifyUIBuilder::Theme AppConfig::Extension AppConfig::ExtensionAssociation
			Batch::JobQueue Batch::SchedulingPolicy DataBrew::Dataset DataBrew::Job DataBrew::Project DataBrew::Recipe DataBrew::Schedule
			EC2::TransitGatewayRouteTable FIS::ExperimentTemplate ImageBuilder::Component ImageBuilder::ContainerRecipe ImageBuilder::Image
			ImageBuilder::ImageRecipe IoTWireless::NetworkAnalyzerConfiguration Omics::SequenceStore RedshiftServerless::Namespace
			SageMaker::App SageMaker::AppImageConfig SageMaker::Domain SageMaker::UserProfile`,
			paths: "Tags", effect: Updates, source: "the schema's tagUpdatable"},
	}
}

// rule is a row for one path of one type.
type rule struct {
	path string
	*row
}

var rulesByType = sync.OnceValue(func() map[string][]rule {
	rules := map[string][]rule{}
	for _, r := range effectRows() {
		for name := range strings.FieldsSeq(r.types) {
			for path := range strings.FieldsSeq(r.paths) {
				rules["AWS::"+name] = append(rules["AWS::"+name], rule{path, &r})
			}
		}
	}
	return rules
})

func rulesOf(typeName string) []rule { return rulesByType()[typeName] }
