package install_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// account is the fake AWS that the commands of a test reach.
type account struct{ *fakeaws.Server }

func startAccount(t *testing.T) account {
	world := fakeaws.World{Outputs: macroOutputs("{region}"), Validate: zipIsThere}
	world.PageSize = 2
	return account{awstest.Use(t, awstest.Start(t, world))}
}

func macroOutputs(region string) map[string]string {
	return map[string]string{
		"FunctionArn":       "arn:aws:lambda:" + region + ":111122223333:function:DataLookup",
		"RoleArn":           "arn:aws:iam::111122223333:role/datalookup/macro-" + region,
		"DeployerPolicyArn": "arn:aws:iam::111122223333:policy/deployer-" + region,
	}
}

// pipeline is a role that has the deployers' policy.
func pipeline() fakeaws.Attachment {
	return fakeaws.Attachment{Role: "Pipeline", Policy: macroOutputs("eu-west-1")["DeployerPolicyArn"]}
}

// zipIsThere stands for Lambda, which reads the zip while the stack is deployed.
func zipIsThere(stack fakeaws.Stack, buckets fakeaws.Buckets) error {
	p := stack.Parameters
	if p["CodeKey"] != "" && (buckets[p["CodeBucket"]][p["CodeKey"]] == "" || p["CodeBucketPerRegion"] != "false") {
		return errors.New("there is no zip where the parameters say")
	}
	return nil
}

// madeDeploy puts a stack as the released make deploy did: from the user's own bucket, and without the newer parameters.
func (f account) madeDeploy(name string) {
	f.EditBuckets(func(b fakeaws.Buckets) { b["mine"] = map[string]string{"datalookup/0a1b.zip": "old"} })
	f.PutStack(fakeaws.Stack{
		Name: name, Description: "old", Template: tree.NewString("Description: old"), Outputs: macroOutputs("eu-west-1"),
		Parameters: map[string]string{
			"CodeBucket": "mine", "CodeBucketPerRegion": "true", "CodeKey": "datalookup/0a1b.zip", "ExtraPolicyArns": "arn:aws:iam::aws:policy/Extra",
			"AssumableRoleArns": reader, "LookupTimeoutSeconds": "50", "LogRetentionDays": "90",
		},
	})
}

// edit changes a stack of eu-west-1 behind the command's back.
func (f account) edit(name string, change func(*fakeaws.Stack)) {
	f.EditStack("eu-west-1", name, change)
}

// editTemplate replaces a text in a stack's template, and returns what undoes that.
func (f account) editTemplate(name, old, text string) (undo func()) {
	var original *tree.Node
	f.edit(name, func(s *fakeaws.Stack) {
		original, s.Template = s.Template, tree.NewString(strings.Replace(s.Template.Text, old, text, 1))
	})
	return func() { f.edit(name, func(s *fakeaws.Stack) { s.Template = original }) }
}

func (f account) settings(region, name string) (parameters map[string]string) {
	f.EditStack(region, name, func(s *fakeaws.Stack) { parameters = s.Parameters })
	return parameters
}

func (f account) buckets() (all fakeaws.Buckets) {
	f.EditBuckets(func(b fakeaws.Buckets) { all = maps.Clone(b) })
	return all
}

// wantChanges checks the calls that changed something since the last check.
func (f account) wantChanges(t *testing.T, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, f.Changes()); diff != "" {
		t.Errorf("changes (-want +got):\n%s", diff)
	}
}

func (f account) wantSettings(t *testing.T, stackName string, want map[string]string) {
	t.Helper()
	for key, value := range want {
		if got := f.settings("eu-west-1", stackName)[key]; got != value {
			t.Errorf("%s is %q, want %q", key, got, value)
		}
	}
}
