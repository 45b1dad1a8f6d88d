package plan_test

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template/include"
	"github.com/datalookup/datalookup/internal/template/params"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// TestNoRecordedUpdateIsJudgedOnTheUnsafeSide compares plans with what AWS did in updates that a third party recorded.
func TestNoRecordedUpdateIsJudgedOnTheUnsafeSide(t *testing.T) {
	counts := map[string]int{}
	for line := range bytes.Lines(harness.DataSet(t, "recorded-change-sets.jsonl")) {
		update, err := tree.ParseJSON(line)
		if err != nil {
			t.Fatal(err)
		}
		result := planRecorded(t, update)
		verdict := judge(update, result)
		if counts[verdict]++; verdict == "unsafe" {
			t.Errorf("%s: AWS did %s, but the plan is\n%s", update.Get("name").Text, update.Get("executed").JSON(), describe(result.Resources...))
		} else if verdict != "agree" {
			t.Logf("%s: %s", verdict, update.Get("name").Text)
		}
	}
	t.Log(counts)
}

func planRecorded(t *testing.T, update *tree.Node) *plan.Plan {
	held := fakeaws.Stack{Name: "shop", Template: update.Get("before"), Processed: update.Get("before_processed"), Parameters: map[string]string{}, Resolved: map[string]string{}}
	for _, p := range held.Template.Get("Parameters").Entries() {
		value := cmp.Or(update.Get("params_before").Get(p.Key), p.Value.Get("Default")).Scalar()
		held.Parameters[p.Key], held.Resolved[p.Key] = value, update.Get("ssm_before").Get(value).Scalar()
	}
	world := fakeaws.World{Stacks: []fakeaws.Stack{held}}
	for _, f := range update.Get("ssm_after").Entries() {
		properties := tree.NewMap().With("Name", tree.NewString(f.Key)).With("Type", tree.NewString("String")).With("Value", f.Value)
		world.Resources = append(world.Resources, fakeaws.Resource{Type: "AWS::SSM::Parameter", Properties: properties})
	}
	server := awstest.Start(t, world)
	deployed, err := stack.New(server.Config()).Stack(t.Context(), "shop")
	if err != nil {
		t.Fatal(err)
	}
	file := read(t, "after.json", string(update.Get("after").JSON()))
	var given []project.Argument
	for _, f := range update.Get("params_after").Entries() {
		given = append(given, project.Argument{Parameter: params.Parameter{Key: f.Key, Value: f.Value.Text}})
	}
	// The updates were made with create-change-set.
	in := plan.Input{Deployed: deployed, Arguments: plan.Arguments(deployed, file, file.WithOmitted(given, params.GetsDefault)), Source: source.New(server.Config(), "")}
	in.Today, err = project.Walk(t.Context(), file, project.Options{
		Source: in.Source, Region: deployed.Region, StackName: deployed.Name, Arguments: in.Arguments, EveryInclude: true,
		Fetch: func(_ context.Context, object include.Object) ([]byte, error) {
			return []byte(update.Get("s3").Get("s3://" + object.Bucket + "/" + object.Key).Scalar()), nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	result, err := plan.Compare(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// judge returns the worst verdict among the resources of an update.
func judge(update *tree.Node, result *plan.Plan) string {
	// An entry without a type stands for resources of which not even the names are known.
	anyMayBeLost := slices.ContainsFunc(result.Resources, func(r *plan.Resource) bool { return r.Type == "" && r.LosesData })
	done := map[string]string{}
	for _, f := range update.Get("executed").Entries() {
		done[f.Key] = f.Value.Text
	}
	for _, change := range update.Get("changes").Elements() {
		if action := map[string]string{"Add": "add", "Remove": "delete"}[change.Get("Action").Scalar()]; action != "" {
			done[change.Get("LogicalResourceId").Text] = action
		}
	}
	verdicts, worst := []string{"agree", "more cautious", "false change", "unsafe"}, 0
	for _, name := range slices.Sorted(maps.Keys(done)) {
		switch r, lost := result.Resource(name), done[name] == "replace" || done[name] == "delete"; {
		case r == nil && done[name] == "add" && slices.ContainsFunc(result.Resources, func(made *plan.Resource) bool {
			return made.Action() == "add" && strings.HasPrefix(made.Type, "AWS::Serverless::") && strings.HasPrefix(name, made.Name)
		}):
			// SAM makes it for a resource that the plan adds.
		case r == nil && anyMayBeLost:
			worst = max(worst, 1)
		case r == nil, lost && !r.MayBeLost():
			worst = 3
		case r.Action() != done[name]:
			worst = max(worst, 1)
		}
	}
	for _, r := range result.Resources {
		if done[r.Name] == "" && (r.Unknown || strings.HasPrefix(r.Action(), "may")) {
			worst = max(worst, 1)
		} else if done[r.Name] == "" {
			worst = max(worst, 2)
		}
	}
	return verdicts[worst]
}
