package query

import (
	"regexp"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
)

// maxTypeName is three parts of 64 characters, and their colons.
const maxTypeName = 3*64 + 4

var typeForm = regexp.MustCompile(`^[A-Za-z0-9]+::[A-Za-z0-9]+::[A-Za-z0-9]+$`)

// ValidTypeName reports whether name could be that of a registry type.
func ValidTypeName(name string) bool {
	return len(name) <= maxTypeName && typeForm.MatchString(name)
}

// NearestType returns the catalog's type that name is likely a misspelling of, or "".
func NearestType(name string) string {
	near := diag.Nearest(name, catalog.Names())
	if version, ok := strings.CutPrefix(name, near+"V"); ok && len(version) == 1 {
		// That is how AWS names a successor.
		return ""
	}
	if company, _, _ := strings.Cut(name, "::"); !strings.HasPrefix(strings.ToLower(near), strings.ToLower(company)+"::") {
		// A third party may name its types after AWS's, as in AWSQS::EKS::Cluster.
		return ""
	}
	return near
}

// OpenType stands for a type of which nothing is known, so that any path passes.
func OpenType(name string) *catalog.Type {
	return &catalog.Type{Name: name, Root: &catalog.Property{}, Readable: true, Listable: true}
}
