package macro_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/tree"
)

func images(numbers ...int) string {
	text := "Resources:\n"
	for _, n := range numbers {
		text += fmt.Sprintf("- {Type: AWS::EC2::Image, Properties: {ImageId: ami-%d, Name: web-%[1]d, Architecture: arm64, CreationDate: '2026-01-%02[1]dT00:00:00Z'}}\n", n)
	}
	return text
}

// newest returns a template that looks up the newest image, with further properties, and uses a value.
func newest(properties, value string) string {
	return fmt.Sprintf(`Resources:
  Image: {Type: Lookup::EC2::Image, Properties: {Owners: self, SortBy: CreationDate, Pick: Last, %s}}
  Use: {Type: Custom::Use, Properties: {Value: %s}}
`, properties, value)
}

func parameter(value string) string {
	return fmt.Sprintf("Resources: [{Type: AWS::SSM::Parameter, Properties: {Name: /p, Type: String, Value: %q}}]", value)
}

func stored(properties, value string) string {
	return fmt.Sprintf(`Resources:
  P: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /p, %s}}
  Use: {Type: Custom::Use, Properties: {Value: %s}}
`, properties, value)
}

const stackRead = "cloudformation:DescribeStacks 1 cloudformation:GetTemplate 1"

func TestAKeptAnswerMovesOnlyWithItsQuestion(t *testing.T) {
	p := &pipeline{t: t, account: images(1)}
	first := p.gives(newest("Keep: Always", "!Ref Image"), `"ami-1"`)

	p.account = "Deny: [ec2:*]\n" + images(2)
	if d := p.gives(newest("Keep: Always", "!Ref Image"), `"ami-1"`); d.calls != stackRead || !d.template.Equal(first.template) {
		t.Errorf("after %s the template is %s", d.calls, d.template.JSON())
	}
	p.gives(strings.ReplaceAll(newest("Keep: IfReplacing, Expect: One, Region: eu-west-1", "!Ref Image"), " Image", " Renamed"), `"ami-1"`)

	p.account = images(1, 2)
	p.gives(newest("Keep: Always, Revision: 2027-01", "!Ref Image"), `"ami-2"`)
	p.account = images(1, 2, 3)
	p.gives(newest("Keep: Always, Revision: 2027-01", "!Ref Image"), `"ami-2"`)
	if d := p.gives(newest("Keep: Never, Revision: 2027-01", "!Ref Image"), `"ami-3"`); d.calls != "ec2:DescribeImages 1" || d.template.Get("Outputs") != nil {
		t.Errorf("with nothing kept: %s, %s", d.calls, d.template.JSON())
	}
}

func TestANewRevisionIsStoredEvenIfNoResourceChanges(t *testing.T) {
	p := &pipeline{t: t, account: images(1)}
	p.gives(newest("Keep: Always", "!Ref Image"), `"ami-1"`)
	p.gives(newest("Keep: Always, Revision: b", "!Ref Image"), `"ami-1"`)
	p.account = images(1, 2)
	p.gives(newest("Keep: Always, Revision: b", "!Ref Image"), `"ami-1"`)
}

func TestWhatWasNotKeptIsReadFromTheKeptResource(t *testing.T) {
	p := &pipeline{t: t, account: images(1)}
	p.gives(newest("Keep: Always", "!Ref Image"), `"ami-1"`)
	p.account = images(1, 2)
	p.gives(newest("Keep: Always, Assert: {Name: web-1}", "!GetAtt Image.Name"), `"web-1"`)
	p.fails(newest("Keep: Always, Assert: {Name: web-2}", "!Ref Image"), "Image: Assert fails on ami-1: wanted Name=web-2, found web-1. If this change is intended, update Assert.")
	p.gives(newest("Keep: Always, Attributes: {X: Name}", "!GetAtt Image.X"), `"web-1"`)
	p.gives(newest("Keep: Always, Attributes: {X: ImageId}", "!GetAtt Image.X"), `"ami-1"`)
	p.gives(newest("Keep: Always", "!GetAtt Image.Name"), `"web-1"`)

	p.account = images(2)
	p.gives(newest("Keep: Always", `!Sub "${Image} ${Image.Name} ${Image.Lookup.Count}"`), `"ami-1 web-1 1"`)
	const gone = "the kept resource ami-1 no longer exists, so it cannot be read"
	const fix = ". Use only the values that were kept, without Assert, or give the lookup a new Revision."
	// A value leaves the record with its last use.
	p.gives(newest("Keep: Always", "!Ref Image"), `"ami-1"`)
	p.fails(newest("Keep: Always", "!GetAtt Image.Name"), "Image: Name was not kept, and "+gone+" (used in Use)"+fix)
	p.fails(newest("Keep: Always", "!GetAtt Image.Architecture"), "Image: Architecture was not kept, and "+gone+" (used in Use)"+fix)
	p.fails(newest("Keep: Always, Assert: {Name: web-1}", "!Ref Image"), "Image: "+gone+fix)
	p.fails(newest("Keep: Always, Asert: {Name: web-1}", "!Ref Image"), "Image: a lookup has no property Asert. Did you mean Assert?")
}

