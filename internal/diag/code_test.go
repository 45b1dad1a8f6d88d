package diag_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
)

// A finding is made in hundreds of places, and most are rare, so the source is read rather than run.
func TestEveryFindingHasACode(t *testing.T) {
	files, checked := token.NewFileSet(), 0
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() != ".." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.CompositeLit); ok && sets(literal, "Cause") && !namesAnotherType(literal) {
				if checked++; !sets(literal, "Code") {
					t.Errorf("%s: this finding has no Code", files.Position(literal.Pos()))
				}
			}
		}
		return nil
	})
	if err != nil || checked < 100 {
		t.Errorf("checked %d findings: %v", checked, err)
	}
}

func sets(literal *ast.CompositeLit, field string) bool {
	return slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			return false
		}
		key, ok := pair.Key.(*ast.Ident)
		return ok && key.Name == field
	})
}

// namesAnotherType is false for a literal that leaves its type out, as those in a diag.List do.
func namesAnotherType(literal *ast.CompositeLit) bool {
	name, _ := literal.Type.(*ast.Ident)
	if qualified, ok := literal.Type.(*ast.SelectorExpr); ok {
		name = qualified.Sel
	}
	return name != nil && !slices.Contains([]string{"Diagnostic", "Error", "Answer"}, name.Name)
}

func TestThePageOfCodesIsCurrent(t *testing.T) {
	text, group := "# Codes of findings\n\nEach error and warning has a code, which `--json` and SARIF output show. The wording of a message may change in a later\n"+
		"release, but a code is never renamed.\n", ""
	for _, c := range harness.Declared(t, "internal/diag").Constants {
		if c.Type != "Code" {
			continue
		}
		if c.Comment == "" {
			t.Errorf("%s needs its meaning, as a comment on its line", c.Name)
		}
		if c.Group != group {
			group = c.Group
			text += "\n## " + strings.TrimSuffix(group, ".\n") + "\n" + harness.Head("Code", "Meaning")
		}
		text += harness.Row("`"+c.Value+"`", c.Comment)
	}
	harness.Page(t, "codes.md", text)
}
