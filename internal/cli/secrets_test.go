package cli

import (
	"encoding/base64"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
)

// secretRuns has a line for each way to run a command. Each runs in every format that the command's help offers.
// TEMPLATE stands for each template in turn. Files are to be written under out/.
var secretRuns = []string{
	"render TEMPLATE --stack shop --record out/snapshot.yaml --out out",
	"preview TEMPLATE --stack shop",
	"check TEMPLATE",
	"lock TEMPLATE --stack shop --lock out/t.lock",
	"plan TEMPLATE --stack shop",
	"diff TEMPLATE --stack shop",
	"diff --all",
	"adopt TEMPLATE --stack shop",
	"policy TEMPLATE",
	"doctor TEMPLATE",
	"where-used /shop/word",
	"find SSM::Parameter --identifier /shop/db --record out/find.yaml",
	"find SSM::Parameter --identifier /shop/key",
	"find CloudFormation::Stack --identifier network",
	"find Lambda::Function",
}

// Each SECRET in the account becomes a mark of its own. So does each in today's template, which only render and the macro may give back.
const secretWorld = `
List: Whole
Resources:
  - {Type: AWS::SSM::Parameter, Properties: {Name: /shop/word, Type: String, Value: SECRET}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /shop/other, Type: String, Value: SECRET}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /shop/db, Type: String, Value: "postgres://app:SECRET@db/shop"}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /shop/key, Type: String, Value: "-----BEGIN RSA PRIVATE KEY----- SECRET"}}
  - {Type: AWS::Lambda::Function, Properties: {FunctionName: api, Description: "amqp://u:SECRET@mq", Environment: {Variables: {A: SECRET}}}}
Stacks:
  - {Name: network, Outputs: {Vpc: vpc-1, Url: "https://u:SECRET@host"}, Template: {Resources: {}}}
  - {Name: other, Outputs: {Word: SECRET}, Template: {Resources: {}}}
  - Name: shop
    Template:
      Transform: AWS::Serverless-2016-10-31
      Metadata:
        DataLookup: {Version: 1, Lookups: [{Name: Old, Type: AWS::SSM::Parameter, Identifiers: [/shop/word], Values: [{Attribute: Value, Value: SECRET}]}]}
      Globals: {Function: {Environment: {Variables: {G: SECRET}}}}
      Resources:
        Db: {Type: AWS::RDS::DBInstance, Properties: {MasterUserPassword: SECRET}}
        Cache: {Type: AWS::ElastiCache::ReplicationGroup, Properties: {AuthToken: SECRET}}
        Fn: {Type: AWS::Lambda::Function, Properties: {Environment: {Variables: {A: SECRET}}}}
        Sam: {Type: AWS::Serverless::Function, Properties: {Environment: {Variables: {A: SECRET}}}}
        Task: {Type: AWS::ECS::TaskDefinition, Properties: {ContainerDefinitions: [{Name: a, Environment: [{Name: A, Value: SECRET}]}]}}
        Launch: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {UserData: {"Fn::Base64": SECRET}}}}
        Server: {Type: AWS::EC2::Instance, Metadata: {"AWS::CloudFormation::Init": {config: {files: {a: {content: SECRET}}}}}}
        Child: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: "https://example.com/c", Parameters: {A: SECRET}}}
        Own: {Type: Custom::Thing, Properties: {ApiKey: SECRET, Word: SECRET, Url: "https://u:SECRET@host"}}
      Outputs: {DbPassword: {Value: SECRET}, Url: {Value: "https://u:SECRET@host"}}
`

const secretTemplate = `
Transform: [DataLookup, AWS::Serverless-2016-10-31]
Globals: {Function: {Environment: {Variables: {G: WRITTEN}}}}
Resources:
  Net: {Type: Lookup::CloudFormation::Stack, Properties: {Match: {StackName: {Like: "net*"}}}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !GetAtt Net.Outputs.Vpc}}
  Db: {Type: AWS::RDS::DBInstance, Properties: {MasterUserPassword: !Sub "{{resolve:ssm-secure:/${Net.StackName}}}"}}
  Cache: {Type: AWS::ElastiCache::ReplicationGroup, Properties: {AuthToken: WRITTEN}}
  Fn: {Type: AWS::Lambda::Function}
  Sam: {Type: AWS::Serverless::Function, Properties: {Environment: {Variables: {A: WRITTEN}}}}
  Task: {Type: AWS::ECS::TaskDefinition, Properties: {ContainerDefinitions: [{Name: a}, {Name: b, Environment: [{Name: A, Value: WRITTEN}]}]}}
  Launch: {Type: AWS::EC2::LaunchTemplate}
  Server: {Type: AWS::EC2::Instance}
  Child: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: "https://example.com/c", Parameters: {A: WRITTEN}}}
  Own: {Type: Custom::Thing, Properties: {ApiKey: WRITTEN, Word: "{{resolve:secretsmanager:word}}"}}
Outputs: {DbPassword: {Value: WRITTEN}, Url: {Value: none}}
`

