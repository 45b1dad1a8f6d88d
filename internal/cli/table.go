package cli

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/tree"
)

const gap = 2

// row is a line of a table. Its texts may be anything: the table makes them printable.
type row struct {
	label, text, mark                string
	labelStyle, textStyle, markStyle lipgloss.Style
	// across lets the text start at the left edge, and wrap between words.
	across bool
	// prose keeps the text in its column, and wraps it between words.
	prose bool
}

// table has labels on the left, marks on the right, and between them text that wraps but is never cut.
type table struct {
	console console
	rows    []row
}

// add appends a plain row, and returns it to be styled.
func (t *table) add(label, text string) *row {
	plain := t.console.plain
	t.rows = append(t.rows, row{label: diag.Printable(label), text: diag.Printable(text), labelStyle: plain, textStyle: plain, markStyle: plain})
	return &t.rows[len(t.rows)-1]
}

func (t *table) paragraph(text string) *row {
	r := t.add("", text)
	r.across = true
	return r
}

func (t *table) header(label, text, mark string) {
	r := t.add(label, text)
	r.mark, r.labelStyle, r.textStyle, r.markStyle = mark, t.console.faint, t.console.faint, t.console.faint
}

// values gives each item of a list a row of its own.
func (t *table) values(label, prefix string, value *tree.Node) {
	if len(value.Elements()) == 0 {
		t.add(label, prefix+show(value))
	}
	for _, item := range value.Elements() {
		t.add(label, prefix+show(item))
		label = ""
	}
}

func show(value *tree.Node) string {
	switch {
	case value == nil:
		return "(no value)"
	case value.Scalar() != "":
		return value.Text
	}
	return string(value.JSON())
}

// place adds a row for where a value goes, marked with what a change does there.
func (t *table) place(d project.Destination) {
	r := t.add("", "-> "+d.String())
	r.mark, r.markStyle = wordsFor(d).mark, t.console.caution
	if d.Effect >= catalog.Replaces {
		r.markStyle = t.console.danger
	}
}

func (t *table) print() error {
	width := max(t.console.width, leastWidth)
	// A label or a row that is far longer than the others gets its own line, instead of pushing them all aside.
	left, widest, marks := 0, 0, 0
	for _, r := range t.rows {
		if w := lipgloss.Width(r.label) + gap; w <= width*2/5 {
			left = max(left, w)
		}
		marks = max(marks, len(r.mark))
	}
	for _, r := range t.rows {
		if end := left + lipgloss.Width(r.text) + gap; !r.across && end+marks <= width {
			widest = max(widest, end)
		}
	}
	var out strings.Builder
	for _, r := range t.rows {
		for _, line := range r.lines(left, max(widest, left), width) {
			out.WriteString(strings.TrimRight(line, " ") + "\n")
		}
	}
	return t.console.print([]byte(out.String()))
}

func (r row) lines(left, right, width int) (lines []string) {
	add := func(column int, style lipgloss.Style, text string) {
		last := len(lines) - 1
		if last < 0 || lipgloss.Width(lines[last])+gap > column {
			lines, last = append(lines, ""), last+1
		}
		lines[last] += strings.Repeat(" ", column-lipgloss.Width(lines[last])) + style.Render(text)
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
	if spare := width - lipgloss.Width(r.text); spare >= gap {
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
		if last := lines[len(lines)-1]; last != "" && lipgloss.Width(strings.TrimRight(last+word, " ")) > width {
			lines = append(lines, "")
		}
		lines[len(lines)-1] += word
	}
	return strings.Join(lines, "\n")
}
