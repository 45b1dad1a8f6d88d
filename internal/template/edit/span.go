package edit

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

type spanKind uint8

const (
	scalarSpan spanKind = iota
	listSpan
	mapSpan
	// shortFormSpan is a function written as a tag. Its one entry is the argument.
	shortFormSpan
	aliasSpan
)

// span is where and how a value is written. Its range starts at its anchor or tag, if it has one.
type span struct {
	textRange
	kind spanKind
	// content is where the value starts after its anchor and tag.
	content int
	anchor  string
	// mark is the quote or bracket that opens the value, | for a block of text, or 0.
	mark byte
	// inBrackets is set for a value inside a flow collection, as all of JSON is.
	inBrackets bool
	entries    []*entry
	// target is an alias's anchor.
	target *span
	// parent holds this value as its entry. Both are nil for the whole document.
	parent *span
	entry  *entry
}

// entry is a key of a map with its value, or an item of a list.
type entry struct {
	key   string
	merge bool
	// start is that of the key, of a block list's dash, or of the item. lead is the offset after the colon or the dash.
	start, lead int
	value       *span
}

func (s *span) add(e *entry, value *span) {
	e.value, value.parent, value.entry = value, s, e
	s.entries, s.end = append(s.entries, e), value.end
}

func (s *span) resolved() *span {
	if s.kind == aliasSpan {
		return s.target
	}
	return s
}

func (s *span) isArgument() bool { return s.parent != nil && s.parent.kind == shortFormSpan }

func (s *span) isBlockCollection() bool {
	return (s.kind == listSpan || s.kind == mapSpan) && s.mark == 0 && !s.inBrackets
}

// values returns a map's values by key, with those that a merge key brings in: all of them, or only those written in place.
func (s *span) values(followAliases bool) map[string]*span {
	if s.kind != mapSpan && s.kind != shortFormSpan {
		return nil
	}
	values := make(map[string]*span, len(s.entries))
	var sources []*span
	for _, e := range s.entries {
		switch {
		case !e.merge:
			values[e.key] = e.value
		case e.value.kind == listSpan:
			for _, item := range e.value.entries {
				sources = append(sources, item.value)
			}
		default:
			sources = append(sources, e.value)
		}
	}
	for _, source := range sources {
		for key, value := range source.resolved().values(followAliases) {
			if source.kind == aliasSpan && !followAliases {
				value = nil
			}
			if _, taken := values[key]; !taken {
				values[key] = value
			}
		}
	}
	return values
}

// each visits a span and those inside it, in the order of the file.
func (s *span) each(visit func(*span)) {
	visit(s)
	for _, e := range s.entries {
		e.value.each(visit)
	}
}

func jsonSpans(text string) (*span, error) {
	return jsonSpan(text, jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true)))
}

func jsonSpan(text string, decoder *jsontext.Decoder) (*span, error) {
	next := func() int { return len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], " \t\n,:")) }
	s := &span{inBrackets: true, content: next()}
	s.start = s.content
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		s.mark = '"'
	case '[':
		s.kind, s.mark = listSpan, '['
	case '{':
		s.kind, s.mark = mapSpan, '{'
	}
	if s.kind != scalarSpan {
		for decoder.PeekKind() != ']' && decoder.PeekKind() != '}' {
			e := &entry{start: next(), lead: next()}
			if s.kind == mapSpan {
				if token, err = decoder.ReadToken(); err != nil {
					return nil, err
				}
				keyEnd := int(decoder.InputOffset())
				e.key, e.lead = token.String(), keyEnd+strings.IndexByte(text[keyEnd:], ':')+1
			}
			value, err := jsonSpan(text, decoder)
			if err != nil {
				return nil, err
			}
			s.add(e, value)
		}
		_, err = decoder.ReadToken()
	}
	s.end = int(decoder.InputOffset())
	return s, err
}

// yamlSpans returns the span of the document, and the comments on the way to its end.
func yamlSpans(text string) (*span, []textRange, error) {
	document, err := template.WrittenYAML([]byte(text))
	if err != nil {
		return nil, nil, err
	}
	c := cursor{text: text, anchors: map[*template.Written]*span{}}
	for c.accept("%") && c.skipLine() || c.accept("---") || c.accept("...") {
		continue
	}
	top := c.value(document, false)
	return top, c.comments, nil
}

// cursor follows the parser's nodes through the text. The parser says what each value is, but not where it ends.
type cursor struct {
	text     string
	at       int
	comments []textRange
	anchors  map[*template.Written]*span
}