// secretFailures has, for each template that must fail, what it adds to a lookup of /shop/word, and what render says.
var secretFailures = []struct{ resources, want string }{
	{`Db: {Type: AWS::RDS::DBInstance, Properties: {MasterUserPassword: !GetAtt Word.Value}}`, "may not fill Db.MasterUserPassword"},
	{`Db: {Type: AWS::RDS::DBInstance, Properties: {MasterUserPassword: !Sub "a${Word.Value}"}}`, "{{resolve:ssm-secure:NAME}}"},
	{`L: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /shop/db}}
  T: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Select [1, !Split ["@", !GetAtt L.Value]]}}`, "Value of /shop/db is a secret"},
	{`L: {Type: Lookup::CloudFormation::Stack, Properties: {Identifier: network}}
  T: {Type: AWS::SNS::Topic, Properties: {DisplayName: !GetAtt L.Outputs.Url}}`, "Outputs.Url of arn:"},
	{`L: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /shop/word, Assert: {Value: x}}}`, "found (not shown)"},
	{`L: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /shop/word, Where: Value}}`, "Where gives (not shown)"},
	{`L: {Type: Lookup::CloudFormation::Stack, Properties: {Identifier: other, Match: {Outputs.Word: x}}}`, "found (not shown)"},
	{`L: {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: !GetAtt Word.Value}}}`, "Name=${Word.Value}"},
	{`L: {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: !Sub "${Word.Value}${Word.Value}"}, Region: !GetAtt Word.Value}}`, `Region "${Word.Value}"`},
	{`C: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: "https://example.com/c", Parameters: {DbPassword: !GetAtt Word.Value}}}`, "may not fill C.Parameters.DbPassword"},
	{`C: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: child.yaml, Parameters: {Hidden: !GetAtt Word.Value}}}`, "in this NoEcho parameter"},
	{`C: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: child.yaml, Parameters: {Plain: !GetAtt Word.Value}}}`, "may not fill a password of Db"},
}

const secretChild = `
Parameters: {Hidden: {Type: String, NoEcho: true, Default: ""}, Plain: {Type: String, Default: ""}}
Resources: {Db: {Type: AWS::RDS::DBInstance, Properties: {MasterUserPassword: !Ref Plain}}}
`

func TestNoSecretGetsOut(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	plant := func(text string) string {
		return regexp.MustCompile("SECRET|WRITTEN").ReplaceAllStringFunc(text, func(kind string) string { return fmt.Sprintf("%s%08x", kind, random.Uint32()) })
	}
	server, dir := serve(t, plant(secretWorld)), t.TempDir()
	t.Chdir(dir)
	harness.WriteFile(t, dir, "child.yaml", secretChild)
	templates := []string{harness.WriteFile(t, dir, "t.yaml", plant(secretTemplate))}
	for i, failure := range secretFailures {
		name := harness.WriteFile(t, dir, fmt.Sprint(i, ".yaml"), "Transform: DataLookup\nResources:\n  Queue: {Type: AWS::SQS::Queue}\n"+
			"  Word: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /shop/word}}\n  "+failure.resources+"\n")
		if got := run("", "render", name, "--out", "plain"); got.code != 1 || !strings.Contains(got.stderr, failure.want) {
			t.Errorf("%s: got %+v, want a failure with %q", failure.resources, got, failure.want)
		}
		if got := run("", "render", name); got.code != 1 || !strings.Contains(got.stderr, failure.want) {
			t.Errorf("%s without --out: got %+v, want a failure with %q", failure.resources, got, failure.want)
		}
		templates = append(templates, name)
	}

	for _, line := range secretRuns {
		for i, name := range templates {
			if i > 0 && !strings.Contains(line, "TEMPLATE") {
				break
			}
			args := strings.Fields(line)
			if at := slices.Index(args, "TEMPLATE"); at >= 0 {
				args[at] = name
			}
			for _, format := range formatsOf(args[0]) {
				runForSecrets(t, append(slices.Clone(args), format...), i > 0)
			}
		}
	}
	for _, name := range templates {
		macroForSecrets(t, server, name)
	}

	planned := run("", "plan", "t.yaml", "--stack", "shop")
	for _, place := range []string{"MasterUserPassword", "AuthToken", "Environment", "LaunchTemplateData", "Parameters.A", "ApiKey", "DbPassword"} {
		if !strings.Contains(planned.stdout, place) {
			t.Errorf("plan does not say that %s changes: %+v", place, planned)
		}
	}
	live, replayed := run("", "render", "t.yaml", "--record", "s.yaml"), run("", "render", "t.yaml", "--snapshot", "s.yaml")
	if !strings.Contains(live.stdout, "vpc-1") || replayed != live {
		t.Errorf("the replay gives %+v, and AWS %+v", replayed, live)
	}
	other := "Transform: DataLookup\nResources: {S: {Type: Lookup::CloudFormation::Stack, Properties: {Match: {StackName: {Like: 'oth*'}}}}, " +
		"T: {Type: AWS::SNS::Topic, Properties: {DisplayName: !GetAtt S.Outputs.Word}}}"
	if got := run(other, "render", "-", "--snapshot", "s.yaml"); got.code != 1 || !strings.Contains(got.stderr, "Record it again") {
		t.Errorf("an output that was left out must be unread, not absent: %+v", got)
	}
}

