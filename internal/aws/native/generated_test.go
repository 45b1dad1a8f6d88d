package native_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/datalookup/datalookup/internal/aws/native"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/test/harness"
)

const tableHead = "| Type | Adds | Narrowed by | Notes |\n|---|---|---|---|\n"

func TestGeneratedFilesAreFresh(t *testing.T) {
	factsFolder, manualPage := harness.InCheckout("internal/catalog/native"), harness.InCheckout("docs/native-types.md")
	introduction, _, _ := strings.Cut(harness.ReadFile(t, manualPage), tableHead)
	files, rows := map[string]string{}, []string{}
	for _, r := range native.All() {
		facts, err := json.Marshal(r.Facts(), json.Deterministic(true), jsontext.WithIndent("  "))
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Join(factsFolder, catalog.NativeFile(r.Name))] = string(facts) + "\n"
		rows = append(rows, manualRow(r))
	}
	slices.Sort(rows)
	files[manualPage] = introduction + tableHead + strings.Join(rows, "")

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

func manualRow(r *reader.Reader) string {
	var notes []string
	added := catalog.Quoted(r.Added(), ", ")
	switch r.CloudControl {
	case reader.NotInCloudControl:
		ref := r.Identifier.Properties
		if r.Rules.RefPath != "" {
			ref = []string{r.Rules.RefPath}
		}
		if added = "The whole type: " + added; len(ref) == 1 {
			notes = append(notes, "`Ref` is "+catalog.Quoted(ref, "")+".")
		}
	case reader.NeverAsked:
		notes = append(notes, "Cloud Control is never asked.")
	case reader.OtherProperties, reader.OtherForms:
	}
	if r.Rules.NeedsOwners {
		notes = append(notes, "A search needs `Owners`, since anyone can publish one.")
	}
	var inputs []string
	for _, set := range r.Rules.ListInputs {
		inputs = append(inputs, catalog.Quoted(set, " and "))
	}
	if inputs != nil {
		notes = append(notes, "A search needs "+strings.Join(inputs, ", or ")+".")
	}
	for _, implied := range r.Rules.Implied {
		notes = append(notes, implied.Sentence())
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s |\n", strings.TrimPrefix(r.Name, "AWS::"), added,
		catalog.Quoted(r.Facts().Narrowable, ", "), strings.TrimSpace(r.Notes+" "+strings.Join(notes, " ")))
}
