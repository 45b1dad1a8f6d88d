package install_test

import (
	"testing"

	"github.com/datalookup/datalookup"
	"github.com/datalookup/datalookup/internal/install"
)

func TestOnlyCommasSeparateRoles(t *testing.T) {
	template, err := install.ReadTemplate(datalookup.MacroTemplate())
	if err != nil {
		t.Fatal(err)
	}
	const role = "arn:aws:iam::111122223333:role/Reader"
	for value, want := range map[string]string{"": "", role + ", " + role + "2": "", role + " " + role + "2": "it must be the ARNs of roles, separated by commas"} {
		if got := template.CheckSetting("AssumableRoleArns", value); got != want {
			t.Errorf("%q: got %q, want %q", value, got, want)
		}
	}
}
