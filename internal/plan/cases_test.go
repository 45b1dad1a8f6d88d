package plan_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/tree"
)

var update = flag.Bool("update", false, "rewrite the expected plans; read the diff before you keep it")

// TestCases plans each case's today.yaml against the stack shop of its aws.yaml, with the parameters
// in its file of that name. The last file, want, has the plan.
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			dir, files := t.TempDir(), map[string]string{}
			if err := txtar.Write(archive, dir); err != nil {
				t.Fatal(err)
			}
			for _, f := range archive.Files {
				files[f.Name] = string(f.Data)
			}
			world, err := fakeaws.Parse(files["aws.yaml"])
			if err != nil {
				t.Fatal(err)
			}
			result := compare(t, start(t, world), read(t, filepath.Join(dir, "today.yaml"), files["today.yaml"]), strings.Fields(files["parameters"])...)
			got := describe(slices.Concat(result.Resources, result.Outputs)...)
			for _, finding := range result.Findings {
				got += strings.TrimPrefix(finding.Error(), dir+string(filepath.Separator)) + "\n"
			}
			if *update {
				archive.Files[len(archive.Files)-1].Data = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
					t.Fatal(err)
				}
			} else if got != files["want"] {
				t.Errorf("got\n%s\nwant\n%s", got, files["want"])
			}
		})
	}
}

func shop(text string) fakeaws.World {
	return fakeaws.World{Stacks: []fakeaws.Stack{{Name: "shop", Template: tree.NewString(text), Parameters: map[string]string{"Secret": "x"}}}}
}

func TestBeyondLeavesOutWhatBothPlansChange(t *testing.T) {
	const text = `Resources:
  Queue: {Type: AWS::SQS::Queue, Properties: {DelaySeconds: %d, QueueName: %s}}
  %s`
	server := start(t, shop(fmt.Sprintf(text, 1, "a", "")))
	planOf := func(delay int, name, more string) *plan.Plan {
		return compare(t, server, read(t, "t.yaml", fmt.Sprintf(text, delay, name, more)))
	}
	const topic = "New: {Type: AWS::SNS::Topic, Properties: {TopicName: %s}}"
	original := planOf(2, "a", fmt.Sprintf(topic, "x"))
	for want, other := range map[string]*plan.Plan{
		"": planOf(2, "a", fmt.Sprintf(topic, "!Sub x")),
		"replace Queue, loses data\n  QueueName: \"a\" -> \"b\"\n": planOf(2, "b", fmt.Sprintf(topic, "x")),
		"update Queue\n  DelaySeconds: 1 -> 3\n":                   planOf(3, "a", fmt.Sprintf(topic, "x")),
		"add New\n":                                                planOf(2, "a", fmt.Sprintf(topic, "z")),
	} {
		if got := describe(other.Beyond(original)...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// Each level doubles the work of a comparison that does not remember, or does not bound, what it shares.
func TestDoublingExpressionsEnd(t *testing.T) {
	conditions, text := "\n  C0: !Equals [!Ref Secret, x]", "!Ref Secret"
	for i := 1; i <= 100; i++ {
		conditions += fmt.Sprintf("\n  C%d: !And [!Condition C%d, !Condition C%[2]d]", i, i-1)
	}
	for range 30 {
		text = fmt.Sprintf(`{Fn::Sub: ["${a}${a}", {a: {Fn::Base64: %s}}]}`, text)
	}
	body := "Parameters: {Secret: {Type: String, NoEcho: true}}\nConditions:" + conditions + `
Resources:
  Same: {Type: AWS::SNS::Topic, Condition: C100}
  Vast: {Type: AWS::SNS::Topic, Properties: {DisplayName: ` + text + "}}"
	result := compare(t, start(t, shop(body)), read(t, "t.yaml", body))
	if len(result.Resources) != 1 || result.Resources[0].Changes[0].Reason != "the template's functions make too much text" {
		t.Errorf("got %.500s", describe(result.Resources...))
	}
}
