package macro_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

const oneLookup = `
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: main}}}
  Thing: {Type: Custom::Thing, Properties: {Block: !GetAtt Vpc.CidrBlock}}
`

func sharedWorld(t testing.TB) fakeaws.World {
	t.Helper()
	return awstest.World(t, harness.ReadFile(t, "testdata/world.yaml"))
}

func ownAccount(t testing.TB) context.Context { return inAccount(t.Context(), fakeaws.DefaultAccount) }

func wantFailure(t *testing.T, response macro.Response, requestID, message string) {
	t.Helper()
	if response.Status != macro.Failure || response.RequestID != requestID || !strings.HasPrefix(asShown(response), message) || !json.Valid(response.Fragment) {
		t.Errorf("got %s to %q with %q and fragment %s, want a failure of %q that starts %q",
			response.Status, response.RequestID, response.ErrorMessage, response.Fragment, requestID, message)
	}
}

func TestMalformedEvents(t *testing.T) {
	const lookup = `{"Resources": {"Vpc": {"Type": "Lookup::EC2::VPC"}}}`
	for _, c := range []struct{ event, requestID, message string }{
		{``, "", "DataLookup: this is not a macro event: it is no JSON object."},
		{`[1]`, "", "DataLookup: this is not a macro event: it is no JSON object."},
		{`{"region": 5, "requestId": "r"}`, "r", "DataLookup: this is not a macro event: region has the wrong type."},
		{`{"requestId": "r"}`, "r", "DataLookup: this is not a macro event: it has no fragment."},
		{`{"requestId": "r", "fragment": "text"}`, "r", "DataLookup: it was given a snippet, not a whole template."},
		{`{"requestId": "r", "fragment": {"Resources": {"A": {"Type": "Lookup::EC2::VPC"}, "A": {}}}}`, "r", `duplicate key "A", first on line 1. Remove or rename one of the two.`},
		{`{"requestId": "r", "fragment": ` + lookup + `}`, "r", "DataLookup: this is not a macro event: it lacks region or accountId."},
	} {
		wantFailure(t, invoke(t.Context(), t, &macro.Handler{}, []byte(c.event)), c.requestID, c.message)
	}
}

// client stands where the network would.
type client func(*http.Request) (*http.Response, error)

func (c client) Do(request *http.Request) (*http.Response, error) { return c(request) }

func TestPanicIsAFailure(t *testing.T) {
	cfg := awstest.Start(t, fakeaws.World{}).Config()
	cfg.HTTPClient = client(func(*http.Request) (*http.Response, error) { panic("boom") })
	response := invoke(ownAccount(t), t, &macro.Handler{Config: cfg}, eventFor(readTree(t, oneLookup)).JSON())
	wantFailure(t, response, "request-1", "Vpc: internal error in DataLookup, please report it: boom")
}

func TestAnswersEvenIfACallIgnoresTheDeadline(t *testing.T) {
	cfg := awstest.Start(t, fakeaws.World{}).Config()
	cfg.HTTPClient = client(func(*http.Request) (*http.Response, error) {
		<-t.Context().Done()
		return nil, context.Canceled
	})
	response := invoke(ownAccount(t), t, &macro.Handler{Config: cfg, Timeout: 300 * time.Millisecond}, eventFor(readTree(t, oneLookup)).JSON())
	wantFailure(t, response, "request-1", "DataLookup: time ran out. Try again, or allow more time.")
}

func TestTheLambdasDeadlineCutsTheTimeout(t *testing.T) {
	server := awstest.Start(t, fakeaws.World{Hang: []string{"*"}})
	for _, left := range []time.Duration{200 * time.Millisecond, -time.Second} {
		ctx, cancel := context.WithTimeout(ownAccount(t), left)
		response := invoke(ctx, t, &macro.Handler{Config: server.Config(), Timeout: time.Hour}, eventFor(readTree(t, oneLookup)).JSON())
		cancel()
		wantFailure(t, response, "request-1", "Vpc: time ran out while listing AWS::EC2::VPC.")
	}
}

