package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/lipgloss"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/term"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

const (
	// plainWidth is that of output that goes to no terminal.
	plainWidth = 80
	// leastWidth is the least in which a table still has room for its values.
	leastWidth = 60
)

// console is standard output or standard error.
type console struct {
	io.Writer
	width int
	// live is set where colour and redrawing are welcome.
	live bool

	plain, strong, faint, danger, caution lipgloss.Style
}

func newConsole(w io.Writer) console {
	c := console{Writer: w, width: plainWidth}
	renderer := lipgloss.NewRenderer(w)
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		c.live = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			c.width = width
		}
	}
	c.plain = renderer.NewStyle()
	c.strong, c.faint, c.danger, c.caution = c.plain, c.plain, c.plain, c.plain
	if c.live {
		c.strong, c.faint = c.plain.Bold(true), c.plain.Faint(true)
		c.danger, c.caution = c.plain.Foreground(lipgloss.Color("1")), c.plain.Foreground(lipgloss.Color("3"))
	}
	return c
}

// report prints findings, and returns the exit that they call for, if any.
func (a *app) report(findings diag.List) error {
	for _, finding := range foldOmissions(findings) {
		line := finding.Error()
		if finding.File == "" {
			line = "datalookup: " + line
		}
		style := a.stderr.plain
		if finding.Warning {
			style = a.stderr.caution
		}
		if a.stderr.live {
			// A terminal would break the line inside a word. Elsewhere a finding stays one line, for tools.
			line = strings.ReplaceAll(wrapWords(line, a.stderr.width-gap), " \n", "\n  ")
		}
		for part := range strings.SplitSeq(line, "\n") {
			fmt.Fprintln(a.stderr, style.Render(part))
		}
	}
	if findings.Failed() {
		return exit(exitFailed)
	}
	return nil
}

func (a *app) warn(finding diag.Diagnostic) {
	finding.Warning = true
	_ = a.report(diag.List{finding}) // a warning calls for no exit
}

// findingJSON is a finding in --json output.
type findingJSON struct {
	Severity, File string
	Line           int
	Subject        string
	Cause, Fix     string
	Code           diag.Code
}

func findingsJSON(findings diag.List) []findingJSON {
	out := make([]findingJSON, len(findings))
	for i, d := range findings {
		out[i] = findingJSON{"error", d.File, d.Line, d.Subject, d.Cause, d.Fix, d.Code}
		if d.Warning {
			out[i].Severity = "warning"
		}
	}
	return out
}

// printJSON writes a result for scripts.
func (c console) printJSON(result any) error {
	text, err := json.Marshal(result, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true),
		json.WithMarshalers(json.MarshalFunc(func(n *tree.Node) ([]byte, error) { return n.JSON(), nil })))
	if err != nil {
		return err
	}
	return c.print(escapeControls(append(text, '\n')))
}

// escapeControls spells out, in JSON, the characters that it allows raw but a terminal obeys.
func escapeControls(text []byte) []byte {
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

// print reports a failed write, so that a full disk does not pass for a result.
func (c console) print(text []byte) error {
	if _, err := c.Write(text); err != nil {
		return diag.Diagnostic{Code: diag.UnwritableFile, Cause: "cannot write the result: " + err.Error()}
	}
	return nil
}
