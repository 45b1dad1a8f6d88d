//go:build unix

package cli

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
)

func TestReplacedFileKeepsModeAndOwnerUnlessItIsReadOnly(t *testing.T) {
	path := harness.WriteFile(t, t.TempDir(), "out.yaml", "old")
	write := func(mode os.FileMode, text string) error {
		if err := os.Chmod(path, mode); err != nil {
			t.Fatal(err)
		}
		return writeFiles(t.Context(), []outputFile{{path: path, text: []byte(text), mayReplace: replaceAny}}, nil)
	}
	owner := os.Getuid()
	if os.Chown(path, 1234, 1234) == nil {
		owner = 1234
	}
	if err := write(0o666, "new"); err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(path)
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || info.Mode() != 0o666 || int(stat.Uid) != owner {
		t.Errorf("got %v and %v", info.Mode(), stat)
	}
	if err := write(0o444, "newer"); err == nil || !strings.Contains(err.Error(), "this file is read-only") || harness.ReadFile(t, path) != "new" {
		t.Errorf("got %v and %q", err, harness.ReadFile(t, path))
	}
}
