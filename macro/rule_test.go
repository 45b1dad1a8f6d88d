package macro_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

const ruleWorld = `Resources:
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, Tags: {Name: a}}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /one, Type: String, Value: a}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /two, Type: StringList, Value: "a, b"}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /unsafe, Type: String, Value: "{{resolve:secretsmanager:db}}"}}
`

// ruleTemplate has the parameter P, which is declared and used as given, and Free, which decides no lookup.
func ruleTemplate(declaration, input string) string {
	return `Parameters: {P: ` + declaration + `, Free: {Type: String}}
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {Keep: Never, Expect: ZeroOrOne, Tags: {Name: ` + input + `}}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Ref Free}}
`
}

func runOnRuleWorld(t *testing.T, template, eventKeys string) macro.Response {
	t.Helper()
	world := awstest.World(t, ruleWorld)
	event := eventFor(readTree(t, template))
	for _, f := range readTree(t, eventKeys).Entries() {
		event = event.With(f.Key, f.Value)
	}
	return invoke(inAccount(t.Context(), fakeaws.DefaultAccount), t, &macro.Handler{Config: awstest.Start(t, world).Config()}, event.JSON())
}

// TestTheRuleAcceptsItsOwnDeploymentAndNoOther tries each form in which a value may reach the macro.
// In passes and refuses, a list is written with commas, and its items reach the rule exactly as they are written.
func TestTheRuleAcceptsItsOwnDeploymentAndNoOther(t *testing.T) {
	const first, storedList = "!Select [0, !Ref P]", `"AWS::SSM::Parameter::Value<List<String>>"`
	for name, c := range map[string]struct {
		declaration, input       string
		arrives, passes, refuses []string
		stops                    bool
	}{
		"text":                {declaration: "{Type: String}", arrives: []string{"a"}, passes: []string{"a"}, refuses: []string{"b", "A", "a ", ""}},
		"text with spaces":    {declaration: "{Type: String}", arrives: []string{`"a, b "`}, passes: []string{"a, b "}, refuses: []string{"a,b"}},
		"a number as text":    {declaration: "{Type: Number}", arrives: []string{`"1.10"`}, passes: []string{"1.10"}, refuses: []string{"2"}},
		"a number":            {declaration: "{Type: Number}", arrives: []string{"1.1"}, passes: []string{"1.1", "1.10", "01.1"}},
		"numbers as text":     {declaration: `{Type: "List<Number>"}`, arrives: []string{`"1,2"`, `["1", "2"]`}, passes: []string{"1,2", "2,1"}, refuses: []string{"1"}},
		"numbers":             {declaration: `{Type: "List<Number>"}`, arrives: []string{"[1, 2]"}, passes: []string{"1,2", "01,2.0"}},
		"a list in a filter":  {declaration: "{Type: CommaDelimitedList}", arrives: []string{"[a, b]", `"a,b"`}, passes: []string{"a,b", "b,a"}, refuses: []string{"a", "a,b,c"}},
		"a list with spaces":  {declaration: `{Type: "List<String>"}`, arrives: []string{`[a, " b"]`, `"a, b"`}, passes: []string{"a,b", "a, b"}, refuses: []string{"a", "a,c"}},
		"a list in order":     {declaration: "{Type: CommaDelimitedList}", input: first, arrives: []string{"[a, b]", `"a,b"`}, passes: []string{"a,b"}, refuses: []string{"b,a", "a"}, stops: true},
		"a list that repeats": {declaration: "{Type: CommaDelimitedList}", input: `!Join ["", !Ref P]`, arrives: []string{"[a]"}, passes: []string{"a"}, refuses: []string{"a,a"}, stops: true},
		"an empty list":       {declaration: "{Type: CommaDelimitedList}", input: `!Join ["", [a, !Join ["", !Ref P]]]`, arrives: []string{"[]", `[""]`, `""`}, passes: []string{""}, refuses: []string{"a"}, stops: true},
		"an SSM type":         {declaration: `{Type: "AWS::SSM::Parameter::Value<String>", Default: /one}`, arrives: []string{"/one", "a"}, passes: []string{"a"}, refuses: []string{"b"}, stops: true},
		"a list in SSM":       {declaration: "{Type: " + storedList + ", Default: /two}", arrives: []string{"/two", "[/two]", `"a, b"`, `[a, " b"]`}, passes: []string{"a,b", "a, b"}, refuses: []string{"a"}, stops: true},
	} {
		for _, arrives := range c.arrives {
			t.Run(name+" as "+arrives, func(t *testing.T) {
				response := runOnRuleWorld(t, ruleTemplate(c.declaration, cmp.Or(c.input, "{AnyOf: [!Ref P]}")), "templateParameterValues: {Free: x, P: "+arrives+"}")
				if response.Status != macro.Success {
					t.Fatal(response.ErrorMessage)
				}
				if stops := strings.Contains(string(response.Fragment), "WaitCondition"); stops != c.stops {
					t.Errorf("it has the resources that stop a deployment: %t, want %t", stops, c.stops)
				}
				for _, value := range slices.Concat(c.passes, c.refuses) {
					refusal := refusalOf(t, response.Fragment, value)
					if slices.Contains(c.passes, value) != (refusal == "") || refusal != "" && !strings.Contains(refusal, "another value of P.") && !strings.Contains(refusal, "ForAnotherPSo") {
						t.Errorf("deploying with %q gave %q:\n%s", value, refusal, response.Fragment)
					}
				}
			})
		}
	}
}

