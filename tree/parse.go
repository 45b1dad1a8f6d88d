package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/go-json-experiment/json/jsontext"
)

// Limits on one tree. A template of 1 MB, CloudFormation's largest, stays well within MaxValues.
const (
	MaxDepth  = 500
	MaxValues = 600_000
)

const (
	fixSyntax  = "Check the commas, quotes and brackets on this line and the one before."
	fixComment = "JSON has no comments: remove this one, or write YAML."
)

// ParseJSON reads one JSON value, in which no object may repeat a key. Its error has a code, a line and a fix.
func ParseJSON(text []byte) (*Node, error) {
	p := parser{text: text}
	return p.parse()
}

// ParseJSONWithRepeats is ParseJSON, but takes a repeated key as CloudFormation does: the last value wins.
func ParseJSONWithRepeats(text []byte) (*Node, []Repeat, error) {
	root, err := ParseJSON(text)
	if !diag.Is(err, diag.RepeatedKey) {
		return root, nil, err
	}
	p := parser{text: text, allowRepeats: true}
	root, err = p.parse()
	return root, p.repeats, err
}

func (p *parser) parse() (*Node, error) {
	text := p.text
	p.decoder, p.line = jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(p.allowRepeats)), 1
	p.source = string(text)
	p.oneLine = bytes.IndexByte(text, '\n') < 0
	root, err := p.value(0)
	if err != nil {
		return nil, p.explain(err)
	}
	if _, err := p.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		rest := bytes.TrimLeft(text[p.counted:], " \t\r\n")
		line := p.originAt(int64(len(text) - len(rest))).Line
		return nil, diag.Diagnostic{Code: diag.Syntax, Line: int(line), Cause: "more text follows the end of the JSON value", Fix: fixAt(rest)}
	}
	return root, nil
}

type parser struct {
	text []byte
	// source is a copy of text, of which most strings in the tree are parts.
	source  string
	decoder *jsontext.Decoder
	values  int
	line    int32
	counted int64 // the offset up to which line is counted
	// oneLine is set for a text without line breaks, as CloudFormation sends a macro.
	oneLine bool

	allowRepeats bool
	repeats      []Repeat

	// openItems and openFields gather the children of every unfinished value, so that each gets a slice of its exact size.
	openItems  []*Node
	openFields []Field
	// spare is the rest of a batch of nodes, which is cheaper to allocate than its members.
	spare []Node
}

func (p *parser) newNode() *Node {
	if len(p.spare) == 0 {
		// With Go's own header, 256 would spill into the next size of block.
		p.spare = make([]Node, min(p.values, 255))
	}
	n := &p.spare[0]
	p.spare = p.spare[1:]
	return n
}

// take removes and returns a copy of what lies beyond start.
func take[T any](open *[]T, start int) []T {
	taken := append([]T(nil), (*open)[start:]...)
	*open = (*open)[:start]
	return taken
}

func (p *parser) originAt(offset int64) Origin {
	if offset = min(offset, int64(len(p.text))); offset > p.counted {
		if !p.oneLine {
			p.line += int32(bytes.Count(p.text[p.counted:offset], []byte("\n")))
		}
		p.counted = offset
	}
	return Origin{Line: p.line}
}

func (p *parser) next() (jsontext.Token, Origin, error) {
	token, err := p.decoder.ReadToken()
	return token, p.originAt(p.decoder.InputOffset()), err
}

// stringOf returns the string that was just read. One without escapes needs no memory of its own.
func (p *parser) stringOf(token jsontext.Token) string {
	end := int(p.decoder.InputOffset()) - 1
	for i := end - 1; p.source[i] != '\\'; i-- {
		if p.source[i] == '"' && (i == 0 || p.source[i-1] != '\\') {
			return p.source[i+1 : end]
		}
	}
	return token.String()
}

func (p *parser) value(depth int) (*Node, error) {
	token, origin, err := p.next()
	if err != nil {
		return nil, err
	}
	if p.values++; p.values > MaxValues {
		return nil, p.tooLarge(fmt.Sprintf("there are more than %d values", MaxValues), "Split the file into smaller ones.")
	}
	if depth > MaxDepth {
		return nil, p.tooLarge(fmt.Sprintf("values are nested more than %d deep", MaxDepth), "Flatten the structure.")
	}
	n := p.newNode()
	n.Origin = origin
	switch token.Kind() {
	case '"':
		n.Kind, n.Text = String, p.stringOf(token)
	case '0':
		n.Kind, n.Text = Number, token.String()
	case 't', 'f':
		n.Kind, n.Text = Bool, token.String()
	case '[':
		n.Kind = List
		err = p.items(n, depth+1)
	case '{':
		n.Kind = Map
		err = p.fields(n, depth+1)
	}
	return n, err
}

func (p *parser) items(n *Node, depth int) error {
	start := len(p.openItems)
	for p.decoder.PeekKind() != ']' {
		item, err := p.value(depth)
		if err != nil {
			return err
		}
		p.openItems = append(p.openItems, item)
	}
	n.Items = take(&p.openItems, start)
	_, _, err := p.next()
	return err
}

func (p *parser) fields(n *Node, depth int) error {
	start := len(p.openFields)
	for {
		token, origin, err := p.next()
		if err != nil || token.Kind() == '}' {
			n.Fields = take(&p.openFields, start)
			if p.allowRepeats {
				var repeats []Repeat
				n.Fields, repeats = LastWins(n.Fields)
				p.repeats = append(p.repeats, repeats...)
			}
			return err
		}
		field := Field{Key: p.stringOf(token), Origin: origin}
		if field.Value, err = p.value(depth); err != nil {
			return err
		}
		p.openFields = append(p.openFields, field)
	}
}

func (p *parser) tooLarge(cause, fix string) diag.Diagnostic {
	return diag.Diagnostic{Code: diag.TooLarge, Line: int(p.line), Cause: cause, Fix: fix}
}

func (p *parser) explain(err error) diag.Diagnostic {
	out := diag.Diagnostic{Code: diag.Syntax, Cause: err.Error(), Fix: fixSyntax}
	if errors.As(err, &out) {
		return out
	}
	var syntax *jsontext.SyntacticError
	if errors.As(err, &syntax) && syntax.Err != nil {
		p.originAt(syntax.ByteOffset)
		out.Cause, out.Fix = syntax.Err.Error(), fixAt(p.text[min(int(syntax.ByteOffset), len(p.text)):])
	}
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		out.Code, out.Fix = diag.RepeatedKey, "Remove or rename one of the two."
		out.Cause = fmt.Sprintf("duplicate key %q", syntax.JSONPointer.LastToken())
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		out.Cause = "the JSON ends too soon"
	}
	out.Line = int(p.line)
	return out
}

// fixAt returns the advice for a mistake at the start of rest.
func fixAt(rest []byte) string {
	if bytes.HasPrefix(rest, []byte("/")) || bytes.HasPrefix(rest, []byte("#")) {
		return fixComment
	}
	return fixSyntax
}
