package doctor_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/internal/cli"
	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

const (
	network = `
Resources:
- {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, CidrBlock: 10.0.0.0/16, Tags: {Name: prod}}}
- {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-0a, VpcId: vpc-0a}}
`
	macroStack = `
Stacks:
- Name: datalookup
  Parameters: {CodeBucket: b, CodeKey: k, AssumableRoleArns: "", LookupTimeoutSeconds: "25"}
  Outputs: {FunctionArn: "arn:aws:lambda:eu-west-1:111122223333:function:DataLookup", RoleArn: "arn:role", DeployerPolicyArn: "arn:deployer"}
`
	usesVpc = `Transform: DataLookup
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: prod}}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !GetAtt Vpc.CidrBlock}}
`
)

// serve points the command at a world, and at a stand-in for Lambda.
func serve(t *testing.T, world string, lambda http.HandlerFunc) {
	t.Helper()
	awstest.Use(t, awstest.Serve(t, world))
	server := httptest.NewServer(lambda)
	t.Cleanup(server.Close)
	t.Setenv("AWS_ENDPOINT_URL_LAMBDA", server.URL)
	t.Chdir(t.TempDir())
}

// function runs the real macro, which sees a world of its own. Without a version it refuses the probe.
func function(t *testing.T, version, world string, events *[]string) http.HandlerFunc {
	handler := &macro.Handler{Config: awstest.Serve(t, world).Config()}
	return func(w http.ResponseWriter, r *http.Request) {
		event, _ := io.ReadAll(r.Body)
		response := []byte(`{"dataLookupVersion":"` + version + `"}`)
		if string(event) != macro.VersionRequest || version == "" {
			response, _ = handler.Invoke(r.Context(), event)
		}
		if events != nil && string(event) != macro.VersionRequest {
			*events = append(*events, string(event))
		}
		_, _ = w.Write(response)
	}
}

func refusing(status int, code string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Amzn-Errortype", code)
		http.Error(w, `{"Message": "no"}`, status)
	}
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Clean(name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// doctor runs the command, checks its exit code and that it printed the wanted texts, and returns its standard output.
func doctor(t *testing.T, args string, code int, wanted ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	got := cli.Run("v2", strings.Fields("doctor "+args), strings.NewReader(""), &stdout, &stderr)
	printed := stdout.String() + stderr.String()
	if got != code {
		t.Fatalf("exit code %d, want %d\n%s", got, code, printed)
	}
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(printed), " "), want) {
			t.Errorf("lacks %q:\n%s", want, printed)
		}
	}
	return stdout.String()
}

func TestAGuardedLookup(t *testing.T) {
	guarded := usesVpc + "  Group: {Type: AWS::EC2::SecurityGroup, Properties: {VpcId: !Ref Vpc}}\n"
	serve(t, network+macroStack, function(t, "v2", network, nil))
	write(t, "app.yaml", guarded)
	doctor(t, "app.yaml", 0, "the same answers as yours")
	doctor(t, "app.yaml --stack app --allow-new", 0, "the same answers as yours")
	doctor(t, "app.yaml --stack app", 1, "there is no stack app", "--allow-new")

	var rendered strings.Builder
	if code := cli.Run("v2", strings.Fields("render app.yaml --json"), nil, &rendered, io.Discard); code != 0 {
		t.Fatalf("render exits with %d", code)
	}
	moved := strings.ReplaceAll(network, "vpc-0a", "vpc-0b") + macroStack + fmt.Sprintf("- {Name: app, Outputs: {DataLookupKept: x}, Template: %q}", rendered.String())
	serve(t, moved, function(t, "v2", moved, nil))
	write(t, "app.yaml", guarded)
	if got := doctor(t, "app.yaml --json", 1, "the macro says: ", "from vpc-0a to vpc-0b"); strings.Contains(got, "install --for") {
		t.Errorf("it blames the macro's role:\n%s", got)
	}
}

