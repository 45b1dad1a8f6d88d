package sam

import (
	"slices"
	"sync"
)

// The types that SAM makes and that several rows name.
const (
	function   = "AWS::Lambda::Function"
	alias      = "AWS::Lambda::Alias"
	version    = "AWS::Lambda::Version"
	permission = "AWS::Lambda::Permission"
	mapping    = "AWS::Lambda::EventSourceMapping"
	role       = "AWS::IAM::Role"
	queue      = "AWS::SQS::Queue"
	topic      = "AWS::SNS::Topic"
	restAPI    = "AWS::ApiGateway::RestApi"
	deployment = "AWS::ApiGateway::Deployment"
	stage      = "AWS::ApiGateway::Stage"
	domain     = "AWS::ApiGateway::DomainName"
	apiKey     = "AWS::ApiGateway::ApiKey"
	httpAPI    = "AWS::ApiGatewayV2::Api"
	httpStage  = "AWS::ApiGatewayV2::Stage"
	httpDomain = "AWS::ApiGatewayV2::DomainName"

	association           = "AWS::ApiGateway::DomainNameAccessAssociation"
	codeDeployApplication = "AWS::CodeDeploy::Application"
	deploymentGroup       = "AWS::CodeDeploy::DeploymentGroup"
	functionURL           = "AWS::Lambda::Url"
	invokeConfig          = "AWS::Lambda::EventInvokeConfig"
	layer                 = "AWS::Lambda::LayerVersion"
	logFilter             = "AWS::Logs::SubscriptionFilter"
	machineAlias          = "AWS::StepFunctions::StateMachineAlias"
	records               = "AWS::Route53::RecordSetGroup"
	rule                  = "AWS::Events::Rule"
	schedule              = "AWS::Scheduler::Schedule"
	subscription          = "AWS::SNS::Subscription"
	topicRule             = "AWS::IoT::TopicRule"
)

const (
	// functionProperties are those that a function hands on under the same names.
	functionProperties = `Architectures CapacityProviderConfig CodeSigningConfigArn Description DurableConfig Environment EphemeralStorage
		FileSystemConfigs FunctionName FunctionScalingConfig Handler ImageConfig KmsKeyArn Layers LoggingConfig MemorySize PackageType
		PublishToLatestPublished RecursiveLoop ReservedConcurrentExecutions Role Runtime RuntimeManagementConfig SnapStart Tags
		TenancyConfig Timeout VpcConfig`
	// pollingEvents are the types of event that become an event source mapping.
	pollingEvents = "DocumentDB DynamoDB Kinesis MQ MSK SelfManagedKafka SQS"
)

// kind is one of SAM's types. Own is the type that it becomes, or "" if all that it makes have other logical IDs.
type kind struct {
	own  string
	rows []row
}

// kinds has a row for every property of every SAM type. A property that goes to several resources has rows at least
// for those where it could do more than update.
var kinds = sync.OnceValue(func() map[string]kind {
	return map[string]kind{
		"Api": restAPIKind(), "Application": applicationKind(), "CapacityProvider": capacityProviderKind(), "Connector": connectorKind(),
		"Function": functionKind(), "GraphQLApi": graphQLKind(), "HttpApi": httpAPIKind(), "LayerVersion": layerKind(),
		"SimpleTable": tableKind(), "StateMachine": stateMachineKind(),
	}
})

func functionKind() kind {
	return kind{function, slices.Concat(
		same(functionProperties, function),
		into("CodeUri ImageUri InlineCode SourceKMSKeyArn", function, "Code"),
		into("DeadLetterQueue", function, "DeadLetterConfig"),
		into("Tracing", function, "TracingConfig"),
		into("PropagateTags", function, "Tags"),
		roleRows(),
		same("AssumeRolePolicyDocument", role),

		rowsOf("AutoPublishAlias", names, alias),
		// Events and the URL go over from the function to its alias.
		rowsOf("AutoPublishAlias", displaces, permission),
		same("ProvisionedConcurrencyConfig", alias),
		into("AutoPublishAliasAllProperties AutoPublishCodeSha256 VersionDeletionPolicy VersionDescription", version, "Description"),

		rowsOf("FunctionUrlConfig", makes, functionURL),
		under("FunctionUrlConfig", nil, same("AuthType Cors InvokeMode", functionURL), rowsOf("AuthType", decides, permission)),

		rowsOf("EventInvokeConfig", makes, invokeConfig),
		under("EventInvokeConfig", nil, same("DestinationConfig MaximumEventAgeInSeconds MaximumRetryAttempts", invokeConfig)),
		under("EventInvokeConfig.DestinationConfig.*", nil,
			rowsOf("Type", decides, queue), rowsOf("Destination", displaces, queue),
			rowsOf("Type", decides, topic), rowsOf("Destination", displaces, topic)),

		// An empty preference makes nothing, and Type may be all that it holds.
		rowsOf("DeploymentPreference DeploymentPreference.Type", makes, deploymentGroup),
		under("DeploymentPreference", nil,
			rowsOf("Enabled PassthroughCondition", decides, deploymentGroup), rowsOf("Role", displaces, role),
			into("Role", deploymentGroup, "ServiceRoleArn"), into("Alarms", deploymentGroup, "AlarmConfiguration"), into("Hooks Type", deploymentGroup, "DeploymentConfigName"),
			into("PropagateTags Tags", deploymentGroup, "Tags"), same("TriggerConfigurations", deploymentGroup)),

		functionEvents(), ruleEvents(),
	)}
}

