package template

import (
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/datalookup/datalookup/tree"
)

// layout is how a value or a key was written in YAML. It is only a hint, as the
// node that carries it may have been replaced by any other.
type layout struct {
	comments
	style yaml.Style
	// spelling is an unquoted scalar as typed, where the writer would not choose it: yes, ~, 0123.
	spelling string
	spelled  bool
	// short marks a function in its short form, and dotted a !GetAtt with one string.
	short, dotted bool
}

type comments struct{ head, line, foot string }

func commentsOf(y *yaml.Node) comments {
	return comments{y.HeadComment, y.LineComment, y.FootComment}
}

func (c comments) addTo(y *yaml.Node) {
	y.HeadComment = joinComments(c.head, y.HeadComment)
	y.LineComment = strings.TrimSpace(c.line + " " + y.LineComment)
	y.FootComment = joinComments(y.FootComment, c.foot)
}

func joinComments(above, below string) string {
	if above == "" || below == "" {
		return above + below
	}
	return above + "\n" + below
}

// frame holds the comments that belong to the file, whichever keys remain.
type frame struct {
	head, foot string
	// lead stood right above the first key.
	lead string
}

func (d *Document) layoutOf(origin tree.Origin) layout {
	if origin.Layout < 1 || int(origin.Layout) > len(d.layouts) {
		return layout{}
	}
	return d.layouts[origin.Layout-1]
}

// Spelling returns a scalar as it was typed: yes, where its Text is true.
func (d *Document) Spelling(n *tree.Node) string {
	if l := d.layoutOf(n.Origin); l.spelled {
		return l.spelling
	}
	return n.Text
}

// LooksLikeNumber reports whether a scalar is a number, or digits without quotes that are kept as text, such as 0123.
func (d *Document) LooksLikeNumber(n *tree.Node) bool {
	l := d.layoutOf(n.Origin)
	return n.Is(tree.Number) || l.spelled && l.spelling != "" && strings.Trim(l.spelling, "0123456789") == ""
}

// InFlowStyle reports whether a YAML list or map was written between brackets or braces.
func (d *Document) InFlowStyle(n *tree.Node) bool {
	return d.layoutOf(n.Origin).style&yaml.FlowStyle != 0
}

// longName returns the key that a short form's tag stands for.
func longName(tag string) string {
	name := strings.TrimPrefix(tag, "!")
	if name == "Ref" || name == "Condition" {
		return name
	}
	return "Fn::" + name
}

// ShortTag returns the tag that stands for a key, if one does.
func ShortTag(key string) (string, bool) {
	name := strings.TrimPrefix(key, "Fn::")
	return "!" + name, name != "" && longName("!"+name) == key && strings.Trim(name, letters+digits+":_-") == ""
}
