//go:build integration

package integration

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
)

// cfnLint returns the arguments for python, because conda-forge's launcher for cfn-lint is broken.
func cfnLint(args ...string) []string {
	return append([]string{"-c", "from cfnlint.runner import main; main()", "--regions", region, "--format", "parseable"}, args...)
}

func exampleTemplates(t *testing.T) []string {
	templates := must(filepath.Glob(harness.InCheckout("examples/*/template.yaml")))
	if len(templates) == 0 {
		t.Fatal("there are no examples")
	}
	return templates
}

// renderExample answers from the examples' snapshot, and returns the folder that it wrote.
func renderExample(sh shell, template string, flags ...string) string {
	sh.t.Helper()
	out := sh.t.TempDir()
	sh.datalookup(append([]string{"render", template, "--snapshot", "examples/snapshot.yaml", "--out", out}, flags...)...)
	return out
}

func TestWhatIsDeployedLints(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	role := sh.datalookup("policy", "examples/policy/template.yaml", "--role", "--account", "444455556666")
	files := []string{"macro-template.yaml", "internal/install/bucket.yaml", "test/acceptance/templates/fixtures.yaml", writeFile(t, "reader-role.json", role)}
	files = append(files, must(filepath.Glob(harness.InCheckout("test/acceptance/templates/specimens/*.yaml")))...)
	for _, template := range exampleTemplates(t) {
		for _, format := range []string{"yaml", "json"} {
			written := must(filepath.Glob(filepath.Join(renderExample(sh, template, "--format", format), "[^.]*")))
			if len(written) == 0 {
				t.Fatalf("%s gave no %s file", template, format)
			}
			files = append(files, written...)
		}
	}
	// Two warnings are expected: a parameter that only a lookup used, and a template that has yet to be packaged.
	sh.run("python", cfnLint(slices.Concat([]string{"--ignore-checks", "W2001", "W3002", "--"}, files)...)...)
}
