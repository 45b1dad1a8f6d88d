package template

import (
	"fmt"

	"gopkg.in/yaml.v3"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// fields reads a mapping. Merged keys stand where the merge key stood, and give
// way to the mapping's own keys and to those merged before them.
func (r *reader) fields(y *yaml.Node, depth int) ([]tree.Field, error) {
	taken, err := ownKeys(y)
	if err != nil {
		return nil, err
	}
	fields := make([]tree.Field, 0, len(y.Content)/2)
	for i := 0; i < len(y.Content); i += 2 {
		key, value := y.Content[i], y.Content[i+1]
		if !isMergeKey(key) {
			field, err := r.field(key, value, depth)
			if err != nil {
				return nil, err
			}
			fields = append(fields, field)
			continue
		}
		merged, err := r.merged(value, depth-1)
		if err != nil {
			return nil, err
		}
		for _, field := range merged {
			if !taken[field.Key] {
				taken[field.Key] = true
				fields = append(fields, field)
			}
		}
	}
	if len(fields) > len(taken) {
		var repeats []tree.Repeat
		fields, repeats = tree.LastWins(fields)
		r.repeats = append(r.repeats, repeats...)
	}
	return fields, nil
}

func isMergeKey(y *yaml.Node) bool { return y.Kind == yaml.ScalarNode && y.Tag == "!!merge" }

func target(y *yaml.Node) *yaml.Node {
	if y.Kind == yaml.AliasNode {
		return y.Alias
	}
	return y
}

// ownKeys checks a mapping's keys, and returns all but the merge key.
func ownKeys(y *yaml.Node) (map[string]bool, error) {
	keys, mergeLine := map[string]bool{}, 0
	for i := 0; i < len(y.Content); i += 2 {
		line, key := y.Content[i].Line, target(y.Content[i])
		switch {
		case key.Kind != yaml.ScalarNode || isShortForm(key):
			return nil, problem(diag.Syntax, line, "a key must be text, not a list, a map or a function",
				"Put quotes around text that starts with {, [ or !, such as a dynamic reference.")
		case isMergeKey(y.Content[i]) && mergeLine != 0:
			return nil, problem(diag.RepeatedKey, line, fmt.Sprintf("a second merge key, after the one on line %d", mergeLine), "Merge a list: <<: [*first, *second].")
		case isMergeKey(y.Content[i]):
			mergeLine = line
		default:
			keys[key.Value] = true
		}
	}
	return keys, nil
}

func (r *reader) field(key, value *yaml.Node, depth int) (tree.Field, error) {
	text := target(key).Value
	if err := r.spend(key.Line, depth, 0, len(text)); err != nil {
		return tree.Field{}, err
	}
	l := layout{comments: commentsOf(key), style: key.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle)}
	if key.Kind == yaml.ScalarNode && key.Style == 0 && text != "" && needsQuotes(text) {
		l.spelling, l.spelled = text, true
	}
	n, err := r.value(value, depth)
	return tree.Field{Key: text, Value: n, Origin: r.origin(key.Line, l)}, err
}

// merged returns the fields of what a merge key names: a map, or a list of maps.
func (r *reader) merged(y *yaml.Node, depth int) ([]tree.Field, error) {
	sources := []*yaml.Node{y}
	if y.Kind == yaml.SequenceNode && !isShortForm(y) {
		sources = y.Content
	}
	var fields []tree.Field
	for _, source := range sources {
		if t := target(source); t.Kind != yaml.MappingNode || isShortForm(t) {
			return nil, problem(diag.Syntax, source.Line, "the merge key << takes a map or a list of maps", "Name an anchored map, as in <<: *defaults.")
		}
		// Counted as nesting, since each merge inside a merge copies the keys again.
		n, err := r.value(source, depth+1)
		if err != nil {
			return nil, err
		}
		fields = append(fields, n.Fields...)
	}
	return fields, nil
}
