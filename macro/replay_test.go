package macro_test

import (
	"cmp"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/internal/snapshot"
	"github.com/datalookup/datalookup/internal/transform"
)

// Some behaviour cases have snapshot.yaml, which a released command recorded for their template.
// Users have stored such files, so never record one again.
func TestReleasedSnapshotsReplay(t *testing.T) {
	eachCase(t, "testdata", func(t *testing.T, c txtarCase) {
		if c.files["snapshot.yaml"] == "" {
			t.Skip("the case has no released snapshot")
		}
		stored, err := snapshot.Read("snapshot.yaml", strings.NewReader(c.files["snapshot.yaml"]))
		if err != nil {
			t.Fatal(err)
		}
		root := readTree(t, cmp.Or(c.files["template.yaml"], c.files["template.json"])).With("Transform", nil)
		out := transform.Run(t.Context(), transform.Input{Template: root, Region: stored.Region(), Source: stored})
		if out.Diagnostics.Failed() {
			t.Fatalf("the released snapshot no longer replays: %v", out.Diagnostics)
		}
		if diff := gocmp.Diff(c.files["output.yaml"], asYAML(t, withoutRecord(readTree(t, string(out.Template.JSON()))))); diff != "" {
			t.Errorf("replayed from the released snapshot (-want +got):\n%s", diff)
		}
	})
}
