package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/datalookup/datalookup/internal/aws/native"
	"github.com/datalookup/datalookup/test/acceptance/check"
	"github.com/datalookup/datalookup/test/harness"
)

func TestThePageOfUnknownsIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString(harness.ReadFile(t, "testdata/introduction.md"))
	for _, section := range newSuite(aws.Config{}, "").sections() {
		fmt.Fprintf(&page, "\n## %s\n\n| Unknown | What DataLookup does | What the suite asks |\n|---|---|---|\n", section.title)
		for _, u := range section.unknowns {
			if len(u.checks) == 0 {
				t.Errorf("no row of the suite is about: %s", u.what)
			}
			fmt.Fprintf(&page, "| %s | %s | %s |\n", u.what, u.meanwhile, questions(u.checks))
		}
	}
	harness.Page(t, "unknowns.md", page.String())
}

// questions gives a method once, after all the questions that share it.
func questions(checks []check.Check) string {
	var parts []string
	for i, c := range checks {
		parts = append(parts, c.Question())
		if i == len(checks)-1 || checks[i+1].Method() != c.Method() {
			parts = append(parts, "*"+c.Method()+"*")
		}
	}
	return strings.Join(parts, " ")
}

func TestEveryReaderHasASpecimenOrAReason(t *testing.T) {
	s := newSuite(aws.Config{}, "")
	for _, r := range native.All() {
		switch sp := s.specimenOf(strings.TrimPrefix(r.Name, "AWS::")); {
		case sp.notMade == unplanned:
			t.Errorf("add %s to specimenOf, and to templates/specimens if one is free", r.Name)
		case sp.output == "" || sp.stack == "imported":
		default:
			file := "specimens/" + sp.stack + ".yaml"
			if sp.stack == fixturesStack {
				file = "fixtures.yaml"
			}
			if parse(t, s.text(file)).Get("Outputs").Get(sp.output) == nil {
				t.Errorf("%s has no output %s", file, sp.output)
			}
		}
	}
}
