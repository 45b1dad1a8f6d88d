package catalog

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/tree"
)

// changeOf reads "TYPE PATH", with a + or a - before a path that is added or removed. The resource is JSON.
func changeOf(t *testing.T, text, resource string) Change {
	t.Helper()
	typeName, path, _ := strings.Cut(text, " ")
	if strings.Count(typeName, "::") == 1 && !strings.HasPrefix(typeName, "Custom::") {
		typeName = "AWS::" + typeName
	}
	declared, err := tree.ParseJSON([]byte(cmp.Or(resource, "{}")))
	if err != nil {
		t.Fatal(err)
	}
	steps := strings.FieldsFunc(strings.TrimLeft(path, "+-"), func(r rune) bool { return r == '.' })
	return Change{Type: typeName, Resource: declared, Path: append([]string{"Properties"}, steps...), Added: strings.Contains(path, "+"), Removed: strings.Contains(path, "-")}
}

func policy(text string) string { return `{"UpdatePolicy": ` + text + `}` }

func TestJudge(t *testing.T) {
	const group = "AutoScaling::AutoScalingGroup "
	for _, c := range []struct {
		change, resource string
		want             Effect
	}{
		{"EC2::Subnet VpcId", "", Replaces},
		{"EC2::Subnet Tags.0.Value", "", Updates},
		{"EC2::Subnet ", "", MayReplace},
		{"EC2::Subnet NewerThanTheCatalog", "", Unjudged},
		{"EC2::Instance NetworkInterfaces.0.SubnetId", "", Replaces},
		{"EC2::Instance UserData", "", MayReplace},
		{"MWAA::Environment NetworkConfiguration.${Key}", "", MayReplace},
		{"Lambda::Function Environment.Variables.${Key}", "", Updates},
		{"Lambda::Function Environment.Fn::Transform.Parameters.X", "", Unjudged},
		// Its schema has no update handler.
		{"Forecast::Dataset EncryptionConfig.KmsKeyArn", "", Replaces},

		{"OpenSearchService::Domain EncryptionAtRestOptions.KmsKeyId", "", Replaces},
		{"OpenSearchService::Domain EncryptionAtRestOptions.Enabled", "", MayReplace},
		{"OpenSearchService::Domain AdvancedSecurityOptions.Enabled", "", MayReplace},
		{"OpenSearchService::Domain AdvancedSecurityOptions.MasterUserOptions.MasterUserARN", "", Updates},
		{"OpenSearchService::Domain EngineVersion", "", Replaces},
		{"OpenSearchService::Domain EngineVersion", policy(`{"EnableVersionUpgrade": false}`), Replaces},
		{"OpenSearchService::Domain EngineVersion", policy(`{"EnableVersionUpgrade": "true"}`), Updates},
		{"OpenSearchService::Domain EngineVersion", policy(`{"EnableVersionUpgrade": {"Ref": "P"}}`), MayReplace},
		{"OpenSearchService::Domain -VPCOptions", "", Replaces},
		{"OpenSearchService::Domain +VPCOptions", "", Replaces},
		{"OpenSearchService::Domain +-VPCOptions", "", MayReplace},
		{"OpenSearchService::Domain VPCOptions", "", Updates},
		{"OpenSearchService::Domain VPCOptions.SubnetIds", "", Updates},
		{"OpenSearchService::Domain -VPCOptions.SecurityGroupIds", "", Updates},
		{"ElastiCache::ReplicationGroup NumNodeGroups", "", Replaces},
		{"ElastiCache::ReplicationGroup NumNodeGroups", policy(`{"UseOnlineResharding": true}`), Updates},
		{"MWAA::Environment AirflowVersion", "", MayReplace},

		{"EC2::Volume SnapshotId", "", Replaces},
		{"EC2::Volume KmsKeyId", "", Replaces},
		{"EC2::Volume AvailabilityZone", "", Replaces},
		{"EC2::Volume Encrypted", "", Replaces},
		{"EC2::Volume Size", "", Updates},
		{"KMS::Key KeySpec", "", Replaces},
		{"KMS::Key KeyUsage", "", Replaces},
		{"KMS::Key MultiRegion", "", Replaces},
		{"CloudTrail::EventDataStore KmsKeyId", "", Replaces},
		{"DynamoDB::Table LocalSecondaryIndexes.0.IndexName", "", Replaces},
		{"Elasticsearch::Domain -VPCOptions", "", Replaces},
		{"Elasticsearch::Domain VPCOptions.SubnetIds", "", Updates},

		// Only the CDK marks these.
		{"EKS::Cluster ResourcesVpcConfig.SubnetIds.1", "", Updates},
		{"EKS::Cluster ResourcesVpcConfig", "", Updates},
		{"EKS::Cluster KubernetesNetworkConfig.ServiceIpv4Cidr", "", Replaces},
		{"RDS::DBInstance Port", "", Updates},
		{"EMR::Cluster Instances.Ec2SubnetId", "", MayReplace},
		{"Events::EventBus EventSourceName", "", MayReplace},
		{"Route53::HostedZone DelegationSetId", "", Replaces},
		{"OpsWorks::Stack VpcId", "", Replaces},

		{"EKS::Nodegroup ReleaseVersion", "", Rolls},
		{"EKS::Nodegroup LaunchTemplate.Version", "", Rolls},
		{"EKS::Nodegroup Subnets", "", Replaces},
		{"EKS::Nodegroup ScalingConfig.MaxSize", "", Updates},
		{group + "LaunchTemplate.Version", "", Updates},
		{group + "LaunchTemplate.Version", policy(`{"AutoScalingScheduledAction": {}}`), Updates},
		{group + "LaunchTemplate.Version", policy(`{"AutoScalingRollingUpdate": {}}`), Rolls},
		{group + "LaunchConfigurationName", policy(`{"AutoScalingInstanceRefresh": {"Strategy": "Rolling"}}`), Rolls},
		{group + "MixedInstancesPolicy", policy(`{"Fn::If": ["C", {"AutoScalingRollingUpdate": {}}, {"Ref": "AWS::NoValue"}]}`), Rolls},
		{group + "LaunchTemplate", policy(`{"AutoScalingReplacingUpdate": {"WillReplace": true}, "AutoScalingRollingUpdate": {}}`), Replaces},
		{group + "LaunchTemplate", policy(`{"AutoScalingReplacingUpdate": {"WillReplace": false}}`), Updates},
		{group + "LaunchTemplate", policy(`{"AutoScalingReplacingUpdate": {"WillReplace": {"Ref": "P"}}}`), MayReplace},
		{group + "VPCZoneIdentifier", "", Rolls},
		{group + "MaxSize", policy(`{"AutoScalingRollingUpdate": {}}`), Updates},

		{"ECS::TaskDefinition ContainerDefinitions.0.Image", "", Revises},
		{"ECS::TaskDefinition ", "", Revises},
		{"ECS::TaskDefinition Tags", "", Updates},
		{"Batch::JobDefinition ContainerProperties.Image", "", Revises},
		{"Lambda::LayerVersion Content.S3ObjectVersion", "", Revises},
		{"Lambda::Version CodeSha256", "", Revises},
		{"ApiGateway::Deployment RestApiId", "", Revises},
		{"ApiGateway::Deployment Description", "", Updates},
		{"AutoScaling::LaunchConfiguration ImageId", "", Revises},

		{"CloudFormation::Stack Parameters.Vpc", "", Unjudged},
		{"CloudFormation::Stack NotificationARNs", "", Updates},
		{"CloudFormation::StackSet Parameters.0.ParameterValue", "", Unjudged},
		{"CloudFormation::StackSet StackSetName", "", Replaces},
		{"Custom::Thing Size", "", Unjudged},
		{"Custom::Thing ServiceToken", "", Replaces},
		{"Acme::Shop::Cart Size", "", Unjudged},
	} {
		if got := (Types{}).Judge(changeOf(t, c.change, c.resource)); got.Effect != c.want || got.Parts != nil {
			t.Errorf("%s %s: got %v, want %v", c.change, c.resource, got, c.want)
		}
	}
}

