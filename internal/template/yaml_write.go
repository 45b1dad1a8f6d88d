package template

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

const blockScalar = yaml.LiteralStyle | yaml.FoldedStyle

// writeYAML reads its own output again, because the emitter can change a value,
// and gives up looks until nothing has changed.
func (d *Document) writeYAML(root *tree.Node) ([]byte, error) {
	for _, w := range []writer{
		{document: d},
		{document: d, quoteAll: true},
		{document: new(Document), quoteAll: true},
	} {
		text, err := emitInParts(w.file(root), partNodes)
		if err != nil {
			continue
		}
		if countMarks(text) > maxMarks {
			return nil, tooLargeForYAML()
		}
		if again, _, err := parse(text); err == nil && again.Root.Equal(root) {
			return text, nil
		}
	}
	return nil, problem(diag.UnwritableFile, 0, "the output cannot be written as YAML without changing a value", "Write it as JSON.")
}

func tooLargeForYAML() error {
	return problem(diag.TooLarge, 0, "the output is too large for YAML", "Write it as JSON.")
}

// writer turns a tree into YAML nodes.
type writer struct {
	document *Document
	// quoteAll puts every string in double quotes and every collection in block style.
	quoteAll bool
}

func (w writer) file(root *tree.Node) *yaml.Node {
	y, f := w.value(root), w.document.frame
	y.Style &^= yaml.FlowStyle // a file that starts with {" is taken for JSON
	if isBlock(y) {
		y.HeadComment, y.LineComment = joinComments(y.HeadComment, y.LineComment), ""
		comments{head: f.lead}.addTo(y.Content[0])
	} else {
		f.head = joinComments(f.head, f.lead)
	}
	return &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{y}, HeadComment: f.head, FootComment: f.foot}
}

func (w writer) value(n *tree.Node) *yaml.Node {
	l := w.document.layoutOf(n.Origin)
	var y *yaml.Node
	switch n.Kind {
	case tree.List:
		y = w.list(n, l)
	case tree.Map:
		y = w.mapping(n, l)
	default:
		y = w.scalar(n, l)
	}
	l.addTo(y)
	return y
}

func (w writer) scalar(n *tree.Node, l layout) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}
	// Looked-up text never goes unquoted on the strength of what the author wrote in its place.
	if kind, text := unquoted(l.spelling); l.spelled && kind == n.Kind && text == n.Text && !n.Data && !w.quoteAll {
		y.Value = l.spelling
		return y
	}
	switch n.Kind {
	case tree.String:
		y.Style = w.stringStyle(n.Text, l.style)
	case tree.Null:
		y.Value = "null"
	case tree.Number:
		if kind, _ := unquoted(n.Text); kind != tree.Number {
			y.Tag, y.Style = "!!float", yaml.TaggedStyle
		}
	}
	return y
}

func (w writer) stringStyle(text string, style yaml.Style) yaml.Style {
	style &^= yaml.FlowStyle
	switch {
	case w.quoteAll, style == yaml.DoubleQuotedStyle, strings.ContainsAny(text, "\u0085\u2028\u2029"):
		return yaml.DoubleQuotedStyle
	case style&blockScalar != 0 || strings.Contains(text, "\n"):
		if style == yaml.FoldedStyle && survives(text, style) {
			return style
		}
		if survives(text, yaml.LiteralStyle) {
			return yaml.LiteralStyle
		}
		return yaml.DoubleQuotedStyle
	case style == 0 && needsQuotes(text):
		return yaml.DoubleQuotedStyle
	}
	return style
}

// survives tries one block of text by itself, so that it cannot cost the whole file its styles.
func survives(text string, style yaml.Style) bool {
	// The emitter gets the indentation of such a block wrong in some places only.
	if text == "" || strings.ContainsAny(text[:1], " \t\n") {
		return false
	}
	out, err := emit(&yaml.Node{Kind: yaml.ScalarNode, Value: text, Style: style})
	var again yaml.Node
	return err == nil && yaml.Unmarshal(out, &again) == nil && len(again.Content) == 1 && again.Content[0].Value == text
}