// refusalOf judges a processed template as CloudFormation would, with a value for P, and returns why it is refused.
// It shares no code with the product.
func refusalOf(t *testing.T, processed []byte, value string) (refusal string) {
	var template struct {
		Parameters map[string]struct{ Type string }
		Conditions map[string]any
		Rules      map[string]struct {
			Assertions []struct {
				Assert            any
				AssertDescription string
			}
		}
		Resources map[string]struct {
			Type, Condition string
			Properties      struct{ Handle struct{ Ref string } }
		}
	}
	if err := json.Unmarshal(processed, &template); err != nil {
		t.Fatal(err)
	}
	d := ruleJudge{t: t, value: value, typeName: template.Parameters["P"].Type}
	for name, resource := range template.Resources {
		if handle := resource.Properties.Handle.Ref; resource.Condition != "" && d.holds(template.Conditions[resource.Condition]) {
			if handle == "" || d.holds(template.Conditions[template.Resources[handle].Condition]) {
				t.Errorf("%s would be created", name)
			}
			refusal = "Unresolved resource dependencies [" + handle + "]"
		}
	}
	d.inRule = true
	for _, assertion := range template.Rules["DataLookupRendered"].Assertions {
		if !d.holds(assertion.Assert) {
			return assertion.AssertDescription
		}
	}
	return refusal
}

type ruleJudge struct {
	t               *testing.T
	value, typeName string
	inRule          bool
}

func (d ruleJudge) holds(expression any) bool { return d.evaluate(expression).(bool) }

func (d ruleJudge) evaluate(expression any) any {
	call, _ := expression.(map[string]any)
	for function, argument := range call {
		arguments, _ := argument.([]any)
		switch {
		case function == "Ref" && argument == "AWS::AccountId" && !d.inRule:
			return fakeaws.DefaultAccount
		case function == "Ref" && (argument != "P" || d.inRule && strings.HasPrefix(d.typeName, "AWS::SSM::")):
			d.t.Fatalf("it tests %s, of which it cannot be sure", argument)
		case function == "Ref" && strings.Contains(d.typeName, "List"):
			return strings.Split(d.value, ",")
		case function == "Ref":
			return d.value
		case function == "Fn::Equals":
			return d.evaluate(arguments[0]).(string) == d.evaluate(arguments[1]).(string)
		case function == "Fn::Not":
			return !d.holds(arguments[0])
		case function == "Fn::And":
			return d.holds(arguments[0]) && d.holds(arguments[1])
		case function == "Fn::Or":
			return d.holds(arguments[0]) || d.holds(arguments[1])
		case function == "Fn::EachMemberIn" && d.inRule:
			return !slices.ContainsFunc(d.list(arguments[0]), func(item string) bool { return !slices.Contains(d.list(arguments[1]), item) })
		case function == "Fn::Join" && !d.inRule:
			return strings.Join(d.list(arguments[1]), arguments[0].(string))
		}
		d.t.Fatalf("%s is not allowed here", function)
	}
	return expression
}

func (d ruleJudge) list(expression any) (items []string) {
	written, isLiteral := expression.([]any)
	if !isLiteral {
		return d.evaluate(expression).([]string)
	}
	for _, item := range written {
		items = append(items, item.(string))
	}
	return items
}

