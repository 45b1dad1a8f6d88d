package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/acceptance/check"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

func expectRow(t *testing.T, checks []check.Check, question, verdict, detail string) {
	t.Helper()
	i := slices.IndexFunc(checks, func(c check.Check) bool { return strings.Contains(c.Question(), question) })
	if i < 0 {
		t.Fatalf("no check asks %q", question)
	}
	if got := checks[i].Settle(t.Context()); got.Verdict != verdict || !strings.Contains(got.Detail, detail) {
		t.Errorf("got %v, want %s and %q", got, verdict, detail)
	}
}

func TestVerdictsOnEnginesThatMisbehave(t *testing.T) {
	for _, c := range []struct {
		quirks                    quirks
		question, verdict, detail string
	}{
		{quirks{}, "kept through a nested change set", holds, "it stayed"},
		{quirks{noChildChangeSets: true}, "kept through a nested change set", broken, "no change set for the child"},
		{quirks{forgetsKeptAnswers: true}, "kept through a nested change set", fails, "the kept answer moved"},
		{quirks{noMacros: true}, "kept through a direct update", broken, "did not run the macro"},

		{quirks{}, "a rule that a macro adds", observed, "yes"},
		{quirks{noRulesFromMacros: true}, "a rule that a macro adds", observed, "no"},
		{quirks{noRules: true}, "a rule that a macro adds", broken, "did not evaluate even a plain rule"},
		{quirks{}, "refuse another region", fails, "it was accepted"},
		{quirks{noRules: true}, "refuse another region", broken, "did not evaluate even a plain rule"},

		{quirks{}, "file be a list", holds, `["a"]`},
		{quirks{invalid: "include-list"}, "file be a list", observed, "Template format error"},
		{quirks{invalid: "AWS::Include"}, "file be a list", broken, "the control failed"},
		{quirks{noIncludes: true}, "file be a list", broken, "did not run the include"},
		{quirks{noIncludes: true}, "share a key", broken, "did not run the include"},
		{quirks{}, "share a key", holds, "written"},
		{quirks{includeWins: true}, "share a key", fails, "included"},

		{quirks{}, "condition name a lookup", holds, "yes"},
		{quirks{invalid: "Conditions"}, "condition name a lookup", fails, "refused: Template format error"},
		{quirks{denied: "Conditions"}, "condition name a lookup", broken, "CreateChangeSet"},
		{quirks{invalid: "Lookup::"}, "condition name a lookup", broken, "the control failed"},
		{quirks{}, "Fn::ForEach", holds, "yes"},
		{quirks{invalid: "Fn::ForEach"}, "Fn::ForEach", fails, "refused: Template format error"},

		{quirks{}, "outside ParameterPaths", fails, "it was accepted"},
		{quirks{}, "default 25 seconds", broken, "before the witness can have waited"},
	} {
		t.Run(c.question+" "+c.verdict, func(t *testing.T) {
			t.Parallel()
			expectRow(t, suiteOn(t, c.quirks).checks(), c.question, c.verdict, c.detail)
		})
	}
}

// This covers every row, also those that are yet to be written.
func TestAnEngineThatEvaluatesNothingSettlesNothing(t *testing.T) {
	s := suiteOn(t, quirks{noMacros: true, noRules: true, noIncludes: true, noChildChangeSets: true})
	for _, row := range settleRest(t.Context(), s.checks(), nil) {
		if row.Verdict != broken && row.Verdict != skipped {
			t.Errorf("got %v", row)
		}
	}
}

func TestOrganizationsOutsideAManagementAccount(t *testing.T) {
	for code, want := range map[string][2]string{
		"AWSOrganizationsNotInUseException": {skipped, "management account"},
		"AccessDeniedException":             {skipped, "management account"},
		"InvalidInputException":             {broken, "turned down"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"__type": %q, "Message": "turned down"}`, code)
		}))
		t.Cleanup(server.Close)
		s := newSuite(aws.Config{
			Region: "eu-west-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("made-up", "made-up", ""),
		}, fakeaws.DefaultAccount)
		expectRow(t, s.readerChecks(), "Organizations::Account", want[0], want[1])
	}
}

func TestReadingSpecimensBack(t *testing.T) {
	server := awstest.Serve(t, "Resources: [{Type: AWS::Logs::LogGroup, Properties: {LogGroupName: made}}]")
	s := newSuite(server.Config(), fakeaws.DefaultAccount)
	for output, want := range map[string][2]string{"made": {holds, "1 were compared"}, "lost": {fails, "does not list lost"}, "": {broken, "no output Logs"}} {
		s.specimens = map[string]made{fixturesStack: {outputs: map[string]string{"Logs": output}}}
		expectRow(t, s.readerChecks(), "Logs::LogGroup", want[0], want[1])
	}
	expectRow(t, s.readerChecks(), "EC2::NatGateway", skipped, "AWS charges for one")
}

func TestReadersThatMisbehave(t *testing.T) {
	s := newSuite(awstest.Serve(t, "Resources: []").Config(), fakeaws.DefaultAccount)
	type export struct{ name, value string }
	for _, c := range []struct {
		read            func(id string) (export, error)
		verdict, detail string
	}{
		{func(id string) (export, error) { return export{id, "right"}, nil }, holds, "1 were read back"},
		{func(id string) (export, error) { return export{id, "wrong"}, nil }, fails, "but [right] in the listing"},
		{func(string) (export, error) { return export{}, resolver.ErrNotFound }, fails, "does not find it"},
		{func(string) (export, error) { return export{"one", "right"}, nil }, broken, "when it was asked for on0"},
	} {
		r := reader.New(reader.Type[export]{
			About: reader.About{
				Name: "AWS::CloudFormation::Export", CloudControl: reader.NotInCloudControl, Identifier: reader.Identifier{Properties: []string{"Name"}, Form: `.+`},
			},
			List: func(context.Context, *call.Conn, reader.Search) ([]export, error) {
				return []export{{"one", "right"}}, nil
			},
			Read: func(_ context.Context, _ *call.Conn, target reader.Target) (export, error) { return c.read(target.ID) },
			Properties: func(e export) []reader.Property {
				return []reader.Property{{Name: "Name", Value: tree.NewString(e.name)}, {Name: "Value", Value: tree.NewString(e.value)}}
			},
		})
		expectRow(t, checks(s.readerCheck(r, specimen{known: "one", property: "Value", value: "right"})), "Export", c.verdict, c.detail)
	}
}
