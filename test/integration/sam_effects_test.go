//go:build integration

package integration

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/datalookup/datalookup/internal/catalog"
)

// Package sam describes AWS's translator. Here the translator itself says what each edit changes.
func TestSAMEffectsAgreeWithTheTranslator(t *testing.T) {
	lines := newShell(t, "AWS_DEFAULT_REGION=eu-west-1").run("python", "test/integration/testdata/sam_edits.py", "test/integration/testdata/sam_edits.yaml")
	types, edits, losses, cautious := catalog.Types{}, 0, 0, 0
	for line := range strings.Lines(lines) {
		var result struct {
			Edit    catalog.Change
			Changes []catalog.Change
		}
		if err := json.Unmarshal([]byte(line), &result); err != nil {
			t.Fatal(err)
		}
		var lost []string
		for _, c := range result.Changes {
			// A resource that is gone is no loss if it is a revision, as a change of all its properties shows.
			gone := len(c.Path) == 0
			if effect := types.Judge(c).Effect; gone && effect != catalog.Revises || !gone && effect.MayLose() {
				lost = append(lost, c.Type+" "+strings.Join(c.Path, "."))
			}
		}
		edit, got := result.Edit, types.Judge(result.Edit).Effect
		switch edits++; {
		case lost != nil && !got.MayLose(), lost == nil && got == catalog.Replaces:
			t.Errorf("%s %v, added %t, removed %t: the effect is %d, but the translator loses %q", edit.Type, edit.Path, edit.Added, edit.Removed, got, lost)
		case lost != nil:
			losses++
		case got.MayLose():
			cautious++
			t.Logf("cautious: %s %v, added %t, removed %t", edit.Type, edit.Path, edit.Added, edit.Removed)
		}
	}
	t.Logf("of %d edits, %d could lose a resource, and %d others are said to", edits, losses, cautious)
	if edits < 500 || cautious > edits/20 {
		t.Errorf("%d edits, with %d false alarms", edits, cautious)
	}
}
