package macro_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// anything returns JSON in which functions, well formed or not, are common.
func anything(r *rand.Rand, depth int) *tree.Node {
	n := &tree.Node{Kind: pick(r, tree.Map, tree.Map, tree.Map, tree.List, tree.List, tree.String)}
	if depth == 0 {
		n.Kind = pick(r, tree.String, tree.String, tree.Number, tree.Bool, tree.Null)
	}
	switch n.Kind {
	case tree.String:
		n.Text = pick(r, "", "a", "X", "FnRole", "Fn.Alias", "${X} ${!Vpc} ${AWS::Region}", "${", "{{resolve:ssm:a}}", "AWS::NoValue", "007", "日本\n\u2028<&>")
	case tree.Number:
		n.Text = pick(r, "0", "-0", "1.10", "1e3", "123456789012345678901234567890")
	case tree.Bool:
		n.Text = pick(r, "true", "false")
	case tree.List:
		for range r.IntN(4) {
			n.Items = append(n.Items, anything(r, r.IntN(depth)))
		}
	case tree.Map:
		for range pick(r, 0, 1, 1, 1, 3) {
			key := pick(r, "Z", "A", "Condition", "DependsOn", "Ref", "Fn::GetAtt", "Fn::Sub", "Fn::Join", "Fn::Select", "Fn::Split", "Fn::If", "Fn::New", "Fn::ForEach::L")
			value := anything(r, r.IntN(depth))
			if key == "Fn::ForEach::L" && r.IntN(2) == 0 {
				value = tree.NewList(tree.NewString("X"), tree.NewStrings([]string{"a", "b"}), tree.NewMap(tree.Field{Key: "K${X}", Value: value}))
			}
			n = n.With(key, value)
		}
	}
	return n
}

func TestWhatTouchesNoLookupComesBackTheSame(t *testing.T) {
	server := awstest.Start(t, sharedWorld(t))
	handler, r := &macro.Handler{Config: server.Config()}, rand.New(rand.NewPCG(1, 1))
	lookup := readTree(t, "{Type: Lookup::EC2::VPC, Properties: {Identifier: vpc-0a}}")
	for range 300 {
		var root *tree.Node
		for _, section := range r.Perm(6) {
			entries := tree.NewMap()
			for _, i := range r.Perm(3) {
				entries = entries.With(fmt.Sprint("Entry", i), anything(r, 5))
			}
			root = root.With([]string{"Resources", "Outputs", "Conditions", "Metadata", "Globals", "Unknown"}[section], entries)
		}
		server.Reset()
		response := invoke(ownAccount(t), t, handler, eventFor(root).JSON())
		if string(response.Fragment) != string(root.JSON()) || response.Status != macro.Success || server.Stats().Total > 0 {
			t.Fatalf("%s became %s after %d calls: %s", root.JSON(), response.Fragment, server.Stats().Total, response.ErrorMessage)
		}
		response = invoke(ownAccount(t), t, handler, eventFor(root.With("Resources", root.Get("Resources").With("Vpc", lookup))).JSON())
		if got := withoutRecord(readTree(t, string(response.Fragment))); !got.Equal(root) {
			t.Fatalf("beside a lookup, %s became %s: %s", root.JSON(), got.JSON(), response.ErrorMessage)
		}
	}
}

// Each way of being wrong would show in this template: a default, a count, a pick or a list.
const delicate = `
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Team: red}, SortBy: CidrBlock, Pick: Last}}
  Subnets: {Type: Lookup::EC2::Subnet, Properties: {Match: {VpcId: !Ref Vpc}, Expect: ZeroOrMore, SortBy: AvailabilityZone}}
  Topics: {Type: Lookup::SNS::Topic, Properties: {Tags: {Team: red}, Expect: ZeroOrMore}}
  Queue: {Type: Lookup::SQS::Queue, Properties: {Match: {QueueName: q3}, Expect: ZeroOrOne, Default: {QueueUrl: none, Arn: none}}}
  Direct: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /p, Expect: ZeroOrOne, Default: {Value: none}}}
  Fn::ForEach::Mounts:
    - Id
    - !Ref Subnets
    - Mount&{Id}: {Type: Custom::Thing, Properties: {Zone: {Fn::GetAtt: [Subnets, !Sub "${Id}.AvailabilityZone"]}}}
  Thing: {Type: Custom::Thing, Properties: {V: [!Ref Vpc, !Ref Topics, !GetAtt Topics.Lookup.Count, !GetAtt Queue.Arn, !GetAtt Direct.Value]}}
`