func TestAllIsWell(t *testing.T) {
	serve(t, network+macroStack, function(t, "v1", network, nil))
	write(t, "app.yaml", usesVpc)
	write(t, "plain.yaml", "Resources: {Topic: {Type: AWS::SNS::Topic}}")
	want := `Account     111122223333, region eu-west-1
Installed   yes; stack datalookup is CREATE_COMPLETE
May invoke  yes
Version     v1; this command is v2
Role        arn:role
app.yaml    resolves, to the same answers as yours
plain.yaml  has no lookups
`
	if diff := cmp.Diff(want, doctor(t, "app.yaml plain.yaml", 0)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	doctor(t, "app.yaml --json", 0, `"Installed": "yes", "MayInvoke": "yes", "Version": "v1"`, `"File": "app.yaml", "Stack": "", "Outcome": "same"`, `"Findings": []`)
}

func TestInstallation(t *testing.T) {
	const blind = "Deny: [cloudformation:DescribeStacks]"
	missing, denied := refusing(http.StatusNotFound, "ResourceNotFoundException"), refusing(http.StatusForbidden, "AccessDeniedException")
	crashing := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Amz-Function-Error", "Unhandled")
		fmt.Fprint(w, `{"errorType": "Runtime.InvalidEntrypoint", "errorMessage": "exec format error"}`)
	}
	for name, c := range map[string]struct {
		world  string
		lambda http.HandlerFunc
		code   int
		want   string
	}{
		"no macro":              {network, missing, 1, "the macro is not installed in eu-west-1 of account 111122223333. Run datalookup install."},
		"no macro, and denied":  {network, denied, 1, "not installed in eu-west-1 of account 111122223333. Run datalookup install."},
		"no macro, and blind":   {blind, missing, 1, "Run datalookup install."},
		"function deleted":      {macroStack, missing, 1, "has no function"},
		"failed first create":   {macroStack + "  Status: ROLLBACK_COMPLETE", missing, 1, "its stack datalookup is ROLLBACK_COMPLETE. Run datalookup install."},
		"denied":                {macroStack, denied, 1, "May invoke no Role arn:role datalookup: access denied: lambda:InvokeFunction is not allowed"},
		"denied, with the fix":  {macroStack, denied, 1, "Attach arn:deployer to your identity."},
		"denied and blind":      {blind, denied, 1, "Installed unknown May invoke no"},
		"may only invoke":       {blind, function(t, "v2", "", nil), 0, "Installed yes May invoke yes Version v2"},
		"no version":            {macroStack, function(t, "", "", nil), 1, "does not answer as a macro must. Check that it is DataLookup's, and run datalookup install."},
		"being deleted":         {macroStack + "  Status: DELETE_IN_PROGRESS", function(t, "v2", "", nil), 1, "its stack datalookup is DELETE_IN_PROGRESS"},
		"a function alone":      {network, function(t, "v2", "", nil), 0, "warning: function DataLookup answers, but no stack from DataLookup's installer holds it"},
		"another's function":    {network, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "null") }, 1, "function DataLookup does not answer as a macro must"},
		"a function that fails": {macroStack, crashing, 1, "function DataLookup failed: Runtime.InvalidEntrypoint: exec format error. Read its log group"},
	} {
		t.Run(name, func(t *testing.T) {
			serve(t, c.world, c.lambda)
			doctor(t, "", c.code, c.want)
		})
	}
}

func TestTemplates(t *testing.T) {
	const cannotRead = network + "Deny: [ec2:DescribeVpcs, cloudformation:ListResources]"
	for name, c := range map[string]struct {
		own, macros, template string
		code                  int
		want                  []string
	}{
		"the role may not read": {network, cannotRead, usesVpc, 1,
			[]string{"fails in the macro", "app.yaml: the macro says: Vpc: access denied", "ec2:DescribeVpcs", "datalookup install --for app.yaml"}},
		"another resource": {network, strings.ReplaceAll(network, "vpc-0a", "vpc-0b"), usesVpc, 1,
			[]string{"app.yaml:3: Vpc: the macro finds vpc-0b, but you find vpc-0a. A deployment gets the macro's answer."}},
		"another value": {network, strings.ReplaceAll(network, "10.0.", "10.9."), usesVpc, 1,
			[]string{`Vpc: CidrBlock is "10.9.0.0/16" for the macro, but "10.0.0.0/16" for you`}},
		"only the macro finds it": {"", network, usesVpc, 1, []string{"the macro resolves this template, but it fails with your credentials"}},
		"the user may not read":   {cannotRead, network, usesVpc, 0, []string{"you may not read enough to compare", "warning: Vpc: access denied"}},
		"no Transform":            {network, network, strings.TrimPrefix(usesVpc, "Transform: DataLookup\n"), 1, []string{"does not name DataLookup"}},
		"a parameter is missing": {network, network, "Parameters: {Env: {Type: String}}\n" + strings.ReplaceAll(usesVpc, "prod", "!Ref Env"), 1,
			[]string{"was not tried", "-p Env=VALUE"}},
	} {
		t.Run(name, func(t *testing.T) {
			serve(t, c.own, function(t, "v2", c.macros, nil))
			write(t, "app.yaml", c.template)
			doctor(t, "app.yaml", c.code, c.want...)
		})
	}
}

