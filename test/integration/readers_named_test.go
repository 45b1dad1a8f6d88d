//go:build integration

package integration

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/organizations"
	orgtypes "github.com/aws/aws-sdk-go-v2/service/organizations/types"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	route53types "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	snstypes "github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

func TestReadersOfNamedResources(t *testing.T) {
	t.Parallel()
	_, cfg := startMoto(t)
	for name, check := range map[string]func(*testing.T, aws.Config){
		"stacks": checkStacksAndExports, "records": checkRecords, "rotation": checkRotation, "certificate type": checkCertificateType,
		"log groups": checkLogGroups, "topics": checkTopics, "queues": checkQueues, "accounts": checkAccounts, "namespaces": checkNamespaces,
	} {
		t.Run(name, func(t *testing.T) { check(t, cfg) })
	}
}

func checkStacksAndExports(t *testing.T, cfg aws.Config) {
	stacks, exports := lookups{t, cfg, "AWS::CloudFormation::Stack"}, lookups{t, cfg, "AWS::CloudFormation::Export"}
	exports.expectNone("Identifier: network-Cidr")
	id := *must(cloudformation.NewFromConfig(cfg).CreateStack(t.Context(), &cloudformation.CreateStackInput{StackName: new("network"), TemplateBody: new(`
Resources: {Handle: {Type: "AWS::CloudFormation::WaitConditionHandle"}}
Outputs: {Cidr: {Value: 10.0.0.0/16, Export: {Name: network-Cidr}}}`)})).StackId
	stacks.expect("Identifier: network", "Outputs.Cidr", "10.0.0.0/16")
	stacks.expect("Match: {Outputs.Cidr: 10.0.0.0/16}", "", id)
	stacks.expectNone("Identifier: other")
	exports.expect("Identifier: network-Cidr", "Value", "10.0.0.0/16")
	exports.expect("Match: {Name: {Like: network-*}}", "ExportingStackId", id)
}

func checkRecords(t *testing.T, cfg aws.Config) {
	client := route53.NewFromConfig(cfg)
	must(client.CreateHostedZone(t.Context(), &route53.CreateHostedZoneInput{Name: new("example.org"), CallerReference: new("1")}))
	zones, records := lookups{t, cfg, "AWS::Route53::HostedZone"}, lookups{t, cfg, "AWS::Route53::RecordSet"}
	zone := zones.answer("Match: {Name: example.org}", "")
	zones.expect("Match: {Name: example.org}", "Arn", "arn:aws:route53:::hostedzone/"+zone)
	zones.expectNone("Match: {Name: example.net}")
	for name, address := range map[string]string{"api.example.org.": "192.0.2.1", "www.example.org.": "192.0.2.2"} {
		set := route53types.ResourceRecordSet{Name: &name, Type: "A", TTL: aws.Int64(60), ResourceRecords: []route53types.ResourceRecord{{Value: &address}}}
		must(client.ChangeResourceRecordSets(t.Context(), &route53.ChangeResourceRecordSetsInput{
			HostedZoneId: &zone, ChangeBatch: &route53types.ChangeBatch{Changes: []route53types.Change{{Action: "CREATE", ResourceRecordSet: &set}}},
		}))
	}
	records.expect("Match: {HostedZoneId: "+zone+", Name: api.example.org, Type: A}", "ResourceRecords", `["192.0.2.1"]`)
	records.expect("Identifier: "+zone+"|www.example.org|A", "TTL", "60")
	records.expectNone("Match: {HostedZoneId: " + zone + ", Name: zzz.example.org}")
}

func checkRotation(t *testing.T, cfg aws.Config) {
	client := secretsmanager.NewFromConfig(cfg)
	must(client.CreateSecret(t.Context(), &secretsmanager.CreateSecretInput{Name: new("token"), SecretString: new("old")}))
	rotated := must(client.PutSecretValue(t.Context(), &secretsmanager.PutSecretValueInput{SecretId: new("token"), SecretString: new("new")}))
	lookups{t, cfg, "AWS::SecretsManager::Secret"}.expect("Identifier: token", "CurrentVersionId", *rotated.VersionId)
}

