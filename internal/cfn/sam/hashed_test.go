package sam_test

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/tree"
)

func TestHashedAt(t *testing.T) {
	template := tree.NewMap()
	for path, text := range map[string]string{
		"Globals.Function.AutoPublishAlias":        "live",
		"Resources.Aliased.Type":                   sam.Type("Function"),
		"Resources.Aliased.Properties.MemorySize":  "128",
		"Resources.Plain.Type":                     sam.Type("Function"),
		"Resources.Plain.IgnoreGlobals":            "*",
		"Resources.Plain.Properties.Events.E.Type": "Api",
		"Resources.Layer.Type":                     sam.Type("LayerVersion"),
		"Resources.Api.Type":                       sam.Type("Api"),
		"Resources.Queue.Type":                     "AWS::SQS::Queue",
	} {
		template = set(template, strings.Split(path, "."), text)
	}
	for path, want := range map[string]string{
		"Resources.Aliased.Properties.Environment.Variables.A": "AWS::Lambda::Version",
		"Resources.Aliased.Properties.Timeout":                 "",
		"Resources.Plain.Properties.Environment.Variables.A":   "",
		"Resources.Plain.Properties.Events.E.Properties.Auth":  "AWS::ApiGateway::Deployment",
		"Resources.Layer.Properties.ContentUri.Bucket":         "AWS::Lambda::LayerVersion",
		"Resources.Api.Properties.DefinitionBody.paths":        "AWS::ApiGateway::Deployment",
		"Resources.Api.Properties.Domain.DomainName":           "AWS::ApiGateway::DomainName",
		"Resources.Queue.Properties.QueueName":                 "",
		"Resources.Missing.Properties":                         "",
		"Globals.Function.Environment.Variables.A":             "AWS::Lambda::Version",
		"Globals.Function.MemorySize":                          "",
		"Globals.Api.Cors":                                     "AWS::ApiGateway::Deployment",
		"Outputs.A.Value":                                      "",
	} {
		if got, ok := sam.HashedAt(template, strings.Split(path, ".")); got.Renames != want || ok != (want != "") {
			t.Errorf("%s renames %q (%t), want %q", path, got.Renames, ok, want)
		}
	}
}

func set(n *tree.Node, path []string, text string) *tree.Node {
	if len(path) == 0 {
		return tree.NewString(text)
	}
	if n == nil {
		n = tree.NewMap()
	}
	return n.With(path[0], set(n.Get(path[0]), path[1:], text))
}
