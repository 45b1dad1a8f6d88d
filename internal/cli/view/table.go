package view

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

const gap = 2

// row is a line of a table. Its texts may be anything: the table makes them printable.
type row struct {
	label, text, mark                string
	labelStyle, textStyle, markStyle style
	// across lets the text start at the left edge, and wrap between words.
	across bool
	// prose keeps the text in its column, and wraps it between words.
	prose bool
}

// table has labels on the left, marks on the right, and between them text that wraps but is never cut.
type table struct {
	console Console
	rows    []row
	// out has what has been laid out, and err the first failure to write something.
	out bytes.Buffer
	err error
}

// add appends a plain row, and returns it to be styled.
func (t *table) add(label, text string) *row {
	t.rows = append(t.rows, row{label: diag.Printable(label), text: diag.Printable(text)})
	return &t.rows[len(t.rows)-1]
}

func (t *table) paragraph(text string) *row {
	r := t.add("", text)
	r.across = true
	return r
}

func (t *table) header(label, text, mark string) {
	r := t.add(label, text)
	r.mark, r.labelStyle, r.textStyle, r.markStyle = mark, faint, faint, faint
}

// values gives each item of a list a row of its own.
func (t *table) values(label, prefix string, value *tree.Node) {
	if len(value.Elements()) == 0 {
		t.add(label, prefix+Value(value))
	}
	for _, item := range value.Elements() {
		t.add(label, prefix+Value(item))
		label = ""
	}
}

// Value returns a value as a table shows it.
func Value(value *tree.Node) string {
	switch {
	case value == nil:
		return "(no value)"
	case value.Scalar() != "":
		return value.Text
	}
	return string(value.JSON())
}

// verbatim ends the table, and adds text that is not to be wrapped. The caller makes it printable.
func (t *table) verbatim(text string) {
	t.end()
	t.out.WriteString(text)
}

// yaml adds a part of a template to paste, indented as it would be there.
func (t *table) yaml(part *tree.Node, indent string) {
	text, err := template.Marshal(part, template.YAML)
	t.err = cmp.Or(t.err, err)
	for line := range strings.Lines(string(text)) {
		t.verbatim(indent + diag.Printable(strings.TrimSuffix(line, "\n")) + "\n")
	}
}

func (t *table) json(value any) {
	text, err := json.Marshal(value, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true),
		json.WithMarshalers(json.MarshalFunc(func(n *tree.Node) ([]byte, error) { return n.JSON(), nil })))
	t.err = cmp.Or(t.err, err)
	t.verbatim(string(EscapeControls(text)) + "\n")
}

// end lays out the rows so far. Later ones get columns of their own.
func (t *table) end() {
	width := max(t.console.width, leastWidth)
	// A label or a row that is far longer than the others gets its own line, instead of pushing them all aside.
	left, widest, marks := 0, 0, 0
	for _, r := range t.rows {
		if w := ansi.StringWidth(r.label) + gap; w <= width*2/5 {
			left = max(left, w)
		}
		marks = max(marks, len(r.mark))
	}
	for _, r := range t.rows {
		if end := left + ansi.StringWidth(r.text) + gap; !r.across && end+marks <= width {
			widest = max(widest, end)
		}
	}
	for _, r := range t.rows {
		for _, line := range r.lines(t.console, left, max(widest, left), width) {
			t.out.WriteString(strings.TrimRight(line, " ") + "\n")
		}
	}
	t.rows = nil
}

func (r row) lines(c Console, left, right, width int) (lines []string) {
	add := func(column int, s style, text string) {
		last := len(lines) - 1
		if last < 0 || ansi.StringWidth(lines[last])+gap > column {
			lines, last = append(lines, ""), last+1
		}
		lines[last] += strings.Repeat(" ", column-ansi.StringWidth(lines[last])) + c.paint(s, text)
	}
	if r.across {
		for line := range strings.SplitSeq(wrapWords(r.text, width), "\n") {
			add(0, r.textStyle, strings.TrimRight(line, " "))
		}
		return lines
	}
	for line := range strings.SplitSeq(ansi.Hardwrap(r.label, width, true), "\n") {
		add(0, r.labelStyle, line)
	}
	if r.prose {
		r.text = wrapWords(r.text, width-left-1)
	}
	// A value that fits on a line stays in one piece, to be copied, even if it must start further left.
	widest := 0
	for line := range strings.SplitSeq(r.text, "\n") {
		widest = max(widest, ansi.StringWidth(line))
	}
	if spare := width - widest; spare >= gap {
		left = min(left, spare)
	}
	for line := range strings.SplitSeq(ansi.Hardwrap(r.text, width-left, true), "\n") {
		if line != "" {
			add(left, r.textStyle, line)
		}
	}
	if r.mark != "" {
		add(right, r.markStyle, r.mark)
	}
	return lines
}

// wrapWords breaks at spaces alone, since a hyphen is part of most identifiers.
func wrapWords(text string, width int) string {
	lines := []string{""}
	for _, word := range strings.SplitAfter(text, " ") {
		if last := lines[len(lines)-1]; last != "" && ansi.StringWidth(strings.TrimRight(last+word, " ")) > width {
			lines = append(lines, "")
		}
		lines[len(lines)-1] += word
	}
	return strings.Join(lines, "\n")
}
