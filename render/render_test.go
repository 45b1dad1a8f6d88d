package render_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/render"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

const kept = `Transform:
  - {Name: DataLookup, Parameters: {StackName: !Ref AWS::StackName}}
Parameters:
  Env: {Type: String, Default: prod}
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: !Ref Env}, Keep: Always}}
  Group: {Type: AWS::EC2::SecurityGroup, Properties: {GroupDescription: web, VpcId: !Ref Vpc}}
`

func accountWith(t *testing.T, vpc string) *fakeaws.Server {
	t.Helper()
	return awstest.Serve(t, fmt.Sprintf("Resources: [{Type: AWS::EC2::VPC, Properties: {VpcId: %s, Tags: {Name: prod}}}]", vpc))
}

// gives renders the template, checks the answer, and returns the result's tree.
func gives(t *testing.T, source resolver.Source, options render.Options, vpc string, wasKept bool) *tree.Node {
	t.Helper()
	result, err := render.Template(t.Context(), source, []byte(kept), options)
	if err != nil {
		t.Fatal(err)
	}
	document, err := template.Read("result", strings.NewReader(string(result.Template)))
	if err != nil {
		t.Fatal(err)
	}
	root, lookup := document.Root, result.Lookups[0]
	if root.Get("Resources").Get("Group").Get("Properties").Get("VpcId").Scalar() != vpc || root.Get("Transform") != nil ||
		!slices.Equal(lookup.Identifiers, []string{vpc}) || lookup.Kept != wasKept || (root.Get("Rules") == nil) != options.NoGuard {
		t.Fatalf("want %s, kept: %t; got %+v in\n%s", vpc, wasKept, lookup, result.Template)
	}
	return root
}

func TestANamedStackKeepsItsAnswer(t *testing.T) {
	first := gives(t, render.Live(accountWith(t, "vpc-0a").Config()), render.Options{StackName: "shop", AllowNew: true}, "vpc-0a", false)

	later := accountWith(t, "vpc-0b")
	source := render.Live(later.Config())
	gives(t, source, render.Options{StackName: "shop", AllowNew: true, NoGuard: true}, "vpc-0b", false)
	later.PutStack(fakeaws.Stack{Name: "shop", Template: first})
	gives(t, source, render.Options{StackName: "shop"}, "vpc-0a", true)
	gives(t, source, render.Options{StackName: "shop", Refresh: []string{"Vpc"}}, "vpc-0b", false)
}

func TestAMovedAnswerIsStoppedAndTheStackGivesItsParameters(t *testing.T) {
	plain := []byte("Transform: DataLookup\n" + strings.NewReplacer(", Keep: Always", "", "Default: prod", "Default: dev").Replace(kept[strings.Index(kept, "Parameters:\n"):]))
	prod := map[string]string{"Env": "prod"}
	first, err := render.Template(t.Context(), render.Live(accountWith(t, "vpc-0a").Config()), plain, render.Options{Parameters: prod})
	if err != nil {
		t.Fatal(err)
	}
	later := accountWith(t, "vpc-0b")
	// Without digests to go by, the guard reads the template.
	later.PutStack(fakeaws.Stack{Name: "shop", Parameters: prod, Template: tree.NewString(string(first.Template)), Outputs: map[string]string{"DataLookupKept": "0"}})
	for ending, options := range map[string]render.Options{"If this is not stack shop, set StackName.": {Parameters: prod}, "set Keep: Never.": {StackName: "shop"}} {
		_, err := render.Template(t.Context(), render.Live(later.Config()), plain, options)
		if err == nil || !strings.Contains(err.Error(), "from vpc-0a to vpc-0b") || !strings.HasSuffix(err.Error(), ending) {
			t.Errorf("with %+v: %v", options, err)
		}
	}
}

func TestALiveSourceAsksAfreshForEachTemplate(t *testing.T) {
	server := accountWith(t, "vpc-0a")
	source := render.Live(server.Config())
	for range 2 {
		gives(t, source, render.Options{RefreshAll: true}, "vpc-0a", false)
	}
	if calls := fmt.Sprint(server.Stats()); !strings.Contains(calls, "ec2:DescribeVpcs 2") {
		t.Errorf("calls: %s", calls)
	}
}

