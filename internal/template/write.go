package template

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// Write returns root, which is d.Root or a rewrite of it, as a file that Read
// turns into an equal tree. YAML keeps d's comments and styles where they still
// fit. The error is a diag.Diagnostic without a file.
func (d *Document) Write(root *tree.Node, format Format) ([]byte, error) {
	var size extent
	if err := size.add(root, 0); err != nil {
		return nil, err
	}
	var text []byte
	var err error
	switch format {
	case JSON:
		text, err = writeJSON(root)
	case YAML:
		if size.values > maxMarks {
			return nil, tooLargeForYAML()
		}
		text, err = d.writeYAML(root)
	default:
		err = problem(diag.UnwritableFile, 0, fmt.Sprintf("there is no format %q", format), "Use json or yaml.")
	}
	if len(text) > MaxBytes {
		return nil, outputTooLarge()
	}
	return text, err
}

// Marshal is Write for a tree that came from no document.
func Marshal(root *tree.Node, format Format) ([]byte, error) {
	return new(Document).Write(root, format)
}

func writeJSON(root *tree.Node) ([]byte, error) {
	text := jsontext.Value(root.JSON())
	if err := text.Indent(jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(false)); err != nil {
		return nil, problem(diag.UnwritableFile, 0, "cannot write JSON: "+err.Error(), "")
	}
	return append(text, '\n'), nil
}

// extent measures a tree before it is written, because indentation can make a
// small, deep file hundreds of times larger.
type extent struct{ values, bytes int }

func (e *extent) add(n *tree.Node, depth int) error {
	if n == nil || n.Kind == tree.Unknown {
		return problem(diag.UnwritableFile, 0, "the output holds a value that is not known", "")
	}
	if depth > tree.MaxDepth {
		return tooDeep(0)
	}
	if e.values++; e.values > tree.MaxValues {
		return problem(diag.TooLarge, 0, fmt.Sprintf("the output would hold more than %d values", tree.MaxValues), fixTooMuch)
	}
	e.bytes += 2 * (1 + depth) * (1 + strings.Count(n.Text, "\n"))
	if err := e.addText(n.Text); err != nil {
		return err
	}
	for _, item := range n.Items {
		if err := e.add(item, depth+1); err != nil {
			return err
		}
	}
	for _, f := range n.Fields {
		if err := e.addText(f.Key); err != nil {
			return err
		}
		if err := e.add(f.Value, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (e *extent) addText(text string) error {
	if e.bytes += len(text); e.bytes > MaxBytes {
		return outputTooLarge()
	}
	if !utf8.ValidString(text) {
		return problem(diag.UnwritableFile, 0, "the output holds bytes that are not valid text", "Give parameter values in UTF-8.")
	}
	return nil
}

func outputTooLarge() error {
	return problem(diag.TooLarge, 0, fmt.Sprintf("the output would be larger than %d MB", MaxBytes>>20), fixTooMuch)
}
