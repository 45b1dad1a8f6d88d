package harness

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"testing"
)

// Declarations are what the source of a package says and reflection does not. Generated pages are made from them.
type Declarations struct {
	// Comments has that of each type by its name, and that of each field as Type.Field.
	Comments map[string]string
	// Constants has those whose value is a literal, in order.
	Constants []Constant
}

// Constant is a constant with the comment beside it. Group is the comment above its block.
type Constant struct{ Name, Type, Value, Comment, Group string }

// Declared reads the package in a folder of the checkout, without its tests.
func Declared(t testing.TB, folder string) Declarations {
	t.Helper()
	paths, err := filepath.Glob(InCheckout(folder + "/*.go"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("%s is no package: %v", folder, err)
	}
	d := Declarations{Comments: map[string]string{}}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			if block, ok := declaration.(*ast.GenDecl); ok {
				d.add(block)
			}
		}
	}
	return d
}

func (d *Declarations) add(block *ast.GenDecl) {
	for _, spec := range block.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			d.Comments[spec.Name.Name] = block.Doc.Text()
			if structure, ok := spec.Type.(*ast.StructType); ok {
				for _, field := range structure.Fields.List {
					for _, name := range field.Names {
						d.Comments[spec.Name.Name+"."+name.Name] = field.Doc.Text()
					}
				}
			}
		case *ast.ValueSpec:
			if block.Tok != token.CONST || len(spec.Values) != 1 {
				continue
			}
			if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
				c := Constant{Name: spec.Names[0].Name, Value: strings.Trim(literal.Value, `"`), Comment: spec.Comment.Text(), Group: block.Doc.Text()}
				if name, ok := spec.Type.(*ast.Ident); ok {
					c.Type = name.Name
				}
				d.Constants = append(d.Constants, c)
			}
		}
	}
}