func TestNoMatchIsKeptAndTheDefaultIsNot(t *testing.T) {
	p := &pipeline{t: t, account: "{}"}
	p.gives(stored("Keep: Always, Expect: ZeroOrOne, Default: {Value: a}", "!GetAtt P.Value"), `"a"`)
	p.account = parameter("now")
	p.gives(stored("Keep: Always, Expect: ZeroOrOne, Default: {Value: b}", "!GetAtt P.Value"), `"b"`)
}

func TestKeptValuesSurviveGetTemplate(t *testing.T) {
	const queue = "Resources:\n  Q: {Type: Lookup::SQS::Queue, Properties: {Identifier: url, Keep: %s}}\n" +
		"  Use: {Type: Custom::Use, Properties: {Value: [!GetAtt Q.DelaySeconds, !GetAtt Q.FifoQueue, !GetAtt Q.Tags.Team]}}"
	account := func(delay int, team string) string {
		return fmt.Sprintf("Resources: [{Type: AWS::SQS::Queue, Properties: {QueueUrl: url, DelaySeconds: %d, FifoQueue: true, Tags: {Team: %s}}}]", delay, team)
	}
	for _, first := range []string{"Always", "Never"} {
		p := &pipeline{t: t, account: account(5, "café")}
		p.gives(fmt.Sprintf(queue, first), `[5,true,"café"]`)
		p.gives(fmt.Sprintf(queue, "Always"), `[5,true,"café"]`)
		p.account = account(6, "bar")
		p.gives(fmt.Sprintf(queue, "Always"), `[5,true,"café"]`)
	}
}

func TestKeepCanBeSwitchedOnLater(t *testing.T) {
	p := &pipeline{t: t, account: images(1)}
	p.gives(newest("", "!Ref Image"), `"ami-1"`)
	p.account = images(2)
	p.gives(newest("Keep: Always", "!Ref Image"), `"ami-1"`)

	// A value that only another lookup reads is in the record too.
	const chain = `Resources:
  P: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /p, Keep: %s}}
  Image: {Type: Lookup::EC2::Image, Properties: {Owners: self, Match: {Name: !GetAtt P.Value}, Keep: %[1]s}}
  Use: {Type: Custom::Use, Properties: {Value: !Ref Image}}`
	both := func(name string) string {
		return images(1, 2) + "- {Type: AWS::SSM::Parameter, Properties: {Name: /p, Type: String, Value: " + name + "}}"
	}
	p = &pipeline{t: t, account: both("web-1")}
	p.gives(fmt.Sprintf(chain, "Never"), `"ami-1"`)
	p.account = both("web-2")
	p.gives(fmt.Sprintf(chain, "IfReplacing"), `"ami-1"`)

	p = &pipeline{t: t, account: parameter("café")}
	p.gives(stored("Keep: Never", "!GetAtt P.Value"), `"café"`)
	p.account = parameter("cafè")
	p.gives(stored("Keep: Always", "!GetAtt P.Value"), `"café"`)
}

func TestTwoAnswersToOneQuestion(t *testing.T) {
	const two = `Resources:
  %s: {Type: Lookup::EC2::Image, Properties: {Owners: self, SortBy: CreationDate, Pick: Last, Keep: Always}}
  %s: {Type: Lookup::EC2::Image, Properties: {Owners: self, SortBy: CreationDate, Pick: Last, Keep: %s}}
  Use: {Type: Custom::Use, Properties: {Value: [!Ref %[1]s, !Ref %[2]s]}}`
	p := &pipeline{t: t, account: images(1)}
	p.gives(fmt.Sprintf(two, "Old", "New", "Never"), `["ami-1","ami-1"]`)
	p.account = images(1, 2)
	p.fails(fmt.Sprintf(two, "Old", "New", "Never"), "New: it asks the same question as Old, which keeps the deployed answer, and would give another. "+
		"To follow with this lookup alone, give it a Revision, which makes it a question of its own. Otherwise keep both, or move both.")

	// A record may hold two answers all the same, and then neither moves.
	entry := p.gives(fmt.Sprintf(two, "Old", "New", "Always"), `["ami-1","ami-1"]`).template.Get("Metadata").Get("DataLookup").Get("Lookups").Items[0]
	p.stack.Outputs, p.stack.Processed = nil, readTree(t, fmt.Sprintf(`{Resources: {}, Metadata: {DataLookup: {Version: 1, Lookups: [%s,
	  {Name: New, Type: "AWS::EC2::Image", Identifiers: [ami-2], Values: [{Attribute: Ref, Value: ami-2}], Question: %s}]}}}`, entry.JSON(), entry.Get("Question").JSON()))
	p.account = images(1, 2, 3)
	p.gives(fmt.Sprintf(two, "Old", "New", "Always"), `["ami-1","ami-2"]`)
	p.fails(fmt.Sprintf(two, "Old", "Third", "Always"), "Third: the stack holds two answers to its question, under the names Old and New. "+
		"Give this lookup the name whose answer it should keep, or a new Revision to ask again.")
}