func TestTheEventsAreCloudFormations(t *testing.T) {
	var events []string
	serve(t, network, function(t, "v2", network, &events))
	write(t, "parent.yaml", `Transform:
  - Name: DataLookup
    Parameters: {StackName: !Ref AWS::StackName, Region: !Ref Where}
  - AWS::LanguageExtensions
Parameters:
  Env: {Type: String, Default: dev}
  Where: {Type: String, Default: eu-west-1}
  Port: {Type: Number, Default: 443}
  Zones: {Type: CommaDelimitedList, Default: "a, b"}
  Password: {Type: String, NoEcho: true}
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: !Ref Env}}}
  Topic: {Type: AWS::SNS::Topic}
  Child:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: child.yaml, Parameters: {VpcId: !Ref Vpc, Later: !Ref Topic}}`)
	write(t, "child.yaml", `Transform: DataLookup
Parameters: {VpcId: {Type: String}, Later: {Type: String}}
Resources:
  Subnet: {Type: Lookup::EC2::Subnet, Properties: {Match: {VpcId: !Ref VpcId}}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Ref Subnet}}`)

	for flag, stackName := range map[string]string{"--stack-name shop --allow-new": "shop", "": "datalookup-stack-that-does-not-exist"} {
		events = nil
		doctor(t, "parent.yaml -p Env=prod -p Password=hunter2 "+flag, 0, "child.yaml (Child) resolves, to the same answers")
		wanted := []string{
			`"params":{"Region":"eu-west-1","StackName":"` + stackName + `"},` +
				`"templateParameterValues":{"Env":"prod","Password":"****","Port":"443","Where":"eu-west-1","Zones":["a","b"]}`,
			`"params":{},"templateParameterValues":{"Later":"{{IntrinsicFunction:Child/Later/Ref}}","VpcId":"vpc-0a"}`,
		}
		if len(events) != len(wanted) {
			t.Fatalf("got %d events, want one for each stack", len(events))
		}
		for i, event := range events {
			var request macro.Request
			if err := json.Unmarshal([]byte(event), &request); err != nil || request.TransformID != "111122223333::DataLookup" || request.Region != "eu-west-1" ||
				strings.Contains(string(request.Fragment), "Transform") || !strings.Contains(event, wanted[i]) {
				t.Errorf("got %s\nwant no Transform, and %s", event, wanted[i])
			}
		}
	}
}

func TestAChildThatWaitsForADeniedLookupIsNotCalledHealthy(t *testing.T) {
	serve(t, network+"Deny: [ec2:DescribeVpcs, cloudformation:ListResources]", function(t, "v2", network, nil))
	write(t, "parent.yaml", usesVpc+"  Child: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: child.yaml, Parameters: {VpcId: !Ref Vpc}}}")
	write(t, "child.yaml", `Transform: DataLookup
Parameters: {VpcId: {Type: String}}
Resources:
  Subnet: {Type: Lookup::EC2::Subnet, Properties: {Match: {VpcId: !Ref VpcId}}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Ref Subnet}}`)
	doctor(t, "parent.yaml", 1, "child.yaml (Child) was not tried", "Give doctor this template by itself")
	doctor(t, "child.yaml -p VpcId=vpc-0a", 0, "the same answers as yours")
}

func TestKeeping(t *testing.T) {
	const keeps = "Transform: [{Name: DataLookup, Parameters: {StackName: !Ref AWS::StackName, Keep: Always}}]\n"
	serve(t, network, function(t, "v2", network, nil))
	write(t, "app.yaml", strings.Replace(usesVpc, "Transform: DataLookup\n", keeps, 1))
	doctor(t, "app.yaml --stack-name app --allow-new", 0, "the same answers as yours")
	doctor(t, "app.yaml", 0, "the same answers as yours")

	serve(t, network, function(t, "v2", network+"Deny: [cloudformation:GetTemplate, cloudformation:DescribeStacks]", nil))
	write(t, "app.yaml", strings.Replace(usesVpc, "Transform: DataLookup\n", keeps, 1))
	doctor(t, "app.yaml --stack-name app --allow-new", 1, "fails in the macro", "access denied")
}

