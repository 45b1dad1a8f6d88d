package macro_test

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

const (
	readerRole  = "arn:aws:iam::444455556666:role/Reader"
	twoAccounts = `
Roles: [{Arn: "` + readerRole + `"}]
Resources:
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, Tags: {Name: main}}}
  - {Type: AWS::EC2::VPC, Account: "444455556666", Region: us-east-2, Properties: {VpcId: vpc-0b, Tags: {Name: main}}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /shop/word, Type: String, Value: "open:sesame:a:b:c:d"}}
`
	farVpc = `{Type: Lookup::EC2::VPC, Properties: {RoleArn: "` + readerRole + `", Region: us-east-2, Tags: {Name: %s}}}`
)

// eventFrom returns the event of a macro with that name. The stack may be "".
func eventFrom(t *testing.T, macroName, stack, template string) []byte {
	t.Helper()
	event := eventFor(readTree(t, template)).With("transformId", tree.NewString("111122223333::"+macroName))
	if stack != "" {
		event = event.With("params", tree.NewMap().With("StackName", tree.NewString(stack)))
	}
	return event.JSON()
}

// logOf returns an event's log, without what differs from run to run, and its response.
func logOf(t *testing.T, stack, template string) (string, macro.Response) {
	t.Helper()
	var logs bytes.Buffer
	logger := slog.New(slog.NewTextHandler(&logs, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		switch a.Key {
		case slog.TimeKey, slog.LevelKey:
			return slog.Attr{}
		case "ms":
			return slog.Bool("ms", a.Value.Int64() >= 0)
		}
		return a
	}}))
	handler := &macro.Handler{Config: awstest.Serve(t, twoAccounts).Config(), Logger: logger}
	response := invoke(ownAccount(t), t, handler, eventFrom(t, "DataLookupShop", stack, template))
	return logs.String(), response
}

func TestTheLogSaysWhoAskedWhatAndWhere(t *testing.T) {
	got, response := logOf(t, "shop", "Resources:\n  Near: {Type: Lookup::EC2::VPC}\n  Far: "+fmt.Sprintf(farVpc, "!GetAtt Near.Tags.Name")+"\n  Topic: {Type: AWS::SNS::Topic}")
	recorded := readTree(t, string(response.Fragment)).Get("Metadata").Get("DataLookup").Get("Lookups").Elements()
	if len(recorded) != 2 {
		t.Fatalf("got %s %s", response.ErrorMessage, response.Fragment)
	}
	question := func(lookup string) string {
		return recorded[slices.IndexFunc(recorded, func(n *tree.Node) bool { return n.Get("Name").Scalar() == lookup })].Get("Question").Scalar()
	}
	want := `msg=lookup requestId=request-1 stack=shop name=Near type=AWS::EC2::VPC account=111122223333 region=eu-west-1 question=` + question("Near") + ` status=success matches=1 calls=1 ms=true
msg=lookup requestId=request-1 stack=shop name=Far type=AWS::EC2::VPC account=444455556666 region=us-east-2 role=` + readerRole + ` question=` + question("Far") + ` status=success matches=1 calls=2 ms=true
msg=event requestId=request-1 status=success ms=true
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLogsHoldNoValues(t *testing.T) {
	for _, properties := range []string{"Tags: {Name: !GetAtt Word.Value}", "Region: !GetAtt Word.Value", "RoleArn: !GetAtt Word.Value"} {
		got, _ := logOf(t, "", "Resources:\n  Word: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /shop/word}}\n"+
			"  Vpc: {Type: Lookup::EC2::VPC, Properties: {"+properties+"}}\n  Topic: {Type: AWS::SNS::Topic}")
		if !regexp.MustCompile(`name=Vpc .* question=\S+ status=failure matches=0`).MatchString(got) || regexp.MustCompile(`sesame|/shop|account=c|stack=`).MatchString(got) {
			t.Errorf("with %s, the log is\n%s", properties, got)
		}
	}
}

// One handler serves all the events, as a warm function does.
func TestEachEventAssumesRolesUnderItsOwnName(t *testing.T) {
	handler := &macro.Handler{Config: awstest.Serve(t, twoAccounts).Config()}
	network, sessions := handler.Config.HTTPClient, make(chan string, 10)
	handler.Config.HTTPClient = client(func(request *http.Request) (*http.Response, error) {
		body, _ := io.ReadAll(request.Body)
		if form, _ := url.ParseQuery(string(body)); form.Has("RoleSessionName") {
			sessions <- form.Get("RoleSessionName")
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
		return network.Do(request)
	})
	long, seen := strings.Repeat("a", 127), map[string]bool{}
	for _, c := range []struct{ macro, stack, want string }{
		{"DataLookup", "", `DataLookup`},
		{"DataLookup", "shop", `DataLookup@shop`},
		{"DataLookupShop", "shop", `DataLookupShop@shop`},
		{"DataLookupShop", "arn:aws:cloudformation:eu-west-1:111122223333:stack/orders/1-2-3", `DataLookupShop@orders`},
		{"DataLookupShop", "{{IntrinsicFunction:parent/Child/Ref}}", `DataLookupShop`},
		{"DataLookup é", "a:b/c", `DataLookup--@a-b-c`},
		{"DataLookup", long[:53], `DataLookup@a{53}`},
		{"DataLookup", long + "1", `DataLookup@a{44}=[0-9a-f]{8}`},
		{"DataLookup", long + "2", `DataLookup@a{44}=[0-9a-f]{8}`},
	} {
		response := invoke(ownAccount(t), t, handler, eventFrom(t, c.macro, c.stack, "Resources:\n  Topic: {Type: AWS::SNS::Topic}\n  Far: "+fmt.Sprintf(farVpc, "main")))
		if response.Status != macro.Success || len(sessions) != 1 {
			t.Fatalf("%v: %d sessions, and %s", c, len(sessions), response.ErrorMessage)
		}
		got := <-sessions
		if !regexp.MustCompile("^"+c.want+"$").MatchString(got) || seen[got] {
			t.Errorf("%v: the session is %s", c, got)
		}
		seen[got] = true
	}
}
