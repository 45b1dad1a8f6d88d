package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
)

// These tests are of edits and states in which a gate could pass something that destroys.

func expectOf(t *testing.T, template string, code int, args string, wants ...string) {
	t.Helper()
	got := run(template, strings.Fields(args)...)
	for _, want := range wants {
		if got.code != code || !strings.Contains(strings.Join(strings.Fields(got.stdout+got.stderr), " "), want) {
			t.Errorf("%s: want exit code %d and %q, got %d and\n%s%s", args, code, want, got.code, got.stdout, got.stderr)
		}
	}
}

func shopFrom(template, more string) string {
	return fmt.Sprintf("Stacks: [{Name: shop, Template: %q, %s}]\n", template, more)
}

func queueNamed(name string) string {
	return "Resources:\n  Queue: {Type: AWS::SQS::Queue, Properties: {QueueName: " + name + "}}\n"
}

// renderIn returns what a template comes to in an account.
func renderIn(t *testing.T, account, template string) string {
	t.Helper()
	serve(t, account)
	rendered := run(template, "render", "-", "--stack", "shop", "--allow-new", "--json")
	if rendered.code != exitDone {
		t.Fatal(rendered)
	}
	return rendered.stdout
}

const (
	replaceGate = "plan - --stack shop --fail-on replace"
	noChange    = "Stack shop: no change"
)

func TestAnOmittedParameterFollowsTheToolOfItsFile(t *testing.T) {
	template := "Parameters: {Name: {Type: String, Default: dev}, Other: {Type: String}}\n" + queueNamed("!Ref Name")
	const listed = `[{"ParameterKey": "Other", "ParameterValue": "x"}]`
	gate := func(text string) string {
		return replaceGate + " --parameters " + harness.WriteFile(t, t.TempDir(), "parameters", text)
	}
	serve(t, shopFrom(template, "Parameters: {Name: prod, Other: x}"))
	for _, text := range []string{`{"Parameters": {"Other": "x"}}`, `{"StackName": "shop", "Parameters": ` + listed + "}"} {
		expectOf(t, template, exitChanged, gate(text), "1 to replace", "- prod + dev")
		expectOf(t, template, exitDone, gate(text)+" -p Name=prod", noChange)
	}
	for _, text := range []string{listed, "template-file-path: t.yaml\nparameters: {Other: x}"} {
		expectOf(t, template, exitChanged, gate(text), "1 unknown", "the parameter file leaves out Name")
	}
	for _, text := range []string{"Other=x", "default: {deploy: {parameters: {parameter_overrides: Other=x}}}", `[{"ParameterKey": "Name", "UsePreviousValue": true}]`} {
		expectOf(t, template, exitDone, gate(text), noChange)
	}
	withLookup := "Transform: DataLookup\n" + template + "  Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: !Ref Name}}}"
	expectOf(t, withLookup, exitFailed, gate(listed), "the parameter file leaves out Name")

	serve(t, shopFrom(template, "Parameters: {Name: dev, Other: x}"))
	expectOf(t, template, exitDone, gate(listed), noChange)
}

func TestTextOutsideASCIIIsComparedByTheRecord(t *testing.T) {
	account := func(note string) string {
		return "Resources: [{Type: AWS::SSM::Parameter, Properties: {Name: /note, Type: String, Value: " + note + "}}]\n"
	}
	template := func(first, second, third string) string {
		return "Transform: DataLookup\n" + queueNamed(first) + `  Note: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /note, Keep: Never}}
  Noted: {Type: AWS::SQS::Queue, Properties: {QueueName: !Sub "${Note.Value}-${Queue}"}}
  Second: {Type: AWS::SQS::Queue, Properties: {QueueName: ` + second + `}, Metadata: {Größe: 1}}
  Third: {Type: AWS::SQS::Queue, Properties: {QueueName: ` + third + "}}"
	}
	deployed := template("café", "東京", "大阪")
	stack := shopFrom(deployed, fmt.Sprintf("Processed: %q", renderIn(t, account("thé"), deployed)))
	serve(t, account("thé")+stack)
	expectOf(t, deployed, exitDone, "plan - --stack shop", noChange)
	expectOf(t, deployed, exitDone, "diff --all", "1 unchanged")
	expectOf(t, template("cafè", "東京", "大阪"), exitChanged, replaceGate, "Queue AWS::SQS::Queue replace")
	expectOf(t, template(`"caf?"`, "東京", "大阪"), exitChanged, strings.Replace(replaceGate, "replace", "data-loss", 1), "Queue AWS::SQS::Queue replace")
	expectOf(t, template("café", "大阪", "東京"), exitChanged, replaceGate, "2 to replace")
	expectOf(t, template("café", "京都", "大阪"), exitChanged, replaceGate, "1 unknown")
	expectOf(t, strings.Replace(deployed, "Größe", "Grüße", 1), exitChanged, "plan - --stack shop", "1 to update")

	serve(t, account("thè")+stack)
	expectOf(t, deployed, exitChanged, replaceGate, "Noted AWS::SQS::Queue replace")
	for _, diff := range []string{"diff - --stack shop", "diff --all"} {
		expectOf(t, deployed, exitChanged, diff+" --fail-on replace", "- thé + thè", "Would be replaced: Noted")
	}

	// The record of an earlier release has neither key.
	serve(t, account("thé")+strings.NewReplacer(`\"Exact\"`, `\"A\"`, `\"Text\"`, `\"B\"`).Replace(stack))
	expectOf(t, deployed, exitChanged, replaceGate, "4 unknown", "no record says what this text was")
	expectOf(t, deployed, exitChanged, "diff - --stack shop", "1 lookup may have changed", "May be replaced: Noted")
}