func TestJudgeSAM(t *testing.T) {
	event := func(kind string) string { return `{"Properties": {"Events": {"E": {"Type": "` + kind + `"}}}}` }
	for _, c := range []struct {
		change, resource string
		want             Effect
		part             string
	}{
		{"Function Environment.Variables.Table", "", Updates, ""},
		{"Function VpcConfig.SubnetIds", "", Updates, ""},
		{"Function ImageUri", "", Updates, ""},
		{"Function FunctionName", "", Replaces, ""},
		{"Function ", "", MayReplace, ""},
		{"Function NewerThanTheCatalog", "", Unjudged, ""},
		{"Function Role", "", Updates, ""},
		{"Function -Role", "", Updates, ""},
		{"Function +Role", "", MayReplace, "IAM::Role"},
		{"Function RolePath", "", Replaces, "IAM::Role"},
		{"Function AutoPublishAlias", "", Replaces, "Lambda::Alias"},
		{"Function +DeploymentPreference", "", Updates, ""},
		{"Function DeploymentPreference.Alarms.0", "", Updates, ""},
		{"Function DeploymentPreference.Enabled", "", MayReplace, "CodeDeploy::DeploymentGroup"},
		{"Function EventInvokeConfig.DestinationConfig.OnFailure.Destination", "", Updates, ""},
		{"Function +EventInvokeConfig.DestinationConfig.OnFailure.Destination", "", MayReplace, "SQS::Queue"},
		{"Function +Events.E", event("SQS"), Updates, ""},
		{"Function -Events.E", event("SQS"), MayReplace, "Lambda::EventSourceMapping"},
		{"Function Events.E.Properties.Queue", event("SQS"), Replaces, "Lambda::EventSourceMapping"},
		{"Function Events.E.Properties.BatchSize", event("SQS"), Updates, ""},
		{"Function Events.E.Properties.Queue", event("NewerThanTheCatalog"), Unjudged, ""},
		{"Function Events.E.Properties.Topic", event("SNS"), Replaces, "SNS::Subscription"},
		{"Function -Events.E.Properties.SqsSubscription", event("SNS"), MayReplace, "SQS::Queue"},
		{"Function Events.E.Properties.Pattern.source", event("EventBridgeRule"), Updates, ""},
		{"Api Domain.CertificateArn", "", Updates, ""},
		{"Api Domain.DomainName", "", Replaces, "ApiGateway::DomainName"},
		{"Api Domain.Route53.HostedZoneId", "", Replaces, "Route53::RecordSetGroup"},
		{"Api Domain.SecurityPolicy", "", Updates, ""},
		{"Api Domain.SecurityPolicy", `{"Properties": {"Domain": {"EndpointConfiguration": "PRIVATE"}}}`, Replaces, "ApiGateway::DomainNameV2"},
		{"Api Auth.Authorizers.Users.UserPoolArn", "", Updates, ""},
		{"Api -Auth.UsagePlan", "", MayReplace, "ApiGateway::ApiKey"},
		{"HttpApi Domain.CertificateArn", "", Updates, ""},
		{"GraphQLApi DomainName.CertificateArn", "", Replaces, "AppSync::DomainName"},
		{"SimpleTable TableName", "", Replaces, ""},
		{"SimpleTable SSESpecification.KMSMasterKeyId", "", Updates, ""},
		{"StateMachine Name", "", Replaces, ""},
		{"StateMachine DefinitionSubstitutions.Queue", "", Updates, ""},
		{"LayerVersion ContentUri.Version", "", Revises, ""},
		{"Application Parameters.Vpc", "", Unjudged, ""},
		{"Connector Destination.Arn", `{"Properties": {"Destination": {"Type": "AWS::SQS::Queue"}}}`, Updates, ""},
		{"Connector Destination.Arn", `{"Properties": {"Destination": {"Type": "AWS::Lambda::Function"}}}`, MayReplace, "Lambda::Permission"},
		{"NewerThanTheCatalog Name", "", Unjudged, ""},
	} {
		got := (Types{}).Judge(changeOf(t, "Serverless::"+c.change, c.resource))
		if got.Effect != c.want || (c.part == "") != (got.Parts == nil) || c.part != "" && !slices.Contains(got.Parts, "AWS::"+c.part) {
			t.Errorf("%s %s: got %v, want %v %s", c.change, c.resource, got, c.want, c.part)
		}
	}
}

