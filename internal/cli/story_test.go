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

func (s *story) gain(resources string) {
	s.resources += resources
	if s.server = serve(s.t, "Resources:\n"+s.resources); s.stack.Name != "" {
		s.server.PutStack(s.stack)
	}
}

func (s *story) run(words []string) (output string) {
	switch words[0] {
	case "aws":
		s.deploy(words[4], words[6], words[min(8, len(words)):])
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
func (s *story) deploy(path, name string, overrides []string) {
	document, err := template.Read(path, strings.NewReader(harness.ReadFile(s.t, path)))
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
	for _, f := range document.Root.Get("Transform").Items[0].Get("Parameters").With("StackName", tree.NewString(name)).Fields {
		request.Params[f.Key] = f.Value.JSON()
	}
	for key, value := range parameters {
		request.TemplateParameterValues[key] = tree.NewString(value).JSON()
	}
	response := (&macro.Handler{Config: s.server.Config()}).Handle(s.t.Context(), request)
	processed, err := tree.ParseJSON(response.Fragment)
	if err != nil || response.Status != macro.Success {
		s.t.Fatalf("the macro failed: %v %s", err, response.ErrorMessage)
	}
	s.stack = fakeaws.Stack{Name: name, Parameters: parameters, Template: document.Root, Processed: processed}
	s.server.PutStack(s.stack)
}