// failing adds failures whose messages name resources.
const failing = delicate + `
  Ambiguous: {Type: Lookup::SNS::Topic, Properties: {Tags: {Team: {Exists: true}}}}
  Absent: {Type: Lookup::SQS::Queue, Properties: {Match: {QueueName: q9}}}
`

func generatedWorld(t *testing.T, r *rand.Rand) fakeaws.World {
	var text strings.Builder
	text.WriteString("Resources:\n  - {Type: AWS::SSM::Parameter, Properties: {Name: /p, Type: String, Value: set}}\n")
	for i := range 4 + r.IntN(3) {
		team := pick(r, "red", "blue")
		if i < 2 {
			team = "red"
		}
		fmt.Fprintf(&text, "  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-%d, CidrBlock: 10.%d.0.0/16, Tags: {Team: %s}}}\n", i, (i*7)%11, team)
		fmt.Fprintf(&text, "  - {Type: AWS::SNS::Topic, Properties: {TopicArn: 'arn:aws:sns:eu-west-1:111122223333:t%d', Tags: {Team: %s}}}\n", i, team)
		fmt.Fprintf(&text, "  - {Type: AWS::SQS::Queue, Properties: {QueueName: q%d}}\n", i)
		for j := range 3 {
			fmt.Fprintf(&text, "  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-%d%d, VpcId: vpc-%[1]d, AvailabilityZone: %[3]s}}\n", i, j, pick(r, "a", "b"))
		}
	}
	world := awstest.World(t, text.String())
	return world
}

func stir(world fakeaws.World, r *rand.Rand) fakeaws.World {
	world.Seed, world.Shuffle, world.Jitter = r.Uint64(), true, 3*time.Millisecond
	world.PageSize, world.EmptyFirstPage, world.OverlapPages = 2+r.IntN(4), r.IntN(2) == 0, r.IntN(2) == 0
	world.List, world.IgnoreNarrowing = pick(r, "Identifiers", "Whole"), r.IntN(2) == 0
	return world
}

func answerIn(t *testing.T, world fakeaws.World, text string, timeout time.Duration) macro.Response {
	server := awstest.Start(t, world)
	defer server.Close()
	return invoke(ownAccount(t), t, &macro.Handler{Config: server.Config(), Timeout: timeout}, eventFor(readTree(t, text)).JSON())
}

func TestSameBytesForAnyOrderPagingAndTiming(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 6 {
		world := generatedWorld(t, r)
		for text, status := range map[string]string{delicate: macro.Success, failing: macro.Failure} {
			want := answerIn(t, world, text, 0)
			if want.Status != status {
				t.Fatalf("got %s: %s", want.Status, want.ErrorMessage)
			}
			for seed := range uint64(5) {
				stirred := stir(world, rand.New(rand.NewPCG(seed, 2)))
				if got := answerIn(t, stirred, text, 0); string(got.Fragment) != string(want.Fragment) || got.ErrorMessage != want.ErrorMessage {
					t.Fatalf("with %+v\ngot  %s %s\nwant %s %s", stirred.Behaviour, got.Fragment, got.ErrorMessage, want.Fragment, want.ErrorMessage)
				}
			}
		}
	}
}

