package main

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/acceptance/check"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

const holds, fails, observed, skipped, broken = "holds", "FAILS", "observed", "skipped", "ERROR"

func parse(t *testing.T, text string) *tree.Node {
	t.Helper()
	document, err := template.Read("test", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return document.Root
}

func TestTheMacroResolvesTheSuitesTemplates(t *testing.T) {
	s := newSuite(aws.Config{}, fakeaws.DefaultAccount)
	server := awstest.Serve(t, "Resources: [{Type: AWS::SSM::Parameter, Properties: {Name: /"+s.prefix+", Type: String, Value: stored}}]")
	for file, want := range map[string]string{
		"moved.yaml":     `"TopicName":{"Fn::Sub":"${AWS::StackName}-stored"}`,
		"previous.yaml":  `"Condition":"DataLookupRenderedForAnotherOrdered"`,
		"lookup.yaml":    `"DisplayName":"stored"`,
		"condition.yaml": `"IsStored":{"Fn::Equals":["stored","stored"]}`,
		"loop.yaml":      `"Topicstored":{"Type":"AWS::SNS::Topic"}`,
		"keep.yaml":      `"Kept":{"Value":{"Fn::Base64":"stored"}}`,
	} {
		root := parse(t, s.text(file))
		if got := root.Get("Transform").Items[0].Get("Name").Scalar(); got != s.macro {
			t.Errorf("%s names the macro %s, want this run's", file, got)
		}
		response := (&macro.Handler{Config: server.Config()}).Handle(t.Context(), macro.Request{
			Region: fakeaws.DefaultRegion, AccountID: s.account, Fragment: root.With("Transform", nil).JSON(),
			Params:                  map[string]jsontext.Value{"StackName": []byte(`"new"`)},
			TemplateParameterValues: map[string]jsontext.Value{"Name": []byte(`"/` + s.prefix + `"`), "Revision": []byte(`"1"`)},
		})
		if response.Status != macro.Success || !strings.Contains(string(response.Fragment), want) {
			t.Errorf("%s gave %s %s\nwant %s", file, response.ErrorMessage, response.Fragment, want)
		}
	}
}

// judged returns the verdict of a trial whose control passes.
func judged[Evidence any](t *testing.T, evidence Evidence, trial func(context.Context, Evidence) (check.Finding, error)) string {
	given := check.Control[Evidence]{Shows: "It is given.", Run: func(context.Context) (Evidence, error) { return evidence, nil }}
	return check.New("?", given, trial).Settle(t.Context()).Verdict
}

func TestJudgingParameterTypes(t *testing.T) {
	for parameters, want := range map[string]string{
		`{Number: '"443"', Numbers: '["1", "2"]', Words: '["a", "b"]'}`: holds,
		`{Number: '443', Numbers: '[1, 2]', Words: '"a,b"'}`:            holds,
		`{Number: '443.0', Numbers: '[1, 2]', Words: '"a,b"'}`:          fails,
		`{}`: fails,
	} {
		if got := judged(t, parse(t, "Parameters: "+parameters), judgeTypes); got != want {
			t.Errorf("%s: got %v, want %s", parameters, got, want)
		}
	}
}

func TestComparingProperties(t *testing.T) {
	vpc, _ := catalog.Find("AWS::EC2::VPC")
	ours := resolver.Resource{Identifier: "vpc-0a", Properties: parse(t,
		`{CidrBlock: 10.0.0.0/16, EnableDnsSupport: true, InstanceTenancy: default, Ipv6CidrBlocks: [], Tags: [{Key: b, Value: "2"}, {Key: "aws:x", Value: z}, {Key: a, Value: "1"}]}`)}
	theirs := parse(t, `{CidrBlock: 10.1.0.0/16, EnableDnsSupport: "true", Tags: [{Value: "1", Key: a}, {Key: b, Value: "2"}]}`)
	want := []string{
		"CidrBlock of vpc-0a is [10.0.0.0/16], but [10.1.0.0/16] in Cloud Control",
		"InstanceTenancy of vpc-0a is [default], but [] in Cloud Control",
	}
	got := differingProperties(vpc, []string{"CidrBlock", "EnableDnsSupport", "InstanceTenancy", "Ipv6CidrBlocks", "Tags"}, ours, theirs, "Cloud Control")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestJudgingARefusal(t *testing.T) {
	refused, stopped, other := errors.New("some words"), refusal("[DataLookupRenderedForAnotherP]"), errors.New("throttled")
	for name, c := range map[string]struct {
		control, trial error
		want           string
	}{
		"only the trial is refused":         {nil, refused, holds},
		"both pass":                         {nil, nil, fails},
		"both are refused":                  {refused, refused, fails},
		"a condition stops the control":     {stopped, refused, fails},
		"the control fails for other cause": {other, refused, broken},
		"the trial fails for other cause":   {nil, other, broken},
	} {
		judge := func(context.Context, passed) (check.Finding, error) { return judgeRefusal(c.control, c.trial, "words") }
		if got := judged(t, passed{}, judge); got != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

// A check goes by the words of a refusal, so they must be those that package rule writes.
func TestHeldTemplatesHaveTheWordsOfTheirRefusals(t *testing.T) {
	s := newSuite(aws.Config{Region: fakeaws.DefaultRegion}, fakeaws.DefaultAccount)
	for _, h := range s.heldValues() {
		h.Text = h.other
		if d, err := s.heldTo(h.stack, h.Value); err != nil || !strings.Contains(d.Template, h.words) {
			t.Errorf("%s: %v, and %q is not in %s", h.what, err, h.words, d.Template)
		}
	}
}

func TestJudgingWhatTheWitnessSaw(t *testing.T) {
	const fresh, old = "CREATE_IN_PROGRESS none", "UPDATE_IN_PROGRESS one"
	creation := sighting{fresh, fresh, absent, "one"}
	for name, c := range map[string]struct {
		judge func(context.Context, []sighting) (check.Finding, error)
		seen  []sighting
		want  string
	}{
		"the stack exists":        {judgeExistence, []sighting{creation}, holds},
		"it does not":             {judgeExistence, []sighting{{absent, absent, absent, "one"}}, fails},
		"every stack seems to":    {judgeExistence, []sighting{{fresh, fresh, fresh, "one"}}, broken},
		"the outputs stay":        {judgeOutputs, []sighting{creation, {old, old, absent, "two"}}, holds},
		"they are hidden":         {judgeOutputs, []sighting{creation, {fresh, fresh, absent, "two"}}, fails},
		"only the list hides":     {judgeOutputs, []sighting{creation, {old, fresh, absent, "two"}}, fails},
		"they are seen too early": {judgeOutputs, []sighting{{old, old, absent, "one"}, {old, old, absent, "two"}}, broken},
		"the macro ran only once": {judgeOutputs, []sighting{creation, creation}, broken},
	} {
		got := broken
		if believable(c.seen) == nil {
			got = judged(t, c.seen, c.judge)
		}
		if got != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func TestADeniedParameterHasTheWordsOfItsRefusal(t *testing.T) {
	s := newSuite(aws.Config{}, fakeaws.DefaultAccount)
	server := awstest.Serve(t, `Deny: ["ssm:GetParameters"]`)
	response := (&macro.Handler{Config: server.Config()}).Handle(t.Context(), macro.Request{
		Region: fakeaws.DefaultRegion, AccountID: s.account, Fragment: parse(t, s.text("lookup.yaml")).With("Transform", nil).JSON(),
	})
	if !says(refusal(response.ErrorMessage), parameterDenied) {
		t.Errorf("got %s %s, want %q", response.Status, response.ErrorMessage, parameterDenied)
	}
}