// roleRows are for the role that SAM makes unless it is given one.
func roleRows() []row {
	return slices.Concat(rowsOf("Role", displaces, role), into("RolePath", role, "Path"), same("PermissionsBoundary Policies", role))
}

func functionEvents() []row {
	const queuePolicy = "AWS::SQS::QueuePolicy"
	return slices.Concat(
		event(pollingEvents, mapping,
			into("Broker Cluster Queue Stream", mapping, "EventSourceArn"),
			into("KafkaBootstrapServers", mapping, "SelfManagedEventSource"),
			into("ConsumerGroupId SchemaRegistryConfig", mapping, "AmazonManagedKafkaEventSourceConfig"),
			into("CollectionName DatabaseName FullDocument", mapping, "DocumentDBEventSourceConfig"),
			same(`BatchSize BisectBatchOnFunctionError DestinationConfig Enabled FilterCriteria FunctionResponseTypes KmsKeyArn LoggingConfig
				MaximumBatchingWindowInSeconds MaximumRecordAgeInSeconds MaximumRetryAttempts MetricsConfig ParallelizationFactor
				ProvisionedPollerConfig Queues ScalingConfig SourceAccessConfigurations StartingPosition StartingPositionTimestamp Topics
				TumblingWindowInSeconds`, mapping),
			into("DynamicPolicyName SecretsManagerKmsKeyId", role, "Policies")),
		event("SNS", subscription,
			into("Topic", subscription, "TopicArn"), same("FilterPolicy FilterPolicyScope RedrivePolicy Region", subscription),
			rowsOf("SqsSubscription", decides, queue),
			under("SqsSubscription", nil,
				into("QueueArn", subscription, "Endpoint"), into("QueueUrl", queuePolicy, "Queues"),
				same("BatchSize Enabled", mapping), rowsOf("QueuePolicyLogicalId", names, queuePolicy), rowsOf("QueuePolicyLogicalId", displaces, queuePolicy))),
		event("Api", permission,
			into("Method Path RestApiId Stage", permission, "SourceArn"), into("Auth RequestModel RequestParameters TimeoutInMillis", restAPI, "Body")),
		event("HttpApi", permission,
			into("ApiId Method Path Stage", permission, "SourceArn"), into("Auth PayloadFormatVersion TimeoutInMillis", httpAPI, "Body"),
			same("RouteSettings", httpStage)),
		event("S3", permission, into("Bucket Events Filter", "AWS::S3::Bucket", "NotificationConfiguration")),
		event("Cognito", permission, into("UserPool", permission, "SourceArn"), into("Trigger", "AWS::Cognito::UserPool", "LambdaConfig")),
		event("AlexaSkill", permission, into("SkillId", permission, "EventSourceToken")),
		event("CloudWatchLogs", logFilter, same("FilterPattern LogGroupName", logFilter)),
		event("IoTRule", topicRule, into("AwsIotSqlVersion Sql", topicRule, "TopicRulePayload")),
	)
}

// ruleEvents are those that functions and state machines share.
func ruleEvents() []row {
	delivery := func(made, property string) []row {
		return slices.Concat(
			into("DeadLetterConfig Input InputPath InputTransformer RetryPolicy RoleArn Target", made, property), rowsOf("RoleArn", displaces, role),
			rowsOf("DeadLetterConfig.Type", decides, queue),
			rowsOf("DeadLetterConfig.QueueLogicalId", names, queue), rowsOf("DeadLetterConfig.QueueLogicalId", displaces, queue))
	}
	return slices.Concat(
		event("CloudWatchEvent EventBridgeRule Schedule", rule, delivery(rule, "Targets"),
			same("Description EventBusName Name State", rule), into("RuleName", rule, "Name"), into("Enabled", rule, "State"),
			into("Pattern", rule, "EventPattern"), into("Schedule", rule, "ScheduleExpression")),
		event("ScheduleV2", schedule, delivery(schedule, "Target"),
			same("Description EndDate FlexibleTimeWindow GroupName KmsKeyArn Name ScheduleExpression ScheduleExpressionTimezone StartDate State", schedule),
			into("OmitName", schedule, "Name"), same("PermissionsBoundary", role)),
	)
}