func TestFaultsGiveTheRightAnswerOrAFailure(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 3))
			world := generatedWorld(t, r)
			want := answerIn(t, world, delicate, 0)
			faulty, timeout := stir(world, r), 400*time.Millisecond
			switch r.IntN(8) {
			case 0:
				faulty.RepeatToken = true
			case 1:
				faulty.Deny, faulty.DenyWrapped = []string{pick(r, "sqs:*", "ssm:*", "ec2:DescribeSubnets", "cloudformation:GetResource")}, r.IntN(2) == 0
			case 2:
				faulty.Throttle = fakeaws.Throttle{First: 1 + r.IntN(5), Wrapped: r.IntN(2) == 0}
			case 3:
				timeout = time.Duration(1+r.IntN(20)) * time.Millisecond
			case 4:
				faulty.Resources[r.IntN(len(faulty.Resources)-1)+1].GetFails = pick(r, "NotFound", "HandlerInternalFailure", "AccessDenied")
			default:
				faulty.FaultRate = pick(r, 0.02, 0.1, 0.3)
			}
			got := answerIn(t, faulty, delicate, timeout)
			right := got.Status == macro.Success && string(got.Fragment) == string(want.Fragment)
			if want.Status != macro.Success || !right && (got.Status != macro.Failure || got.ErrorMessage == "") {
				t.Errorf("got %s %s\nwant %s %s", got.Status, got.Fragment, want.Status, want.Fragment)
			}
			t.Log(got.Status)
		})
	}
}