func TestAConditionOnLostTextIsUnknown(t *testing.T) {
	template := "Parameters: {Name: {Type: String}}\nConditions: {Is: !Equals [!Ref Name, café]}\n" + queueNamed("!If [Is, a, b]")
	serve(t, shopFrom(strings.Replace(template, "café", "cafè", 1), "Parameters: {Name: café}"))
	expectOf(t, template, exitChanged, replaceGate, "compares text in which ? stands for a character outside ASCII")
}

func TestTheRecordHasNoDigestOfASecret(t *testing.T) {
	rendered := renderIn(t, "Resources: [{Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a}}]", `Transform: DataLookup
Parameters: {Hidden: {Type: String, NoEcho: true, Default: sésame}, Plain: {Type: String, Default: sèsame}}
Mappings: {Logins: {a: {b: mötley}}}
Resources:
  Vpc: {Type: Lookup::EC2::VPC}
  A: {Type: AWS::RDS::DBInstance, Properties: {MasterUserPassword: pässword}}
  B: {Type: AWS::RDS::DBInstance, Properties: {MasterUserPassword: !Sub ["${Plain}${X}", {X: !FindInMap [Logins, a, b]}]}}
  C: {Type: AWS::SNS::Topic, Properties: {DisplayName: "db://me:pä@host"}, Metadata: {Vpc: !Ref Vpc}}`)
	if strings.Contains(rendered, `"Text"`) {
		t.Errorf("got %s", rendered)
	}
}

func TestADeployedByteOrderMarkIsSkipped(t *testing.T) {
	for _, body := range []string{queueNamed("a"), "# A queue\n" + queueNamed("a"), "---\n" + queueNamed("a"),
		`{"Resources": {"Queue": {"Type": "AWS::SQS::Queue", "Properties": {"QueueName": "a"}}}}`} {
		for _, mark := range []string{"\uFEFF", "???"} {
			serve(t, shopFrom(mark+body, ""))
			expectOf(t, queueNamed("b"), exitChanged, replaceGate, "1 to replace")
		}
	}
	serve(t, shopFrom("x"+queueNamed("a"), ""))
	expectOf(t, queueNamed("b"), exitFailed, replaceGate, "CloudFormation gave a template that has no Resources")
}

func TestANumberAndItsTextAreNotKnownToBeTheSame(t *testing.T) {
	for _, number := range []string{"010", "1.10", "0x1F", "1_000"} {
		quoted := `"` + number + `"`
		for _, form := range []string{"%s", `!Join ["-", [a, %s]]`} {
			for _, pair := range [][2]string{{number, quoted}, {quoted, number}} {
				deployed := queueNamed(fmt.Sprintf(form, pair[0]))
				serve(t, shopFrom(deployed, ""))
				expectOf(t, deployed, exitDone, replaceGate, noChange)
				expectOf(t, queueNamed(fmt.Sprintf(form, pair[1])), exitChanged, replaceGate+" --json", `"Action": "unknown"`, "CloudFormation may spell a number")
			}
		}
		serve(t, shopFrom(queueNamed(number), ""))
		expectOf(t, queueNamed("!Sub "+quoted), exitChanged, replaceGate+" --json", `"Action": "unknown"`)
	}
	for _, pair := range [][2]string{{"a-010", `!Join ["-", [a, 010]]`}, {`!Join ["-", [a, 010]]`, "!Sub a-010"}} {
		serve(t, shopFrom(queueNamed(pair[0]), ""))
		expectOf(t, queueNamed(pair[1]), exitChanged, replaceGate, "CloudFormation may spell a number")
	}
	serve(t, shopFrom(queueNamed("1.5"), ""))
	expectOf(t, queueNamed(`"1.5"`), exitDone, replaceGate, noChange)
	serve(t, shopFrom(queueNamed("010"), fmt.Sprintf("Processed: %q", queueNamed("8"))))
	expectOf(t, queueNamed("010"), exitDone, replaceGate, noChange)
}

