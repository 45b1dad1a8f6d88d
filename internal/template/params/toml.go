package params

import (
	"errors"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// maxTOMLBytes bounds the time to find repeated keys. A samconfig file has a few kilobytes.
const maxTOMLBytes = 256 << 10

var (
	// A YAML block of text may hold a line such as [default] too, but such a file starts otherwise.
	tomlStart = regexp.MustCompile(`\A(?:\s|#.*\n)*(?:\[|[\w."-]+[ \t]*=)`)
	tomlTable = regexp.MustCompile(`(?m)^[ \t]*(?:\[[ \t]*(?:[\w-]+|"[\w .-]+"\.)[\w ."'-]*\][ \t]*(?:#.*)?$|[\w."-]+\.parameters\.\w+[ \t]*=)`)
)

// hasTOMLTables reports whether a file has a line such as [default.deploy.parameters], or the same as a dotted key.
func hasTOMLTables(text []byte) bool { return tomlStart.Match(text) && tomlTable.Match(text) }

// parseTOML returns a tree in which every scalar has its text as typed, so that 1.10 stays 1.10.
func parseTOML(text []byte) (*tree.Node, error) {
	if len(text) > maxTOMLBytes {
		return nil, diag.Diagnostic{Code: diag.TooLarge, Cause: "the TOML file is larger than 256 KB", Fix: "Split it into smaller ones."}
	}
	// The decoder checks the file. Only the parser beneath it keeps lines and spellings.
	refusal := toml.Unmarshal(text, new(map[string]any))
	b := tomlBuilder{root: &tree.Node{Kind: tree.Map, Origin: tree.Origin{Line: 1}}}
	for i, char := range text {
		if char == '\n' {
			b.lineEnds = append(b.lineEnds, i)
		}
	}
	var parser unstable.Parser
	parser.Reset(text)
	for table := b.root; parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			b.set(table, expression)
		} else {
			table = b.reach(b.root, expression)
		}
	}
	if refusal == nil {
		return b.root, nil
	}
	// The library's own message may quote a value.
	finding := diag.Diagnostic{Code: diag.Syntax, Cause: "this is not valid TOML", Fix: "Check the quotes and brackets. Text needs quotes, as does a number such as 007."}
	if parser.Error() == nil && b.repeats {
		finding = diag.Diagnostic{Code: diag.RepeatedKey, Cause: "this line repeats a key or a table", Fix: "Remove one of the two."}
	}
	if located := new(toml.DecodeError); errors.As(refusal, &located) {
		finding.Line, _ = located.Position()
	}
	return nil, finding
}

type tomlBuilder struct {
	root     *tree.Node
	lineEnds []int
	// repeats is set once a key or a table's header is met a second time.
	repeats bool
}

// reach returns the value that a dotted key names, and adds the tables on the way.
func (b *tomlBuilder) reach(table *tree.Node, keyed *unstable.Node) *tree.Node {
	for keys := keyed.Key(); keys.Next(); {
		key := string(keys.Node().Data)
		next := table.Get(key)
		if next == nil {
			next = &tree.Node{Kind: tree.Map, Origin: b.origin(keys.Node(), tree.Origin{})}
			table.Fields = append(table.Fields, tree.Field{Key: key, Value: next, Origin: next.Origin})
		} else if keys.IsLast() {
			b.repeats = true
		}
		table = next
	}
	if keyed.Kind == unstable.ArrayTable {
		item := &tree.Node{Kind: tree.Map, Origin: table.Origin}
		table.Kind, table.Items = tree.List, append(table.Items, item)
		return item
	}
	return table
}

func (b *tomlBuilder) set(table *tree.Node, pair *unstable.Node) {
	place := b.reach(table, pair)
	*place = *b.value(pair.Value(), place.Origin)
}

func (b *tomlBuilder) value(v *unstable.Node, around tree.Origin) *tree.Node {
	n := &tree.Node{Origin: b.origin(v, around)}
	switch v.Kind {
	case unstable.Array:
		n.Kind = tree.List
		for items := v.Children(); items.Next(); {
			n.Items = append(n.Items, b.value(items.Node(), n.Origin))
		}
	case unstable.InlineTable:
		n.Kind = tree.Map
		for pairs := v.Children(); pairs.Next(); {
			b.set(n, pairs.Node())
		}
	case unstable.Bool:
		n.Kind, n.Text = tree.Bool, string(v.Data)
	case unstable.Integer, unstable.Float:
		n.Kind, n.Text = tree.Number, string(v.Data)
	default:
		n.Kind, n.Text = tree.String, string(v.Data)
	}
	return n
}

// origin returns a node's line or, where the parser gives none, that of what is around it.
func (b *tomlBuilder) origin(n *unstable.Node, around tree.Origin) tree.Origin {
	if n.Raw.Length == 0 {
		return around
	}
	before, _ := slices.BinarySearch(b.lineEnds, int(n.Raw.Offset))
	return tree.Origin{Line: int32(before + 1)}
}