func TestWhatTheStackCanBe(t *testing.T) {
	kept, plain := newest("Keep: Always", "!Ref Image"), "Resources: {Use: {Type: Custom::Use}}\n"
	record := func(entry string) string {
		return plain + "Metadata: {DataLookup: {Version: 1, Lookups: [" + entry + "]}}"
	}
	released := func(image string) string {
		return record("{Name: Image, Type: AWS::EC2::Image, Identifiers: [" + image + "], Values: [{Attribute: Ref, Value: " + image + "}]}")
	}
	const (
		cannot  = "Image: cannot read its kept answer from stack shop: "
		damaged = ". Deploy once with Keep: Never, which asks every lookup again. Read the change set first; for a nested stack, create it with --include-nested-stacks."
	)
	for name, c := range map[string]struct {
		stack          fakeaws.Stack
		text, template string
		failure        string
	}{
		"in review":                  {stack: fakeaws.Stack{Status: "REVIEW_IN_PROGRESS"}, template: plain},
		"being created":              {stack: fakeaws.Stack{Status: "CREATE_IN_PROGRESS"}, template: kept},
		"being created, and empty":   {stack: fakeaws.Stack{Status: "CREATE_IN_PROGRESS"}, text: " "},
		"rolled back at creation":    {stack: fakeaws.Stack{Status: "ROLLBACK_COMPLETE"}, template: released("ami-1")},
		"deleted":                    {stack: fakeaws.Stack{Status: "DELETE_COMPLETE"}, template: released("ami-1")},
		"without a record":           {template: plain},
		"in YAML, with a repeat":     {text: plain + "Description: a\nDescription: b\n"},
		"with other questions":       {template: record("{Name: Image, Type: AWS::EC2::Image, Identifiers: [ami-1], Question: " + strings.Repeat("a", 32) + "}")},
		"without digests, same":      {template: released("ami-2")},
		"without digests, different": {template: released("ami-1"), failure: `Image: the stack was deployed with ["ami-1"], today's answer is ["ami-2"], and its record does not say whether the question is the same. To stay with the deployed answer, narrow the lookup to it, as with Identifier. To move, deploy once with Keep: Never on this lookup.`},
		"empty":                      {text: " ", failure: cannot + "CloudFormation gave an empty template. Try again once the stack's current operation has ended."},
		"being updated directly":     {stack: fakeaws.Stack{Status: "UPDATE_IN_PROGRESS"}, template: kept, failure: cannot + "CloudFormation gave a template that has not been processed. Deploy through a change set, which leaves the deployed template in place while the macro runs."},
		"with a newer record":        {template: plain + "Metadata: {DataLookup: {Version: 2}}", failure: cannot + "this is not a record of version 1. If a newer DataLookup wrote it, upgrade this one."},
		"with a damaged entry":       {template: record("{Name: Image, Type: AWS::EC2::Image, Identifiers: [ami-1], Question: " + strings.Repeat("a", 32) + ", Kept: '!!'}"), failure: cannot + "entry 1 of the record is damaged" + damaged},
		"with its record removed":    {template: plain + "Outputs: {DataLookupKept: {Value: abc}}", failure: cannot + "the record is damaged: it does not hold what the output DataLookupKept says was kept" + damaged},
	} {
		t.Run(name, func(t *testing.T) {
			c.stack.Name, c.stack.Processed = "shop", tree.NewString(c.text)
			if c.text == "" {
				c.stack.Processed = readTree(t, c.template)
			}
			if p := (&pipeline{t: t, account: images(1, 2), stack: &c.stack}); c.failure != "" {
				p.fails(kept, c.failure)
			} else {
				p.gives(kept, `"ami-2"`)
			}
		})
	}
}

