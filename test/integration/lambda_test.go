//go:build integration

package integration

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

// startFunction runs bin/bootstrap under the runtime emulator, and returns what sends it an event.
func startFunction(t *testing.T, fake *fakeaws.Server) func(event string) macro.Response {
	address := freeAddress(t)
	newShell(t, append(fake.Env(), "DATALOOKUP_TIMEOUT=5s")...).serve(address, "aws-lambda-rie",
		"--runtime-interface-emulator-address", address, "--runtime-api-address", freeAddress(t), harness.InCheckout("bin/bootstrap"))

	return func(event string) (response macro.Response) {
		answer, err := http.Post("http://"+address+"/2015-03-31/functions/function/invocations", "application/json", strings.NewReader(event))
		if err != nil {
			t.Fatal(err)
		}
		defer answer.Body.Close()
		if err := json.NewDecoder(answer.Body).Decode(&response); err != nil {
			t.Fatal(err)
		}
		return response
	}
}

func TestBootstrapUnderTheRuntimeEmulator(t *testing.T) {
	t.Parallel()
	fake := awstest.Serve(t, `
Hang: [kms:*]
Resources:
- {Type: AWS::EC2::VPC, Count: 2, Properties: {VpcId: "vpc-0{n}", CidrBlock: "10.{n}.0.0/16", Tags: {Name: "net-{n}"}}}
- {Type: AWS::SNS::Topic, Properties: {TopicArn: "arn:aws:sns:eu-west-1:111122223333:alerts", DisplayName: vpc-02}}`)
	invoke := startFunction(t, fake)
	event := func(name, lookups string) string {
		return `{"requestId": "r1", "region": "eu-west-1", "accountId": "111122223333", "transformId": "111122223333::DataLookup",
			"params": {}, "templateParameterValues": {"Name": "` + name + `"},
			"fragment": {"Parameters": {"Name": {"Type": "String"}}, "Resources": {` + lookups + `,
				"Group": {"Type": "AWS::EC2::SecurityGroup", "Properties": {"VpcId": {"Ref": "Vpc"}, "GroupDescription": {"Fn::Sub": "${Vpc.CidrBlock} to ${Other}"}}}}}}`
	}
	const (
		vpc   = `"Vpc": {"Type": "Lookup::EC2::VPC", "Properties": {"Tags": {"Name": {"Like": {"Ref": "Name"}}}}},`
		topic = vpc + `"Other": {"Type": "Lookup::SNS::Topic", "Properties": {"Match": {"DisplayName": {"Ref": "Vpc"}}}}`
		key   = vpc + `"Other": {"Type": "Lookup::KMS::Key", "Properties": {"Identifier": "alias/app"}}`
	)

	// The failures come first, to show that the process outlives them.
	for _, c := range []struct{ event, want string }{
		{`[]`, "DataLookup: this is not a macro event"},
		{event("net-*", topic), "Vpc: 2 AWS::EC2::VPC match"},
		{event("net-2", key), "Other: time ran out"},
	} {
		if response := invoke(c.event); response.Status != macro.Failure || !strings.HasPrefix(response.ErrorMessage, c.want) {
			t.Errorf("got %s %q, want a failure that starts with %q", response.Status, response.ErrorMessage, c.want)
		}
	}
	response := invoke(event("net-2", topic))
	const want = `"Resources":{"Group":{"Type":"AWS::EC2::SecurityGroup","Properties":` +
		`{"VpcId":"vpc-02","GroupDescription":"10.2.0.0/16 to arn:aws:sns:eu-west-1:111122223333:alerts"}}}`
	if response.Status != macro.Success || response.RequestID != "r1" || !bytes.Contains(response.Fragment, []byte(want)) {
		t.Errorf("got %s for %q: %s %s\nwant %s", response.Status, response.RequestID, response.ErrorMessage, response.Fragment, want)
	}
}
