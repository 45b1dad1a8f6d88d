package plan_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// expression returns a random one in YAML. Few pieces make it likely that two give the same text in different ways.
func expression(random *rand.Rand, depth int) string {
	leaves := []string{`a`, `b`, `ab`, `""`, `"a,b"`, `id-1`, `{Ref: P}`, `{Ref: Secret}`, `{Ref: One}`, `{Ref: Two}`, `{Fn::GetAtt: One.TopicName}`}
	if depth == 0 {
		return leaves[random.IntN(len(leaves))]
	}
	forms := []string{
		`{Fn::Join: ["", [%s, %s]]}`, `{Fn::Join: [",", [%s, %s]]}`, `{Fn::Sub: ["${x}${y}", {x: %s, y: %s}]}`, `{Fn::Sub: ["${P}${x}${One}", {x: %s, y: %s}]}`,
		`{Fn::If: [Decided, %s, %s]}`, `{Fn::If: [Undecided, %s, %s]}`, `{Fn::Select: [1, [%s, %s]]}`,
		`{Fn::Select: [0, {Fn::Split: [",", {Fn::Join: [",", [%s, %s]]}]}]}`, `{Fn::Base64: {Fn::Join: ["", [%s, %s]]}}`,
	}
	return fmt.Sprintf(forms[random.IntN(len(forms))], expression(random, random.IntN(depth)), expression(random, random.IntN(depth)))
}

// The evaluator that lookups use is told all that CloudFormation knows. Wherever plan commits itself, the two must agree.
func TestVerdictsAgreeWithAnEvaluatorThatKnowsEverything(t *testing.T) {
	const (
		pairs = 3000
		head  = `
Parameters: {P: {Type: String}, Secret: {Type: String, NoEcho: true}}
Conditions: {Decided: !Equals [!Ref P, a], Undecided: !Equals [!Ref Secret, a]}
Resources:
  One: {Type: AWS::SNS::Topic}
  Two: {Type: AWS::SNS::Topic}`
	)
	random, texts := rand.New(rand.NewPCG(3, 4)), [2]string{head, head}
	for i := range pairs {
		for side := range texts {
			texts[side] += fmt.Sprintf("\n  R%d: {Type: AWS::SNS::Topic, Properties: {DisplayName: %s}}", i, expression(random, i%3))
		}
	}
	before, after := read(t, "before.yaml", texts[0]), read(t, "after.yaml", texts[1])
	server := awstest.Start(t, fakeaws.World{Stacks: []fakeaws.Stack{{
		Name: "shop", Template: before.Root, Parameters: map[string]string{"P": "a", "Secret": "b"}, Resources: map[string]string{"One": "id-1", "Two": "id-2"},
	}}})
	actions, counts := map[string]string{}, map[string]int{}
	for _, r := range compare(t, server, after).Resources {
		actions[r.Name] = r.Action()
	}
	facts := intrinsics.ScopeFunc(func(ref intrinsics.Reference) intrinsics.Answer {
		text := map[string]string{"P": "a", "Secret": "b", "One": "id-1", "Two": "id-2", "One.TopicName": "ab"}[ref.String()]
		return intrinsics.Answer{State: intrinsics.Known, Value: tree.NewString(text)}
	})
	oracle := &intrinsics.Interpreter{Scope: facts, Conditions: before.Root.Get("Conditions")}
	for i, f := range after.Root.Get("Resources").Fields {
		old, now := before.Root.Get("Resources").Fields[i].Value.Get("Properties"), f.Value.Get("Properties")
		a, _ := oracle.Evaluate(old.Get("DisplayName"), facts)
		b, _ := oracle.Evaluate(now.Get("DisplayName"), facts)
		action := actions[f.Key]
		if counts[action]++; action != "unknown" && (action == "") != (a.Scalar() == b.Scalar()) {
			t.Errorf("plan says %q of\n%s, which is %q, and\n%s, which is %q", action, old.JSON(), a.Scalar(), now.JSON(), b.Scalar())
		}
	}
	if counts[""] < pairs/50 || counts["update"] < pairs/3 {
		t.Errorf("too few verdicts to mean much: %v", counts)
	}
}
