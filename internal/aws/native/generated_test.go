package native_test

import (
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/datalookup/datalookup/internal/aws/native"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/test/harness"
)

func TestGeneratedFilesAreFresh(t *testing.T) {
	factsFolder, files := harness.InCheckout("internal/catalog/native"), map[string]string{}
	for _, r := range native.All() {
		facts, err := json.Marshal(r.Facts(), json.Deterministic(true), jsontext.WithIndent("  "))
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Join(factsFolder, catalog.NativeFile(r.Name))] = string(facts) + "\n"
	}
	for path, want := range files {
		harness.Golden(t, path, want)
	}
	present, _ := filepath.Glob(filepath.Join(factsFolder, "*"))
	for _, path := range present {
		if files[path] == "" {
			t.Errorf("%s belongs to no reader: delete it", path)
		}
	}
}
