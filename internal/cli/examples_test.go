package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
)

func TestEveryExampleChecksAndRenders(t *testing.T) {
	serve(t, "", "*")
	paths, _ := filepath.Glob(harness.InCheckout("examples/*/template.yaml"))
	if len(paths) == 0 {
		t.Fatal("no examples")
	}
	for _, path := range paths {
		if got := run("", "check", path); got.code != exitDone || got.stderr != "" {
			t.Errorf("check %s: %+v", path, got)
		}
		got := run("", "render", path, "--snapshot", harness.InCheckout("examples/snapshot.yaml"), "--out", t.TempDir())
		if got.code != exitDone || got.stderr != "" {
			t.Fatalf("render %s: %+v", path, got)
		}
		for rendered := range strings.Lines(got.stdout) {
			if text := harness.ReadFile(t, strings.TrimSpace(rendered)); strings.Contains(text, "Lookup::") || strings.Contains(text, "Transform: DataLookup") {
				t.Errorf("%s is not plain:\n%s", rendered, text)
			}
		}
	}
}

// A block that opens with "$ datalookup" shows what that command prints in the repository's root.
func TestShownOutputIsReal(t *testing.T) {
	serve(t, "", "*")
	t.Chdir(harness.InCheckout("."))
	for _, page := range []string{"README.md", "examples/README.md", "docs/change-sets.md", "docs/getting-started.md"} {
		blocks := strings.Split(harness.ReadFile(t, page), "```console\n$ datalookup ")[1:]
		if len(blocks) == 0 {
			t.Errorf("%s shows no output", page)
		}
		text := harness.ReadFile(t, page)
		for _, block := range blocks {
			block, _, _ = strings.Cut(block, "```")
			command, _, _ := strings.Cut(block, "\n")
			got := run("", strings.Fields(command)...)
			text = strings.Replace(text, "$ datalookup "+block+"```", "$ datalookup "+command+"\n"+got.stderr+got.stdout+"```", 1)
		}
		harness.Golden(t, page, text)
	}
}
