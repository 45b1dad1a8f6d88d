//go:build integration

package integration

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	kmstypes "github.com/aws/aws-sdk-go-v2/service/kms/types"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	route53types "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	secrettypes "github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/resolver"
)

// lookups asks moto about one type.
type lookups struct {
	t        *testing.T
	cfg      aws.Config
	typeName string
}

// answer returns an attribute's text, a list's JSON, or the message.
func (l lookups) answer(properties, attribute string) string {
	query := resolver.Query{Type: l.typeName, Properties: must(template.Read("lookup", strings.NewReader(properties))).Root, Attributes: []string{attribute}}
	result, err := resolver.New(source.New(l.cfg, ""), region).Resolve(l.t.Context(), query)
	if err != nil {
		return err.Error()
	}
	value, err := result.Attribute(attribute)
	if err != nil {
		return err.Error()
	}
	if value.IsScalar() {
		return value.Text
	}
	return string(value.JSON())
}

func (l lookups) expect(properties, attribute, want string) {
	l.t.Helper()
	if got := l.answer(properties, attribute); got != want {
		l.t.Errorf("%s %q\ngot  %s\nwant %s", properties, attribute, got, want)
	}
}

func (l lookups) expectNone(properties string) {
	l.t.Helper()
	l.expect("{Expect: ZeroOrOne, "+properties+"}", "Lookup.Found", "false")
}

func TestNativeReaders(t *testing.T) {
	t.Parallel()
	_, cfg := startMoto(t)
	for name, check := range map[string]func(*testing.T, aws.Config){
		"network": checkNetwork, "images": checkImages, "certificates": checkCertificates,
		"zones": checkZones, "secrets": checkSecrets, "keys": checkKeys,
	} {
		t.Run(name, func(t *testing.T) { check(t, cfg) })
	}
}

func tagged(kind ec2types.ResourceType, key, value string) []ec2types.TagSpecification {
	return []ec2types.TagSpecification{{ResourceType: kind, Tags: []ec2types.Tag{{Key: &key, Value: &value}}}}
}

func checkNetwork(t *testing.T, cfg aws.Config) {
	ctx, client := t.Context(), ec2.NewFromConfig(cfg)
	vpc := *must(client.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new("10.7.0.0/16"), TagSpecifications: tagged("vpc", "Name", "prod")})).Vpc.VpcId
	must(client.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new("10.8.0.0/16"), TagSpecifications: tagged("vpc", "Name", "prod-old")}))
	for i, zone := range []string{"b", "a", "c"} {
		must(client.CreateSubnet(ctx, &ec2.CreateSubnetInput{
			VpcId: &vpc, CidrBlock: new(fmt.Sprintf("10.7.%d.0/24", i)), AvailabilityZone: new(region + zone),
			TagSpecifications: tagged("subnet", "Tier", []string{"private", "private", "public"}[i]),
		}))
	}
	group := *must(client.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{VpcId: &vpc, GroupName: new("web"), Description: new("the web tier")})).GroupId

	vpcs := lookups{t, cfg, "AWS::EC2::VPC"}
	vpcs.expect("Tags: {Name: prod}", "", vpc)
	vpcs.expect("{Tags: {Name: {Like: prod*}}, Expect: OneOrMore, SortBy: CidrBlock}", "CidrBlock", `["10.7.0.0/16","10.8.0.0/16"]`)
	vpcs.expect("Match: {IsDefault: true}", "CidrBlock", "172.31.0.0/16")
	vpcs.expect("Identifier: "+vpc, "OwnerId", motoAccount)
	vpcs.expectNone("Tags: {Name: prod*}")
	vpcs.expectNone("Identifier: vpc-0123456789abcdef0")

	subnets := lookups{t, cfg, "AWS::EC2::Subnet"}
	subnets.expect("{Match: {VpcId: "+vpc+"}, Tags: {Tier: private}, Expect: OneOrMore, SortBy: AvailabilityZone}", "CidrBlock", `["10.7.1.0/24","10.7.0.0/24"]`)
	subnets.expect("Match: {DefaultForAz: true, AvailabilityZone: eu-west-1a}", "MapPublicIpOnLaunch", "true")
	subnets.expectNone("Identifier: subnet-0123456789abcdef0")

	groups := lookups{t, cfg, "AWS::EC2::SecurityGroup"}
	groups.expect("Match: {GroupName: web, VpcId: "+vpc+"}", "", group)
	groups.expect("Identifier: "+group, "GroupDescription", "the web tier")
	groups.expectNone("Identifier: sg-0123456789abcdef0")
}