func TestAChangedTypeIsRefused(t *testing.T) {
	serve(t, shopFrom("Resources: {A: {Type: AWS::SQS::Queue}}", ""))
	expectOf(t, "Resources: {A: {Type: AWS::SNS::Topic}}", exitFailed, replaceGate, "A: it is deployed as AWS::SQS::Queue, and CloudFormation refuses to change a type")
}

func TestALoopThatCannotBeUnrolledWholeIsAnError(t *testing.T) {
	loop := func(list, body string) string {
		return "Transform: AWS::LanguageExtensions\nParameters: {Names: {Type: CommaDelimitedList, Default: 'a,a'}}\nResources:\n  Fn::ForEach::Queues: [N, " + list + ", " + body + "]"
	}
	const queue = `{"Queue${N}": {Type: AWS::SQS::Queue}}`
	vast := queue
	for _, name := range []string{"A", "B", "C", "D", "E", "F"} {
		vast = fmt.Sprintf("{Fn::ForEach::%[1]s: [%[1]s, [a, b, c, d, e, f, g, h, i, j], %s]}", name, strings.Replace(vast, "${N}", "${N}${"+name+"}", 1))
	}
	serve(t, shopFrom("Resources: {Queuea: {Type: AWS::SQS::Queue}}", ""))
	for _, args := range []string{replaceGate, "check -"} {
		expectOf(t, loop("[a, a]", queue), exitFailed, args, "a loop makes the key Queuea twice")
		expectOf(t, loop("[a]", vast), exitFailed, args, "grow this template past 16 MB")
	}
	expectOf(t, loop("!Ref Names", queue), exitDone, "check -", "with the parameters' defaults, a loop makes the key Queuea twice")
	expectOf(t, loop("!Ref Names", queue), exitFailed, "check - -p Names=b,b", "a loop makes the key Queueb twice")
}

func TestAForcedRollbackIsNotSettled(t *testing.T) {
	template := queueNamed("a")
	const rolledBack = "Status: UPDATE_ROLLBACK_COMPLETE, Resources: {Queue: a}"
	serve(t, shopFrom(template, rolledBack))
	expectOf(t, template, exitDone, replaceGate, noChange)
	serve(t, shopFrom(template, rolledBack+", Skipped: [Queue]"))
	expectOf(t, template, exitChanged, replaceGate, "a rollback skipped it", "Data could be lost in: Queue")
	serve(t, shopFrom(template, rolledBack+", StatusReason: One or more resources were skipped during UpdateRollback."))
	expectOf(t, template, exitChanged, replaceGate, "skipped resources, and CloudFormation does not say which")
	serve(t, shopFrom(template, rolledBack), "cloudformation:ListStackResources")
	expectOf(t, template, exitChanged, replaceGate, "it is not known whether the rollback of stack shop skipped resources")
}

func subnetsNamed(names ...string) string {
	text := "Resources:\n"
	for i, name := range names {
		text += fmt.Sprintf("- {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-0%d, VpcId: vpc-0a, MapPublicIpOnLaunch: true, Tags: {app.name: %s}}}\n", i+1, name)
	}
	return text
}

func serverIn(lookup, use string) string {
	return "Transform: [{Name: DataLookup, Parameters: {StackName: !Ref AWS::StackName}}]\nResources:\n" +
		"  Subnet: {Type: Lookup::EC2::Subnet, Properties: {" + lookup + "}}\n  Server: {Type: AWS::EC2::Instance, Properties: {SubnetId: " + use + "}}"
}

