package catalog

import (
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/tree"
)

func TestHoldsCredential(t *testing.T) {
	for text, want := range map[string]bool{
		"postgres://app:word@db/shop":           true,
		"redis://:word@cache:6379":              true,
		"jdbc:mysql://db/a?user=b&password=c":   true,
		"-----BEGIN OPENSSH PRIVATE KEY-----":   true,
		"-----BEGIN PUBLIC KEY-----":            false,
		"ssh://git@host:22/a":                   false,
		"https://host:443/a@b":                  false,
		"https://host:443?to=a@b":               false,
		"postgres://app:${Password}@db":         false,
		"oci://registry:5000/app@sha256:abcdef": false,
	} {
		if got := HoldsCredential(tree.NewString(text)); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}

func TestOnlyTheTagWithACredentialIsRemoved(t *testing.T) {
	vpc, _ := Find("AWS::EC2::VPC")
	properties, _ := tree.ParseJSON([]byte(`{"Tags":[{"Key":"Db","Value":"x://a:b@c"},{"Key":"Name","Value":"prod"}]}`))
	clean, removed := vpc.Redact(properties, true)
	if got := string(clean.JSON()); got != `{"Tags":[{"Key":"Db"},{"Key":"Name","Value":"prod"}]}` || !slices.Equal(removed, []string{"Tags.Db"}) {
		t.Errorf("got %s without %v", got, removed)
	}
}

func TestIsPassword(t *testing.T) {
	for place, want := range map[string]bool{
		"AWS::RDS::DBInstance MasterUserPassword":              true,
		"AWS::IAM::User LoginProfile.Password":                 true,
		"AWS::AmazonMQ::Broker Users.0.Password":               true,
		"AWS::RDS::DBInstance ManageMasterUserPassword":        false,
		"AWS::Lambda::Function Environment.Variables.Password": false,
	} {
		typeName, path, _ := strings.Cut(place, " ")
		if got := (Types{}).IsPassword(typeName, strings.Split(path, ".")); got != want {
			t.Errorf("%s: got %t", place, got)
		}
	}
}