func checkImages(t *testing.T, cfg aws.Config) {
	var newest string
	for _, name := range []string{"base-9", "other-11", "base-10"} {
		newest = *must(ec2.NewFromConfig(cfg).RegisterImage(t.Context(), &ec2.RegisterImageInput{Name: &name})).ImageId
	}
	images := lookups{t, cfg, "AWS::EC2::Image"}
	images.expect("{Owners: [self], Match: {Name: {Like: base-*}}, SortBy: Name, Pick: Last}", "", newest)
	images.expect("Identifier: "+newest, "Name", "base-10")
	images.expectNone("Owners: [amazon], Match: {Name: base-10}")
	images.expectNone("Identifier: ami-0123456789abcdef0")
	if _, err := time.Parse("2006-01-02T15:04:05Z", images.answer("Identifier: "+newest, "CreationDate")); err != nil {
		t.Error(err)
	}
}

func checkCertificates(t *testing.T, cfg aws.Config) {
	arn := *must(acm.NewFromConfig(cfg).RequestCertificate(t.Context(), &acm.RequestCertificateInput{
		DomainName: new("example.com"), SubjectAlternativeNames: []string{"*.example.com"},
		Tags: []acmtypes.Tag{{Key: new("Team"), Value: new("shop")}},
	})).CertificateArn
	certificates := lookups{t, cfg, "AWS::CertificateManager::Certificate"}
	// A new certificate is pending.
	certificates.expectNone("Match: {DomainName: example.com}")
	certificates.expect("Match: {Status: PENDING_VALIDATION, SubjectAlternativeNames: {Covers: shop.example.com}}", "", arn)
	certificates.expect("{Match: {Status: PENDING_VALIDATION}, Tags: {Team: shop}}", "DomainName", "example.com")
	certificates.expectNone("Identifier: " + arn + "0")
}

func checkZones(t *testing.T, cfg aws.Config) {
	ctx, client := t.Context(), route53.NewFromConfig(cfg)
	create := func(private bool, vpc *route53types.VPC) string {
		return strings.TrimPrefix(*must(client.CreateHostedZone(ctx, &route53.CreateHostedZoneInput{
			Name: new("example.com"), CallerReference: new(fmt.Sprint(private)), VPC: vpc,
			HostedZoneConfig: &route53types.HostedZoneConfig{PrivateZone: private, Comment: new("moto needs one")},
		})).HostedZone.Id, "/hostedzone/")
	}
	public, private := create(false, nil), create(true, &route53types.VPC{VPCId: new("vpc-01"), VPCRegion: region})
	must(client.ChangeTagsForResource(ctx, &route53.ChangeTagsForResourceInput{
		ResourceType: "hostedzone", ResourceId: &public, AddTags: []route53types.Tag{{Key: new("Team"), Value: new("shop")}},
	}))
	zones := lookups{t, cfg, "AWS::Route53::HostedZone"}
	if got := zones.answer("Match: {Name: example.com}", ""); !strings.HasPrefix(got, "2 AWS::Route53::HostedZone match") {
		t.Errorf("a public and a private zone gave %s", got)
	}
	zones.expect("Match: {Name: Example.com., PrivateZone: false}", "", public)
	zones.expect("Match: {VPCs.VPCId: vpc-01}", "", private)
	zones.expect("Tags: {Team: shop}", "Name", "example.com")
	zones.expectNone("Identifier: Z0000000000")
}

func checkSecrets(t *testing.T, cfg aws.Config) {
	arn := *must(secretsmanager.NewFromConfig(cfg).CreateSecret(t.Context(), &secretsmanager.CreateSecretInput{
		Name: new("prod/db"), SecretString: new("hidden"), Tags: []secrettypes.Tag{{Key: new("Team"), Value: new("shop")}},
	})).ARN
	secrets := lookups{t, cfg, "AWS::SecretsManager::Secret"}
	secrets.expect("Identifier: prod/db", "", arn)
	secrets.expect("Identifier: "+arn, "Name", "prod/db")
	secrets.expect("Tags: {Team: shop}", "Arn", arn)
	secrets.expectNone("Identifier: prod/other")
}

func checkKeys(t *testing.T, cfg aws.Config) {
	ctx, client := t.Context(), kms.NewFromConfig(cfg)
	key := must(client.CreateKey(ctx, &kms.CreateKeyInput{Tags: []kmstypes.Tag{{TagKey: new("Team"), TagValue: new("shop")}}})).KeyMetadata
	must(client.CreateAlias(ctx, &kms.CreateAliasInput{AliasName: new("alias/app"), TargetKeyId: key.KeyId}))
	keys := lookups{t, cfg, "AWS::KMS::Key"}
	for _, identifier := range []string{*key.KeyId, *key.Arn, "alias/app", "arn:aws:kms:" + region + ":" + motoAccount + ":alias/app"} {
		keys.expect("Identifier: "+identifier, "Arn", *key.Arn)
	}
	keys.expect("Tags: {Team: shop}", "", *key.KeyId)
	keys.expectNone("Identifier: alias/other")
}
