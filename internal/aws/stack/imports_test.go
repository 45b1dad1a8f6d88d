package stack_test

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

func TestImportersComeFromEveryPageAndADenialIsNotNobody(t *testing.T) {
	fake := awstest.Serve(t, `{PageSize: 1, Stacks: [{Name: web, Imports: [vpc]}, {Name: api, Imports: [vpc]}, {Name: other}]}`)
	for export, want := range map[string]string{"vpc": "api web", "unused": ""} {
		if got, err := stack.New(fake.Config()).Importers(t.Context(), export); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, %v", export, got, err)
		}
	}
	fake.Deny("cloudformation:ListImports")
	if _, err := stack.New(fake.Config()).Importers(t.Context(), "vpc"); err == nil || !strings.Contains(err.Error(), "Allow cloudformation:ListImports") {
		t.Errorf("got %v", err)
	}
}
