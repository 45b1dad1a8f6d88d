package transform_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/test/harness"
)

// Each case has a template, and the findings and lookups that it gives without a Source.
func TestCheck(t *testing.T) {
	for _, c := range harness.Cases(t, "testdata/check/*.txtar") {
		t.Run(c.Name(), func(t *testing.T) {
			out := transform.Run(t.Context(), transform.Input{Template: read(t, c.Texts()["template.yaml"])})
			var got strings.Builder
			for _, d := range out.Diagnostics {
				d.File = "t"
				fmt.Fprintln(&got, d.Error())
			}
			for _, l := range out.Lookups {
				fmt.Fprintf(&got, "lookup %s %s reads %q feeds %q\n", l.Name, l.Type, l.Attributes, l.Feeds)
			}
			c.Expect(t, "findings", got.String())
		})
	}
}
