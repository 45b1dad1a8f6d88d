package macro_test

// testdata/released has the cases of the last release, in the form that behaviour_test.go describes. They are
// never rewritten, with two exceptions: -update rewords the message of a case that still fails, and a result
// that was wrong is corrected by hand, with a line "Corrected: why" at the top of its case.
//
// A case may also have snapshot.yaml, which the released command recorded for it.

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/datalookup/datalookup/internal/released"
	"github.com/datalookup/datalookup/internal/snapshot"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/test/harness"
)

func TestReleasedResultsStand(t *testing.T) {
	eachCase(t, "testdata/released", func(t *testing.T, c txtarCase) {
		c.world.List = cmp.Or(c.world.List, "Identifiers")
		c.world.Hang, c.world.Deny = withNativeCalls(c.world.Hang), withNativeCalls(c.world.Deny)
		got := behave(t, c.world, c.files)
		if harness.Updating() && got["error"] != "" && c.files["error"] != "" {
			reword(t, c, got["error"])
		}
		for _, name := range []string{"error", "output.yaml"} {
			if diff := gocmp.Diff(c.files[name], got[name]); diff != "" {
				t.Fatalf("%s (-released +today):\n%s", name, diff)
			}
		}
		if record := c.files["record.yaml"]; record != "" {
			if lost := released.Lost(readTree(t, record), readTree(t, got["record.yaml"])); lost != "" {
				t.Errorf("in the record, %s", lost)
			}
		}
		if c.files["snapshot.yaml"] != "" {
			replay(t, c)
		}
	})
}

// withNativeCalls extends the calls that hang or are denied in a released case to those that have since taken Cloud Control's place.
func withNativeCalls(actions []string) []string {
	successors := map[string][]string{
		"cloudformation:*":             {"iam:*", "sns:*"},
		"cloudformation:GetResource":   {"iam:GetRole"},
		"cloudformation:ListResources": {"sns:ListTopics", "sqs:ListQueues"},
	}
	extended := slices.Clone(actions)
	for _, action := range actions {
		extended = append(extended, successors[action]...)
	}
	return extended
}

func reword(t *testing.T, c txtarCase, message string) {
	i := slices.IndexFunc(c.Archive.Files, func(f txtar.File) bool { return f.Name == "error" })
	c.Archive.Files[i].Data, c.files["error"] = []byte(message), message
	if err := os.WriteFile(c.Path, txtar.Format(c.Archive), 0o644); err != nil {
		t.Fatal(err)
	}
}

func replay(t *testing.T, c txtarCase) {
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
		t.Errorf("replayed from the released snapshot (-released +today):\n%s", diff)
	}
}
