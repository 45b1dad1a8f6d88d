//go:build integration

package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ecr"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	ssmtypes "github.com/aws/aws-sdk-go-v2/service/ssm/types"
)

// TestServiceReaders leaves out RDS's engine versions and EKS's add-on versions, whose calls moto lacks.
// It also leaves out public parameters, since moto then lists its thousands among the account's own.
func TestServiceReaders(t *testing.T) {
	t.Parallel()
	_, cfg := startMoto(t)
	cfg.RetryMaxAttempts = 1 // moto answers what it cannot do with a 500, which a lookup would try again for ever
	for name, check := range map[string]func(*testing.T, aws.Config){
		"parameters": checkParameters, "identities": checkIdentities, "policies": checkManagedPolicies, "balancers": checkBalancers,
		"buckets": checkBuckets, "container images": checkContainerImages, "database snapshots": checkDatabaseSnapshots,
	} {
		t.Run(name, func(t *testing.T) { check(t, cfg) })
	}
}

func checkParameters(t *testing.T, cfg aws.Config) {
	ctx, client := t.Context(), ssm.NewFromConfig(cfg)
	for i := range 12 {
		must(client.PutParameter(ctx, &ssm.PutParameterInput{Name: new(fmt.Sprint("/app/", i)), Value: new(fmt.Sprint(i)), Type: "String"}))
	}
	must(client.PutParameter(ctx, &ssm.PutParameterInput{Name: new("/app/0"), Value: new("new"), Overwrite: new(true)}))
	must(client.PutParameter(ctx, &ssm.PutParameterInput{
		Name: new("/db/password"), Value: new("hunter2"), Type: "SecureString", Tags: []ssmtypes.Tag{{Key: new("Use"), Value: new("database")}},
	}))
	parameters := lookups{t, cfg, "AWS::SSM::Parameter"}
	parameters.expect("Identifier: /app/0", "Version", "2")
	parameters.expect("{Match: {Name: {Like: /app/*}}, Expect: OneOrMore}", "Value", `["new","1","2","3","4","5","6","7","8","9","10","11"]`)
	parameters.expect("Tags: {Use: database}", "Arn", "arn:aws:ssm:"+region+":"+motoAccount+":parameter/db/password")
	parameters.expectNone("Identifier: /app/12")
	parameters.expectNone("Match: {Name: {Like: aws-*}}")
	if got := parameters.answer("Identifier: /db/password", "Value"); !strings.Contains(got, "is a secret") {
		t.Errorf("a SecureString's value gave %s", got)
	}
}

func checkIdentities(t *testing.T, cfg aws.Config) {
	ctx, client := t.Context(), iam.NewFromConfig(cfg)
	tags := []iamtypes.Tag{{Key: new("Team"), Value: new("shop")}}
	trust := `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"sts:AssumeRole","Principal":{"AWS":"*"},"Condition":{"StringEquals":{"sts:ExternalId":"a+b c"}}}]}`
	role := must(client.CreateRole(ctx, &iam.CreateRoleInput{RoleName: new("deploy"), Path: new("/ci/"), AssumeRolePolicyDocument: &trust, Tags: tags})).Role
	must(client.CreateRole(ctx, &iam.CreateRoleInput{RoleName: new("other"), AssumeRolePolicyDocument: &trust}))
	roles := lookups{t, cfg, "AWS::IAM::Role"}
	roles.expect("Match: {Path: {Like: /ci/*}}", "RoleId", *role.RoleId)
	roles.expect("Tags: {Team: shop}", "Arn", *role.Arn)
	roles.expect("Identifier: deploy", "AssumeRolePolicyDocument.Statement.0.Condition.StringEquals", `{"sts:ExternalId":"a+b c"}`)
	roles.expectNone("Identifier: nobody")

	user := must(client.CreateUser(ctx, &iam.CreateUserInput{UserName: new("ci"), Tags: tags})).User
	users := lookups{t, cfg, "AWS::IAM::User"}
	users.expect("Tags: {Team: shop}", "UserId", *user.UserId)
	users.expectNone("Identifier: nobody")

	certificate := must(client.UploadServerCertificate(ctx, &iam.UploadServerCertificateInput{
		ServerCertificateName: new("web"), CertificateBody: new("body"), PrivateKey: new("key"),
	})).ServerCertificateMetadata
	certificates := lookups{t, cfg, "AWS::IAM::ServerCertificate"}
	certificates.expect("{Match: {ServerCertificateName: {Like: w*}}, SortBy: Expiration, Pick: Last}", "Arn", *certificate.Arn)
	certificates.expect("Identifier: web", "Arn", *certificate.Arn)
	certificates.expectNone("Identifier: other")

	provider := *must(client.CreateOpenIDConnectProvider(ctx, &iam.CreateOpenIDConnectProviderInput{
		Url: new("https://id.example.com/id/0A1B"), ClientIDList: []string{"sts.amazonaws.com"}, ThumbprintList: []string{strings.Repeat("a", 40)},
	})).OpenIDConnectProviderArn
	providers := lookups{t, cfg, "AWS::IAM::OIDCProvider"}
	providers.expect("Match: {Url: 'https://id.example.com/id/0A1B'}", "", provider)
	providers.expect("Identifier: '"+provider+"'", "ClientIdList", `["sts.amazonaws.com"]`)
	providers.expectNone("Identifier: '" + provider + "0'")
}