func TestLookedUpTextInAnInputMatchesOnlyItself(t *testing.T) {
	// Each filter should hold for exactly the subnets whose tag V is the looked-up text and "-1".
	filters := []string{
		`Tags: {V: !Sub "${TEXT}-1"}`,
		`Tags: {V: {Like: !Sub "${TEXT}-?"}}`,
		`Tags: {V: {Regex: !Sub "^${TEXT}-1$"}}`,
		`Match: {Tags.V: {Not: {Not: {Regex: !Join ["", ["^", !Sub "${TEXT}", "?-1$"]]}}}}, Where: "Tags[?Key == 'V' && Value != '-1']"`,
		`Tags: {V: {Regex: !Select [1, !Split ["~", !Sub "x~^${TEXT}-1$"]]}}`,
		`Where: !Sub "Tags[?Key == 'V' && Value == '${TEXT}-1']"`,
		"Where: !Sub 'Tags[?Key == `\"V\"` && Value == `\"${TEXT}-1\"`]'",
		`Where: !Sub "Tags[?Key == 'V' && Value == '${TEXT}-1' && '${AWS::Region}' != '']"`,
	}
	r := rand.New(rand.NewPCG(5, 5))
	for round := range 60 {
		text, plain := "a", round%4 == 0
		for range 1 + r.IntN(3) {
			if plain {
				text += pick(r, "b", "-", ".", "/", "_", " ", "é")
			} else {
				text += pick(r, "*", "?", ".*", ".", "|", "|b", "[a-z]", "(", "+", `\`, `\\`, `\E`, "'", "' || 'a' == 'a", `\'`, `"`, "`", "\"` || `\"", "$", "{2}")
			}
		}
		world := "Resources:\n- {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-1, Tags: {Text: " + string(tree.NewString(text).JSON()) + "}}}\n"
		for i, value := range []string{text, "a", "aa", "ax", "axx", "b", "", text + text} {
			world += fmt.Sprintf("- {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-%d, Tags: {V: %s}}}\n", i, tree.NewString(value+"-1").JSON())
		}
		parsed := awstest.World(t, world)
		handler := &macro.Handler{Config: awstest.Start(t, parsed).Config()}
		for _, filter := range filters {
			const entries = `{Subnets: {Type: Lookup::EC2::Subnet, Properties: {Expect: ZeroOrMore, %s}}, Thing: {Type: Custom::Thing, Properties: {V: !Ref Subnets}}}`
			// The text comes straight from the lookup, or as the item of a loop.
			resources := pick(r,
				"<<: "+fmt.Sprintf(entries, strings.ReplaceAll(filter, "TEXT", "Vpc.Tags.Text")),
				"Fn::ForEach::L: [TEXT, [!GetAtt Vpc.Tags.Text], "+fmt.Sprintf(entries, filter)+"]")
			response := invoke(ownAccount(t), t, handler, eventFor(readTree(t, "Resources:\n  Vpc: {Type: Lookup::EC2::VPC}\n  "+resources)).JSON())
			got := readTree(t, string(response.Fragment)).Get("Resources").Get("Thing").Get("Properties").Get("V").JSON()
			refused := !plain && strings.Contains(response.ErrorMessage, "would act as a wildcard in Like")
			if string(got) != `["subnet-0"]` && !refused {
				t.Errorf("with the text %q, %s\ngives %s %s", text, resources, got, response.ErrorMessage)
			}
		}
	}
}

func TestNoNameOfALookupOrLoopVariableSurvives(t *testing.T) {
	handler, r := &macro.Handler{Config: awstest.Start(t, sharedWorld(t)).Config()}, rand.New(rand.NewPCG(6, 6))
	resolved := 0
	const rounds = 300
	for range rounds {
		name := pick(r, "Gone${Item}", "Gone&{Item}", "Gone${Item}", "Gonemain", "Gone${Env}", "Gone${Unset}", "Item")
		reference := strings.ReplaceAll(pick(r,
			`!Ref "NAME"`, `!GetAtt "NAME.CidrBlock"`, `{Fn::GetAtt: "NAME.CidrBlock"}`, `!GetAtt ["NAME", CidrBlock]`, `{Ref: !Sub "NAME"}`,
			`!GetAtt [!Sub "NAME", CidrBlock]`, `!Sub "${NAME}"`, `!Sub "a-${NAME.CidrBlock}-${AWS::Region}"`, `!Sub ["${NAME}${Own}", {Own: b}]`,
		), "NAME", name)
		reference = fmt.Sprintf(pick(r, "%s", "%s", `!Join ["", [%s, !Ref AWS::StackId]]`, "!If [Always, %s, none]", "[{Deep: %s}]"), reference)
		dependency := pick(r, "[]", "[]", `"NAME"`, `["NAME"]`, `[!Sub "NAME"]`)
		user := fmt.Sprintf(`"User&{Item}": {Type: Custom::Thing, DependsOn: %s, Properties: {V: %s}}`, strings.ReplaceAll(dependency, "NAME", name), reference)
		user = fmt.Sprintf(pick(r, "%s", "%s", "Fn::ForEach::Inner: [Inner, [one], {%s}]"), user)
		const lookup = `"Gone${Item}": {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: !Ref Item}}}`
		text := `
Parameters: {Env: {Type: String, Default: main}, Unset: {Type: String}}
Conditions: {Always: !Equals [a, a]}
Resources:
  Fn::ForEach::Lookups: [Item, [main, spare], {` + lookup + pick(r, ", ", "}]\n  Fn::ForEach::Users: [Item, [main, spare], {") + user + "}]"
		if strings.Contains(text, `!Sub "Item"`) {
			// That is the word Item, and no use of the loop's identifier.
			continue
		}
		response := invoke(ownAccount(t), t, handler, eventFor(readTree(t, text)).JSON())
		if response.Status != macro.Success {
			mustWork := strings.Contains(name, "{Item}") || name == "Gonemain" && !strings.Contains(dependency, "!Sub")
			if mustWork || !regexp.MustCompile(`([Ww]rite|Compute|Remove) `).MatchString(response.ErrorMessage) {
				t.Errorf("%s\nis refused: %s", text, response.ErrorMessage)
			}
			continue
		}
		resolved++
		// A loop that touches no lookup stays, with its variable.
		resources := readTree(t, string(response.Fragment)).Get("Resources")
		if got := string(resources.JSON()); strings.Contains(got, "Gone") || strings.Contains(got, "Item") && resources.Get("Fn::ForEach::Users") == nil {
			t.Errorf("%s\nbecame %s", text, got)
		}
	}
	if resolved < rounds/2 {
		t.Errorf("only %d of %d were resolved", resolved, rounds)
	}
}