func stateMachineKind() kind {
	const machine = "AWS::StepFunctions::StateMachine"
	return kind{machine, slices.Concat(
		same("Definition DefinitionSubstitutions Tags", machine), into("PropagateTags", machine, "Tags"),
		into("DefinitionUri", machine, "DefinitionS3Location"), into("Name", machine, "StateMachineName"), into("Type", machine, "StateMachineType"),
		into("Logging", machine, "LoggingConfiguration"), into("Tracing", machine, "TracingConfiguration"), into("Role", machine, "RoleArn"),
		roleRows(),
		rowsOf("AutoPublishAlias", names, machineAlias), same("DeploymentPreference", machineAlias), into("UseAliasAsEventTarget", role, "Policies"),
		ruleEvents(),
		event("Api", role, into("Auth Method Path RestApiId Stage UnescapeMappingTemplate", restAPI, "Body")),
	)}
}

func restAPIKind() kind {
	const privateDomain = "AWS::ApiGateway::DomainNameV2"
	return kind{restAPI, slices.Concat(
		same(`ApiKeySourceType BinaryMediaTypes Description DisableExecuteApiEndpoint EndpointConfiguration FailOnWarnings
			MinimumCompressionSize Mode Name Policy SecurityPolicy`, restAPI),
		into("AlwaysDeploy Auth Cors DefinitionBody GatewayResponses MergeDefinitions Models OpenApiVersion", restAPI, "Body"),
		into("DefinitionUri", restAPI, "BodyS3Location"), into("PropagateTags", restAPI, "Tags"),
		same("AccessLogSetting CacheClusterEnabled CacheClusterSize CanarySetting MethodSettings StageName Tags TracingEnabled Variables", stage),
		authorizerRows("DisableFunctionDefaultPermissions"),
		rowsOf("Auth.UsagePlan.CreateUsagePlan", decides, apiKey),
		domainRows(domain, "AWS::ApiGateway::BasePathMapping"),
		under("Domain", nil,
			same("CertificateArn MutualTlsAuthentication OwnershipVerificationCertificateArn SecurityPolicy", domain),
			into("IpAddressType", domain, "EndpointConfiguration"), same("Policy", privateDomain),
			// A private domain is of another type.
			rowsOf("EndpointConfiguration", decides, domain),
			rowsOf("AccessAssociation", names, association)),
		under("Domain", mayBe("Domain.EndpointConfiguration", "PRIVATE"),
			same("SecurityPolicy", privateDomain), into("IpAddressType", privateDomain, "EndpointConfiguration")),
	)}
}

func httpAPIKind() kind {
	return kind{httpAPI, slices.Concat(
		same("FailOnWarnings", httpAPI), into("DefinitionUri", httpAPI, "BodyS3Location"),
		into("Auth CorsConfiguration DefinitionBody Description DisableExecuteApiEndpoint Name PropagateTags Tags", httpAPI, "Body"),
		same("AccessLogSettings DefaultRouteSettings RouteSettings StageName StageVariables", httpStage),
		authorizerRows("EnableFunctionDefaultPermissions"),
		domainRows(httpDomain, "AWS::ApiGatewayV2::ApiMapping"),
		under("Domain", nil, same("MutualTlsAuthentication", httpDomain),
			into("CertificateArn EndpointConfiguration OwnershipVerificationCertificateArn SecurityPolicy", httpDomain, "DomainNameConfigurations")),
	)}
}

func authorizerRows(permissionSwitch string) []row {
	return under("Auth.Authorizers.*", nil, rowsOf("FunctionArn", names, permission), rowsOf(permissionSwitch, decides, permission))
}

func domainRows(domain, pathMapping string) []row {
	return slices.Concat(
		rowsOf("Domain", makes, domain), rowsOf("Domain.Route53", makes, records),
		under("Domain", nil,
			same("DomainName", domain),
			rowsOf("BasePath", names, pathMapping), rowsOf("BasePath", displaces, pathMapping), rowsOf("NormalizeBasePath", decides, pathMapping)),
		under("Domain.Route53", nil,
			same("HostedZoneId HostedZoneName", records), rowsOf("SeparateRecordSetGroup", decides, records),
			into("DistributionDomainName EvaluateTargetHealth IpV6 Region SetIdentifier VpcEndpointDomainName VpcEndpointHostedZoneId", records, "RecordSets")),
	)
}

