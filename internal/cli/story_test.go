package cli

import (
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

// story is an account that changes, with one stack in it.
type story struct {
	t         *testing.T
	resources string
	stack     fakeaws.Stack
	server    *fakeaws.Server
}

// TestTheKeepExampleIsReal runs each command of the example's page, and holds it to the output shown there.
func TestTheKeepExampleIsReal(t *testing.T) {
	page := harness.InCheckout("examples/keep/README.md")
	gains, _ := filepath.Abs("testdata/story")
	dir := t.TempDir()
	harness.WriteFile(t, dir, "service.yaml", harness.ReadFile(t, harness.InCheckout("examples/keep/service.yaml")))
	t.Chdir(dir)

	s, inBlock := &story{t: t}, false
	var real strings.Builder
	for line := range strings.Lines(harness.ReadFile(t, page)) {
		command, isCommand := strings.CutPrefix(line, "$ ")
		if strings.HasPrefix(line, "```") {
			inBlock = !inBlock
		} else if inBlock && !isCommand {
			continue
		}
		real.WriteString(line)
		if name, ok := strings.CutPrefix(line, "<!-- the account gains: "); ok {
			s.gain(harness.ReadFile(t, filepath.Join(gains, strings.Fields(name)[0]+".yaml")))
		} else if isCommand {
			real.WriteString(s.run(strings.Fields(command)))
		}
	}
	harness.Golden(t, page, real.String())
}

// TestGettingStartedIsReal takes the page's template through its stop, and then stays and moves as the page says.
func TestGettingStartedIsReal(t *testing.T) {
	page := harness.ReadFile(t, harness.InCheckout("docs/getting-started.md"))
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```(?:yaml|text)\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) != 4 {
		t.Fatalf("the page has %d blocks, want a template, a message and two edits", len(blocks))
	}
	first, stop, stay, move := blocks[0], blocks[1], blocks[2], blocks[3]
	for _, path := range []string{"examples/first/template.yaml", "README.md"} {
		if !strings.Contains(harness.ReadFile(t, harness.InCheckout(path)), first) {
			t.Errorf("%s does not have the page's template", path)
		}
	}

	s := &story{t: t}
	tag := func(id, cidr string) {
		s.resources = ""
		s.gain("- {Type: AWS::EC2::VPC, Properties: {VpcId: " + id + ", CidrBlock: " + cidr + ", Tags: {Name: trial}}}\n")
	}
	deploysIn := func(text, vpc string) {
		t.Helper()
		if failure := s.deploy(text, "trial"); failure != "" {
			t.Fatal(failure)
		}
		if got := s.stack.Processed.Get("Resources").Get("Group").Get("Properties").Get("VpcId").Scalar(); got != vpc {
			t.Errorf("Group is in %s, want %s", got, vpc)
		}
	}
	tag("vpc-0a", "10.2.0.0/16")
	deploysIn(first, "vpc-0a")
	tag("vpc-0b", "10.3.0.0/16")
	// CloudFormation ends a macro's message with a full stop of its own.
	want := strings.TrimSuffix(strings.Join(strings.Fields(stop), " "), ".")
	if got := strings.TrimSuffix(s.deploy(first, "trial"), "."); got != want {
		t.Errorf("the deployment gave\n%s\nbut the page shows\n%s", got, want)
	}
	expectOf(t, first, exitChanged, "plan - --stack trial", "1 to replace", "+ vpc-0b")
	kept := strings.Replace(first, "Transform: DataLookup\n", stay, 1)
	deploysIn(kept, "vpc-0a")
	deploysIn(strings.Replace(kept, "      Tags: {Name: trial}\n", move, 1), "vpc-0b")
}

// TestComparingIsReal holds each sample of the page to what its command writes to standard output.
func TestComparingIsReal(t *testing.T) {
	const text = `Transform: DataLookup
Parameters:
  Env: {Type: String, Default: prod}
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: !Ref Env}}}
  Subnet: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc}}
  Files: {Type: AWS::EFS::FileSystem, Properties: {AvailabilityZoneName: !GetAtt Subnet.AvailabilityZone}}