func TestARenderedStackIsComparedByItsRecord(t *testing.T) {
	for lookup, use := range map[string]string{
		"Tags: {app.name: café}": "!Ref Subnet",
		"Tags: {app.name: {AllOf: [{Like: 'caf*'}, {Exists: true}]}}, Match: {MapPublicIpOnLaunch: true}, Expect: {Min: 1, Max: 3}, SortBy: SubnetId, Limit: 2": "!Select [0, !Ref Subnet]",
		`Tags: {app.name: café}, Where: "VpcId == 'vpc-0a'", Attributes: {Id: SubnetId}, Keep: Never`:                                                           "!GetAtt Subnet.Id",
	} {
		rendered := renderIn(t, subnetsNamed("café", "old"), serverIn(lookup, use))
		serve(t, subnetsNamed("café", "old")+shopFrom(rendered, ""))
		expectOf(t, "", exitDone, "diff --all", "0 changed, 1 unchanged")
		serve(t, subnetsNamed("old", "café")+shopFrom(rendered, ""))
		expectOf(t, "", exitChanged, "diff --all --fail-on data-loss", "+ subnet-02", "May be replaced: Server", "1 changed")
		serve(t, subnetsNamed("café", "old")+shopFrom(strings.Replace(rendered, `"Asked"`, `"A"`, 1), ""))
		expectOf(t, "", exitFailed, "diff --all", "whose record does not say what was asked", "1 not compared")
	}
	rendered := renderIn(t, subnetsNamed("old", "web"), serverIn("Tags: {app.name: web}, Keep: Always", "!Ref Subnet"))
	serve(t, subnetsNamed("web", "old")+shopFrom(rendered, ""))
	expectOf(t, "", exitDone, "diff --all", "These answers are kept.", "1 unchanged")
	serve(t, subnetsNamed("web")+shopFrom(rendered, ""))
	expectOf(t, "", exitChanged, "diff --all", "subnet-02 no longer exists", "1 changed")
}

func TestPlanSaysWhenTheGuardWouldStop(t *testing.T) {
	template := serverIn("Tags: {app.name: web}", "!Ref Subnet")
	rendered := renderIn(t, subnetsNamed("web"), template)
	serve(t, subnetsNamed("old", "web")+shopFrom(rendered, ""))
	expectOf(t, template, exitChanged, "plan - --stack shop", "1 to replace, the guard would stop the deployment", "The guard would stop this deployment at: Subnet")
	expectOf(t, template, exitChanged, "plan - --stack shop --format markdown", "**The guard would stop this deployment at:** `Subnet`")
	expectOf(t, template, exitChanged, "plan - --stack shop --json", `"Stops": [ "Subnet" ]`)
}

func TestARenderedStackShowsNoStoredValue(t *testing.T) {
	stored := func(value string) string {
		return "- {Type: AWS::SSM::Parameter, Properties: {Name: /name, Type: String, Value: " + value + "}}\n"
	}
	template := serverIn("Tags: {app.name: !GetAtt Name.Value}", "!Ref Subnet") + "\n  Name: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /name}}"
	rendered := renderIn(t, subnetsNamed("hunter2")+stored("hunter2"), template)
	serve(t, subnetsNamed("hunter2", "hunter3")+stored("hunter3")+shopFrom(rendered, ""))
	expectOf(t, "", exitChanged, "diff --all --fail-on replace", "- **** + ****", "May be replaced: Server")
	serve(t, subnetsNamed("old")+stored("hunter2")+shopFrom(rendered, ""))
	if got := run("", "diff", "--all"); !strings.Contains(got.stderr, "its search fails (no-match)") || strings.Contains(got.stdout+got.stderr, "hunter") {
		t.Error(got)
	}
}

func TestAnEventRenamesTheDeploymentOfItsAPI(t *testing.T) {
	template := "Transform: AWS::Serverless-2016-10-31\n" + queueNamed("!Ref Api.Deployment") + `  Api: {Type: AWS::Serverless::Api, Properties: {StageName: live}}
  Work:
    Type: AWS::Serverless::Function
    Properties:
      InlineCode: old
      Events:
        Own: {Type: Api, Properties: {RestApiId: !Ref Api, Path: /own, Method: get}}
        Other: {Type: Api, Properties: {Path: /other, Method: get}}`
	serve(t, shopFrom(template, ""))
	expectOf(t, template, exitDone, replaceGate, noChange)
	expectOf(t, strings.Replace(template, "old", "new", 1), exitDone, replaceGate, "1 to update")
	expectOf(t, strings.Replace(template, "/own", "/new", 1), exitChanged, "plan - --stack shop --fail-on data-loss", "the events of Api change", "Data could be lost in: Queue")
}
