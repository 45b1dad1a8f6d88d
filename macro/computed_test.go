package macro_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

func TestComputedTextIsStillData(t *testing.T) {
	// Each gives the looked-up text back. No parameter holds it as it is, so only computing can show what it is.
	routes := []string{
		"from_base64(Encoded)", "from_json(Json).text", "join('', [Head, Tail])", "distinct([from_base64(Encoded)])[0]",
		"regex_replace('x', '(x)', from_base64(Encoded))", "from_base64(to_base64(from_json(Json).text))",
	}
	quoted := func(text string) string { return string(tree.NewString(text).JSON()) }
	r, written := rand.New(rand.NewPCG(7, 7)), 0
	const rounds = 120
	for range rounds {
		text := pick(r, "a", "a", "a", "Ref", "Fn::Sub")
		for range r.IntN(3) {
			text += pick(r, "b", "*", ".*", "|b", "'", "$1", "${AWS::Region}", "${V.Text}", "{{res", "{{resolve:ssm:a}}", `\`)
		}
		var escaped strings.Builder
		for _, c := range text {
			fmt.Fprintf(&escaped, `\u%04x`, c)
		}
		cut := min(r.IntN(6), len(text))
		world := fmt.Sprintf("Resources:\n- {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-1, Tags: {Encoded: %s, Json: %s, Head: %s, Tail: %s}}}\n",
			quoted(base64.StdEncoding.EncodeToString([]byte(text))), quoted(`{"text": "`+escaped.String()+`"}`), quoted(text[:cut]), quoted(text[cut:]))
		for i, value := range []string{text, "ax", "axx", "b", text + text} {
			world += fmt.Sprintf("- {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-%d, Tags: {V: %s}}}\n", i, quoted(value+"-1"))
		}
		place := pick(r,
			[2]string{`!GetAtt V.Text`, quoted(text)},
			[2]string{`!Sub "${V.Text}olve:ssm:b}}"`, quoted(text + "olve:ssm:b}}")},
			[2]string{`{"${V.Text}": 1}`, `{` + quoted(text) + `:1}`},
			[2]string{`!GetAtt V.Object`, `{` + quoted(text) + `:"x"}`},
			[2]string{`!Ref Subnets`, `["subnet-0"]`},
			[2]string{`!Ref Subnets`, `["subnet-0"]`},
		)
		filter := pick(r, `Tags: {V: {Like: !Sub "${V.Text}-?"}}`, `Tags: {V: {Regex: !Sub "^${V.Text}-1$"}}`, `Where: !Sub "Tags[?Value == '${V.Text}-1']"`)
		if place[0] != `!Ref Subnets` {
			filter = "Tags: {V: none}"
		}
		template := fmt.Sprintf(`Resources:
  Vpc: {Type: Lookup::EC2::VPC}
  V:
    Type: Lookup::Values
    Properties:
      Inputs: {Encoded: !GetAtt Vpc.Tags.Encoded, Json: !GetAtt Vpc.Tags.Json, Head: !GetAtt Vpc.Tags.Head, Tail: !GetAtt Vpc.Tags.Tail}
      Attributes: {Text: %q, Object: "from_items([[%[1]s, 'x']])"}
  Subnets: {Type: Lookup::EC2::Subnet, Properties: {Expect: ZeroOrMore, %s}}
  Thing: {Type: AWS::SNS::Topic, Properties: {DataProtectionPolicy: {V: %s}}}`, pick(r, routes...), filter, place[0])
		response := answerIn(t, awstest.World(t, world), template, 0)
		if response.Status != macro.Success {
			if !containsAny(response.ErrorMessage, "dynamic reference", "a {{resolve:...}} string", "would act as a wildcard", "into a function or a reference", "has a Ref or Fn:: key") {
				t.Errorf("with the text %q, %s\nis refused: %s", text, template, response.ErrorMessage)
			}
			continue
		}
		written++
		got := string(readTree(t, string(response.Fragment)).Get("Resources").Get("Thing").Get("Properties").Get("DataProtectionPolicy").Get("V").JSON())
		if got != place[1] || containsAny(string(response.Fragment), "{{resolve:") || containsAny(got, `{"Ref":`, `{"Fn::`) {
			t.Errorf("with the text %q, %s\ngives %s", text, template, response.Fragment)
		}
	}
	if written < rounds/2 {
		t.Errorf("only %d of %d were written", written, rounds)
	}
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