func TestANestedStackKeepsItsDeployedAnswer(t *testing.T) {
	child := strings.Replace(usesVpc, "DataLookup", "[{Name: DataLookup, Parameters: {StackName: !Ref AWS::StackName, Keep: Always}}]", 1)
	serve(t, network, refusing(http.StatusNotFound, "ResourceNotFoundException"))
	var rendered, stderr strings.Builder
	if code := cli.Run("v2", strings.Fields("render - --json --stack app-Child-1 --allow-new"), strings.NewReader(child), &rendered, &stderr); code != 0 {
		t.Fatal(&stderr)
	}
	// The VPC has been replaced since that was deployed.
	world := strings.ReplaceAll(network, "vpc-0a", "vpc-0b") + `Stacks:
- {Name: app, Resources: {Child: app-Child-1}, Template: {Resources: {Child: {Type: "AWS::CloudFormation::Stack"}}}}
- {Name: app-Child-1, Parent: app, Template: ` + strings.ReplaceAll(rendered.String(), "\n", "") + "}"
	var events []string
	serve(t, world, function(t, "v2", world, &events))
	write(t, "parent.yaml", "Resources: {Child: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: child.yaml}}}")
	write(t, "child.yaml", child)
	doctor(t, "parent.yaml --stack-name app", 0, "child.yaml (Child) resolves, to the same answers as yours")
	if len(events) != 1 || !strings.Contains(events[0], `"StackName":"app-Child-1"`) {
		t.Errorf("got the events %q, want one with the child's deployed name", events)
	}
}

// CloudFormation calls the macro for every template that names it, and for no other.
func TestWhichTemplatesAreSent(t *testing.T) {
	const loop = "Transform: DataLookup\nResources: {'Fn::ForEach::Topics': [X, [a, b], {'Topic${X}': {Type: AWS::SNS::Topic}}]}"
	refusingAll := func(w http.ResponseWriter, r *http.Request) {
		var request macro.Request
		_ = json.NewDecoder(r.Body).Decode(&request) // the question about the version is no request
		fmt.Fprintf(w, `{"dataLookupVersion": "v2", "requestId": %q, "status": "failure", "errorMessage": "no"}`, request.RequestID)
	}
	serve(t, network, refusingAll)
	write(t, "loop.yaml", loop)
	doctor(t, "loop.yaml", 1, "loop.yaml fails in the macro")

	serve(t, network, function(t, "v2", network, nil))
	write(t, "loop.yaml", loop)
	doctor(t, "loop.yaml", 0, "loop.yaml resolves, to the same answers as yours")
	write(t, "app.yaml", strings.TrimPrefix(usesVpc, "Transform: DataLookup\n"))
	doctor(t, "app.yaml", 1, "app.yaml was not tried", "does not name DataLookup")
}

func TestAMistakeInTheTemplateIsNotBlamedOnTheRole(t *testing.T) {
	serve(t, network, function(t, "v2", network, nil))
	write(t, "app.yaml", strings.Replace(usesVpc, "DataLookup", "[{Name: DataLookup, Parameters: {Keep: Always}}]", 1))
	if got := doctor(t, "app.yaml --stack-name app --allow-new --json", 1, "StackName: !Ref AWS::StackName"); strings.Contains(got, "install --for") {
		t.Errorf("installing would not help:\n%s", got)
	}
}

func TestAnIncludedLookupIsSent(t *testing.T) {
	serve(t, network, function(t, "v2", strings.ReplaceAll(network, "vpc-0a", "vpc-0b"), nil))
	write(t, "vpc.yaml", "Vpc: {Type: Lookup::EC2::VPC}")
	write(t, "app.yaml", `Transform: DataLookup
Resources:
  Fn::Transform: {Name: AWS::Include, Parameters: {Location: vpc.yaml}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Ref Vpc}}`)
	doctor(t, "app.yaml", 1, "vpc.yaml:1: Vpc: the macro finds vpc-0b, but you find vpc-0a")
}

func TestTheMacroThatATemplateNamesIsTried(t *testing.T) {
	shop, missing := function(t, "v2", network, nil), refusing(http.StatusNotFound, "ResourceNotFoundException")
	serve(t, network+strings.NewReplacer("datalookup", "datalookupshop", "DataLookup", "DataLookupShop", "{CodeBucket", "{MacroName: DataLookupShop, CodeBucket").Replace(macroStack),
		func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "/DataLookupShop/") {
				shop(w, r)
			} else {
				missing(w, r)
			}
		})
	write(t, "shop.yaml", strings.Replace(usesVpc, "DataLookup", "DataLookupShop", 1))
	write(t, "app.yaml", usesVpc)
	doctor(t, "shop.yaml", 0, "Macro DataLookupShop", "stack datalookupshop is", "the same answers as yours")
	doctor(t, "--name DataLookupWiki", 1, "Run datalookup install --name DataLookupWiki.")
	doctor(t, "shop.yaml app.yaml", 2, "app.yaml names the macro DataLookup, not DataLookupShop")
}
