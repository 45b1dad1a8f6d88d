package plan_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

// drawn is a random expression in YAML, and what CloudFormation would make of it.
// The result is worked out here, with none of the product's code.
type drawn struct{ yaml, result string }

const oracleHead = `
Parameters: {P: {Type: String}, Secret: {Type: String, NoEcho: true}, Items: {Type: CommaDelimitedList}}
Mappings: {M: {a: {k: b}, b: {k: ab}}}
Resources:
  One: {Type: AWS::SNS::Topic}
  Two: {Type: AWS::SNS::Topic}`

// author draws expressions. Few pieces make it likely that two give the same text in different ways.
type author struct {
	*rand.Rand
	conditions []string
}

func pick[T any](a *author, choices ...T) T { return choices[a.IntN(len(choices))] }

func form(result, format string, arguments ...any) drawn {
	return drawn{fmt.Sprintf(format, arguments...), result}
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// operand draws what a condition may read.
func (a *author) operand() drawn {
	x := pick(a, drawn{`a`, "a"}, drawn{`b`, "b"}, drawn{`YQ==`, "YQ=="}, drawn{`{Ref: P}`, "a"}, drawn{`{Ref: Secret}`, "b"}, drawn{`{Fn::FindInMap: [M, a, k]}`, "b"})
	return pick(a, x, x, form(encoded(x.result), `{Fn::Base64: %s}`, x.yaml))
}

// condition defines a new condition, and returns its name.
func (a *author) condition(depth int) (name string, holds bool) {
	x, y := a.operand(), a.operand()
	definition, holds := fmt.Sprintf(`{Fn::Equals: [%s, %s]}`, x.yaml, y.yaml), x.result == y.result
	if depth > 0 {
		other, otherHolds := a.condition(depth - 1)
		switch a.IntN(3) {
		case 0:
			definition, holds = fmt.Sprintf(`{Fn::And: [%s, {Condition: %s}]}`, definition, other), holds && otherHolds
		case 1:
			definition, holds = fmt.Sprintf(`{Fn::Or: [{Condition: %s}, %s]}`, other, definition), holds || otherHolds
		default:
			definition, holds = fmt.Sprintf(`{Fn::Not: [{Condition: %s}]}`, other), !otherHolds
		}
	}
	name = fmt.Sprint("C", len(a.conditions))
	a.conditions = append(a.conditions, name+": "+definition)
	return name, holds
}

// list draws one that has at least one item.
func (a *author) list(depth int) (yaml string, items []string) {
	x, y := a.text(depth), a.text(depth)
	switch a.IntN(6) {
	case 0:
		return `{Ref: Items}`, []string{"a", "b"}
	case 1:
		return fmt.Sprintf(`{Fn::Split: [",", %s]}`, x.yaml), strings.Split(x.result, ",")
	case 2:
		return pick(a, `{Fn::GetAZs: ""}`, `{Fn::GetAZs: {Ref: AWS::Region}}`), []string{"zone-a", "zone-b"}
	case 3:
		count := 1 + a.IntN(2)
		return fmt.Sprintf(`{Fn::Cidr: [10.0.0.0/16, %d, 8]}`, count), []string{"10.0.0.0/24", "10.0.1.0/24"}[:count]
	case 4:
		name, holds := a.condition(0)
		if items = []string{y.result}; holds {
			items = []string{x.result, y.result}
		}
		return fmt.Sprintf(`{Fn::If: [%s, [{Fn::If: [%[1]s, %s, {Ref: AWS::NoValue}]}, %s], [{Ref: AWS::NoValue}, %[3]s]]}`, name, x.yaml, y.yaml), items
	}
	return fmt.Sprintf(`[%s, %s]`, x.yaml, y.yaml), []string{x.result, y.result}
}

func (a *author) text(depth int) drawn {
	if depth == 0 {
		return pick(a, []drawn{
			{`a`, "a"}, {`b`, "b"}, {`ab`, "ab"}, {`""`, ""}, {`"a,b"`, "a,b"}, {`id-1`, "id-1"}, {`2`, "2"}, {`YQ==`, "YQ=="},
			{`{Ref: P}`, "a"}, {`{Ref: Secret}`, "b"}, {`{Ref: One}`, "id-1"}, {`{Ref: Two}`, "id-2"}, {`{Fn::GetAtt: One.TopicName}`, "ab"},
			{`{Ref: AWS::URLSuffix}`, "amazonaws.com"}, {`{Fn::ImportValue: shared}`, "ab"},
		}...)
	}
	x, y := a.text(a.IntN(depth)), a.text(a.IntN(depth))
	switch a.IntN(10) {
	case 0:
		return form(x.result+y.result, `{Fn::Sub: ["${x}${y}", {x: %s, y: %s}]}`, x.yaml, y.yaml)
	case 1:
		return form("a"+x.result+"${y}id-1", `{Fn::Sub: ["${P}${x}${!y}${One}", {x: %s}]}`, x.yaml)
	case 2, 3:
		name, holds := a.condition(a.IntN(3))
		return form(map[bool]string{true: x.result, false: y.result}[holds], `{Fn::If: [%s, %s, %s]}`, name, x.yaml, y.yaml)
	case 4:
		return form(encoded(x.result), `{Fn::Base64: %s}`, x.yaml)
	case 5:
		result, found := map[string]string{"a": "b", "b": "ab"}[x.result]
		if !found {
			result = y.result
		}
		return form(result, `{Fn::FindInMap: [M, %s, k, {DefaultValue: %s}]}`, x.yaml, y.yaml)
	case 6:
		return form(`{"k":`+strconv.Quote(x.result)+`}`, `{Fn::ToJsonString: {k: {Fn::Join: ["", [%s]]}}}`, x.yaml)
	}
	list, items := a.list(a.IntN(depth))
	separator, index := pick(a, "", ","), a.IntN(len(items))
	return pick(a, form(strings.Join(items, separator), `{Fn::Join: [%q, %s]}`, separator, list),
		form(items[index], `{Fn::Select: [%d, %s]}`, index, list), form(strconv.Itoa(len(items)), `{Fn::Length: %s}`, list))
}

// Wherever plan commits itself, it must agree with one who knows all that CloudFormation does.
func TestVerdictsAgreeWithAnEvaluatorThatKnowsEverything(t *testing.T) {
	const pairs = 3000
	a := &author{Rand: rand.New(rand.NewPCG(3, 4))}
	var sides [2][]drawn
	var texts [2]string
	for side := range sides {
		lines := []string{oracleHead}
		for i := range pairs {
			sides[side] = append(sides[side], a.text(i%3))
			lines = append(lines, fmt.Sprintf("R%d: {Type: AWS::SNS::Topic, Properties: {DisplayName: %s}}", i, sides[side][i].yaml))
		}
		// The two templates give the same names to different conditions.
		texts[side], a.conditions = strings.Join(lines, "\n  ")+"\nConditions:\n  "+strings.Join(a.conditions, "\n  "), nil
	}
	server := awstest.Start(t, fakeaws.World{Stacks: []fakeaws.Stack{{
		Name: "shop", Template: read(t, "before.yaml", texts[0]).Root,
		Parameters: map[string]string{"P": "a", "Secret": "b", "Items": "a, b"}, Resources: map[string]string{"One": "id-1", "Two": "id-2"},
	}}})
	actions, counts := map[string]string{}, map[string]int{}
	for _, r := range compare(t, server, read(t, "after.yaml", texts[1])).Resources {
		actions[r.Name] = r.Action()
	}
	for i, old := range sides[0] {
		now, action := sides[1][i], actions[fmt.Sprint("R", i)]
		if counts[action]++; action != "unknown" && (action == "") != (old.result == now.result) {
			t.Errorf("plan says %q of\n%s, which is %q, and\n%s, which is %q", action, old.yaml, old.result, now.yaml, now.result)
		}
	}
	if t.Log(counts); counts[""] < pairs/50 || counts["update"] < pairs/3 {
		t.Errorf("too few verdicts to mean much: %v", counts)
	}
}
