package params

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// maxTOMLBytes bounds the time to find repeated keys. A samconfig file has a few kilobytes.
const maxTOMLBytes = 256 << 10

// readTOML reads a samconfig file or a flat map. The decoder keeps no lines, so only a syntax error has one.
func readTOML(text []byte, environment string) (File, error) {
	if len(text) > maxTOMLBytes {
		return File{}, diag.Diagnostic{Code: diag.TooLarge, Cause: "the TOML file is larger than 256 KB", Fix: "Split it into smaller ones."}
	}
	var values map[string]any
	if err := toml.Unmarshal(text, &values); err != nil {
		return File{}, notTOML(err)
	}
	if len(values) == 0 {
		return File{}, diag.Diagnostic{Code: diag.UnreadableFile, Line: 1, Cause: "the file is empty", Fix: "Check the path, and that the file was saved."}
	}
	d := document{&template.Document{Root: tomlNode(values)}}
	if len(samEnvironments(d.Root)) > 0 {
		return d.samConfig(environment)
	}
	// Decoding again gives each value as it was typed, so that 1.10 stays 1.10.
	var flat map[string]typedValue
	if d.Root.Any(func(n *tree.Node) bool { return n != d.Root && n.Is(tree.Map) }) || toml.Unmarshal(text, &flat) != nil {
		return File{}, invalid(0, "this TOML file has a table, a nested array or a date without quotes, and is no samconfig file",
			`Write KEY = "VALUE" lines with no table, or put parameter_overrides under [default.deploy.parameters].`)
	}
	for _, f := range d.Root.Fields {
		scalars := f.Value.Items
		if f.Value.IsScalar() {
			scalars = []*tree.Node{f.Value}
		}
		for i, scalar := range scalars {
			if scalar.IsScalar() {
				scalar.Kind, scalar.Text = tree.String, flat[f.Key][i].text
			}
		}
	}
	parameters, err := d.parameters(d.Root)
	return File{Parameters: parameters}, err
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