func checkManagedPolicies(t *testing.T, cfg aws.Config) {
	arn := *must(iam.NewFromConfig(cfg).CreatePolicy(t.Context(), &iam.CreatePolicyInput{
		PolicyName: new("boundary"), PolicyDocument: new(`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:ListBucket","Resource":"*"}]}`),
	})).Policy.Arn
	policies := lookups{t, cfg, "AWS::IAM::ManagedPolicy"}
	policies.expect("Match: {ManagedPolicyName: boundary}", "", arn)
	policies.expect("Identifier: '"+arn+"'", "PolicyDocument.Statement.0.Action", "s3:ListBucket")
	policies.expectNone("Match: {ManagedPolicyName: boundary, AwsManaged: true}")
	policies.expectNone("Identifier: '" + arn + "0'")
}

func checkBalancers(t *testing.T, cfg aws.Config) {
	ctx, client := t.Context(), elb.NewFromConfig(cfg)
	subnets := must(ec2.NewFromConfig(cfg).DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{})).Subnets
	var last elbtypes.LoadBalancer
	for i := range 21 {
		last = must(client.CreateLoadBalancer(ctx, &elb.CreateLoadBalancerInput{
			Name: new(fmt.Sprint("web-", i)), Subnets: []string{*subnets[0].SubnetId, *subnets[1].SubnetId},
			Tags: []elbtypes.Tag{{Key: new("Rank"), Value: new(fmt.Sprint(i))}},
		})).LoadBalancers[0]
	}
	balancers := lookups{t, cfg, "AWS::ElasticLoadBalancingV2::LoadBalancer"}
	balancers.expect("Tags: {Rank: 20}", "DNSName", *last.DNSName)
	balancers.expect("Match: {Name: {AnyOf: [gone, web-20]}}", "VpcId", *subnets[0].VpcId)
	balancers.expectNone("Identifier: '" + *last.LoadBalancerArn + "0'")

	group := *must(client.CreateTargetGroup(ctx, &elb.CreateTargetGroupInput{
		Name: new("web"), Protocol: "HTTP", Port: aws.Int32(80), VpcId: subnets[0].VpcId, Tags: []elbtypes.Tag{{Key: new("Team"), Value: new("shop")}},
	})).TargetGroups[0].TargetGroupArn
	groups := lookups{t, cfg, "AWS::ElasticLoadBalancingV2::TargetGroup"}
	groups.expect("Tags: {Team: shop}", "", group)
	groups.expect("Match: {Name: web}", "Port", "80")
	groups.expectNone("Match: {Name: gone}")
	groups.expectNone("Identifier: '" + group + "0'")
}

