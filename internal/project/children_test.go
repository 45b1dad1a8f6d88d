package project

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/internal/snapshot"
	"github.com/datalookup/datalookup/intrinsics"
)

func TestChildrenGetWhatIsKnown(t *testing.T) {
	stored, err := snapshot.Read("snapshot", strings.NewReader(`
Version: 1
Listings: [{Type: AWS::SQS::Queue, Resources: [{Identifier: url, Properties: {QueueUrl: url, DelaySeconds: 5}}]}]`))
	if err != nil {
		t.Fatal(err)
	}
	file, err := Read("t.yaml", strings.NewReader(`
Parameters: {Missing: {Type: String}}
Conditions: {Never: !Equals [a, b]}
Resources:
  Queues: {Type: Lookup::SQS::Queue, Properties: {Expect: OneOrMore}}
  Real: {Type: AWS::SQS::Queue}
  Fn::ForEach::Apps:
    - Name
    - [a, b]
    - App${Name}: {Type: AWS::Serverless::Application, Condition: Never, Properties: {Location: app.yaml, Parameters: {P: !Ref Name}}}
  Child:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: child.yaml
      Parameters: {List: !GetAtt Queues.DelaySeconds, Later: !Ref Real, Unset: !Ref Missing, Removed: !Ref AWS::NoValue}
`))
	if err != nil {
		t.Fatal(err)
	}
	top, err := Walk(t.Context(), file, Options{Source: stored, Region: "eu-west-1", Reach: TopOnly})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, child := range top.calls() {
		got = append(got, fmt.Sprintf("%s %s skipped=%t", child.Name, child.Location.Text, child.Skipped))
		for _, f := range child.Passed {
			answer := child.Parameters.Resolve(intrinsics.Reference{Name: f.Key})
			got = append(got, strings.TrimRight(fmt.Sprintf("- %s %s %s %s", f.Key, answer.Value.JSON(), answer.Cause, answer.Fix), " "))
		}
	}
	const want = `Appa app.yaml skipped=true
- P "a"
Appb app.yaml skipped=true
- P "b"
Child child.yaml skipped=false
- List "5"
- Later null parameter Later of Child is not known yet: in the parent, Real is a real resource, so its value cannot be known at change-set time Look up in the parent, or take the values from the resource there, and pass them down.
- Unset null parameter Unset of Child is not known yet: in the parent, parameter Missing has no value Give it one, as in -p Missing=VALUE, or a Default.
- Removed null`
	if diff := cmp.Diff(want, strings.Join(got, "\n")); diff != "" {
		t.Error(diff)
	}
}
