package keep

import (
	"slices"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/native"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

func TestImpliedFiltersWrittenOutAreTheSameQuestion(t *testing.T) {
	for _, r := range native.All() {
		digest := func(match *tree.Node) string {
			return digestOf(Question{Query: resolver.Query{Type: r.Name, Properties: tree.NewMap().With("Match", match)}}.Spelling("", ""))
		}
		for _, row := range r.Rows() {
			declared := slices.ContainsFunc(r.Rules.Implied, func(filter catalog.Implied) bool { return filter.Path == row.Name })
			if implied, _ := impliedFilter(r.Name, row.Name); implied != nil && !declared {
				t.Errorf("%s does not imply a filter on %s", r.Name, row.Name)
			}
		}
		named := tree.NewMap().With(r.Identifier.Properties[0], tree.NewString("x"))
		for _, filter := range r.Rules.Implied {
			// These came or changed after digests were first stored, and the stored ones must stay as they are.
			switch r.Name + " " + filter.Path {
			case "AWS::EC2::AvailabilityZone State":
				filter.Only = []string{"available"}
			case "AWS::CertificateManager::Certificate CertificateKeyPairOrigin", "AWS::CertificateManager::Certificate RootHierarchyType",
				"AWS::RDS::DBEngineVersion SupportsLimitlessDatabase":
				if digest(tree.NewMap().With(filter.Path, writtenOut(filter))) == digest(nil) {
					t.Errorf("%s: the digest of a lookup that tests %s has changed", r.Name, filter.Path)
				}
				continue
			}
			if digest(tree.NewMap().With(filter.Path, writtenOut(filter))) != digest(nil) {
				t.Errorf("%s: writing out the filter on %s makes another question; see impliedFilter", r.Name, filter.Path)
			}
			if same := digest(named.With(filter.Path, writtenOut(filter))) == digest(named); same == filter.SearchOnly {
				t.Errorf("%s: impliedFilter is wrong about %s where the lookup names its resource", r.Name, filter.Path)
			}
			if digest(tree.NewMap().With(filter.Path, tree.NewString("other"))) == digest(nil) {
				t.Errorf("%s: another test of %s makes the same question", r.Name, filter.Path)
			}
		}
	}
}

// writtenOut returns an implied filter as an author would write it.
func writtenOut(filter catalog.Implied) *tree.Node {
	values := slices.Concat(filter.Only, filter.Except)
	slices.Reverse(values)
	written := tree.NewMap().With("AnyOf", tree.NewStrings(values))
	switch {
	case slices.Equal(filter.Except, []string{"true"}):
		return tree.NewBool(false)
	case len(values) == 1:
		written = tree.NewString(values[0])
	}
	if filter.Except != nil {
		return tree.NewMap().With("Not", written)
	}
	return written
}
