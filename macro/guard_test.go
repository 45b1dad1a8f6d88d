package macro_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/datalookup/datalookup/test/fakeaws"
)

const (
	plainMacro  = "Transform: DataLookup\n"
	ifReplacing = "Transform: {Parameters: {StackName: shop, Keep: IfReplacing}}\n"
	waysOn      = "write: Transform: [{Name: DataLookup, Parameters: {StackName: !Ref AWS::StackName, Keep: IfReplacing}}]. " +
		"To move this once, give %s a new Revision. To always follow, set Keep: Never."
	notThatStack = " If this is not stack shop, pass StackName: !Ref AWS::StackName."
)

// network returns an account in which one of two VPCs is tagged prod. The subnets named s-N are in vpc-0a.
func network(prod string, subnets ...int) string {
	text := "Resources:\n"
	for _, id := range []string{"vpc-0a", "vpc-0b"} {
		text += fmt.Sprintf("- {Type: AWS::EC2::VPC, Properties: {VpcId: %s, CidrBlock: 10.0.0.0/16, Tags: {Prod: %t}}}\n", id, id == prod)
	}
	for _, n := range subnets {
		text += fmt.Sprintf("- {Type: AWS::EC2::Subnet, Properties: {SubnetId: s-%d, VpcId: vpc-0a}}\n", n)
	}
	return text + "- {Type: AWS::EC2::Subnet, Properties: {SubnetId: other, VpcId: vpc-0b}}\n"
}

// withVpc returns a template that looks up the prod VPC, with further properties, and has those resources.
func withVpc(properties string, resources ...string) string {
	return "Resources:\n  Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Prod: true}, " + properties + "}}\n  " + strings.Join(resources, "\n  ") + "\n"
}

const (
	group   = "Group: {Type: AWS::EC2::SecurityGroup, Properties: {GroupDescription: web, VpcId: !Ref Vpc}}"
	subnets = "Subnets: {Type: Lookup::EC2::Subnet, Properties: {Match: {VpcId: !Ref Vpc}, Expect: OneOrMore}}"
	server  = "Server: {Type: AWS::EC2::Instance, Properties: {SubnetId: !Select [0, !Ref Subnets]}}"
	note    = "Use: {Type: AWS::SSM::Parameter, Properties: {Type: String, Value: !Ref Vpc}}"
)

func (p *pipeline) deploys(text string) deployment {
	p.t.Helper()
	d := p.deploy(text)
	if d.failure != "" {
		p.t.Fatal(d.failure)
	}
	return d
}

func (p *pipeline) stops(text, want string) {
	p.t.Helper()
	if d := p.deploy(text); !strings.Contains(d.failure, want) {
		p.t.Fatalf("got  %q\nwant %q", d.failure, want)
	}
}

