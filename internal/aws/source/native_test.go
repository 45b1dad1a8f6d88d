package source

import (
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/resolver"
)

const (
	certARN   = "arn:aws:acm:eu-west-1:111122223333:certificate/"
	secretARN = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:prod/db-AbCdEf"
	kmsARN    = "arn:aws:kms:eu-west-1:111122223333:"

	natives = `
Resources:
- {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-1, CidrBlock: 10.0.0.0/16, IsDefault: true, EnableDnsSupport: true, Tags: {b: "", a: <x>}}}
- {Type: AWS::EC2::VPC, Identifier: vpc-2, GetFails: NotFound}
- {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-1, VpcId: vpc-1, MapPublicIpOnLaunch: true, Tags: {"aws:x": v}}}
- {Type: AWS::EC2::RouteTable, Properties: {RouteTableId: rtb-1, VpcId: vpc-1, Main: true}}
- {Type: AWS::EC2::SecurityGroup, Properties: {Id: sg-1, GroupName: web, GroupDescription: d, SecurityGroupIngress: [{FromPort: 443}]}}
- Type: AWS::EC2::Image
  Properties:
    ImageId: ami-1
    OwnerId: "137112412989"
    ImageOwnerAlias: amazon
    Public: true
    DeprecationTime: 2020-01-02T03:04:05.000Z
    BlockDeviceMappings: [{DeviceName: xvda, Ebs: {VolumeSize: 8}}]
    ProductCodes: [{ProductCodeId: p, ProductCodeType: marketplace}]
- Type: AWS::CertificateManager::Certificate
  Properties: {CertificateArn: "` + certARN + `1", DomainName: a.example, KeyAlgorithm: EC_prime256v1, NotAfter: "2030-01-01T01:00:00+01:00", Tags: {a: b}}
- {Type: AWS::CertificateManager::Certificate, Properties: {CertificateArn: "` + certARN + `2", DomainName: a.example, Status: EXPIRED}}
- Type: AWS::Route53::HostedZone
  Properties: {Id: Z1, Name: 0/25.example., VPCs: [{VPCId: vpc-1, VPCRegion: eu-west-1}], HostedZoneTags: {a: b}}
- {Type: AWS::Route53::HostedZone, Properties: {Id: Z2, Name: example., NameServers: [ns2, ns1], HostedZoneConfig: {Comment: c}}}
- {Type: AWS::SecretsManager::Secret, Properties: {Name: prod/db, SecretString: hidden, ReplicaRegions: [{Region: us-east-1}]}}
- {Type: AWS::SecretsManager::Secret, Properties: {Name: old}, Deleting: true}
- {Type: AWS::KMS::Key, Properties: {KeyId: 1a, EnableKeyRotation: true, Tags: {a: b}}}
- {Type: AWS::KMS::Key, Properties: {KeyId: 2b}, Deleting: true}
- {Type: AWS::KMS::Alias, Properties: {AliasName: alias/app, TargetKeyId: 1a}}`
)

