package intrinsics_test

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// shown writes a result as JSON, but an unknown as Function(arguments), or as ? if nothing is left of it.
func shown(n *tree.Node) string {
	all := func(nodes []*tree.Node) string {
		texts := make([]string, len(nodes))
		for i, node := range nodes {
			texts[i] = shown(node)
		}
		return strings.Join(texts, ",")
	}
	switch {
	case n.Is(tree.List):
		return "[" + all(n.Items) + "]"
	case !n.Is(tree.Unknown):
		return string(n.JSON())
	case n.Rest == nil || n.Rest.Function == "":
		return "?"
	}
	return strings.TrimPrefix(n.Rest.Function, "Fn::") + "(" + all(n.Rest.Arguments) + ")"
}

func TestEachFunction(t *testing.T) {
	const asForLookups = ""
	scope := scopeOf(map[string]string{"A": "a"})
	mappings := read(t, `{M: {a: {k: v}}}`)
	conditions := read(t, `{
  Open: !Equals [!Ref Later, x], Both: !And [!Not [!Condition Open], !Condition Encoded, !Condition Open],
  Encoded: !Equals [!Base64 a, YQ==], Masked: !Equals [!Base64 "?", Pw==]}`)
	deployment := &intrinsics.Deployment{
		Call: func(function string, argument *tree.Node) *tree.Node {
			return tree.NewString(function + " of " + argument.Text)
		},
		Same: (*tree.Node).Equal,
	}
	for _, c := range []struct{ expression, forLookups, inDeployment string }{
		{`!Sub "${A}-${Later}${!A}"`, `Join("",["a-",?,"${A}"])`, asForLookups},
		{`!Sub [!Join ["", ["$", "{A}"]], {}]`, "Fn::Sub has the wrong arguments", `"a"`},
		{`!Join [-, [!Ref A, !Ref Later]]`, `Join("-",["a",?])`, asForLookups},
		{`!Join [-, [[a]]]`, "Fn::Join needs a single value but is given a list", asForLookups},
		{`!Join [-]`, "Fn::Join has the wrong arguments", asForLookups},
		{`!Split [!Ref A, !Ref Later]`, `Split("a",?)`, asForLookups},
		{`!Split ["", !Ref Later]`, "Fn::Split has the wrong arguments", asForLookups},
		{`!Select [1, [!Ref AWS::NoValue, b]]`, `"b"`, asForLookups},
		{`!Select [!Ref Later, [!Ref AWS::NoValue, b]]`, `Select(?,[{"Ref":"AWS::NoValue"},"b"])`, `Select(?,[Ref("AWS::NoValue"),"b"])`},
		{`!Cidr [!Ref Later, 2, 8]`, `Cidr(?,2,8)`, asForLookups},
		{`{Fn::Length: [a, !Ref AWS::NoValue]}`, `1`, asForLookups},
		{`{Fn::Length: [!Ref Later]}`, `Length([?])`, asForLookups},
		{`{Fn::Length: [!Base64 {Ref: Later}]}`, `Length([Base64(?)])`, `1`},
		{`{Fn::ToJsonString: [!Ref Later]}`, `ToJsonString([?])`, asForLookups},
		{`!Base64 a`, `"YQ=="`, `Base64("a")`},
		{`!FindInMap [M, !Ref A, k]`, `"v"`, asForLookups},
		{`!FindInMap [M, !Ref Later, k]`, `FindInMap("M",?,"k")`, `FindInMap({"a":{"k":"v"}},[?,"k"])`},
		{`!FindInMap [M, b, k, {DefaultValue: d}]`, `"d"`, asForLookups},
		{`!FindInMap [M, a, j, {DefaultValue: d}]`, `"d"`, asForLookups},
		{`!FindInMap [N, a, k, {DefaultValue: d}]`, "Mappings has no N.a.k", asForLookups},
		{`!If [Encoded, 1, 2]`, `1`, asForLookups},
		{`!If [Masked, 1, 2]`, `1`, `If(Condition(Equals(Base64("?"),"Pw==")),1,2)`},
		{`!If [Open, !Ref A, 2]`, `If(Condition(Equals(?,"x")),{"Ref":"A"},2)`, `If(Condition(Equals(?,"x")),"a",2)`},
		{`!If [Both, 1, 2]`, `If(Condition(And(Not(Condition(Equals(?,"x"))),Condition(Equals(?,"x")))),1,2)`, asForLookups},
		{`{a: {b: !Ref AWS::NoValue}}`, `null`, `{"a":{}}`},
		{`!ImportValue {Ref: A}`, "Fn::ImportValue cannot be known at change-set time: CloudFormation evaluates it after macros have run", `"Fn::ImportValue of a"`},
		{`!Equals [a, a]`, "Fn::Equals cannot be evaluated at change-set time", asForLookups},
	} {
		if c.inDeployment == asForLookups {
			c.inDeployment = c.forLookups
		}
		for mode, want := range map[*intrinsics.Deployment]string{nil: c.forLookups, deployment: c.inDeployment} {
			in := intrinsics.Interpreter{Scope: scope, Conditions: conditions, Mappings: mappings, Deployment: mode}
			value, problems := in.Evaluate(read(t, c.expression), scope)
			got := shown(value)
			if len(problems) > 0 {
				got = problems[0].Cause
			}
			if got != want {
				t.Errorf("%s (in a deployment: %v): got %s, want %s", c.expression, mode != nil, got, want)
			}
		}
	}
}

func TestALookedUpListIsSplicedOnce(t *testing.T) {
	list := tree.NewList(&tree.Node{Kind: tree.List, Data: true, Items: []*tree.Node{tree.NewString("a")}})
	for substituted, want := range map[bool]string{false: `["a"]`, true: `[["a"]]`} {
		in := intrinsics.Interpreter{Deployment: &intrinsics.Deployment{Substituted: substituted}}
		if got, _ := in.Evaluate(list, scopeOf(nil)); shown(got) != want {
			t.Errorf("got %s, want %s", shown(got), want)
		}
	}
}
