package transform_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/transform"
)

var expressions = flag.Int("expressions", 1000, "how many expressions to generate")

// generator makes expressions over the lookups One and All and the parameter P.
type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// text is made of what could be taken for syntax.
func (g generator) text() (text string) {
	for range g.IntN(4) {
		text += pick(g, "a", "b", "é", ",", "|", "$", "{", "}", "!", "&", " ", "${", "${P}", "${!", "${One}", "{{", "{{res", "olve:", "resolve:", ":", "%")
	}
	return text
}

func (g generator) scalar(depth int) any {
	switch choice := g.IntN(9); {
	case depth == 0 || choice < 2:
		return pick[any](g, g.text(), map[string]any{"Ref": "P"}, map[string]any{"Ref": "One"}, map[string]any{"Fn::GetAtt": pick(g, "One.Tags.A", "One.Tags.B", "One.DelaySeconds")})
	case choice < 4:
		return map[string]any{"Fn::Sub": g.subText("P")}
	case choice == 4:
		name := pick(g, "V", "One", "LookupOneTagsA")
		return map[string]any{"Fn::Sub": []any{g.subText(name), map[string]any{name: g.scalar(depth - 1)}}}
	case choice < 7:
		return map[string]any{"Fn::Join": []any{pick(g, "", "", ",", "{"), g.list(depth-1, true)}}
	case choice == 7:
		return map[string]any{"Fn::Select": []any{pick(g, "0", "0", "1"), g.list(depth-1, false)}}
	}
	return map[string]any{"Fn::If": []any{"C", g.scalar(depth - 1), g.scalar(depth - 1)}}
}

func (g generator) subText(variable string) (text string) {
	for range 1 + g.IntN(4) {
		text += pick(g, "x", "$", "{", "}", "{{", "res", "olve:", "{{resolve:ssm:", "${!One}", "${"+variable+"}", "${P}", "${One}", "${One.Tags.A}", "${ One.Tags.B }")
	}
	return text
}

func (g generator) list(depth int, splices bool) any {
	all := map[string]any{"Fn::GetAtt": "All.Tags.A"}
	switch g.IntN(4) {
	case 0:
		return all
	case 1:
		return map[string]any{"Fn::Split": []any{pick(g, ",", "|", "a"), g.scalar(depth)}}
	}
	items := []any{g.scalar(depth), g.scalar(depth)}
	if splices && g.IntN(3) == 0 {
		items = append(items, all)
	}
	return items
}

func encode(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestSubstitutionKeepsTheMeaning(t *testing.T) {
	g, written := generator{rand.New(rand.NewPCG(4, 4))}, 0
	for range *expressions {
		a, b, other, p, expression := g.text(), g.text(), g.text(), g.text(), g.scalar(3)
		if g.IntN(2) == 0 {
			a, b, other = strings.ReplaceAll(a, "{{", ""), strings.ReplaceAll(b, "olve:", ""), "plain"
		}
		out := transform.Run(t.Context(), transform.Input{
			Source: queues{
				read(t, encode(t, map[string]any{"QueueUrl": "u1", "DelaySeconds": 5, "Tags": map[string]string{"A": a, "B": b}})),
				read(t, encode(t, map[string]any{"QueueUrl": "u2", "Tags": map[string]string{"A": other}})),
			},
			Template: read(t, fmt.Sprintf(`{"Parameters": {"P": {"Type": "String", "Default": %s}}, "Conditions": {"C": {"Fn::Equals": [{"Ref": "P"}, "a"]}}, "Resources": {
				"One": {"Type": "Lookup::SQS::Queue", "Properties": {"Match": {"DelaySeconds": 5}}},
				"All": {"Type": "Lookup::SQS::Queue", "Properties": {"Expect": "OneOrMore"}},
				"Thing": {"Type": "Custom::Thing", "Properties": {"V": %s}}}}`, encode(t, p), encode(t, expression))),
		})
		context := fmt.Sprintf("%s with A=%q B=%q other=%q P=%q", encode(t, expression), a, b, other, p)
		before, undefined := evaluator{condition: p == "a", values: map[string]any{
			"splice": true, "P": trace(p, "."), "One": trace("u1", "L"), "One.Tags.A": trace(a, "L"), "One.Tags.B": trace(b, "L"),
			"One.DelaySeconds": trace("5", "L"), "All.Tags.A": []traced{trace(a, "L"), trace(other, "L")},
		}}.meaning(expression)
		if out.Diagnostics.Failed() {
			if message := out.Diagnostics.Error(); !strings.Contains(message, "dynamic reference") && !strings.Contains(message, "Fn::Select asks") && !strings.Contains(message, "a variable that nothing replaces") {
				t.Fatalf("%s is refused: %s", context, message)
			}
			continue
		}
		result := out.Template.Get("Resources").Get("Thing").Get("Properties").Get("V").JSON()
		var rewritten any
		if err := json.Unmarshal(result, &rewritten); err != nil {
			t.Fatal(err)
		}
		after, err := evaluator{condition: p == "a", values: map[string]any{"P": trace(p, ".")}}.meaning(rewritten)
		if (err == nil) != (undefined == nil) || after.text != before.text {
			t.Fatalf("%s means %q (%v), but became %s, which means %q (%v)", context, before.text, undefined, result, after.text, err)
		}
		for _, at := range regexp.MustCompile(`\{\{resolve:`).FindAllStringIndex(before.text, -1) {
			if strings.Contains(before.marks[at[0]:at[1]], "L") {
				t.Fatalf("%s became %s, in which looked-up text forms a dynamic reference", context, result)
			}
		}
		written++
	}
	if t.Logf("%d of %d written, the rest refused", written, *expressions); written < *expressions*2/3 {
		t.Error("too many were refused for this test to show much")
	}
}
