package view

import (
	"fmt"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
)

// markdown builds a comment for a pull request. Text from a template or from AWS goes only into
// code spans and code blocks, where it cannot become a link, a mention, an image or HTML.
type markdown struct {
	strings.Builder
	pieces []piece
}

// line writes a line of Markdown. Each text is put in a code span, in the place of a %s.
func (m *markdown) line(format string, texts ...string) {
	r := rankHeading
	if strings.HasPrefix(format, "- ") {
		r = rankWarning
	}
	m.rankedLine(r, format, texts...)
}

// rankedLine is line for one whose rank the caller knows. Otherwise an item of a list ranks as a warning.
func (m *markdown) rankedLine(r rank, format string, texts ...string) {
	m.begin(r)
	spans := make([]any, len(texts))
	for i, text := range texts {
		spans[i] = codeSpan(text)
	}
	fmt.Fprintf(m, format+"\n", spans...)
}

// codeSpan encloses text in more backticks than it has in a row.
func codeSpan(text string) string {
	text = diag.Printable(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += fence
	}
	if fence != "`" || text == "" {
		// Markdown takes one space from each end.
		text = " " + text + " "
	}
	return fence + text + fence
}

// diffBlock writes lines under the last item of a list.
func (m *markdown) diffBlock(lines []diffLine) {
	if len(lines) == 0 {
		return
	}
	m.beginDetails()
	m.WriteString("  ```diff\n")
	for _, l := range lines {
		fmt.Fprintf(m, "  %c %s\n", l.sign, diag.Printable(l.text))
	}
	m.WriteString("  ```\n")
}

// findings lists them, since a comment has no standard error.
func (m *markdown) findings(findings []finding) {
	if len(findings) > 0 {
		m.line("\n#### Findings\n")
	}
	for _, f := range findings {
		r := rankError
		if f.source.Warning {
			r = rankWarning
		}
		m.rankedLine(r, "- %s", f.source.Error())
	}
}