func TestEveryCommandIsSearchedForSecrets(t *testing.T) {
	readsNoValue := []string{"describe", "install", "uninstall", "schema", "completion", "help", "parameters"}
	for _, command := range newRoot(&environment{}).Commands() {
		if !slices.Contains(readsNoValue, command.Name()) && !slices.ContainsFunc(secretRuns, func(line string) bool { return strings.HasPrefix(line, command.Name()+" ") }) {
			t.Errorf("add a line for %s to secretRuns", command.Name())
		}
	}
}

// formatsOf returns the flags that choose each format of a command.
func formatsOf(command string) (flags [][]string) {
	offered := regexp.MustCompile(`--format .*FORMAT: ([a-z, ]*[a-z])`).FindStringSubmatch(run("", command, "--help").stdout)
	if offered == nil {
		return [][]string{nil, {"--json"}}
	}
	for format := range strings.SplitSeq(offered[1], ", ") {
		flags = append(flags, []string{"--format", format})
	}
	return flags
}

func runForSecrets(t *testing.T, args []string, readsSecret bool) {
	t.Helper()
	if err := os.Mkdir("out", 0o700); err != nil {
		t.Fatal(err)
	}
	got := run("", args...)
	if got.code == exitUsage {
		t.Errorf("%v did not run: %s", args, got.stderr)
	}
	text := got.stdout + got.stderr
	// A template that fails asks for a plain SSM value or an output by name, and preview is there to show what was asked for.
	if readsSecret && args[0] == "preview" {
		text = got.stderr
	}
	files, _ := os.ReadDir("out")
	for _, file := range files {
		text += harness.ReadFile(t, "out/"+file.Name())
	}
	if args[0] == "render" || args[0] == "adopt" {
		text = strings.ReplaceAll(text, "WRITTEN", "")
	}
	findNoSecret(t, fmt.Sprint(args), text)
	if err := os.RemoveAll("out"); err != nil {
		t.Fatal(err)
	}
}

func macroForSecrets(t *testing.T, server *fakeaws.Server, name string) {
	t.Helper()
	document, err := template.Read(name, strings.NewReader(harness.ReadFile(t, name)))
	if err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	handler := macro.Handler{Config: server.Config(), Logger: slog.New(slog.NewJSONHandler(&log, nil))}
	response := handler.Handle(t.Context(), macro.Request{
		RequestID: "1", Region: fakeaws.DefaultRegion, AccountID: "111122223333", Fragment: document.Root.With("Transform", nil).JSON(),
	})
	text := log.String() + response.ErrorMessage
	// The macro does not see a nested stack's template.
	if !strings.Contains(string(response.Fragment), "child.yaml") {
		text += strings.ReplaceAll(string(response.Fragment), "WRITTEN", "")
	}
	findNoSecret(t, "the macro on "+name, text)
}

// findNoSecret also looks inside Base64, in which a record holds its kept values.
func findNoSecret(t *testing.T, where, text string) {
	t.Helper()
	for _, word := range regexp.MustCompile(`[A-Za-z0-9+/]{16,}=*`).FindAllString(text, -1) {
		decoded, _ := base64.StdEncoding.DecodeString(word)
		text += string(decoded)
	}
	if leaks := regexp.MustCompile(`.{0,60}(SECRET|WRITTEN)[0-9a-f]{8}`).FindAllString(text, 5); leaks != nil {
		t.Errorf("%s lets out %q", where, leaks)
	}
}
