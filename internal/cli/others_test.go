package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/tree"
)

const breaksGate = "plan - --stack shop --fail-on breaks"

func TestARemovedOutputBreaksThoseWhoReadIt(t *testing.T) {
	template := queueNamed("a") + "Outputs:\n  Tier: {Value: gold}\n  Zone: {Value: north, Export: {Name: zone}}\n  Input: {Value: web}\n  Spare: {Value: north}\n"
	account := subnetsNamed("web") + shopFrom(template, "Outputs: {Tier: gold, Zone: north, Input: web, Spare: north}, Exports: {zone: north}")
	server := serve(t, account)
	reader := run(serverIn("Tags: {app.name: !GetAtt Shop.Outputs.Input}", "!Ref Subnet")+`
  Shop: {Type: Lookup::CloudFormation::Stack, Properties: {Identifier: shop}}
  Queue: {Type: AWS::SQS::Queue, Properties: {QueueName: !Sub "${Shop.Outputs.Tier}-${Shop.Outputs.Zone}"}}`, "render", "-", "--stack", "reader", "--allow-new", "--json")
	if reader.code != exitDone {
		t.Fatal(reader)
	}
	server.PutStack(fakeaws.Stack{Name: "reader", Template: tree.NewString(reader.stdout)})
	server.PutStack(fakeaws.Stack{Name: "importer", Template: tree.NewString(queueNamed("!ImportValue zone")), Imports: []string{"zone"}})
	for _, output := range []string{"Tier", "Zone", "Input"} {
		expectOf(t, strings.Replace(template, output+":", "Renamed:", 1), exitChanged, breaksGate, "reader: Shop (lookup)", "Other stacks could break: reader")
	}
	expectOf(t, strings.Replace(template, "Spare:", "Renamed:", 1), exitDone, breaksGate, "2 in Outputs")
	expectOf(t, strings.Replace(template, ", Export: {Name: zone}", "", 1), exitChanged, breaksGate, "(import) breaks Other stacks could break: importer")
	expectOf(t, strings.Replace(template, "gold", "silver", 1), exitDone, breaksGate, "1 in Outputs")
}

func TestOnlyThePartsThatSAMLosesBreakOthers(t *testing.T) {
	const config = ", EventInvokeConfig: {DestinationConfig: {OnFailure: {Type: SQS}}}"
	template := func(policy, more string) string {
		return "Transform: AWS::Serverless-2016-10-31\nResources:\n  Worker: {Type: AWS::Serverless::Function, Properties: {InlineCode: x}}\n" +
			"  Work: {Type: AWS::Serverless::Function, DeletionPolicy: " + policy + ", Properties: {InlineCode: x" + more + "}}\n"
	}
	for _, c := range []struct {
		policy, used string
		code         int
	}{{"Delete", "failed-jobs", exitChanged}, {"Retain", "failed-jobs", exitDone}, {"Delete", "own-role", exitDone}, {"Delete", "other-role", exitDone}} {
		server := serve(t, shopFrom(template(c.policy, config), "Resources: {Work: work, WorkRole: own-role, WorkerRole: other-role, WorkEventInvokeConfigOnFailureQueue: failed-jobs}"))
		server.PutStack(fakeaws.Stack{Name: "user", Template: tree.NewString(fmt.Sprintf("Resources: {A: {Type: Custom::A, Properties: {Target: %s}}}", c.used))})
		expectOf(t, template(c.policy, ""), c.code, breaksGate, "WorkEventInvokeConfigOnFailureQueue")
	}
}

func TestADeniedListingOfStacksFailsOnlyTheGateOnBreaks(t *testing.T) {
	serve(t, shopFrom("Resources: {Group: {Type: AWS::EC2::SecurityGroup}}", "Resources: {Group: sg-01}"), "cloudformation:ListStacks")
	const warning = "cannot tell whether this plan breaks another stack"
	expectOf(t, queueNamed("a"), exitChanged, breaksGate, warning, "cloudformation:ListStacks")
	expectOf(t, queueNamed("a"), exitDone, "plan - --stack shop --fail-on data-loss", warning)
	expectOf(t, "", exitFailed, "where-used sg-01", "cloudformation:ListStacks")
}
