package native_test

import (
	"slices"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/native"
	"github.com/datalookup/datalookup/internal/aws/reader"
)

// An older snapshot calls a resource complete although it lacks the properties that were added since.
func TestAddedPropertiesAreAlwaysPresent(t *testing.T) {
	exempt := map[string][]string{
		// The first release had these.
		"AWS::CertificateManager::Certificate": {"Status", "NotBefore", "NotAfter"},
		"AWS::EC2::SecurityGroup":              {"OwnerId"},
		"AWS::EC2::Subnet":                     {"DefaultForAz", "OwnerId"},
		"AWS::EC2::VPC":                        {"IsDefault", "OwnerId"},
		"AWS::Route53::HostedZone":             {"PrivateZone"},
		// It had Arn too, and a secret without a value has no version.
		"AWS::SecretsManager::Secret": {"Arn", "CurrentVersionId"},
	}
	for _, r := range native.All() {
		for _, name := range r.Added() {
			if r.CloudControl != reader.NotInCloudControl && !slices.Contains(slices.Concat(r.Rules.AlwaysPresent, exempt[r.Name]), name) {
				t.Errorf("%s adds %s, so list it in Rules.AlwaysPresent", r.Name, name)
			}
		}
	}
}

func TestEachTypeIsRegisteredOnce(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range native.All() {
		if seen[r.Name] {
			t.Errorf("%s is in the registry twice", r.Name)
		}
		seen[r.Name] = true
	}
}
