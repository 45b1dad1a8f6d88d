package plan_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// TestCases plans each case's today.yaml against the stack shop of its aws.yaml, with the parameters
// in its file of that name. The last file, want, has the plan.
func TestCases(t *testing.T) {
	for _, c := range harness.Cases(t, "testdata/*.txtar") {
		t.Run(c.Name(), func(t *testing.T) {
			dir, files := t.TempDir(), c.Texts()
			if err := txtar.Write(c.Archive, dir); err != nil {
				t.Fatal(err)
			}
			result := compare(t, awstest.Serve(t, files["aws.yaml"]), read(t, filepath.Join(dir, "today.yaml"), files["today.yaml"]), strings.Fields(files["parameters"])...)
			got := describe(slices.Concat(result.Resources, result.Outputs)...)
			for _, finding := range result.Findings {
				got += strings.TrimPrefix(finding.Error(), dir+string(filepath.Separator)) + "\n"
			}
			c.Expect(t, "want", got)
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
	server := awstest.Start(t, shop(fmt.Sprintf(text, 1, "a", "")))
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
	result := compare(t, awstest.Start(t, shop(body)), read(t, "t.yaml", body))
	if len(result.Resources) != 1 || result.Resources[0].Changes[0].Reason != "the template's functions make too much text" {
		t.Errorf("got %.500s", describe(result.Resources...))
	}
}
