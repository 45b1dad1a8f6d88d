package intrinsics_test

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

func read(t *testing.T, text string) *tree.Node {
	t.Helper()
	document, err := template.Read("t", strings.NewReader("value: "+text))
	if err != nil {
		t.Fatal(err)
	}
	return document.Root.Get("value")
}

// scopeOf knows those texts, as looked-up data, and that Later is not known yet.
func scopeOf(values map[string]string) intrinsics.ScopeFunc {
	return func(ref intrinsics.Reference) intrinsics.Answer {
		if text, ok := values[ref.String()]; ok {
			return intrinsics.Answer{State: intrinsics.Known, Value: &tree.Node{Kind: tree.String, Text: text, Data: true}}
		}
		if ref.Name == "Later" {
			return intrinsics.Answer{State: intrinsics.Unknown}
		}
		return intrinsics.Answer{}
	}
}

func TestEvaluate(t *testing.T) {
	scope := scopeOf(map[string]string{"A": "a", "A.B.C": "abc", "Long": strings.Repeat("x", 1<<20)})
	conditions := read(t, `{
  Same: !Equals [1, "1"], Truth: !Equals [true, "true"], Open: !Equals [!Ref Later, x], Loop: !Not [!Condition Loop],
  Settled: !Or [!Condition Open, !Condition Same], Unsettled: !And [!Condition Open, !Condition Same]}`)
	for expression, want := range map[string]string{
		`!GetAtt [A, B.C]`:                              `"abc"`,
		`!Sub "${ A } ${!A} $A ${AWS::NoValue}${"`:      `"a ${A} $A ${"`,
		`!Sub ["${A}", {A: 1.10}]`:                      `"1.10"`,
		`!Join [-, [a, !Ref AWS::NoValue, 2]]`:          `"a-2"`,
		`!Split ["|", "|a||"]`:                          `["","a","",""]`,
		`!Select [1, [!Ref Later, b]]`:                  `"b"`,
		`!Cidr [192.168.0.0/24, 2, 5]`:                  `["192.168.0.0/27","192.168.0.32/27"]`,
		`!Cidr ["2001:db8::/56", 2, 64]`:                `["2001:db8::/64","2001:db8:0:1::/64"]`,
		`{Fn::ToJsonString: {b: {}, a: [!Ref A]}}`:      `"{\"b\":{},\"a\":[\"a\"]}"`,
		`[!If [Truth, 1, 2], !If [Settled, 1, 2]]`:      `[1,1]`,
		`[!If [Unsettled, 1, 2], !Sub "${Later}", b]`:   `[null,null,"b"]`,
		`{a: {b: !Ref AWS::NoValue}, Condition: plain}`: `{"Condition":"plain"}`,

		`!Ref B`:                        "B is not defined",
		`!If [Loop, 1, 2]`:              "condition Loop depends on itself",
		`!If [Sane, 1, 2]`:              "there is no condition Sane",
		`!Select [2, [a, b]]`:           "Fn::Select asks for item 2 of a list of 2",
		`!Join [",", a]`:                "Fn::Join needs a list but is given a single value",
		`!Base64 [a]`:                   "Fn::Base64 needs a single value but is given a list",
		`!Split ["", a]`:                "Fn::Split has the wrong arguments",
		`!FindInMap [M, a, b]`:          "Mappings has no M.a.b",
		`!Cidr [10.0.0.0/24, 3, 7]`:     "10.0.0.0/24 has no room for 3 blocks of 7 host bits",
		`{Fn::Transform: {Name: X}}`:    "this depends on what the macro X makes, and only CloudFormation can run it",
		`!Sub "${Long}${Long}${Long}"`:  "Fn::Sub makes a text longer than 2 MB",
		`!Join [!Ref Long, [a, b, c]] `: "Fn::Join makes a text longer than 2 MB",
	} {
		in := intrinsics.Interpreter{Scope: scope, Conditions: conditions}
		value, problems := in.Evaluate(read(t, expression), scope)
		got := string(value.JSON())
		if len(problems) > 0 {
			if got = problems[0].Cause; problems[0].Code == "" {
				t.Errorf("%s: the problem has no code", expression)
			}
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
}

// Writing A in and then evaluating the rest must give what evaluating the whole does.
func FuzzSub(f *testing.F) {
	f.Add("${A}-${ B }${!A}", "$", "b")
	f.Add("$${A}{B}${${A}}", "", "${A}")
	f.Add("${A}${B}${!${A}}&{A}", "${B}", "}")
	f.Fuzz(func(t *testing.T, text, a, b string) {
		call := tree.NewMap(tree.Field{Key: "Fn::Sub", Value: tree.NewString(text)})
		want, problems := new(intrinsics.Interpreter).Evaluate(call, scopeOf(map[string]string{"A": a, "B": b}))
		out := new(intrinsics.Interpreter).Substitute(call, scopeOf(map[string]string{"A": a}), intrinsics.Site{})
		if len(problems)+len(out.Problems) > 0 {
			return
		}
		if got, _ := new(intrinsics.Interpreter).Evaluate(out.Node, scopeOf(map[string]string{"B": b})); !got.Equal(want) {
			t.Errorf("%q became %s, which gives %s, not %s", text, out.Node.JSON(), got.JSON(), want.JSON())
		}
	})
}
