package template

import (
	"regexp"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

var (
	// yamlNumber matches what YAML 1.1 can read as a number, and shortestNumber one that has only one likely spelling.
	yamlNumber     = regexp.MustCompile(`^[-+]?(0x[0-9a-fA-F_]+|0b[01_]+|\d[\d_]*(:[0-5]?\d)*|(\d[\d_]*\.[\d_]*|\.\d+)([eE][-+]?\d+)?)$`)
	shortestNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d*[1-9])?$`)
)

// MayBeRespelled reports whether a value is a number, such as 1.10, that a reader may pass on in another spelling.
func MayBeRespelled(n *tree.Node) bool {
	// Nearly all are whole numbers, which need no pattern.
	if !n.Is(tree.Number) || strings.TrimLeft(n.Text, "0123456789") == "" && !strings.HasPrefix(n.Text, "0") {
		return false
	}
	return !shortestNumber.MatchString(n.Text) && yamlNumber.MatchString(n.Text)
}

// MarkNumbers returns a tree from this document in which an unquoted 010 or 0x1F is a Number, and no longer text.
// JSON cannot spell those, so the result is only for comparing.
func (d *Document) MarkNumbers(n *tree.Node) *tree.Node {
	if l := d.layoutOf(n.Origin); n.Is(tree.String) && !n.Data && l.spelled && l.spelling == n.Text && yamlNumber.MatchString(n.Text) {
		marked := *n
		marked.Kind = tree.Number
		return &marked
	}
	return n.Map(d.MarkNumbers)
}