func TestSettingsFromTheEnvironment(t *testing.T) {
	awstest.Use(t, awstest.Start(t, sharedWorld(t)))
	event := eventFor(readTree(t, oneLookup)).JSON()

	t.Setenv("DATALOOKUP_TIMEOUT", "40s")
	handler := macro.NewHandler(t.Context())
	handler.Logger = nil
	// Without a function's ARN, STS says whose account this is.
	if response := invoke(t.Context(), t, handler, event); handler.Timeout != 40*time.Second || !strings.Contains(string(response.Fragment), `"Block":"10.0.0.0/16"`) {
		t.Errorf("timeout %v, fragment %s, message %q", handler.Timeout, response.Fragment, response.ErrorMessage)
	}

	t.Setenv("DATALOOKUP_TIMEOUT", "40")
	handler = macro.NewHandler(t.Context())
	handler.Logger = nil
	wantFailure(t, invoke(t.Context(), t, handler, event), "request-1",
		`DataLookup: DATALOOKUP_TIMEOUT is "40", which is no duration above zero. Set it on the function, as in 25s.`)
}

func TestLookedUpTextCannotForgeALine(t *testing.T) {
	world := awstest.World(t, `
Resources:
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, Tags: {Name: main, Env: "a\nOther: forged"}}}
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0b, Tags: {Name: main, Env: "\u009b2J"}}}`)
	response := invoke(ownAccount(t), t, &macro.Handler{Config: awstest.Start(t, world).Config()}, eventFor(readTree(t, oneLookup)).JSON())
	if want := `vpc-0a (Tags.Env=a\nOther: forged), vpc-0b (Tags.Env=\u009b2J).`; !strings.Contains(response.ErrorMessage, want) {
		t.Errorf("got %q, want it to hold %q", response.ErrorMessage, want)
	}
}

func TestIndependentLookupsRunSideBySide(t *testing.T) {
	server := awstest.Start(t, sharedWorld(t))
	cfg, meeting := server.Config(), make(chan struct{})
	network := cfg.HTTPClient
	// Neither call goes on until the other has begun.
	cfg.HTTPClient = client(func(request *http.Request) (*http.Response, error) {
		select {
		case meeting <- struct{}{}:
		case <-meeting:
		case <-request.Context().Done():
		}
		return network.Do(request)
	})
	response := invoke(ownAccount(t), t, &macro.Handler{Config: cfg}, eventFor(readTree(t, oneLookup+`
  Group: {Type: Lookup::EC2::SecurityGroup, Properties: {Match: {GroupName: db}}}`)).With("params", readTree(t, "Keep: Never")).JSON())
	if response.Status != macro.Success || server.Stats().Total != 2 {
		t.Errorf("%s after %d calls: %s", response.Status, server.Stats().Total, response.ErrorMessage)
	}
}

func FuzzEvent(f *testing.F) {
	f.Add(eventFor(readTree(f, oneLookup)).JSON())
	f.Add([]byte(`{"requestId":"r","region":"eu-west-1","accountId":"111122223333","params":{"StackName":"s"},"templateParameterValues":{"P":["a",1]},
		"fragment":{"Parameters":{"P":{"Type":"CommaDelimitedList"}},"Resources":{"Fn::ForEach::L":["X",{"Ref":"P"},{"V${X}":{"Type":"Lookup::EC2::VPC"}}]}}}`))
	cfg := awstest.Start(f, sharedWorld(f)).Config()
	f.Fuzz(func(t *testing.T, event []byte) {
		response := invoke(ownAccount(t), t, &macro.Handler{Config: cfg}, event)
		if failed := response.Status == macro.Failure; failed != (response.ErrorMessage != "") || strings.Contains(response.ErrorMessage, "internal error") {
			t.Errorf("%s with message %q", response.Status, response.ErrorMessage)
		}
	})
}

func TestTheLastOfARepeatedKeyWins(t *testing.T) {
	handler := &macro.Handler{Config: awstest.Start(t, sharedWorld(t)).Config()}
	event := `{"region": "eu-west-1", "accountId": "111122223333", "fragment": {"Resources": {
		"Vpc": {"Type": "Lookup::EC2::VPC", "Properties": {"Identifier": "vpc-0a"}},
		"Thing": {"Type": "Custom::Thing", "Properties": {"V": "first", "V": {"Ref": "Vpc"}}}}}}`
	response := invoke(ownAccount(t), t, handler, []byte(event))
	if !strings.Contains(string(response.Fragment), `"Properties":{"V":"vpc-0a"}`) {
		t.Errorf("got %s: %s", response.Fragment, response.ErrorMessage)
	}
}
