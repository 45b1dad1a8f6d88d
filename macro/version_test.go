package macro_test

import (
	"regexp"
	"testing"

	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/harness"
)

func TestTheChangelogStartsWithTheVersion(t *testing.T) {
	first := regexp.MustCompile(`(?m)^## .*$`).FindString(harness.ReadFile(t, harness.InCheckout("CHANGELOG.md")))
	if want := "## " + macro.Version; first != want {
		t.Errorf("CHANGELOG.md starts with %q, want %q", first, want)
	}
}
