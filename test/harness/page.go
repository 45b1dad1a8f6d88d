package harness

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// Page is Golden for a page of docs/generated. It adds a first line that names the calling test.
func Page(t testing.TB, name, text string) {
	t.Helper()
	folder, err := filepath.Rel(checkout, packageFolder)
	if err != nil {
		t.Fatal(err)
	}
	notice := fmt.Sprintf("*This page is generated from the code. To rewrite it, run `go test ./%s -run %s -update`.*\n\n", filepath.ToSlash(folder), t.Name())
	Golden(t, InCheckout("docs/generated/"+name), notice+text)
}

// Head starts a Markdown table, after a blank line.
func Head(columns ...string) string {
	return "\n" + Row(columns...) + strings.Repeat("|---", len(columns)) + "|\n"
}

// Row is a line of a Markdown table.
func Row(cells ...string) string {
	row := "|"
	for _, cell := range cells {
		row += " " + strings.ReplaceAll(strings.Join(strings.Fields(cell), " "), "|", `\|`) + " |"
	}
	return row + "\n"
}
