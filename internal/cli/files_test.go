package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
)

func replaceAny([]byte) error { return nil }

func TestInterruptLeavesTheOldFileAndNoDraft(t *testing.T) {
	dir := t.TempDir()
	path := harness.WriteFile(t, dir, "out.yaml", "old")
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	err := writeFiles(ctx, []outputFile{{path: path, text: []byte("new"), mayReplace: replaceAny}, {path: filepath.Join(dir, "more.yaml")}}, nil)
	if err == nil || err.Error() != "interrupted, so no file was changed." {
		t.Errorf("got %v", err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || harness.ReadFile(t, path) != "old" {
		t.Errorf("the folder holds %v, and the file %q", entries, harness.ReadFile(t, path))
	}
}

func TestReplacedFileKeepsItsLinkAndStaysPrivate(t *testing.T) {
	dir := t.TempDir()
	path, link := harness.WriteFile(t, dir, "private.yaml", "old"), filepath.Join(dir, "link.yaml")
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	if err := writeFiles(t.Context(), []outputFile{{path: link, text: []byte("new"), mayReplace: replaceAny}}, nil); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || harness.ReadFile(t, path) != "new" {
		t.Errorf("got %v, %v and %q", info, err, harness.ReadFile(t, path))
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestUnwrittenResultFails(t *testing.T) {
	serve(t, "")
	var stderr strings.Builder
	code := Run("test", []string{"render", "-"}, strings.NewReader("Resources: {}"), fullDisk{}, &stderr)
	if want := "datalookup: cannot write the result: no space left.\n"; code != exitFailed || stderr.String() != want {
		t.Errorf("got %d and %q", code, stderr.String())
	}
}
