// Package view shows the results of commands. Each result is made into one Model, and every format is written
// from that: its exported fields are the JSON, and its methods write the text and the Markdown.
package view

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/datalookup/datalookup/internal/diag"
)

const (
	// PlainWidth is that of output that goes to no terminal.
	PlainWidth = 80
	// leastWidth is the least in which a table still has room for its values.
	leastWidth = 60
)

// Model is the result of a command. Its exported fields are its JSON, and their comments become docs/generated/json.md.
type Model interface{ text(*table) }

// Format is a value of --format.
type Format string

// Every Model can be written as Text and as JSON.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	SARIF    Format = "sarif"
)

// Console is standard output or standard error.
type Console struct {
	io.Writer
	width int
	// live is set where colour and redrawing are welcome.
	live bool
}

// NewConsole finds out whether w is a terminal, and how wide.
func NewConsole(w io.Writer) Console {
	c := Console{Writer: w, width: PlainWidth}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		c.live = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableEscapes(f)
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			c.width = width
		}
	}
	return c
}

// Show writes a model in one of its formats.
func (c Console) Show(model Model, format Format) error {
	t := &table{console: c}
	comment, hasMarkdown := model.(interface{ markdown(*markdown) })
	check, isCheck := model.(Check)
	switch {
	case format == JSON:
		t.json(model)
	case format == SARIF && isCheck:
		t.json(check.sarif())
	case format == Markdown && hasMarkdown:
		var m markdown
		m.begin(rankHeading)
		comment.markdown(&m)
		t.verbatim(m.fitted())
	default:
		model.text(t)
	}
	if t.end(); t.err != nil {
		return t.err
	}
	return c.Print(t.out.Bytes())
}

// Print reports a failed write, so that a full disk does not pass for a result.
func (c Console) Print(text []byte) error {
	if _, err := c.Write(text); err != nil {
		return diag.Diagnostic{Code: diag.UnwritableFile, Cause: "cannot write the result: " + err.Error()}
	}
	return nil
}

// style is the number by which a terminal knows a colour or a weight.
type style string

const (
	plain   style = ""
	strong  style = "1"
	faint   style = "2"
	danger  style = "31"
	caution style = "33"
)

func (c Console) paint(s style, text string) string {
	if !c.live || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// EscapeControls spells out, in JSON, the characters that it allows raw but a terminal obeys.
func EscapeControls(text []byte) []byte {
	var out bytes.Buffer
	for _, r := range string(text) {
		if r >= utf8.RuneSelf-1 && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.Bytes()
}
