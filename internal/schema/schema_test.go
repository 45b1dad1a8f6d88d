package schema

import (
	"slices"
	"testing"

	"github.com/datalookup/datalookup/internal/catalog"
)

func TestEveryPropertyIsDescribed(t *testing.T) {
	for _, name := range append((lookupType{name: anyType}).propertyNames(), (lookupType{name: "Lookup::Values"}).propertyNames()...) {
		if property(name).Description == "" {
			t.Errorf("%s has no description", name)
		}
	}
}

func TestAttributesComeFromNativeReadersToo(t *testing.T) {
	for _, c := range []struct{ kind, has, lacks string }{
		{"EC2::Image", "ImageId", "Tags"},
		{"SecretsManager::Secret", "Name", "SecretString"},
	} {
		found, _ := catalog.Find("AWS::" + c.kind)
		attributes := registrySchemaOf(lookupType{"Lookup::" + c.kind, found}).Attributes
		if !slices.Contains(attributes, "/properties/"+c.has) || slices.Contains(attributes, "/properties/"+c.lacks) {
			t.Errorf("%s should have %s and not %s: %v", c.kind, c.has, c.lacks, attributes)
		}
	}
}