func TestFailures(t *testing.T) {
	cfg := accountWith(t, "vpc-0a").Config()
	live, nowhere := render.Live(cfg), cfg.Copy()
	nowhere.Region = ""
	recorded, err := render.Snapshot("empty.yaml", strings.NewReader("{Version: 1, Region: eu-west-1}"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		source  resolver.Source
		text    string
		options render.Options
		code    render.Code
		message string
	}{
		{live, kept, render.Options{}, "stack-not-named", "Set StackName, with AllowNew if"},
		{live, kept, render.Options{StackName: "shpo"}, "no-stack", "there is no stack shpo in eu-west-1. Check StackName and the region. If this is its first deployment, set AllowNew."},
		{recorded, kept, render.Options{StackName: "shop"}, "unreadable-stack", "set AllowNew for a first deployment"},
		{live, kept, render.Options{StackName: "shop", AllowNew: true, Parameters: map[string]string{"Env": "dev"}, File: "web.yaml"}, "no-match", "web.yaml:6: Vpc: "},
		{live, kept, render.Options{Parameters: map[string]string{"Envv": "dev"}}, "invalid-parameter", "Did you mean Env?"},
		{live, kept, render.Options{StackName: "shop", AllowNew: true, Refresh: []string{"Vpcs"}}, "unknown-name", "Refresh names Vpcs"},
		{live, "a: [", render.Options{}, "syntax", "template:1: "},
		{nil, kept, render.Options{}, "aws-settings", "there is no Source"},
		{render.Live(nowhere), kept, render.Options{}, "aws-settings", "no AWS region is set"},
		{struct{ resolver.Source }{live}, kept, render.Options{StackName: "shop", Region: cfg.Region}, "unreadable-stack", "this Source cannot read a stack"},
	} {
		result, err := render.Template(t.Context(), c.source, []byte(c.text), c.options)
		if failure := new(render.Error); result != nil || !errors.As(err, &failure) || failure.Findings[0].Code != c.code || !strings.Contains(err.Error(), c.message) {
			t.Errorf("want %s with %q; got %#v", c.code, c.message, err)
		}
	}
}

func TestAFailureGivesNoTemplate(t *testing.T) {
	source := render.Live(accountWith(t, "vpc-0a").Config())
	for text, want := range map[string]string{
		strings.Replace(kept, "Default: prod", "Default: none", 1):                           "no AWS::EC2::VPC matches",
		strings.Replace(kept, ", Default: prod", "", 1):                                      "parameter Env",
		kept + "  Unused: {Type: Lookup::EC2::Subnet}":                                       "no AWS::EC2::Subnet",
		kept + "  Fn::Transform: {Name: AWS::Include, Parameters: {Location: missing.yaml}}": "missing.yaml",
		kept + "Outputs: {Block: {Value: !GetAtt Vpc.Nothing.At.This.Path}}":                 "Nothing",
	} {
		result, err := render.Template(t.Context(), source, []byte(text), render.Options{RefreshAll: true})
		if result != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v and %v, want only an error with %q", result, err, want)
		}
	}
}

func TestAnEndedContextIsTheCause(t *testing.T) {
	source := render.Live(accountWith(t, "vpc-0a").Config())
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	expired, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	for _, ctx := range []context.Context{cancelled, expired} {
		result, err := render.Template(ctx, source, []byte(kept), render.Options{StackName: "shop"})
		if result != nil || !errors.Is(err, ctx.Err()) || !errors.As(err, new(*render.Error)) || strings.Contains(err.Error(), "--timeout") {
			t.Errorf("got %v and %v, want an Error that wraps %v and names no flag", result, err, ctx.Err())
		}
	}
}

func TestATeamsMacroIsTakenOutOfTransform(t *testing.T) {
	source := render.Live(accountWith(t, "vpc-0a").Config())
	result, err := render.Template(t.Context(), source, []byte(strings.Replace(kept, "DataLookup", "DataLookupShop", 1)), render.Options{RefreshAll: true})
	if err != nil {
		t.Fatal(err)
	}
	if text := string(result.Template); strings.Contains(text, "Transform") || !strings.Contains(text, "VpcId: vpc-0a") {
		t.Errorf("got %s", text)
	}
}
