package template

import (
	"bytes"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// longestSimpleKey is safely below the 1,024 characters after which YAML wants a key announced with "?".
const longestSimpleKey = 1000

// AppendLine adds a value to out as YAML on one line. It is spelt as JSON is wherever YAML reads that alike,
// and so counts against maxMarks no more than it would in blocks.
func AppendLine(out []byte, n *tree.Node) []byte {
	switch {
	case n.Is(tree.List):
		out = append(out, '[')
		for _, item := range n.Items {
			out = append(AppendLine(out, item), ", "...)
		}
		return append(bytes.TrimSuffix(out, []byte(", ")), ']')
	case n.Is(tree.Map):
		out = append(out, '{')
		for _, f := range n.Fields {
			key := AppendLine(nil, tree.NewString(f.Key))
			if len(key) > longestSimpleKey {
				out = append(out, "? "...)
			}
			out = append(AppendLine(append(append(out, key...), ':'), f.Value), ", "...)
		}
		return append(bytes.TrimSuffix(out, []byte(", ")), '}')
	case n.Is(tree.String) && strings.ContainsFunc(n.Text, func(char rune) bool { return char > '~' }):
		return append(out, Quote(n.Text, '"')...)
	case n.Is(tree.Number):
		if kind, _ := unquoted(n.Text); kind != tree.Number {
			out = append(out, "!!float "...)
		}
	}
	return append(out, n.JSON()...)
}
