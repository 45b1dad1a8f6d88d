// Package edit changes a template in its own file, for the command adopt.
package edit

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// Editor changes a template by replacing ranges of its file, so that every other byte stays:
// comments, blank lines, quotes, anchors, line ends and the encoding.
type Editor struct {
	// The Root of Document is the template as it is written, with aliases expanded.
	*template.Document
	Name string
	// Bytes is the file as it was read.
	Bytes []byte

	encoding encoding.Encoding
	// original is the file in UTF-8, without a byte-order mark. text is the same with a
	// line feed for each line end, and is what all offsets count in.
	original, text string
	top            *span
	// spans has the place where each value of Root is written. For an alias, that is the anchor.
	spans    map[*tree.Node]*span
	comments []textRange
	style    fileStyle
	// longForms is set if no new value may have a tag.
	longForms bool
}

// New reads a file as ReadTemplate does.
func New(name string, r io.Reader) (*Editor, error) {
	var file bytes.Buffer
	text, err := template.ReadText(io.TeeReader(r, &file))
	if err != nil {
		return nil, template.InFile(name, err)
	}
	document, err := template.ReadTemplate(name, bytes.NewReader(file.Bytes()))
	if err != nil {
		return nil, err
	}
	e := &Editor{Document: document, Name: name, Bytes: file.Bytes(), encoding: encodingOf(file.Bytes()), text: string(text), spans: map[*tree.Node]*span{}}
	if e.original, err = e.encoding.NewDecoder().String(file.String()); err != nil {
		return nil, template.InFile(name, err)
	}
	if e.Format == template.JSON {
		e.top, err = jsonSpans(e.text)
	} else {
		e.top, e.comments, err = yamlSpans(e.text)
	}
	if err != nil {
		return nil, template.InFile(name, err)
	}
	e.bind(e.top, e.Root)
	e.style = e.observeStyle()
	return e, nil
}

// encodingOf returns the encoding that a file's byte-order mark names, which writes that mark again.
func encodingOf(file []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(file, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(file, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(file, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// UseLongForms is for an included file, in which CloudFormation refuses short forms.
func (e *Editor) UseLongForms() { e.longForms, e.style.short = true, false }

// Printable returns this file, or a result of Rewrite, in UTF-8. A UTF-8 file comes back as it is.
func (e *Editor) Printable(file []byte) (string, error) {
	if e.encoding == unicode.UTF8BOM {
		return string(file), nil
	}
	return e.encoding.NewDecoder().String(string(file))
}

func (e *Editor) bind(s *span, n *tree.Node) {
	s = s.resolved()
	e.spans[n] = s
	if s.kind == listSpan {
		for i, item := range n.Items {
			e.bind(s.entries[i].value, item)
		}
	}
	values := s.values(true)
	for _, f := range n.Fields {
		e.bind(values[f.Key], f.Value)
	}
}

// Offset returns where a value of Root is written. Values that an alias repeats have the same offset.
// It is false for the parts of a dotted !GetAtt, and for a value that is not from Root.
func (e *Editor) Offset(n *tree.Node) (int, bool) {
	if s := e.spans[n]; s != nil {
		return s.start, true
	}
	return 0, false
}

// Line returns the line on which the byte at an index of a string of Root is written. That byte must not be white space.
func (e *Editor) Line(n *tree.Node, index int) (int, bool) {
	s := e.spans[n]
	if s == nil {
		return 0, false
	}
	spelling := e.spelling(s, n.Text[:index+1])
	return 1 + strings.Count(e.text[:spelling[len(spelling)-1].start], "\n"), true
}

// TakesTag reports whether a value of Root could become the argument of a short form where it stands.
// YAML allows one tag on a value, so the text after !Base64 cannot.
func (e *Editor) TakesTag(n *tree.Node) bool { return e.spans[n] != nil && !e.spans[n].isArgument() }

// Rewrite returns the file with the least changes that make it read as wanted, which is built from Root.
// New text follows the file's style. The result is read again, and is an error unless it is the wanted tree.
func (e *Editor) Rewrite(wanted *tree.Node) ([]byte, error) {
	p := patcher{Editor: e, anchored: map[*span]*tree.Node{}}
	p.value(e.top, e.Root, wanted)
	file, err := e.encoding.NewEncoder().String(e.apply(p.edits))
	if err == nil {
		if again, err := template.ReadTemplate(e.Name, strings.NewReader(file)); err == nil && sameValues(again.Root, wanted) {
			return []byte(file), nil
		}
	}
	return nil, diag.Diagnostic{
		Code: diag.UnwritableFile, File: e.Name,
		Cause: "the file cannot be edited in place without changing another value",
		Fix:   "Write out the anchors and merge keys (<<) around the values that are to change, and try again.",
	}
}

// textRange is the bytes of the text from start up to end.
type textRange struct{ start, end int }

// edit puts new text, whose lines end in a line feed, in place of a range.
type edit struct {
	textRange
	text string
}

// apply makes the edits in the original, whose line ends may be longer than those that the offsets count.
func (e *Editor) apply(edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	var out strings.Builder
	rest, offset, lineEnd := e.original, 0, "\n"
	if i := strings.IndexAny(rest, "\r\n"); i >= 0 {
		lineEnd = firstCharacter(rest[i:])
	}
	advance := func(to int) string {
		from := rest
		for ; offset < to; offset++ {
			passed := firstCharacter(rest)
			if rest = rest[len(passed):]; e.text[offset] == '\n' {
				lineEnd = passed
			}
		}
		return from[:len(from)-len(rest)]
	}
	for _, change := range edits {
		out.WriteString(advance(change.start))
		out.WriteString(strings.ReplaceAll(change.text, "\n", lineEnd))
		advance(change.end)
	}
	return out.String() + rest
}

// firstCharacter returns the first byte of text, or both bytes of a CRLF.
func firstCharacter(text string) string {
	if strings.HasPrefix(text, "\r\n") {
		return text[:2]
	}
	return text[:1]
}

// sameValues is Equal, but for the order of keys, which a merge key can change.
func sameValues(a, b *tree.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Kind != b.Kind || a.Text != b.Text || len(a.Fields) != len(b.Fields) || !slices.EqualFunc(a.Items, b.Items, sameValues) {
		return false
	}
	for i, f := range a.Fields {
		other := b.Fields[i].Value
		if b.Fields[i].Key != f.Key {
			other = b.Get(f.Key)
		}
		if !sameValues(f.Value, other) {
			return false
		}
	}
	return true
}

// lineStart returns the offset of the line that holds an offset.
func (e *Editor) lineStart(offset int) int { return strings.LastIndexByte(e.text[:offset], '\n') + 1 }

// lineEnd returns the offset of that line's line feed, or the end of the text.
func (e *Editor) lineEnd(offset int) int {
	if i := strings.IndexByte(e.text[offset:], '\n'); i >= 0 {
		return offset + i
	}
	return len(e.text)
}

// margin returns the spaces and tabs that start the line that holds an offset.
func (e *Editor) margin(offset int) string {
	line := e.text[e.lineStart(offset):offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// column returns as many spaces as there are bytes before an offset on its line.
func (e *Editor) column(offset int) string { return strings.Repeat(" ", offset-e.lineStart(offset)) }

func (e *Editor) startsLine(offset int) bool {
	return e.lineStart(offset)+len(e.margin(offset)) == offset
}

func (e *Editor) onOneLine(start, end int) bool { return !strings.Contains(e.text[start:end], "\n") }
