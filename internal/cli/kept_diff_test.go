package cli

import (
	"fmt"
	"strings"
	"testing"
)

const keptServer = `Transform: [{Name: DataLookup, Parameters: {StackName: !Ref AWS::StackName, Keep: IfReplacing}}]
Resources:
  Subnet: {Type: Lookup::EC2::Subnet, Properties: {Tags: {Name: {Like: "web-?"}}}}
  Note: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /note}}
  Server: {Type: AWS::EC2::Instance, Properties: {SubnetId: !Ref Subnet}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !GetAtt Note.Value}}`

// serveAfterDeploying deploys keptServer as shop while subnet-01 matched, and then serves an account with other subnets.
func serveAfterDeploying(t *testing.T, subnets ...string) {
	t.Helper()
	account := func(subnets ...string) string {
		text := "Resources:\n- {Type: AWS::SSM::Parameter, Properties: {Name: /note, Type: String, Value: café}}\n"
		for _, properties := range subnets {
			text += "- {Type: AWS::EC2::Subnet, Properties: " + properties + "}\n"
		}
		return text
	}
	serve(t, account("{SubnetId: subnet-01, Tags: {Name: web-1}}"))
	rendered := run(keptServer, "render", "-", "--stack", "shop", "--allow-new", "--json")
	if rendered.code != exitDone {
		t.Fatal(rendered)
	}
	serve(t, account(subnets...)+fmt.Sprintf("Stacks: [{Name: shop, Template: %q, Processed: %q}]", keptServer, rendered.stdout))
}

func expectRun(t *testing.T, code int, args string, wants ...string) {
	t.Helper()
	expectOf(t, keptServer, code, args, wants...)
}

func TestAKeptAnswerIsShownBesideTodays(t *testing.T) {
	serveAfterDeploying(t, "{SubnetId: subnet-01, Tags: {Name: old}}", "{SubnetId: subnet-02, Tags: {Name: web-2}}")
	const beside = "KEPT (-), TODAY (+) Subnet AWS::EC2::Subnet Ref - subnet-01 + subnet-02 (why) subnet-01 still exists, but fails"
	expectRun(t, exitDone, "diff - --stack shop", "No answer would move in stack shop.", beside)
	expectRun(t, exitDone, "diff --all", beside, "1 unchanged")
	expectRun(t, exitDone, "diff - --stack shop --json", `"Changes": []`, `"Kept": [ { "Name": "Subnet"`, `"Today": "subnet-02"`)
	expectRun(t, exitDone, "diff - --stack shop --format markdown", "These answers are kept.", "- subnet-01 + subnet-02")
	expectRun(t, exitDone, "plan - --stack shop", "Stack shop: no change", beside)
	expectRun(t, exitDone, "plan - --stack shop --format markdown", "These answers are kept.", "- subnet-01 + subnet-02")
	expectRun(t, exitDone, "plan - --stack shop --json", `"Kept": [ { "Name": "Subnet"`)

	expectRun(t, exitChanged, "diff - --stack shop --refresh Subnet", "Would be replaced: Server")
	// The output DataLookupKept changes too, and is not counted.
	expectRun(t, exitChanged, "plan - --stack shop --refresh Subnet", "Stack shop: 1 to replace RESOURCE", "from lookup Subnet")
}

func TestAKeptResourceThatIsGoneIsAChange(t *testing.T) {
	serveAfterDeploying(t)
	for _, args := range []string{"diff - --stack shop", "diff --all", "plan - --stack shop"} {
		expectRun(t, exitChanged, args, "a kept resource is gone", "AWS::EC2::Subnet, could not compare", "subnet-01 no longer exists", "warning: Subnet: could not compare the kept answer with today's: no AWS::EC2::Subnet matches")
	}
}

func TestAWildcardOfTheAuthorsIsNotTakenForAMask(t *testing.T) {
	world := func(id string) string {
		return "Resources: [{Type: AWS::EC2::Subnet, Properties: {SubnetId: " + id + ", Tags: {Name: web-1}}}, " +
			"{Type: AWS::SSM::Parameter, Properties: {Name: /note, Type: String, Value: x}}]\n"
	}
	following := strings.Replace(keptServer, "IfReplacing", "Never", 1)
	serve(t, world("subnet-01"))
	rendered := run(following, "render", "-", "--stack-name", "shop", "--json")
	serve(t, world("subnet-02")+fmt.Sprintf("Stacks: [{Name: shop, Template: %q, Processed: %q}]", following, rendered.stdout))
	expectRun(t, exitChanged, "diff --all", "Would be replaced: Server")
}