func (w writer) list(n *tree.Node, l layout) *yaml.Node {
	y := &yaml.Node{Kind: yaml.SequenceNode, Content: make([]*yaml.Node, len(n.Items))}
	for i, item := range n.Items {
		child := w.value(item)
		if isBlock(child) {
			child.HeadComment, child.LineComment = joinComments(child.HeadComment, child.LineComment), ""
		}
		y.Content[i] = child
	}
	return w.styled(y, l)
}

func (w writer) mapping(n *tree.Node, l layout) *yaml.Node {
	y := &yaml.Node{Kind: yaml.MappingNode, Content: make([]*yaml.Node, 0, 2*len(n.Fields))}
	for _, f := range n.Fields {
		y.Content = append(y.Content, w.key(f), w.value(f.Value))
	}
	if l.short && !n.Data && len(n.Fields) == 1 {
		if short := w.shortForm(n.Fields[0], y.Content[1], l.dotted); short != nil {
			return short
		}
	}
	for pair := range slices.Chunk(y.Content, 2) {
		placeComments(pair[0], pair[1])
	}
	return w.styled(y, l)
}

func (w writer) key(f tree.Field) *yaml.Node {
	l := w.document.layoutOf(f.Origin)
	y := &yaml.Node{Kind: yaml.ScalarNode, Value: f.Key}
	if !l.spelled || l.spelling != f.Key || w.quoteAll {
		if y.Style = w.stringStyle(f.Key, l.style); y.Style&blockScalar != 0 {
			y.Style = yaml.DoubleQuotedStyle
		}
	}
	l.addTo(y)
	return y
}

// shortForm tags a function's argument. It returns nil where that would be read as something else.
func (w writer) shortForm(f tree.Field, argument *yaml.Node, dotted bool) *yaml.Node {
	tag, ok := ShortTag(f.Key)
	if !ok || argument.Style&yaml.TaggedStyle != 0 {
		return nil
	}
	switch parts := f.Value.Items; {
	case tag == "!GetAtt" && strings.Contains(f.Value.Text, "."):
		return nil
	case tag == "!GetAtt" && dotted && len(parts) == 2 && parts[0].Is(tree.String) && parts[1].Is(tree.String) && !strings.Contains(parts[0].Text, "."):
		text := parts[0].Text + "." + parts[1].Text
		argument = &yaml.Node{Kind: yaml.ScalarNode, Value: text, Style: w.stringStyle(text, w.document.layoutOf(f.Value.Origin).style)}
	case argument.Kind == yaml.ScalarNode && !f.Value.Is(tree.String):
		return nil
	}
	argument.Tag = tag
	argument.Style |= yaml.TaggedStyle
	return argument
}

// placeComments moves an entry's comments to where the emitter writes them
// well, which depends on what the value has become.
func placeComments(key, value *yaml.Node) {
	c := commentsOf(value)
	value.HeadComment, value.LineComment, value.FootComment = "", "", ""
	key.HeadComment = joinComments(key.HeadComment, c.head)
	key.FootComment = joinComments(c.foot, key.FootComment)
	line := strings.TrimSpace(key.LineComment + " " + c.line)
	key.LineComment = ""
	switch {
	case strings.Contains(line, "\n"), isBlock(value) && value.Tag != "":
		key.HeadComment = joinComments(key.HeadComment, line)
	case isBlock(value):
		key.LineComment = line
	default:
		value.LineComment = line
	}
}

func isBlock(y *yaml.Node) bool { return len(y.Content) > 0 && y.Style&yaml.FlowStyle == 0 }

func (w writer) styled(y *yaml.Node, l layout) *yaml.Node {
	if l.style&yaml.FlowStyle != 0 && !w.quoteAll && !slices.ContainsFunc(y.Content, needsBlock) || len(y.Content) == 0 {
		y.Style = yaml.FlowStyle
	}
	return y
}

// needsBlock finds what the emitter spoils between brackets: comments, blocks of text, an empty null.
func needsBlock(y *yaml.Node) bool {
	return commentsOf(y) != comments{} || y.Style&blockScalar != 0 ||
		y.Kind == yaml.ScalarNode && y.Style == 0 && y.Value == "" ||
		isBlock(y) && slices.ContainsFunc(y.Content, needsBlock)
}