func checkBuckets(t *testing.T, cfg aws.Config) {
	ctx, client := t.Context(), s3.NewFromConfig(cfg)
	for _, name := range []string{"builds", "builds-old"} {
		must(client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: &name, CreateBucketConfiguration: &s3types.CreateBucketConfiguration{LocationConstraint: region}}))
	}
	bucket := new("builds")
	must(client.PutBucketTagging(ctx, &s3.PutBucketTaggingInput{Bucket: bucket, Tagging: &s3types.Tagging{TagSet: []s3types.Tag{{Key: new("Team"), Value: new("shop")}}}}))
	buckets := lookups{t, cfg, "AWS::S3::Bucket"}
	buckets.expect("Identifier: builds", "RegionalDomainName", "builds.s3."+region+".amazonaws.com")
	buckets.expect("Tags: {Team: shop}", "Arn", "arn:aws:s3:::builds")
	buckets.expectNone("Identifier: build")

	must(client.PutBucketVersioning(ctx, &s3.PutBucketVersioningInput{Bucket: bucket, VersioningConfiguration: &s3types.VersioningConfiguration{Status: "Enabled"}}))
	var last *s3.PutObjectOutput
	for i, key := range []string{"app/code.zip.sig", "app/gone", "app/code.zip", "app/code.zip"} {
		last = must(client.PutObject(ctx, &s3.PutObjectInput{Bucket: bucket, Key: &key, Body: strings.NewReader(strings.Repeat("x", i))}))
	}
	must(client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: bucket, Key: new("app/gone")}))
	objects := lookups{t, cfg, "AWS::S3::Object"}
	objects.expect("Match: {Bucket: builds, Key: app/code.zip}", "VersionId", *last.VersionId)
	objects.expect("Match: {Bucket: builds, Key: app/code.zip}", "ETag", strings.Trim(*last.ETag, `"`))
	objects.expect("{Match: {Bucket: builds, Key: {Like: app/*}}, Expect: OneOrMore}", "Size", "[3,0]")
	objects.expectNone("Match: {Bucket: builds, Key: app/gone}")
	objects.expectNone("Match: {Bucket: builds, Key: app/code}")
	objects.expectNone("Match: {Bucket: builds-old}")
}

func checkContainerImages(t *testing.T, cfg aws.Config) {
	ctx, client := t.Context(), ecr.NewFromConfig(cfg)
	repository := must(client.CreateRepository(ctx, &ecr.CreateRepositoryInput{RepositoryName: new("shop/app")})).Repository
	var uri string
	for i, tag := range []string{"v1", "v2"} {
		manifest := fmt.Sprintf(`{"schemaVersion":2,"mediaType":"application/vnd.oci.image.manifest.v1+json","layers":[{"size":1,"digest":"sha256:%064d"}]}`, i)
		image := must(client.PutImage(ctx, &ecr.PutImageInput{RepositoryName: repository.RepositoryName, ImageTag: &tag, ImageManifest: &manifest})).Image
		uri = *repository.RepositoryUri + "@" + *image.ImageId.ImageDigest
	}
	images := lookups{t, cfg, "AWS::ECR::Image"}
	images.expect("Match: {RepositoryName: shop/app, ImageTags: v2}", "", uri)
	images.expect("Match: {RepositoryName: shop/app, ImageTags: {Like: '*2'}}", "", uri)
	images.expect("Identifier: '"+uri+"'", "ImageTags", `["v2"]`)
	images.expectNone("Match: {RepositoryName: shop/app, ImageTags: v3}")
}

func checkDatabaseSnapshots(t *testing.T, cfg aws.Config) {
	ctx, client := t.Context(), rds.NewFromConfig(cfg)
	for _, name := range []string{"orders", "stock"} {
		must(client.CreateDBInstance(ctx, &rds.CreateDBInstanceInput{DBInstanceIdentifier: &name, DBInstanceClass: new("db.t4g.micro"), Engine: new("postgres")}))
		must(client.CreateDBSnapshot(ctx, &rds.CreateDBSnapshotInput{DBInstanceIdentifier: &name, DBSnapshotIdentifier: new(name + "-final")}))
		must(client.CreateDBCluster(ctx, &rds.CreateDBClusterInput{
			DBClusterIdentifier: &name, Engine: new("aurora-postgresql"), MasterUsername: new("admin"), MasterUserPassword: new("made-up-password"),
		}))
		must(client.CreateDBClusterSnapshot(ctx, &rds.CreateDBClusterSnapshotInput{DBClusterIdentifier: &name, DBClusterSnapshotIdentifier: new(name + "-final")}))
	}
	for typeName, source := range map[string]string{"AWS::RDS::DBSnapshot": "DBInstanceIdentifier", "AWS::RDS::DBClusterSnapshot": "DBClusterIdentifier"} {
		snapshots := lookups{t, cfg, typeName}
		snapshots.expect("{Match: {"+source+": orders, SnapshotType: manual}, SortBy: SnapshotCreateTime, Pick: Last}", "", "orders-final")
		snapshots.expect("Identifier: stock-final", source, "stock")
		snapshots.expectNone("Match: {" + source + ": gone}")
		snapshots.expectNone("Identifier: gone")
	}
}