func TestNativeGet(t *testing.T) {
	const (
		owner     = `"OwnerId":"111122223333"`
		tags      = `[{"Key":"a","Value":"b"}]`
		vpcTags   = `"Tags":[{"Key":"a","Value":"<x>"},{"Key":"b","Value":""}]`
		theVPC    = `vpc-1 {"VpcId":"vpc-1","CidrBlock":"10.0.0.0/16","IsDefault":true,"CidrBlocks":null,"DhcpOptionsId":null,` + owner + `,` + vpcTags + `} partial`
		theKey    = `1a {"KeyId":"1a","Arn":"` + kmsARN + `key/1a","Enabled":true,"KeyManager":null} partial`
		theSecret = secretARN + ` {"Id":"` + secretARN + `","Arn":"` + secretARN + `","Name":"prod/db"`
		search    = ", or search with Match or Tags."
	)
	a := open(t, natives)
	for _, c := range []struct{ typeName, id, need, want string }{
		{vpc, "vpc-1", "Tags", theVPC},
		{vpc, `{"VpcId":"vpc-1"}`, "Tags", theVPC},
		{vpc, "vpc-1", "EnableDnsSupport", `vpc-1 {"VpcId":"vpc-1","CidrBlock":"10.0.0.0/16","EnableDnsSupport":true,` + vpcTags + `,"IsDefault":true,"CidrBlocks":null,"DhcpOptionsId":null,` + owner + `}`},
		{vpc, "vpc-2", "*", "vpc-2 exists, but Cloud Control, which has its other properties, cannot find it. Use only VpcId, CidrBlock, InstanceTenancy, IsDefault, CidrBlocks, DhcpOptionsId, OwnerId, Tags."},
		{vpc, "vpc-9", "*", "not found"},
		{vpc, "prod", "", `the identifier "prod" is malformed. Write one such as vpc-0123456789abcdef0` + search},
		{subnet, "subnet-1", "*", `subnet-1 {"SubnetId":"subnet-1","VpcId":"vpc-1","MapPublicIpOnLaunch":true,"Tags":[{"Key":"aws:x","Value":"v"}],"DefaultForAz":false,"Arn":null,"AvailableIpAddressCount":null,` + owner + `,"RouteTableId":"rtb-1","SubnetType":"Isolated"}`},
		{subnet, "subnet-9", "", "not found"},
		{group, `{"GroupId":"sg-1"}`, "SecurityGroupIngress", `sg-1 {"Id":"sg-1","GroupName":"web","GroupDescription":"d","SecurityGroupIngress":[{"FromPort":443}],"GroupId":"sg-1",` + owner + `}`},
		{group, "sg-9", "", "not found"},
		{image, "ami-9", "", "not found"},
		{certificate, certARN + "1", "*", certARN + `1 {"CertificateArn":"` + certARN + `1","DomainName":"a.example","KeyAlgorithm":"EC_prime256v1","Status":"ISSUED","Type":"AMAZON_ISSUED","CertificateKeyPairOrigin":"AWS_MANAGED","NotBefore":"2026-01-01T00:00:00Z","NotAfter":"2030-01-01T00:00:00Z","RootHierarchyType":"NONE","CertificateUsage":"NONE","SubjectAlternativeNames":["a.example"],"Tags":` + tags + `}`},
		{certificate, certARN + "9", "", "not found"},
		{zone, "/hostedzone/Z1", "HostedZoneTags VPCs", `Z1 {"Id":"Z1","Arn":"arn:aws:route53:::hostedzone/Z1","Name":"0/25.example.","PrivateZone":true,"HostedZoneConfig":{},"VPCs":[{"VPCId":"vpc-1","VPCRegion":"eu-west-1"}],"HostedZoneTags":` + tags + `} partial`},
		{zone, "Z2", "NameServers", `Z2 {"Id":"Z2","Arn":"arn:aws:route53:::hostedzone/Z2","Name":"example.","PrivateZone":false,"HostedZoneConfig":{"Comment":"c"},"NameServers":["ns2","ns1"]} partial`},
		{zone, "Z9", "", "not found"},
		{zone, "example.com", "", `the identifier "example.com" is malformed. Write one such as Z0123456789ABCDEFGHIJ` + search},
		{secret, "prod/db", "", theSecret + "} partial"},
		{secret, `{"Name":"prod/db"}`, "", theSecret + "} partial"},
		{secret, secretARN, "*", theSecret + `,"ReplicaRegions":[{"Region":"us-east-1"}]}`},
		{secret, "old", "", "not found"},
		{secret, "none", "", "not found"},
		{key, "1a", "", theKey},
		{key, kmsARN + "key/1a", "", theKey},
		{key, "alias/app", "", theKey},
		{key, kmsARN + "alias/app", "", theKey},
		{key, "alias/app", "*", `1a {"KeyId":"1a","EnableKeyRotation":true,"Tags":` + tags + `,"Arn":"` + kmsARN + `key/1a","Enabled":true,"KeyManager":null}`},
		{key, "2b", "", "not found"},
		{key, "alias/none", "", "not found"},
		{key, "app", "", "kms:DescribeKey says that the identifier is malformed: Invalid keyId 'app'. Correct the identifier."},
	} {
		expect(t, a.get(c.typeName, c.id, strings.Fields(c.need)...), c.want)
	}
}

