package transform_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

func read(t testing.TB, text string) *tree.Node {
	t.Helper()
	document, err := template.Read("t", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return document.Root
}

// queues is a Source that has those queues and nothing else.
type queues []*tree.Node

func (q queues) List(context.Context, resolver.ListRequest) (resources []resolver.Resource, _ error) {
	for _, properties := range q {
		resources = append(resources, resolver.Resource{Identifier: properties.Get("QueueUrl").Text, Properties: properties, Complete: true})
	}
	return resources, nil
}

func (queues) Get(context.Context, resolver.GetRequest) (resolver.Resource, error) {
	return resolver.Resource{}, resolver.ErrNotFound
}

func (queues) Schema(context.Context, resolver.Place, string) ([]byte, error) {
	return nil, resolver.ErrNotFound
}

func (queues) Account(context.Context) (string, error) { return "", errors.New("no account") }

func oneQueue(t testing.TB) queues {
	return queues{read(t, "{QueueUrl: url, QueueName: jobs, DelaySeconds: 5}")}
}

func wantLines(t *testing.T, got []string, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimSpace(want), strings.Join(got, "\n")); diff != "" {
		t.Error(diff)
	}
}

func describe(uses []impact.Use) (lines []string) {
	for _, use := range uses {
		effect := map[catalog.Effect]string{catalog.Updates: "updates", catalog.Unjudged: "unjudged", catalog.MayReplace: "may replace", catalog.Replaces: "replaces"}[use.Effect]
		lines = append(lines, fmt.Sprintf("%d %s.%s=%s %s %s stateful=%t", use.Line, use.Lookup, use.Attribute, use.Value.JSON(), strings.Join(use.Path, "/"), effect, use.Stateful))
	}
	return lines
}

func TestUsesSayWhatAChangeWouldDo(t *testing.T) {
	in := transform.Input{Source: oneQueue(t), Template: read(t, `Parameters: {Name: {Type: String}}
Outputs: {Url: {Value: !Ref Queue}}
Resources:
  Queue: {Type: Lookup::SQS::Queue}
  Db:
    Type: AWS::RDS::DBInstance
    Properties:
      DBName: !Sub ${Queue.QueueName}-${Name}
      BackupRetentionPeriod: !GetAtt Queue.DelaySeconds
      Engine: !Ref Queue
  Other: {Type: Custom::Thing, Properties: {DBName: !Ref Queue}}
`)}
	analysis := transform.Analyse(t.Context(), in, transform.Run(t.Context(), in))
	wantLines(t, describe(append(analysis.Uses(), analysis.UsesOf("Name")...)), `
2 Queue.="url" Outputs/Url/Value updates stateful=false
8 Queue.QueueName="jobs" Resources/Db/Properties/DBName replaces stateful=true
9 Queue.DelaySeconds=5 Resources/Db/Properties/BackupRetentionPeriod may replace stateful=true
10 Queue.="url" Resources/Db/Properties/Engine may replace stateful=true
11 Queue.="url" Resources/Other/Properties/DBName unjudged stateful=false
8 Name.=null Resources/Db/Properties/DBName replaces stateful=true`)
}
