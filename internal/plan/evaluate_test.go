package plan_test

import (
	"fmt"
	"testing"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

func TestFunctionsGiveWhatAWSDocuments(t *testing.T) {
	const text = `
Parameters: {Secret: {Type: String, NoEcho: true}}
Mappings: {M: {a: {k: v}, café: {k: w}}}
Conditions: {Encoded: !Equals [!Base64 a, YQ==], Accented: !Equals [!Base64 é, w6k=]}
Resources: {Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: %s}}}`
	for _, c := range []struct{ region, deployed, today, want string }{
		{"us-east-1", `d`, `!FindInMap [M, b, k, {DefaultValue: d}]`, ""},
		{"us-east-1", `d`, `!FindInMap [N, a, k, {DefaultValue: d}]`, "unknown Topic\n  DisplayName: \"d\" -> \"(unknown)\" (Mappings has no N.a.k)\n"},
		{"us-east-1", `!FindInMap [M, café, k]`, `w`, ""},
		{"us-east-1", `a`, `!If [Encoded, a, b]`, ""},
		{"us-east-1", `!If [Accented, a, b]`, `!If [Accented, a, b]`, "unknown Topic\n  DisplayName: " +
			`{"Fn::If":["(undecided)","a","b"]} -> {"Fn::If":["(undecided)","a","b"]}` +
			" (CloudFormation shows ? for each character outside ASCII, and no record says what this text was)\n"},
		{"us-east-1", `!Select [!Ref Secret, [!Ref AWS::NoValue, a]]`, `!Select [!Ref Secret, [a, !Ref AWS::NoValue]]`, "unknown Topic\n  DisplayName: " +
			`{"Fn::Select":["****",[{"Ref":"AWS::NoValue"},"a"]]} -> {"Fn::Select":["****",["a",{"Ref":"AWS::NoValue"}]]}` +
			" (the two cannot be compared)\n"},
		{"us-gov-west-1", `amazonaws.com`, `!Ref AWS::URLSuffix`, ""},
		{"cn-north-1", `amazonaws.com.cn`, `!Ref AWS::URLSuffix`, ""},
		{"us-iso-east-1", `c2s.ic.gov`, `!Ref AWS::URLSuffix`, ""},
		{"us-isob-east-1", `sc2s.sgov.gov`, `!Ref AWS::URLSuffix`, ""},
		{"us-isof-south-1", `csp.hci.ic.gov`, `!Ref AWS::URLSuffix`, ""},
		{"eu-isoe-west-1", `cloud.adc-e.uk`, `!Ref AWS::URLSuffix`, ""},
		{"eusc-de-east-1", `amazonaws.eu`, `!Ref AWS::URLSuffix`, ""},
	} {
		server := awstest.Start(t, fakeaws.World{Region: c.region, Stacks: []fakeaws.Stack{{
			Name: "shop", Template: tree.NewString(fmt.Sprintf(text, c.deployed)), Parameters: map[string]string{"Secret": "0"},
		}}})
		if got := describe(compare(t, server, read(t, "t.yaml", fmt.Sprintf(text, c.today))).Resources...); got != c.want {
			t.Errorf("%s, in %s: got %q, want %q", c.today, c.region, got, c.want)
		}
	}
}