func checkCertificateType(t *testing.T, cfg aws.Config) {
	arn := *must(acm.NewFromConfig(cfg).RequestCertificate(t.Context(), &acm.RequestCertificateInput{DomainName: new("example.org")})).CertificateArn
	lookups{t, cfg, "AWS::CertificateManager::Certificate"}.expect("Match: {Type: AMAZON_ISSUED, Status: {Exists: true}}", "", arn)
}

func checkLogGroups(t *testing.T, cfg aws.Config) {
	client := cloudwatchlogs.NewFromConfig(cfg)
	must(client.CreateLogGroup(t.Context(), &cloudwatchlogs.CreateLogGroupInput{LogGroupName: new("/shop/api"), Tags: map[string]string{"Team": "shop"}}))
	must(client.CreateLogGroup(t.Context(), &cloudwatchlogs.CreateLogGroupInput{LogGroupName: new("/shop")}))
	groups := lookups{t, cfg, "AWS::Logs::LogGroup"}
	groups.expect("Identifier: /shop", "", "/shop")
	groups.expect("Match: {LogGroupName: {Like: /shop/*}}", "", "/shop/api")
	groups.expect("Tags: {Team: shop}", "", "/shop/api")
	groups.expectNone("Identifier: /sho")
}

func checkTopics(t *testing.T, cfg aws.Config) {
	client, topics := sns.NewFromConfig(cfg), lookups{t, cfg, "AWS::SNS::Topic"}
	topics.expectNone("Match: {TopicName: alerts}")
	must(client.CreateTopic(t.Context(), &sns.CreateTopicInput{Name: new("untagged")}))
	arn := *must(client.CreateTopic(t.Context(), &sns.CreateTopicInput{Name: new("alerts"), Tags: []snstypes.Tag{{Key: new("Team"), Value: new("shop")}}})).TopicArn
	topics.expect("Match: {TopicName: alerts}", "FifoTopic", "false")
	topics.expect("Tags: {Team: shop}", "", arn)
	topics.expectNone("Identifier: " + arn + "-old")
}

func checkQueues(t *testing.T, cfg aws.Config) {
	client, queues := sqs.NewFromConfig(cfg), lookups{t, cfg, "AWS::SQS::Queue"}
	queues.expectNone("Match: {QueueName: jobs}")
	must(client.CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: new("jobs-failed")}))
	url := *must(client.CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: new("jobs"), Tags: map[string]string{"Team": "shop"}})).QueueUrl
	queues.expect("Match: {QueueName: jobs}", "Arn", "arn:aws:sqs:"+region+":"+motoAccount+":jobs")
	queues.expect("Tags: {Team: shop}", "", url)
	queues.expect("Identifier: "+url, "VisibilityTimeout", "30")
	queues.expectNone("Identifier: " + url + "-old")
}

func checkAccounts(t *testing.T, cfg aws.Config) {
	client := organizations.NewFromConfig(cfg)
	must(client.CreateOrganization(t.Context(), &organizations.CreateOrganizationInput{}))
	id := *must(client.CreateAccount(t.Context(), &organizations.CreateAccountInput{
		AccountName: new("audit"), Email: new("audit@example.com"), Tags: []orgtypes.Tag{{Key: new("Team"), Value: new("security")}},
	})).CreateAccountStatus.AccountId
	accounts := lookups{t, cfg, "AWS::Organizations::Account"}
	accounts.expect("Match: {AccountName: audit}", "", id)
	accounts.expect("Tags: {Team: security}", "", id)
	accounts.expect("Identifier: '"+id+"'", "Email", "audit@example.com")
	accounts.expectNone("Identifier: '999999999999'")
}

func checkNamespaces(t *testing.T, cfg aws.Config) {
	client := servicediscovery.NewFromConfig(cfg)
	must(client.CreateHttpNamespace(t.Context(), &servicediscovery.CreateHttpNamespaceInput{Name: new("web")}))
	must(client.CreatePrivateDnsNamespace(t.Context(), &servicediscovery.CreatePrivateDnsNamespaceInput{Name: new("shop.local"), Vpc: new("vpc-01")}))
	namespaces := lookups{t, cfg, "AWS::ServiceDiscovery::PrivateDnsNamespace"}
	namespaces.expect("Identifier: "+namespaces.answer("Match: {Name: shop.local}", ""), "Name", "shop.local")
	namespaces.expectNone("Match: {Name: web}")
	namespaces.expectNone("Tags: {Team: shop}")
	namespaces.expectNone("Identifier: ns-0")
}