func listing(typeName string) resolver.ListRequest {
	if typeName == image {
		return resolver.ListRequest{Type: image, Owners: []string{"amazon"}}
	}
	return resolver.ListRequest{Type: typeName}
}

func TestAListedResourceIsNotDescribedAgain(t *testing.T) {
	a := open(t, natives)
	a.list(listing(vpc))
	a.get(vpc, "vpc-1", "Tags")
	a.get(vpc, "vpc-1", "EnableDnsSupport")
	a.get(vpc, "vpc-1", "*")
	expect(t, a.calls(), "cloudformation:GetResource 1, ec2:DescribeVpcs 1")
}

func TestEveryAlternativeName(t *testing.T) {
	names := strings.Repeat("a.example, ", 100) + "last.example"
	a := open(t, "Resources: [{Type: "+certificate+", Identifier: '"+certARN+"1', Properties: {SubjectAlternativeNames: ["+names+"]}}]")
	listed, err := a.List(t.Context(), listing(certificate))
	if err != nil || slices.Contains(listed[0].Settled, "SubjectAlternativeNames") {
		t.Fatalf("a cut summary was trusted: %v, %v", listed, err)
	}
	if got := a.get(certificate, certARN+"1", "SubjectAlternativeNames"); !strings.Contains(got, "last.example") {
		t.Errorf("got %s", got)
	}
}

func TestCertificateStatuses(t *testing.T) {
	a := open(t, natives)
	for status, want := range map[string]string{"EXPIRED": certARN + "2", "EXP*": certARN + "1 " + certARN + "2"} {
		narrowing := resolver.Narrowing{Path: "Status", Values: []string{status}, Like: true}
		expect(t, a.list(resolver.ListRequest{Type: certificate, Narrowings: []resolver.Narrowing{narrowing}}), want)
	}
}

func TestImageOwners(t *testing.T) {
	a := open(t, natives)
	expect(t, a.list(listing(image)), "ami-1")
	expect(t, a.list(resolver.ListRequest{Type: image, Owners: []string{"self"}}), "")
	expect(t, show(a.Get(t.Context(), resolver.GetRequest{Type: image, Identifier: "ami-1", Owners: []string{"self"}})), "not found")
	expect(t, a.list(resolver.ListRequest{Type: image}), "a search for AWS::EC2::Image needs Owners, since anyone can publish one under any name. Add Owners: [self], [amazon] or account IDs.")
}

func TestKeyDenialsAreNotHidden(t *testing.T) {
	expect(t, open(t, "Deny: [kms:ListResourceTags]"+natives).get(key, "1a", "Tags"), "access denied: kms:ListResourceTags"+allowIt)
	expect(t, open(t, "Deny: [kms:DescribeKey]"+natives).list(listing(key)), "cannot read the key 1a: access denied: kms:DescribeKey"+allowIt)
}

func TestAKeySearchIsNotNarrowedByAnother(t *testing.T) {
	a := open(t, "Resources: [{Type: AWS::KMS::Key, Count: 2, Identifier: '{n}a'}]")
	first := resolver.Narrowing{Path: "KeyId", Values: []string{"1*"}, Like: true}
	expect(t, a.list(resolver.ListRequest{Type: key, Narrowings: []resolver.Narrowing{first}}), "1a")
	expect(t, a.calls(), "kms:DescribeKey 1, kms:ListKeys 1")
	expect(t, a.list(listing(key)), "1a 2a")
	expect(t, a.calls(), "kms:DescribeKey 2, kms:ListKeys 1")
}