func TestAMovedAnswerStopsTheDeploymentThatItWouldHarm(t *testing.T) {
	const files = "Files: {Type: AWS::FSx::FileSystem, Properties: {SecurityGroupIds: [!Ref Group]}}"
	stop := "Vpc: the answer has moved since stack shop was deployed, from vpc-0a to vpc-0b. That would replace Group and Files (which holds data). " +
		"To stay on vpc-0a, " + fmt.Sprintf(waysOn, "Vpc")
	for name, c := range map[string]struct{ template, want string }{
		"keep":     {ifReplacing + withVpc("", group, files), `"vpc-0a"`},
		"revision": {plainMacro + withVpc("Revision: 2", group, files), `"vpc-0b"`},
		"follow":   {plainMacro + withVpc("Keep: Never", group, files), `"vpc-0b"`},
	} {
		p := &pipeline{t: t, account: network("vpc-0a")}
		p.deploys(plainMacro + withVpc("", group, files))
		if d := p.deploys(plainMacro + withVpc("", group, files)); d.stored || d.calls != "cloudformation:DescribeStacks 1 ec2:DescribeVpcs 1" {
			t.Errorf("with nothing moved: stored %t after %s", d.stored, d.calls)
		}
		p.account = network("vpc-0b")
		p.fails(plainMacro+withVpc("", group, files), stop+notThatStack)
		p.fails(withVpc("", group, files), stop)
		if got := p.deploys(c.template).property("Group", "VpcId"); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestWhatTheGuardStopsAndWhatItLetsThrough(t *testing.T) {
	const (
		optional = "Missing: {Type: Lookup::EC2::Subnet, Properties: {Match: {SubnetId: {Like: s-9*}}, Expect: ZeroOrOne}}\n" +
			"  Child: {Type: AWS::CloudFormation::Stack, Condition: Create, Properties: {TemplateURL: u}}\n  " + group +
			"\nConditions: {Create: !Equals [!GetAtt Missing.Lookup.Found, %t]}"
		loop = "Fn::ForEach::Servers: [Id, !Ref Subnets, {'Server&{Id}': {Type: AWS::EC2::Instance, Properties: {SubnetId: !Ref Id}}}]"
	)
	a := network("vpc-0a", 2, 3)
	for name, c := range map[string]struct{ template, edited, account, stop string }{
		"a subnet joins the end":   {template: withVpc("", subnets, server), account: network("vpc-0a", 2, 3, 4)},
		"a subnet joins the front": {template: withVpc("", subnets, server), account: network("vpc-0a", 1, 2, 3), stop: "from [s-2, s-3] to [s-1, s-2, s-3]. That would replace Server (which holds data)."},
		"an input moves":           {template: withVpc("", subnets, server), account: network("vpc-0b", 2, 3), stop: "Vpc: the answer has moved"},
		"an input is followed":     {template: withVpc("Keep: Never", subnets, server), account: network("vpc-0b", 2, 3)},
		"only an update":           {template: withVpc("", note), account: network("vpc-0b")},
		"a stack is deleted":       {template: withVpc("", fmt.Sprintf(optional, false)), account: network("vpc-0a", 9), stop: "from no match to s-9. That would delete Child"},
		"a stack is added":         {template: withVpc("", fmt.Sprintf(optional, true)), account: network("vpc-0a", 9)},
		"a loop grows":             {template: withVpc("", subnets, loop), account: network("vpc-0a", 1, 2, 3)},
		"a loop shrinks":           {template: withVpc("", subnets, loop), account: network("vpc-0a", 3), stop: "That would delete Servers2 (which holds data)."},
		"the resource is new":      {template: withVpc("", group), edited: withVpc("", "New"+group), account: network("vpc-0b")},
		"the lookup is renamed":    {template: withVpc("", group), edited: strings.NewReplacer("Vpc:", "Net:", "Ref Vpc", "Ref Net").Replace(withVpc("", group)), account: network("vpc-0b"), stop: "Net: the answer has moved"},
		"Expect is edited too":     {template: withVpc("", group), edited: withVpc("Expect: ZeroOrOne", group), account: network("vpc-0b"), stop: "That would replace Group."},
		"it is handed on": {
			template: withVpc("", note, "Group: {Type: AWS::EC2::SecurityGroup, Properties: {VpcId: !If [Unused, vpc-0c, !GetAtt Use.Value]}}\nConditions: {Unused: !Equals [a, b]}"),
			account:  network("vpc-0b"), stop: "That could replace Group.",
		},
		"it is handed on to a place that is switched off": {
			template: withVpc("", note, "Group: {Type: AWS::EC2::SecurityGroup, Properties: {VpcId: !If [Unused, !GetAtt Use.Value, vpc-0c]}}\nConditions: {Unused: !Equals [a, b]}"),
			account:  network("vpc-0b"),
		},
		"the place is switched off": {
			template: withVpc("", note, "Group: {Type: AWS::EC2::SecurityGroup, Properties: {VpcId: !If [Unused, !Ref Vpc, vpc-0c]}}\nConditions: {Unused: !Equals [a, b]}"),
			account:  network("vpc-0b"),
		},
	} {
		for _, header := range []string{plainMacro, ""} {
			t.Run(name, func(t *testing.T) {
				p := &pipeline{t: t, account: a}
				p.deploys(header + c.template)
				p.account = c.account
				if again := header + cmp.Or(c.edited, c.template); c.stop == "" {
					p.deploys(again)
				} else {
					p.stops(again, c.stop)
				}
			})
		}
	}
}

func TestAStopQuotesNoValue(t *testing.T) {
	text := "Resources:\n  P: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /p}}\n  Queue: {Type: AWS::SQS::Queue, Properties: {QueueName: !GetAtt P.Value}}"
	p := &pipeline{t: t, account: parameter("café")}
	p.deploys(text)
	p.account = parameter("cafè")
	p.fails(text, "P: the answer has moved since stack shop was deployed: /p has another Value. That would replace Queue (which holds data). "+
		"To keep the deployed value, "+fmt.Sprintf(waysOn, "P"))
}

func TestATemplateThatCanReplaceNothingIsNotGuarded(t *testing.T) {
	d := (&pipeline{t: t, account: network("vpc-0a")}).deploys(plainMacro + withVpc("", note))
	if d.calls != "ec2:DescribeVpcs 1" || d.template.Get("Outputs") != nil {
		t.Errorf("after %s: %s", d.calls, d.template.JSON())
	}
}

// deployedAs returns the stack that a template leaves behind while vpc-0a is prod.
func deployedAs(t *testing.T, name, text string) fakeaws.Stack {
	p := &pipeline{t: t, account: network("vpc-0a")}
	p.deploys(text)
	p.stack.Name = name
	return *p.stack
}

func TestOtherStacks(t *testing.T) {
	twin, unrelated := deployedAs(t, "twin", withVpc("", group)), deployedAs(t, "blog", withVpc("", "Blog"+group))
	p := &pipeline{t: t, account: network("vpc-0b"), others: []fakeaws.Stack{unrelated, {Name: "plain", Denied: true}}}
	if d := p.deploys(plainMacro + withVpc("", group)); d.calls != "cloudformation:DescribeStacks 1 cloudformation:GetTemplate 1 ec2:DescribeVpcs 1" {
		t.Errorf("calls: %s", d.calls)
	}

	p = &pipeline{t: t, account: network("vpc-0b"), others: []fakeaws.Stack{twin}}
	p.stops(plainMacro+withVpc("", group), "If this is not stack twin, pass StackName")
	p.stops("Transform: {Parameters: {StackName: tiwn}}\n"+withVpc("", group), "If this is not stack twin, pass StackName")
	p.deploys(withVpc("", group))
}

func TestAWrongNameMovesNoKeptAnswer(t *testing.T) {
	const misspelt = "Transform: {Parameters: {StackName: shpo, Keep: Always}}\n"
	p := &pipeline{t: t, account: network("vpc-0a")}
	p.deploys(withVpc("Keep: Always", note))
	p.gives(misspelt+withVpc("", note), `"vpc-0a"`)
	p.account = network("vpc-0b")
	p.fails(misspelt+withVpc("", note), "Vpc: the answer has moved since stack shop was deployed, from vpc-0a to vpc-0b. That would change Use. "+
		"To stay on vpc-0a, "+fmt.Sprintf(waysOn, "Vpc")+notThatStack)
}

func TestAGapInWhatIsKnownOfTheStacksStopsTheDeployment(t *testing.T) {
	const unknown = "Vpc: another answer could replace a resource, and it is not known whether the answer has moved: "
	for world, want := range map[string]string{
		"Deny: [cloudformation:DescribeStacks]":                            "access denied: cloudformation:DescribeStacks is not allowed",
		"Deny: [cloudformation:GetTemplate]":                               "cannot read stack shop: access denied: cloudformation:GetTemplate is not allowed",
		"Mishaps: [{Kind: Bare, Action: 'cloudformation:DescribeStacks'}]": "the answer to cloudformation:DescribeStacks is empty",
		"Hang: [cloudformation:DescribeStacks]":                            "time ran out while the region's stacks were read. To have only its own stack read, pass StackName",
	} {
		p := &pipeline{t: t, account: network("vpc-0a")}
		p.deploys(plainMacro + withVpc("", group))
		if p.account = world + "\n" + network("vpc-0b"); strings.HasPrefix(world, "Hang") {
			p.timeout = 2 * time.Second
		}
		p.stops(plainMacro+withVpc("", group), unknown+want)
	}
}

func TestAStackIsGuardedWhateverItsOutputsShow(t *testing.T) {
	for name, c := range map[string]struct {
		header string
		change func(*fakeaws.Stack)
	}{
		"hidden during an update": {plainMacro, func(s *fakeaws.Stack) { s.Status, s.Outputs = "UPDATE_IN_PROGRESS", nil }},
		"after a failed creation": {plainMacro, func(s *fakeaws.Stack) { s.Status, s.Outputs = "CREATE_FAILED", nil }},
		"without short digests":   {plainMacro, func(s *fakeaws.Stack) { s.Outputs["DataLookupKept"] = s.Outputs["DataLookupKept"][:32] }},
		"named, and with none":    {"", func(s *fakeaws.Stack) { s.Outputs = nil }},
	} {
		t.Run(name, func(t *testing.T) {
			p := &pipeline{t: t, account: network("vpc-0a")}
			p.deploys(withVpc("", group))
			c.change(p.stack)
			p.deploys(c.header + withVpc("", group))
			p.account = network("vpc-0b")
			p.stops(c.header+withVpc("", group), "That would replace Group.")
		})
	}
}

func TestANamedStackIsGuardedByWhatItFollowed(t *testing.T) {
	p := &pipeline{t: t, account: network("vpc-0a")}
	p.deploys(withVpc("Keep: Never", group))
	p.account = network("vpc-0b")
	p.stops(withVpc("", group), "That would replace Group.")

	p.stack.Processed = readTree(t, `{Resources: {Group: {Type: "AWS::EC2::SecurityGroup"}}, Metadata: {DataLookup: {Version: 1,
	  Lookups: [{Name: Vpc, Type: "AWS::EC2::VPC", Identifiers: [vpc-0a], Values: [{Attribute: Ref, Value: vpc-0a}]}]}}}`)
	p.stops(withVpc("", group), "That would replace Group.")
	p.deploys(withVpc("Revision: 2", group))
}

func TestEveryAnswerIsGuardedWhenTheDigestsDoNotFit(t *testing.T) {
	text, account := plainMacro+"Resources:\n", func(moved int) string {
		world := "Resources:\n"
		for i := range 70 {
			world += fmt.Sprintf("- {Type: AWS::SSM::Parameter, Properties: {Name: /p%d, Type: String, Value: v%t}}\n", i, i == moved)
		}
		return world
	}
	for i := range 70 {
		text += fmt.Sprintf("  P%d: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /p%[1]d}}\n  Q%[1]d: {Type: AWS::SQS::Queue, Properties: {QueueName: !GetAtt P%[1]d.Value}}\n", i)
	}
	p := &pipeline{t: t, account: account(-1)}
	p.deploys(text)
	if output := p.stack.Outputs["DataLookupKept"]; len(output) >= 1024 || !strings.HasSuffix(output, " +") {
		t.Fatalf("the output has %d bytes: %s", len(output), output)
	}
	p.deploys(text)
	// About a quarter of them are left out of the output.
	for i := 0; i < 70; i += 5 {
		p.account = account(i)
		p.stops(text, fmt.Sprintf("That would replace Q%d ", i))
	}
}

func TestAnOutputCountsOnlyInANestedStack(t *testing.T) {
	text := withVpc("", "Handle: {Type: AWS::CloudFormation::WaitConditionHandle}\nOutputs: {Id: {Value: !Ref Vpc}}")
	for parent, want := range map[string]string{"": "vpc-0b", "root": "vpc-0a"} {
		p := &pipeline{t: t, account: network("vpc-0a"), parent: parent}
		p.deploys(plainMacro + text)
		p.account = network("vpc-0b")
		if parent != "" {
			p.stops(plainMacro+text, "That could replace something through Outputs.Id.")
		}
		if p.deploys(ifReplacing + text); p.stack.Outputs["Id"] != want {
			t.Errorf("in %q the output is %s, want %s", parent, p.stack.Outputs["Id"], want)
		}
	}
}

func TestTheInputsOfAKeptLookupAreKept(t *testing.T) {
	use := "Use: {Type: AWS::SSM::Parameter, Properties: {Value: !Select [0, !Ref Subnets]}}"
	kept := func(mode string) string { return strings.Replace(subnets, "Expect:", "Keep: "+mode+", Expect:", 1) }
	for name, c := range map[string]struct{ template, want string }{
		"written":          {withVpc("", kept("Always"), use), `"s-1"`},
		"from a parameter": {withVpc("", kept("!Ref Mode"), use) + "Parameters: {Mode: {Type: String, Default: Always}}", `"s-1"`},
		"unless followed":  {withVpc("Keep: Never", kept("Always"), use), `"other"`},
	} {
		t.Run(name, func(t *testing.T) {
			p := &pipeline{t: t, account: network("vpc-0a", 1)}
			p.gives(c.template, `"s-1"`)
			p.account = network("vpc-0b", 1)
			p.gives(c.template, c.want)
		})
	}
}

func TestLookupsThatAskAKeptQuestionGiveItsAnswer(t *testing.T) {
	text := ifReplacing + withVpc("", group, "Twin: {Type: Lookup::EC2::VPC, Properties: {Match: {Tags.Prod: true}}}", strings.Replace(note, "Vpc", "Twin", 1))
	p := &pipeline{t: t, account: network("vpc-0a")}
	p.gives(text, `"vpc-0a"`)
	for _, prod := range []string{"vpc-0b", "none"} {
		p.account = network(prod)
		p.gives(text, `"vpc-0a"`)
	}
}

func TestAnEditToExpectMovesNothing(t *testing.T) {
	list := func(expect string) string {
		return "Resources:\n  S: {Type: Lookup::EC2::Subnet, Properties: {Match: {VpcId: vpc-0a}, Keep: Always, Expect: " + expect + "}}\n" +
			"  Use: {Type: Custom::Use, Properties: {Value: !Ref S}}"
	}
	p := &pipeline{t: t, account: network("", 2, 3)}
	p.gives(list("OneOrMore"), `["s-2","s-3"]`)
	p.account = network("", 1, 2, 3)
	for _, expect := range []string{"{Min: 1, Max: 6}", "{Min: 2, Max: 777}", "ZeroOrMore", "{Min: 2, Max: 2}"} {
		p.gives(list(expect), `["s-2","s-3"]`)
	}
	p.fails(list("{Min: 3}"), "S: the kept answer has 2 resources, which Expect does not allow. Change Expect back, or give the lookup a new Revision to ask again.")

	p.stack.Processed = readTree(t, strings.Replace(string(p.stack.Processed.JSON()), `"Range":"2 to 2",`, "", 1))
	p.gives(list("OneOrMore"), `["s-2","s-3"]`)

	p = &pipeline{t: t, account: parameter("old")}
	p.gives(stored("Keep: Always", "!GetAtt P.Value"), `"old"`)
	p.account = parameter("new")
	p.gives(stored("Keep: Always, Expect: OneOrMore", "!GetAtt P.Value"), `["old"]`)
	p.gives(stored("Keep: Always, Expect: ZeroOrOne", "!GetAtt P.Value"), `"old"`)
}
