//go:build integration

package integration

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

// The user and the function each get a fake AWS of their own, as they have permissions of their own.
func TestDoctorAgainstTheFunction(t *testing.T) {
	t.Parallel()
	const resources = `
Resources:
- {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, Tags: {Name: prod}}}
- {Type: AWS::Kinesis::Stream, Properties: {Name: events, Arn: "arn:aws:kinesis:eu-west-1:111122223333:stream/events"}}
- {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-0a, VpcId: vpc-0a}}`
	users := awstest.Serve(t, resources)
	roles := awstest.Serve(t, "Deny: [kinesis:*]"+strings.ReplaceAll(resources, "subnet-0a", "subnet-0b"))
	address := freeAddress(t)
	newShell(t, roles.Env()...).serve(address, "aws-lambda-rie",
		"--runtime-interface-emulator-address", address, "--runtime-api-address", freeAddress(t), harness.InCheckout("bin/bootstrap"))
	// The emulator knows its function only by the name "function".
	lambda := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL = &url.URL{Scheme: "http", Host: address, Path: strings.Replace(r.In.URL.Path, "/DataLookup/", "/function/", 1)}
	}})
	t.Cleanup(lambda.Close)
	sh := newShell(t, append(users.Env(), "AWS_ENDPOINT_URL_LAMBDA="+lambda.URL)...)

	using := func(lookup string) string {
		return writeFile(t, "template.yaml", `Transform: DataLookup
Parameters: {Env: {Type: String, Default: prod}}
Resources:
  Found: `+lookup+`
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Ref Found}}`)
	}
	version := strings.Fields(sh.datalookup("--version"))[2]
	got := sh.datalookup("doctor", using("{Type: Lookup::EC2::VPC, Properties: {Tags: {Name: !Ref Env}}}"))
	if !strings.Contains(got, " "+version+"\n") || !strings.Contains(got, "the same answers as yours") {
		t.Errorf("want the version %s and the same answers, got:\n%s", version, got)
	}
	for lookup, want := range map[string]string{
		"{Type: Lookup::Kinesis::Stream, Properties: {Identifier: events}}": "the macro says: Found: access denied: kinesis:",
		"{Type: Lookup::EC2::Subnet}":                                       "Found: the macro finds subnet-0b, but you find subnet-0a",
	} {
		if got := sh.fail(1, harness.InCheckout("bin/datalookup"), "doctor", using(lookup)); !strings.Contains(got, want) {
			t.Errorf("want %q, got:\n%s", want, got)
		}
	}
}
