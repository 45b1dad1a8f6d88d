// Package harness is what the tests of every package share: the files of the checkout, the
// optional public data sets, expected results with their -update flag, and a terminal.
//
// It imports neither the product nor the SDK, so any test may use it. Package awstest starts the fake AWS.
package harness

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"
)

// These are found as the program starts, since a test may change its working folder.
var packageFolder, _ = os.Getwd()

var checkout = func() string {
	dir := packageFolder
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// InCheckout returns the absolute form of a path that starts in the folder of go.mod.
func InCheckout(name string) string { return filepath.Join(checkout, filepath.FromSlash(name)) }

// ReadFile returns the text of a file that must exist.
func ReadFile(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// WriteFile writes a file in a folder, and returns its path. A new file is private.
func WriteFile(t testing.TB, dir, name, text string) string {
	t.Helper()
	name = filepath.Join(dir, name)
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

// DataSet returns a file of the public data sets, which are kept beside the checkout. Without it, the test is skipped.
func DataSet(t testing.TB, name string) []byte {
	t.Helper()
	if testing.Short() {
		t.Skipf("-short leaves out the public data set %s", name)
	}
	content, err := os.ReadFile(InCheckout("../shared/data/" + name))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("the public data set %s is not in ../shared/data", name)
	}
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// Archive opens a DataSet that is a zip.
func Archive(t testing.TB, name string) *zip.Reader {
	t.Helper()
	content := DataSet(t, name)
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// Samples is the Archive of AWS's sample templates. Two of its files are a macro's events.
const Samples = "sample-templates.zip"

// File is a file of an Archive.
type File struct{ Name, Text string }

// Templates returns the JSON and YAML files of an Archive, in its order.
func Templates(t testing.TB, name string) (files []File) {
	t.Helper()
	archive := Archive(t, name)
	for _, f := range archive.File {
		if !slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(f.Name)) {
			continue
		}
		text, err := fs.ReadFile(archive, f.Name)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, File{f.Name, string(text)})
	}
	return files
}
