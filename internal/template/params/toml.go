package params

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// maxTOMLBytes bounds the time to find repeated keys. A samconfig file has a few kilobytes.
const maxTOMLBytes = 256 << 10

// parseTOML keeps no lines, as the decoder has none. So only a syntax error has one.
func parseTOML(text []byte) (document, error) {
	if len(text) > maxTOMLBytes {
		return document{}, diag.Diagnostic{Code: diag.TooLarge, Cause: "the TOML file is larger than 256 KB", Fix: "Split it into smaller ones."}
	}
	var values map[string]any
	if err := toml.Unmarshal(text, &values); err != nil {
		return document{}, notTOML(err)
	}
	if len(values) == 0 {
		return document{}, diag.Diagnostic{Code: diag.UnreadableFile, Line: 1, Cause: "the file is empty", Fix: "Check the path, and that the file was saved."}
	}
	return document{&template.Document{Root: tomlNode(values)}}, nil
}

// readTOML reads a samconfig file or a flat map.
func readTOML(text []byte, dir, environment string) (File, error) {
	d, err := parseTOML(text)
	if err != nil {
		return File{}, err
	}
	if len(samEnvironments(d.Root)) > 0 || d.Root.Get(includeKey) != nil {
		return d.file(dir, environment)
	}
	if d.Root.Any(func(n *tree.Node) bool { return n != d.Root && n.Is(tree.Map) }) || !restoreSpellings(d.Root, text) {
		return File{}, invalid(0, "this TOML file has a table or a nested array, and is no samconfig file",
			`Write KEY = "VALUE" lines with no table, or put parameter_overrides under [default.deploy.parameters].`)
	}
	parameters, err := d.parameters(d.Root)
	return File{Parameters: parameters}, err
}

var dateOrTime = regexp.MustCompile(`\b(\d{4}-\d\d-\d\d[Tt ])?\d\d:\d\d(:\d\d(\.\d+)?)?([Zz]|[+-]\d\d:\d\d)?|\b\d{4}-\d\d-\d\d`)

// restoreSpellings decodes a flat map again, to give each value as it was typed: 1.10 stays 1.10. The decoder hands over
// the text of a number but not of a date, so a number stands in for each date. Strings are taken from the first decoding.
func restoreSpellings(root *tree.Node, text []byte) bool {
	dates := map[string]string{}
	// The checksum keeps the stand-ins apart from the file's own numbers.
	prefix := fmt.Sprint(crc32.ChecksumIEEE(text)|1, "0")
	masked := dateOrTime.ReplaceAllFunc(text, func(date []byte) []byte {
		standIn := fmt.Sprint(prefix, len(dates))
		dates[standIn] = string(date)
		return []byte(standIn)
	})
	var flat map[string]typedValue
	if toml.Unmarshal(masked, &flat) != nil {
		return false
	}
	for _, f := range root.Fields {
		scalars := f.Value.Items
		if f.Value.IsScalar() {
			scalars = []*tree.Node{f.Value}
		}
		if len(scalars) != len(flat[f.Key]) {
			return false
		}
		for i, scalar := range scalars {
			if typed := flat[f.Key][i].text; scalar.Is(tree.Number) || scalar.Is(tree.String) && isInteger(scalar.Text, typed) {
				scalar.Kind, scalar.Text = tree.String, cmp.Or(dates[typed], typed)
			}
		}
	}
	return true
}

// isInteger reports whether typed is a spelling of the integer, such as 0x10 of 16.
func isInteger(decimal, typed string) bool {
	value, err := strconv.ParseInt(typed, 0, 64)
	return err == nil && strconv.FormatInt(value, 10) == decimal
}

// notTOML leaves out the library's own message, which may quote a value.
func notTOML(err error) error {
	finding := diag.Diagnostic{Code: diag.Syntax, Cause: "this is not valid TOML", Fix: "Check the quotes and brackets. Text needs quotes, as does a number such as 007."}
	if strings.Contains(err.Error(), "already") {
		finding = diag.Diagnostic{Code: diag.RepeatedKey, Cause: "this line repeats a key or a table", Fix: "Remove one of the two."}
	}
	if located := new(toml.DecodeError); errors.As(err, &located) {
		finding.Line, _ = located.Position()
	}
	return finding
}

func tomlNode(value any) *tree.Node {
	switch value := value.(type) {
	case map[string]any:
		table := tree.NewMap()
		for _, key := range slices.Sorted(maps.Keys(value)) {
			table.Fields = append(table.Fields, tree.Field{Key: key, Value: tomlNode(value[key])})
		}
		return table
	case []any:
		list := tree.NewList()
		for _, item := range value {
			list.Items = append(list.Items, tomlNode(item))
		}
		return list
	case string, int64, toml.LocalDate:
		return tree.NewString(fmt.Sprint(value))
	}
	// A fraction, a boolean or a time has lost its spelling. As a number without text, losesSpelling refuses it.
	return &tree.Node{Kind: tree.Number}
}

// typedValue is an array of scalars, or one scalar.
type typedValue []typedScalar

func (v *typedValue) UnmarshalText(text []byte) error {
	*v = typedValue{{string(text)}}
	return nil
}

type typedScalar struct{ text string }

func (s *typedScalar) UnmarshalText(text []byte) error {
	s.text = string(text)
	return nil
}
