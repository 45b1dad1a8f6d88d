package sam_test

import (
	"testing"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn/sam"
)

func TestEveryRowNamesWhatExists(t *testing.T) {
	types := catalog.Types{}
	sam.EachTarget(func(typeName string, property []string) {
		if target := types.Find(typeName); target == nil || property != nil && !target.Has(property[0]) {
			t.Errorf("there is no %s with %v", typeName, property)
		}
	})
}