`
	const otherStacks = `Stacks:
  - Name: web
    Parameters: {VpcId: vpc-0a}
    Template:
      Parameters: {VpcId: {Type: String}}
      Resources: {Group: {Type: AWS::EC2::SecurityGroup, Properties: {VpcId: !Ref VpcId}}}
  - {Name: mail, Template: {Resources: {Queue: {Type: AWS::SQS::Queue}}}}
`
	page := harness.ReadFile(t, harness.InCheckout("docs/comparing.md"))
	t.Chdir(t.TempDir())
	harness.WriteFile(t, ".", "template.yaml", text)

	s := &story{t: t}
	name := func(first, second string) {
		s.resources = ""
		s.gain("- {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, Tags: {Name: " + first + "}}}\n" +
			"- {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0b, Tags: {Name: " + second + "}}}\n" + otherStacks)
	}
	shows := func(args string) {
		t.Helper()
		got := run("", strings.Fields(args)...)
		if sample := "$ datalookup " + args + "\n" + got.stdout + "```"; !strings.Contains(page, sample) {
			t.Errorf("docs/comparing.md should show:\n%s\nThe command also said:\n%s", sample, got.stderr)
		}
	}
	name("prod", "dev")
	if failure := s.deploy(text, "shop"); failure != "" {
		t.Fatal(failure)
	}
	shows("plan template.yaml --stack shop -p Env=dev")
	shows("where-used vpc-0a")
	name("old", "prod")
	shows("diff template.yaml --stack shop")
}

func (s *story) gain(resources string) {
	s.resources += resources
	if s.server = serve(s.t, "Resources:\n"+s.resources); s.stack.Name != "" {
		s.server.PutStack(s.stack)
	}
}

func (s *story) run(words []string) (output string) {
	switch words[0] {
	case "aws":
		if failure := s.deploy(harness.ReadFile(s.t, words[4]), words[6], words[min(8, len(words)):]...); failure != "" {
			s.t.Fatalf("the macro failed: %s", failure)
		}
	case "grep":
		for _, path := range words[3:] {
			for line := range strings.Lines(harness.ReadFile(s.t, path)) {
				if regexp.MustCompile(strings.Trim(words[2], "'")).MatchString(line) {
					output += path + ":" + line
				}
			}
		}
	default:
		got := run("", words[1:]...)
		if output = got.stderr + got.stdout; got.code != exitDone && got.code != exitChanged {
			s.t.Fatalf("%s: %s", words, output)
		}
	}
	return output
}

// deploy sends a template through the macro, and stores the result. Parameters that are not given keep their values.
func (s *story) deploy(text, name string, overrides ...string) (failure string) {
	document, err := template.Read("template.yaml", strings.NewReader(text))
	if err != nil {
		s.t.Fatal(err)
	}
	parameters := map[string]string{}
	for _, f := range document.Root.Get("Parameters").Entries() {
		parameters[f.Key] = f.Value.Get("Default").Scalar()
	}
	maps.Copy(parameters, s.stack.Parameters)
	for _, override := range overrides {
		key, value, _ := strings.Cut(override, "=")
		parameters[key] = value
	}
	request := macro.Request{
		Region: fakeaws.DefaultRegion, AccountID: fakeaws.DefaultAccount, Fragment: document.Root.With("Transform", nil).JSON(),
		Params: map[string]jsontext.Value{}, TemplateParameterValues: map[string]jsontext.Value{},
	}
	for _, transform := range document.Root.Get("Transform").Elements() {
		for _, f := range transform.Get("Parameters").With("StackName", tree.NewString(name)).Fields {
			request.Params[f.Key] = f.Value.JSON()
		}
	}
	for key, value := range parameters {
		request.TemplateParameterValues[key] = tree.NewString(value).JSON()
	}
	response := (&macro.Handler{Config: s.server.Config()}).Handle(s.t.Context(), request)
	if response.Status != macro.Success {
		return response.ErrorMessage
	}
	processed, err := tree.ParseJSON(response.Fragment)
	if err != nil {
		s.t.Fatal(err)
	}
	outputs := map[string]string{}
	for _, f := range processed.Get("Outputs").Entries() {
		outputs[f.Key] = f.Value.Get("Value").Scalar()
	}
	s.stack = fakeaws.Stack{Name: name, Parameters: parameters, Template: document.Root, Processed: processed, Outputs: outputs}
	s.server.PutStack(s.stack)
	return ""
}