func TestAlters(t *testing.T) {
	for _, c := range []struct {
		change, attribute string
		want              Certainty
	}{
		{"EC2::Subnet VpcId", "", Surely},
		{"EC2::Subnet VpcId", "AvailabilityZone", Maybe},
		{"ECS::TaskDefinition Cpu", "", Surely},
		{"ECS::TaskDefinition Tags", "", No},
		{"Batch::JobDefinition Timeout", "JobDefinitionArn", Surely},
		{"EKS::Nodegroup Version", "Arn", No},
		{"EC2::LaunchTemplate LaunchTemplateData.ImageId", "", No},
		{"EC2::LaunchTemplate LaunchTemplateData.ImageId", "LatestVersionNumber", Maybe},
		{"CloudFormation::Stack Parameters.Vpc", "", No},
		{"CloudFormation::Stack Parameters.Vpc", "Outputs.Group", Maybe},
		{"Custom::Thing Size", "", Maybe},
		{"Serverless::Function Environment", "Arn", No},
		{"Serverless::Function Environment", "Alias", No},
		{"Serverless::Function Environment", "Version", Maybe},
		{"Serverless::Function RolePath", "Arn", No},
		{"Serverless::Function AutoPublishAlias", "Alias", Maybe},
		{"Serverless::Function FunctionName", "Alias", Maybe},
		{"Serverless::Api StageName", "", No},
		{"Serverless::Api StageName", "Stage", Maybe},
		{"Serverless::LayerVersion ContentUri", "", Surely},
	} {
		if got := (Types{}).Alters(changeOf(t, c.change, ""), c.attribute); got != c.want {
			t.Errorf("%s, for %q: got %v, want %v", c.change, c.attribute, got, c.want)
		}
	}
}

func TestEveryRowHasASourceNamesWhatExistsAndDecides(t *testing.T) {
	for name, rules := range rulesByType() {
		found := find(t, name)
		for _, r := range rules {
			if r.source == "" {
				t.Errorf("%s %s has no source", name, r.path)
			}
			if r.path == anyReplacing || r.path == anyOther {
				continue
			}
			if !found.Has(r.path) {
				t.Errorf("%s has no %s", name, r.path)
			}
			if r.effect == Updates && slices.ContainsFunc(found.Replacing, func(marked string) bool { return under(r.path, marked) }) {
				t.Errorf("%s %s is create-only in the schema, which no row may overrule", name, r.path)
			}
			on := tree.NewBool(true)
			for _, step := range slices.Backward(strings.Split(r.ifPolicy, ".")) {
				on = tree.NewMap().With(step, on)
			}
			c := changeOf(t, name+" "+r.path, policy(string(on.JSON())))
			if c.Removed = r.ifWhole; (Types{name: found}).Judge(c).Effect != r.effect {
				t.Errorf("the row of %s %s does not decide", name, r.path)
			}
		}
	}
}
