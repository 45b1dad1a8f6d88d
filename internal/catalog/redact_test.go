package catalog

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/tree"
)

func parse(t *testing.T, text string) *tree.Node {
	t.Helper()
	n, err := tree.ParseJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestRedact(t *testing.T) {
	for _, c := range []struct {
		kind              string
		complete          bool
		in, want, removed string
	}{
		{"CloudFormation::Stack", true, `{"TemplateBody":{},"A":1,"Parameters":{"K":"v"}}`, `{"A":1}`, "Parameters TemplateBody"},
		{"CloudFormation::Stack", true, `{"A":1}`, `{"A":1}`, ""},
		{"CloudFront::Distribution", true,
			`{"DistributionConfig":{"Origins":[{"Id":"a"},{"OriginCustomHeaders":[{"HeaderName":"n","HeaderValue":"v"}]}]}}`,
			`{"DistributionConfig":{"Origins":[{"Id":"a"},{"OriginCustomHeaders":[{"HeaderName":"n"}]}]}}`,
			"DistributionConfig.Origins.OriginCustomHeaders.HeaderValue"},
		{"DirectConnect::PublicVirtualInterface", true, `{"BgpPeers":[[{"AuthKey":"k"}],7]}`, `{"BgpPeers":[[{}],7]}`, "BgpPeers.AuthKey"},
		{"Glue::Job", true, `{"Name":"j","DefaultArguments":{"--password":"p"}}`, `{"Name":"j"}`, "DefaultArguments"},
		{"CodePipeline::Pipeline", true, `{"Stages":[{"Actions":[{"Name":"a","Configuration":{"OAuthToken":"t"}}]}]}`,
			`{"Stages":[{"Actions":[{"Name":"a"}]}]}`, "Stages.Actions.Configuration"},
		{"ElasticLoadBalancingV2::ListenerRule", true,
			`{"Conditions":[{"HttpHeaderConfig":{"HttpHeaderName":"X-Origin","Values":["v"]}},{"HostHeaderConfig":{"Values":["h"]}}]}`,
			`{"Conditions":[{"HttpHeaderConfig":{"HttpHeaderName":"X-Origin"}},{"HostHeaderConfig":{"Values":["h"]}}]}`, "Conditions.HttpHeaderConfig.Values"},
		{"ApiGateway::Stage", true, `{"StageName":"s","Variables":{"Key":"k"}}`, `{"StageName":"s"}`, "Variables"},
		{"ElasticBeanstalk::ConfigurationTemplate", true, `{"OptionSettings":[{"OptionName":"DBPassword","Value":"p"}]}`,
			`{"OptionSettings":[{"OptionName":"DBPassword"}]}`, "OptionSettings.Value"},
		{"Events::ApiDestination", true, `{"Name":"n","InvocationEndpoint":"https://example.com/key"}`, `{"Name":"n"}`, "InvocationEndpoint"},
		{"SNS::Subscription", true, `{"Endpoint":"https://example.com/key"}`, `{}`, "Endpoint"},
		{"SNS::Subscription", true, `{"Endpoint":"arn:queue"}`, `{"Endpoint":"arn:queue"}`, ""},
		{"SNS::Topic", true, `{"Subscription":[{"Protocol":"https","Endpoint":"https://example.com/key"}]}`,
			`{"Subscription":[{"Protocol":"https"}]}`, "Subscription.Endpoint"},
		{"RDS::DBParameterGroup", true, `{"Parameters":{"port":"1"}}`, `{"Parameters":{"port":"1"}}`, ""},
		{"SSM::Parameter", true, `{"Type":"SecureString","Value":"v"}`, `{"Type":"SecureString"}`, "Value"},
		{"SSM::Parameter", false, `{"Value":"v"}`, `{}`, "Value"},
		{"SSM::Parameter", true, `{"Value":"v"}`, `{"Value":"v"}`, ""},
		{"SSM::Parameter", false, `{"Type":"String","Value":"v"}`, `{"Type":"String","Value":"v"}`, ""},
		{"SSM::Parameter", false, `{"Type":"StringList","Value":"v"}`, `{"Type":"StringList","Value":"v"}`, ""},
	} {
		kind, in := find(t, "AWS::"+c.kind), parse(t, c.in)
		clean, removed := kind.Redact(in, c.complete)
		if got := string(clean.JSON()); got != c.want || strings.Join(removed, " ") != c.removed {
			t.Errorf("%s became %s without %q, want %s without %q", c.in, got, removed, c.want, c.removed)
		}
		if got := string(in.JSON()); got != c.in {
			t.Errorf("the input %s changed to %s", c.in, got)
		}
		if again, more := kind.Redact(clean, c.complete); again != clean || len(more) > 0 {
			t.Errorf("%s: a second pass made a copy, or removed %q", c.in, more)
		}
	}
}