// skipGap passes white space and comments, and returns the offset that it reaches.
func (c *cursor) skipGap() int {
	for {
		c.at = len(c.text) - len(strings.TrimLeft(c.text[c.at:], " \t\n\u0085\u2028\u2029"))
		if !strings.HasPrefix(c.text[c.at:], "#") {
			return c.at
		}
		start := c.at
		c.skipLine()
		c.comments = append(c.comments, textRange{start, c.at})
	}
}

func (c *cursor) skipLine() bool { return c.skipTo("\n") }

// skipTo goes to the next of some characters, and reports whether there is one.
func (c *cursor) skipTo(characters string) bool {
	i := strings.IndexAny(c.text[c.at:], characters)
	if c.at += i; i < 0 {
		c.at = len(c.text)
	}
	return i >= 0
}

// accept passes a mark if it comes next. Otherwise the cursor stays where it is.
func (c *cursor) accept(mark string) bool {
	at, comments := c.at, len(c.comments)
	if strings.HasPrefix(c.text[c.skipGap():], mark) {
		c.at += len(mark)
		return true
	}
	c.at, c.comments = at, c.comments[:comments]
	return false
}

func (c *cursor) value(y *template.Written, inBrackets bool) *span {
	s := &span{anchor: y.Anchor, inBrackets: inBrackets}
	tagged, empty := y.Tagged, y.Kind == tree.String && y.Text == "" && !y.Quoted && !y.Block
	if s.start = c.at; !empty || tagged || y.Anchor != "" {
		s.start = c.skipGap()
	}
	if y.Anchor != "" {
		c.anchors[y] = s
	}
	// The anchor may come before the tag or after it. A lone ! is a tag that the parser does not report.
	anchorFirst := y.Anchor != "" && c.accept("&"+y.Anchor)
	if (tagged || y.Kind == tree.String && y.Alias == nil && !empty) && c.accept("!") {
		c.skipTo(" \t\n")
	}
	afterTag := c.at
	if y.Anchor != "" && !anchorFirst {
		c.accept("&" + y.Anchor)
	}
	if s.content = c.at; !empty {
		s.content = c.skipGap()
	}
	if y.Function == "" {
		c.content(s, y)
		return s
	}
	argument := &span{textRange: textRange{start: s.content}, content: s.content, inBrackets: inBrackets}
	c.content(argument, y)
	s.kind = shortFormSpan
	s.add(&entry{key: y.Function, start: s.start, lead: afterTag}, argument)
	return s
}

func (c *cursor) content(s *span, y *template.Written) {
	switch {
	case y.Alias != nil:
		s.kind, s.target = aliasSpan, c.anchors[y.Alias]
		c.accept("*" + y.Text)
	case y.Kind != tree.String:
		c.collection(s, y)
	case y.Quoted:
		c.quoted(s)
	case y.Block:
		s.mark = '|'
		c.skipLine()
		c.unquoted(y.Text)
	default:
		c.unquoted(y.Text)
	}
	s.end = c.at
}

func (c *cursor) collection(s *span, y *template.Written) {
	opening, closing, step := "[", "]", 1
	if s.kind = listSpan; y.Kind == tree.Map {
		s.kind, opening, closing, step = mapSpan, "{", "}", 2
	}
	// A map of one key needs no braces inside a flow list.
	flow := y.Flow
	if flow && c.accept(opening) {
		s.mark = opening[0]
	}
	for i := 0; i < len(y.Parts); i += step {
		e := &entry{start: c.skipGap()}
		switch key := y.Parts[i]; {
		case s.kind == mapSpan:
			_ = c.accept("? ") || c.accept("?\n")
			c.value(key, flow)
			c.accept(":")
			e.key, e.merge = cmp.Or(key.Alias, key).Text, key.MergeKey
		case !flow:
			c.accept("-")
		}
		e.lead = c.at
		s.add(e, c.value(y.Parts[i+step-1], flow))
		if s.mark != 0 {
			c.accept(",")
		}
	}
	if s.mark != 0 {
		c.accept(closing)
	}
}

func (c *cursor) quoted(s *span) {
	if c.at == len(c.text) {
		return
	}
	s.mark = c.text[c.at]
	for c.at++; c.at < len(c.text); c.at++ {
		switch rest := c.text[c.at:]; {
		case s.mark == '"' && rest[0] == '\\' && len(rest) > 1, s.mark == '\'' && strings.HasPrefix(rest, "''"):
			c.at++
		case rest[0] == s.mark:
			c.at++
			return
		}
	}
}

// unquoted passes a plain scalar or a block of text. Only white space differs between such a value and its spelling.
func (c *cursor) unquoted(value string) {
	for _, r := range value {
		if !unicode.IsSpace(r) {
			c.at = min(len(c.text)-len(strings.TrimLeftFunc(c.text[c.at:], unicode.IsSpace))+utf8.RuneLen(r), len(c.text))
		}
	}
}
