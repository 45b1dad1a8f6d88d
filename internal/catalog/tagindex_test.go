package catalog

import (
	"strings"
	"testing"
)

func TestIdentifiersFromARNs(t *testing.T) {
	const in = "eu-west-1:111122223333:"
	for _, c := range []struct{ kind, arn, want string }{
		{"Lambda::Function", "arn:aws-cn:lambda:" + in + "function:resize", "resize"},
		{"Lambda::Function", "arn:aws:lambda:" + in + "event-source-mapping:1", ""},
		{"Logs::LogGroup", "arn:aws:logs:" + in + "log-group:/aws/app:*", "/aws/app"},
		{"RDS::DBInstance", "arn:aws:rds:" + in + "db:orders", "orders"},
		{"S3::Bucket", "arn:aws:s3:::logs", "logs"},
		{"S3::Bucket", "arn:aws:s3:" + in + "accesspoint/logs", ""},
		{"SNS::Topic", "arn:aws:sns:" + in + "alerts", "arn:aws:sns:" + in + "alerts"},
		{"SNS::Topic", "arn:aws:sqs:" + in + "alerts", ""},
		{"Events::Rule", "arn:aws:events:" + in + "rule/bus/nightly", "arn:aws:events:" + in + "rule/bus/nightly"},
		{"ApiGateway::RestApi", "arn:aws:apigateway:eu-west-1::/restapis/a1", "a1"},
		{"ApiGateway::RestApi", "arn:aws:apigateway:eu-west-1::/restapis/a1/stages/prod", ""},
	} {
		index, err := find(t, "AWS::"+c.kind).TagIndex()
		if err != nil {
			t.Errorf("%s: %v", c.kind, err)
		} else if got, ok := index.Identifier(c.arn); got != c.want || ok != (c.want != "") {
			t.Errorf("%s as a %s is %q (%v), want %q", c.arn, c.kind, got, ok, c.want)
		}
	}
}

func TestTypesThatTheTagIndexCannotFind(t *testing.T) {
	for kind, want := range map[string]string{
		"IAM::Role":                     "AWS leaves it out",
		"AutoScaling::AutoScalingGroup": "AWS leaves it out",
		"KMS::Alias":                    "it has no tags",
		"EC2::Image":                    "whatever Owners says",
		"ECS::Service":                  "the form of this type's ARN is not known",
		"SQS::Queue":                    "cannot be told from its ARN",
		"SSM::Parameter":                "cannot be told from its ARN",
		"EC2::KeyPair":                  "cannot be told from its ARN",
		"RDS::DBProxy":                  "cannot be told from its ARN",
	} {
		if _, err := find(t, "AWS::"+kind).TagIndex(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", kind, err, want)
		}
	}
	supported := 0
	for _, name := range Names() {
		kind := find(t, name)
		if _, err := kind.TagIndex(); err == nil && kind.Readable {
			supported++
		}
	}
	t.Logf("%d readable types can be searched by TagIndex", supported)
}

func TestRecordedARNsGiveTheRecordedIdentifiers(t *testing.T) {
	checked := map[string]bool{}
	for _, row := range recordedReads(t) {
		kind, properties := find(t, row.Get("TypeName").Scalar()), row.Get("Properties")
		index, err := kind.TagIndex()
		want, ok := recordedIdentifier(kind, properties)
		if err != nil || !ok {
			continue
		}
		for _, name := range []string{"Arn", "ARN", kind.Name[strings.LastIndexByte(kind.Name, ':')+1:] + "Arn", kind.Identifier[0]} {
			if arn := properties.Get(name).Scalar(); strings.HasPrefix(arn, "arn:") {
				if got, _ := index.Identifier(arn); got != want {
					t.Errorf("%s: %s gives %q, want %q", kind.Name, arn, got, want)
				}
				checked[kind.Name] = true
			}
		}
	}
	if t.Logf("checked on %d types", len(checked)); len(checked) < 50 {
		t.Error("that is too few")
	}
}
