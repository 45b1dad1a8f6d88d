package harness

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "rewrite expected results and generated files; read the diff before you keep it")

// Updating reports whether -update was given.
func Updating() bool { return *update }

// Golden holds a file to a text or, with -update, rewrites it.
func Golden(t testing.TB, path, got string) {
	t.Helper()
	want, err := os.ReadFile(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		t.Fatal(err)
	case err == nil && string(want) == got:
	case Updating():
		WriteFile(t, "", path, got)
	default:
		t.Errorf("%s differs (-file +got). If what was got is right, run this test with -update.\n%s", path, cmp.Diff(string(want), got))
	}
}

// Case is a txtar file that holds the inputs of a test and its expected results.
type Case struct {
	// Path is absolute, since a test may change its working folder.
	Path string
	*txtar.Archive
}

// Cases reads the files that match a pattern, in order of their names. There must be some.
func Cases(t testing.TB, pattern string) (cases []*Case) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	for _, path := range paths {
		if path, err = filepath.Abs(path); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, &Case{path, txtar.Parse([]byte(ReadFile(t, path)))})
	}
	return cases
}

// Name is that of the case's file.
func (c *Case) Name() string { return filepath.Base(c.Path) }

// Texts returns the case's sections by name.
func (c *Case) Texts() map[string]string {
	texts := map[string]string{}
	for _, f := range c.Files {
		texts[f.Name] = string(f.Data)
	}
	return texts
}

// Expect holds a section to a text or, with -update, rewrites it. A missing section counts as empty.
func (c *Case) Expect(t testing.TB, section, got string) {
	t.Helper()
	switch want := c.Texts()[section]; {
	case want == got:
	case Updating():
		c.set(section, got)
		WriteFile(t, "", c.Path, string(txtar.Format(c.Archive)))
	default:
		t.Errorf("%s of %s differs (-file +got). If what was got is right, run this test with -update.\n%s", section, c.Name(), cmp.Diff(want, got))
	}
}

func (c *Case) set(section, text string) {
	i := slices.IndexFunc(c.Files, func(f txtar.File) bool { return f.Name == section })
	if i < 0 {
		i, c.Files = len(c.Files), append(c.Files, txtar.File{Name: section})
	}
	c.Files[i].Data = []byte(text)
}