func TestANestedStackIsNotToldToUseAPlainChangeSet(t *testing.T) {
	kept := newest("Keep: Always", "!Ref Image")
	nested := &fakeaws.Stack{Name: "shop", Parent: "top", Status: "UPDATE_IN_PROGRESS", Processed: readTree(t, kept)}
	(&pipeline{t: t, account: images(1) + "Stacks: [{Name: top}]\n", stack: nested}).fails(kept,
		"Image: cannot read its kept answer from stack shop: CloudFormation gave a template that has not been processed. "+
			"Look up in the parent stack and pass the value down, or create the top stack's change set with --include-nested-stacks. "+
			"Neither aws cloudformation deploy nor sam deploy makes a change set for a nested stack.")
}

func TestAStackThatCannotBeReadIsNoFirstDeployment(t *testing.T) {
	for _, action := range []string{"cloudformation:DescribeStacks", "cloudformation:GetTemplate"} {
		p := &pipeline{t: t, account: images(1)}
		p.gives(newest("Keep: Always", "!Ref Image"), `"ami-1"`)
		p.account = "Deny: [" + action + "]\n" + images(1, 2)
		got := p.deploy(newest("Keep: Always", "!Ref Image")).failure
		if !strings.HasPrefix(got, "Image: cannot read its kept answer from stack shop: access denied") || !strings.Contains(got, action) {
			t.Errorf("got %q", got)
		}
	}
}

func TestAKeptLookupNeedsTheStacksName(t *testing.T) {
	const write = "Write Transform: [{Name: DataLookup, Parameters: {StackName: !Ref AWS::StackName}}]."
	p := &pipeline{t: t, account: images(1)}
	p.fails("Transform: {Parameters: {Keep: Always}}\n"+newest("", "!Ref Image"), "Image: it keeps its answer, but CloudFormation does not tell a macro which stack holds it. "+write)
	p.fails("Transform: {Parameters: {Keep: Always, StackName: '{{IntrinsicFunction:x/Ref}}'}}\n"+newest("", "!Ref Image"),
		`Image: it keeps its answer, but the setting StackName is "{{IntrinsicFunction:x/Ref}}", which names no stack. `+write+
			" If a nested stack has that already, look up in its parent and pass the value down.")
	p.gives("Transform: {Parameters: {Keep: Always}}\n"+newest("Keep: !Ref AWS::NoValue", "!Ref Image"), `"ami-1"`)
}

func TestAStoredValueStaysData(t *testing.T) {
	p := &pipeline{t: t, account: parameter("plain")}
	honest := p.gives(stored("Keep: Always", "!GetAtt P.Value"), `"plain"`).template
	record := honest.Get("Metadata").Get("DataLookup")
	for value, want := range map[string]string{`"{{resolve:secretsmanager:db}}"`: "holds a dynamic reference", `{"Ref":"Password"}`: "Ref"} {
		exact := base64.StdEncoding.EncodeToString([]byte(`{"Identifiers":["/p"],"Values":[{"Attribute":"Value","Value":` + value + `}]}`))
		edited := record.With("Lookups", tree.NewList(record.Get("Lookups").Items[0].With("Kept", tree.NewString(exact))))
		p.stack.Processed = honest.With("Outputs", nil).With("Metadata", tree.NewMap().With("DataLookup", edited))
		if got := p.deploy(stored("Keep: Always", "!GetAtt P.Value")).failure; !strings.HasPrefix(got, "P: ") || !strings.Contains(got, want) {
			t.Errorf("%s gives %q", value, got)
		}
	}
}

func TestTidyingATemplateMovesNoValue(t *testing.T) {
	p := &pipeline{t: t, account: parameter("a,b")}
	p.gives(stored(`Keep: Always, Attributes: {Parts: "split(Value, ',')"}`, "!GetAtt P.Parts"), `["a","b"]`)
	p.account = parameter("c,d")
	p.gives(stored(`Keep: Always, Attributes: {Parts: "split( Value,',' )"}`, "!GetAtt P.Parts"), `["a","b"]`)
	p.gives(stored(`Keep: Always, Attributes: {Renamed: "split(Value, ',')"}`, "!GetAtt P.Renamed"), `["a","b"]`)

	p = &pipeline{t: t, account: parameter("old")}
	twice := stored("Keep: Always", "[!Ref P, !GetAtt Twin.Value]") + "  Twin: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /p, Keep: Always}}"
	p.gives(twice, `["/p","old"]`)
	p.account = parameter("new")
	if p.gives(twice, `["/p","old"]`).stored {
		t.Error("the same template changed the stack")
	}
	p.gives(stored("Keep: Always", "[!Ref P, !GetAtt P.Value]"), `["/p","old"]`)
}
