// Package template reads JSON and YAML files into trees, and writes trees back
// without changing a value.
package template

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// Format is the syntax of a file.
type Format string

// The formats.
const (
	JSON Format = "json"
	YAML Format = "yaml"
)

// MaxBytes is the size of the largest file that is read or written. It is far
// above CloudFormation's 1 MB because a snapshot holds whole listings.
const MaxBytes = 16 << 20

// Document is a file that was read.
type Document struct {
	// Root may be of any kind. Short forms are long forms in it, and aliases are expanded.
	Root   *tree.Node
	Format Format
	// Warnings are those of ReadTemplate.
	Warnings diag.List
	// Repeats are the repeated keys that they warn of.
	Repeats []tree.Repeat
	// Lines counts the lines of the file.
	Lines int

	// layouts is indexed by Origin.Layout, less one.
	layouts []layout
	frame   frame
}

// Read reads one JSON or YAML document, in which no key may be repeated.
// Its error is a diag.Diagnostic in the file called name.
func Read(name string, r io.Reader) (*Document, error) {
	d, repeats, err := read(r)
	if err == nil && len(repeats) > 0 {
		err = cfn.RepeatedKey(repeats[0])
	}
	if err != nil {
		return nil, InFile(name, err)
	}
	return d, nil
}

// ReadTemplate is Read, but takes a repeated key as CloudFormation does: the last value wins,
// with a warning. In or on a lookup, it is still an error.
func ReadTemplate(name string, r io.Reader) (*Document, error) {
	d, repeats, err := read(r)
	if err != nil {
		return nil, InFile(name, err)
	}
	d.Repeats = repeats
	for _, finding := range cfn.RepeatedKeys(d.Root, repeats) {
		if finding.File = name; !finding.Warning {
			return nil, finding
		}
		d.Warnings = append(d.Warnings, finding)
	}
	return d, nil
}

func read(r io.Reader) (*Document, []tree.Repeat, error) {
	text, err := ReadText(r)
	if err != nil {
		return nil, nil, err
	}
	d, repeats, err := parse(text)
	if err == nil {
		// The YAML parser takes the last three for line breaks too.
		d.Lines = 1 + count(text, "\n", "\u0085", "\u2028", "\u2029")
	}
	return d, repeats, err
}

// parse tries JSON first, because the YAML parser rejects some valid JSON.
func parse(text []byte) (*Document, []tree.Repeat, error) {
	root, repeats, err := tree.ParseJSONWithRepeats(text)
	if err == nil {
		return &Document{Root: root, Format: JSON}, repeats, nil
	}
	if !meantAsJSON(text) {
		return parseYAML(text)
	}
	mistake := diag.Of(err)
	if mistake.Code == diag.Syntax {
		mistake.Cause = "invalid JSON: " + mistake.Cause
	}
	return nil, nil, mistake
}

// meantAsJSON tells broken JSON from flow-style YAML by the quote on its first
// word. Read as YAML, a slip such as a // comment could become part of a key.
func meantAsJSON(text []byte) bool {
	start := bytes.TrimLeft(text, " \t\n")
	word := bytes.TrimLeft(start, "{[ \t\n")
	if bytes.HasPrefix(word, []byte("//")) || bytes.HasPrefix(word, []byte("/*")) {
		return true
	}
	return len(word) < len(start) && (len(word) == 0 || word[0] == '"')
}

const (
	fixTooMuch = "Split the file into smaller ones."
	fixTooDeep = "Flatten the structure."
)

func problem(code diag.Code, line int, cause, fix string) error {
	return diag.Diagnostic{Code: code, Line: line, Cause: cause, Fix: fix}
}

func tooDeep(line int) error {
	return problem(diag.TooLarge, line, fmt.Sprintf("values are nested more than %d deep", tree.MaxDepth), fixTooDeep)
}

// InFile returns an error of reading as a diag.Diagnostic in the file called name.
func InFile(name string, err error) error {
	var d diag.Diagnostic
	if !errors.As(err, &d) {
		d.Code, d.Cause = diag.UnreadableFile, "cannot read the file: "+err.Error()
	}
	d.File = name
	return d
}
