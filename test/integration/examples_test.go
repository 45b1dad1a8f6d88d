//go:build integration

package integration

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/tree"
)

func TestRenderedExamples(t *testing.T) {
	t.Parallel()
	sh, cfg := startMoto(t)
	sh.run("aws", "s3", "mb", "s3://artifacts")
	t.Run("vpc deploys", func(t *testing.T) { checkDeploys(shell{t, sh.dir, sh.env}, cfg) })
	t.Run("nested packages", func(t *testing.T) { checkPackages(shell{t, sh.dir, sh.env}) })
	t.Run("sam translates", func(t *testing.T) { checkTranslates(shell{t, sh.dir, sh.env}) })
}

// checkDeploys looks up in moto too, so the stack is made with IDs that exist there.
func checkDeploys(sh shell, cfg aws.Config) {
	t, client := sh.t, ec2.NewFromConfig(cfg)
	vpc := must(client.CreateVpc(t.Context(), &ec2.CreateVpcInput{CidrBlock: new("10.7.0.0/16"), TagSpecifications: tagged("vpc", "Name", "prod")})).Vpc.VpcId
	for i, zone := range []string{"b", "a"} {
		must(client.CreateSubnet(t.Context(), &ec2.CreateSubnetInput{
			VpcId: vpc, CidrBlock: new(fmt.Sprintf("10.7.%d.0/24", i)), AvailabilityZone: new(region + zone),
			TagSpecifications: tagged("subnet", "Tier", "private"),
		}))
	}
	rendered := writeFile(t, "plain.yaml", sh.datalookup("render", "examples/vpc/template.yaml", "--stack-name", "not-yet", "--allow-new"))
	sh.run("aws", "cloudformation", "deploy", "--template-file", rendered, "--stack-name", "example")

	groups := must(client.DescribeSecurityGroups(t.Context(), &ec2.DescribeSecurityGroupsInput{Filters: []ec2types.Filter{
		{Name: new("vpc-id"), Values: []string{*vpc}},
		{Name: new("ip-permission.cidr"), Values: []string{"10.7.0.0/16"}},
	}})).SecurityGroups
	if len(groups) != 1 {
		t.Errorf("%d groups in the looked-up VPC let its CIDR in, want 1", len(groups))
	}
	got := sh.run("aws", "rds", "describe-db-subnet-groups", "--query", "DBSubnetGroups[].[VpcId, length(Subnets)]", "--output", "text")
	if want := *vpc + "\t2\n"; got != want {
		t.Errorf("got the subnet groups %q, want %q", got, want)
	}
}

// packageExample returns the path of the rendered and packaged example, as JSON.
func packageExample(sh shell, name string) string {
	sh.t.Helper()
	out := renderExample(sh, "examples/"+name+"/template.yaml")
	sh.in(out).run("aws", "cloudformation", "package", "--template-file", "template.yaml", "--s3-bucket", "artifacts",
		"--use-json", "--output-template-file", "packaged.json")
	return filepath.Join(out, "packaged.json")
}

func checkPackages(sh shell) {
	stacks := must(tree.ParseJSON(must(os.ReadFile(packageExample(sh, "nested"))))).Get("Resources").Entries()
	if len(stacks) != 2 {
		sh.t.Fatalf("got %d resources, want the two nested stacks", len(stacks))
	}
	for _, stack := range stacks {
		properties := stack.Value.Get("Properties")
		child := sh.run("aws", "s3", "cp", "s3://artifacts/"+path.Base(properties.Get("TemplateURL").Scalar()), "-")
		if !strings.Contains(child, "AWS::EC2::SecurityGroup") || !strings.HasPrefix(properties.Get("Parameters").Get("VpcId").Scalar(), "vpc-") {
			sh.t.Errorf("%s has the properties %s and the template:\n%s", stack.Key, properties.JSON(), child)
		}
	}
}

func checkTranslates(sh shell) {
	translated := must(tree.ParseJSON([]byte(sh.run("python", "test/integration/testdata/translate.py", packageExample(sh, "sam")))))
	for place, want := range map[string]string{
		"Resources.Worker.Properties.VpcConfig.SubnetIds":        `["subnet-`,
		"Resources.Worker.Properties.VpcConfig.SecurityGroupIds": `["sg-`,
		"Resources.Worker.Properties.Code.S3Bucket":              `"artifacts"`,
		"Resources.WorkerOrders.Properties.EventSourceArn":       `"arn:aws:sqs:eu-west-1:111122223333:orders"`,
		"Resources.WorkerRole.Type":                              `"AWS::IAM::Role"`,
		"Outputs.Role.Value":                                     `{"Fn::GetAtt":["WorkerRole","Arn"]}`,
		"Outputs.Alias.Value":                                    `{"Ref":"WorkerAliaslive"}`,
	} {
		value := translated
		for key := range strings.SplitSeq(place, ".") {
			value = value.Get(key)
		}
		if got := string(value.JSON()); !strings.HasPrefix(got, want) {
			sh.t.Errorf("%s is %s, want it to start with %s", place, got, want)
		}
	}
}
