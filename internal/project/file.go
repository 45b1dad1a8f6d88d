package project

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/template/include"
	"github.com/datalookup/datalookup/tree"
)

// File is a template that was read.
type File struct {
	*template.Document
	// Name is how messages call the file.
	Name string
	// Dir is where its relative paths start.
	Dir string

	// A Stack's File has its includes expanded in Root. If it had any, written is the Root as it was read.
	written  *tree.Node
	includes *include.Expansion
}

// Read reads a template. Its error is a diag.Diagnostic.
func Read(name string, r io.Reader) (*File, error) {
	document, err := template.ReadTemplate(name, r)
	if err != nil {
		return nil, err
	}
	if !document.Root.Get("Resources").Is(tree.Map) && !include.MaySupplySections(document.Root) {
		return nil, noResources(name, document.Root)
	}
	return &File{Document: document, Name: name, Dir: filepath.Dir(name)}, nil
}

func noResources(name string, root *tree.Node) diag.Diagnostic {
	return diag.Diagnostic{
		Code: diag.InvalidTemplate, File: name, Line: max(int(root.Origin.Line), 1),
		Cause: "this is not a CloudFormation template: it has no map of Resources",
		Fix:   "Check the file's name, and the spelling and indentation of that section.",
	}
}

// Open opens a file for reading. Its error is a diag.Diagnostic.
func Open(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, diag.Diagnostic{Code: diag.UnreadableFile, File: path, Cause: "this is a folder", Fix: "Name a file."}
	}
	f, err := os.Open(path)
	if failed := new(fs.PathError); errors.As(err, &failed) {
		return nil, diag.Diagnostic{Code: diag.UnreadableFile, File: path, Cause: fmt.Sprint("cannot read the file: ", failed.Err)}
	}
	return f, err
}

// isLocal reports whether a location is a path, as opposed to a URL, a dynamic reference or a function.
func isLocal(location *tree.Node) bool {
	return location.Is(tree.String) && !location.Data && location.Text != "" &&
		!strings.Contains(location.Text, "://") && !strings.Contains(location.Text, "{{")
}

// path returns the file that a local location names.
func (f *File) path(location string) string {
	if location = filepath.FromSlash(location); filepath.IsAbs(location) {
		return location
	}
	return filepath.Join(f.Dir, location)
}

// line returns that of a top-level key, or else the first.
func (f *File) line(section string) int {
	for _, field := range f.Root.Fields {
		if field.Key == section {
			return int(field.Origin.Line)
		}
	}
	return 1
}

// SameFile reports whether two paths lead to one file that exists.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Physical returns the absolute path that the system would open, with no link in it. The file need not exist.
func Physical(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator))); errors.Is(err, fs.ErrNotExist) && name != "." && name != "" {
		parent, err := Physical(cmp.Or(dir, "."))
		return filepath.Join(parent, name), err
	}
	if err != nil {
		return "", err
	}
	return absolute(resolved)
}

// absolute is filepath.Abs, but for starting where the process is, and not at the link that led the shell there.
func absolute(path string) (string, error) {
	if filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, path), err
}