func TestNoRuleWhereNoParameterDecided(t *testing.T) {
	for _, input := range []string{"a", "!Ref AWS::StackName", "!Ref AWS::Region", "!Ref AWS::AccountId"} {
		response := runOnRuleWorld(t, ruleTemplate("{Type: String}", input), "{params: {StackName: shop, Region: eu-west-1}, templateParameterValues: {P: a, Free: '1'}}")
		if response.Status != macro.Success || strings.Contains(string(response.Fragment), "DataLookupRendered") {
			t.Errorf("with %s: %s %s", input, response.ErrorMessage, response.Fragment)
		}
	}
}

func TestTheRuleHoldsAParameterBehindASetting(t *testing.T) {
	const role = "arn:aws:iam::444455556666:role/teams/reader"
	// The lookup is switched off, so that the role is not needed.
	template := "Conditions: {Wanted: !Equals [a, b]}\n" + strings.Replace(ruleTemplate("{Type: String}", "a"), "VPC,", "VPC, Condition: Wanted,", 1)
	for _, value := range []string{"us-east-1", role, "444455556666", "reader", "teams", "Never"} {
		response := runOnRuleWorld(t, template, fmt.Sprintf("{params: {Keep: Never, Region: us-east-1, RoleArn: %q}, templateParameterValues: {P: %q, Free: '1'}}", role, value))
		if response.Status != macro.Success {
			t.Fatal(response.ErrorMessage)
		}
		if same, other := refusalOf(t, response.Fragment, value), refusalOf(t, response.Fragment, "other"); same != "" || !strings.Contains(other, "another value of P") {
			t.Errorf("%s gave %q, and another value %q", value, same, other)
		}
	}
}

func TestWhereTheRuleCannotBeAdded(t *testing.T) {
	plain, ordered := ruleTemplate("{Type: String}", "!Ref P"), ruleTemplate("{Type: CommaDelimitedList}", "!Select [0, !Ref P]")
	var topics strings.Builder
	for i := range 498 {
		fmt.Fprintf(&topics, "  Topic%d: {Type: AWS::SNS::Topic}\n", i)
	}
	const given = "templateParameterValues: {P: a}"
	withoutRule := readTree(t, string(runOnRuleWorld(t, plain+"Description: x", given).Fragment)).With("Rules", nil).Size()
	unsafe := `Parameters: {P: {Type: "AWS::SSM::Parameter::Value<String>", Default: /unsafe}}
Conditions: {Wanted: !Equals [!Ref P, a]}
Resources: {Vpc: {Type: Lookup::EC2::VPC, Condition: Wanted}, Topic: {Type: AWS::SNS::Topic}}`
	for want, c := range map[string][2]string{
		"Rules: DataLookupRendered, which ties the answers to the values that decided them, cannot be added here. Make Rules a map without that name": {plain + "Rules: {DataLookupRendered: {}}", given},
		"adds 2 resources to your 499, and CloudFormation allows only 500. Split the template":                                                        {ordered + topics.String(), given},
		"bytes with the rule DataLookupRendered, past CloudFormation's 1000000":                                                                       {plain + "Description: x" + strings.Repeat("x", 1_000_000-withoutRule), given},
		"P: it decided a lookup, so its value is written into the template, but that value holds a dynamic reference":                                 {unsafe, "{}"},
	} {
		if got := runOnRuleWorld(t, c[0], c[1]).ErrorMessage; !strings.Contains(got, want) || strings.Contains(got, "secretsmanager") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheRuleJoinsTheAuthorsOwn(t *testing.T) {
	const own = `{"Assertions":[{"Assert":{"Fn::Equals":[{"Ref":"Free"},"x"]}}]}`
	response := runOnRuleWorld(t, ruleTemplate("{Type: String}", "!Ref P")+"Rules: {Own: "+own+"}", "templateParameterValues: {P: a}")
	const want = `{"Own":` + own + `,"DataLookupRendered":{"Assertions":[{"Assert":{"Fn::Equals":[{"Ref":"P"},"a"]},"AssertDescription":` +
		`"The lookups in this template were answered for another value of P. Submit the template with its lookups instead of using the previous one, or render it again."}]}}`
	processed, err := tree.ParseJSON(response.Fragment)
	if err != nil || string(processed.Get("Rules").JSON()) != want {
		t.Errorf("got %s %s", response.ErrorMessage, response.Fragment)
	}
}