func graphQLKind() kind {
	const (
		api      = "AWS::AppSync::GraphQLApi"
		schema   = "AWS::AppSync::GraphQLSchema"
		source   = "AWS::AppSync::DataSource"
		step     = "AWS::AppSync::FunctionConfiguration"
		resolver = "AWS::AppSync::Resolver"
		key      = "AWS::AppSync::ApiKey"
		cache    = "AWS::AppSync::ApiCache"
		name     = "AWS::AppSync::DomainName"
	)
	return kind{api, slices.Concat(
		same("IntrospectionConfig Name OwnerContact QueryDepthLimit ResolverCountLimit Tags Visibility XrayEnabled", api),
		under("Auth", nil,
			into("Type", api, "AuthenticationType"), into("UserPool", api, "UserPoolConfig"), into("OpenIDConnect", api, "OpenIDConnectConfig"),
			into("LambdaAuthorizer", api, "LambdaAuthorizerConfig"), into("Additional", api, "AdditionalAuthenticationProviders"),
			into("LambdaAuthorizer.AuthorizerUri Additional.*.LambdaAuthorizer.AuthorizerUri", permission, "FunctionName")),
		into("Logging", api, "LogConfig"), rowsOf("Logging", decides, role), rowsOf("Logging.CloudWatchLogsRoleArn", displaces, role),
		into("SchemaInline", schema, "Definition"), into("SchemaUri", schema, "DefinitionS3Location"),
		rowsOf("DataSources.*.*", makes, source), into("DataSources", source, "DynamoDBConfig"),
		under("DataSources.*.*", nil, same("Name", source), rowsOf("ServiceRoleArn", displaces, role)),
		rowsOf("Functions.*", makes, step), into("Functions", step, "Code"), rowsOf("Functions.*.Id", displaces, step),
		rowsOf("Resolvers.*.*", makes, resolver), into("Resolvers", resolver, "Code"), same("Resolvers.*.*.FieldName", resolver),
		rowsOf("ApiKeys.*", makes, key), into("ApiKeys", key, "Description"),
		rowsOf("Cache", makes, cache), under("Cache", nil, same("ApiCachingBehavior AtRestEncryptionEnabled TransitEncryptionEnabled Ttl Type", cache)),
		rowsOf("DomainName", makes, name), under("DomainName", nil, same("CertificateArn Description DomainName", name)),
	)}
}

// connectorKind leaves out the policies of queues and topics, which are updated in place like a managed policy.
func connectorKind() kind {
	const policy = "AWS::IAM::ManagedPolicy"
	toFunction := func(e Edit) bool {
		destination := e.Resource.Get("Properties").Get("Destination")
		return !destination.Get("Type").IsScalar() || destination.Get("Type").Text == function
	}
	permissions := rowsOf("Destination Permissions Source", mayName, permission)
	for i := range permissions {
		permissions[i].when = toFunction
	}
	return kind{"", slices.Concat(into("Destination Permissions Source", policy, "PolicyDocument"), permissions)}
}

func applicationKind() kind {
	const stack = "AWS::CloudFormation::Stack"
	return kind{stack, slices.Concat(same("NotificationARNs Parameters Tags TimeoutInMinutes", stack), into("Location TemplateUrl", stack, "TemplateURL"))}
}

// layerKind has every property go into the content, since SAM hashes them all into the layer's logical ID.
func layerKind() kind {
	return kind{layer, into(`CompatibleArchitectures CompatibleRuntimes ContentUri Description LayerName LicenseInfo PublishLambdaVersion
		RetentionPolicy`, layer, "Content")}
}

func tableKind() kind {
	const table = "AWS::DynamoDB::Table"
	return kind{table, slices.Concat(
		same("PointInTimeRecoverySpecification ProvisionedThroughput SSESpecification TableName Tags", table), into("PrimaryKey", table, "KeySchema"),
	)}
}

func capacityProviderKind() kind {
	const provider = "AWS::Lambda::CapacityProvider"
	return kind{provider, slices.Concat(
		same("CapacityProviderName InstanceRequirements KmsKeyArn Tags VpcConfig", provider), into("PropagateTags", provider, "Tags"),
		into("OperatorRole", provider, "PermissionsConfig"), rowsOf("OperatorRole", displaces, role),
		into("ScalingConfig", provider, "CapacityProviderScalingConfig"),
	)}
}
