package edit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// fileStyle is how a file is mostly written, for new text to follow.
type fileStyle struct {
	// indent is one level. listIndent is how far a block list stands in from its key, and dash starts its items.
	indent, listIndent, dash string
	// colon follows a key in brackets, comma goes between entries on one line, and padding goes inside braces.
	colon, comma, padding string
	// short is set for !Ref rather than Ref, and spreadCalls where JSON gives a function several lines.
	short, spreadCalls bool
	// quote is for text that needs one. quoteAll is set where most text has one.
	quote    byte
	quoteAll bool
}

// tally counts the ways in which one thing is written.
type tally map[string]int

func (t tally) commonest(otherwise string) string {
	if len(t) == 0 {
		return otherwise
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(t)), func(a, b string) int { return cmp.Compare(t[a], t[b]) })
}

func (e *Editor) observeStyle() fileStyle {
	indents, listIndents, dashes, colons, paddings := tally{}, tally{}, tally{}, tally{}, tally{}
	var short, long, spread, compact int
	marks := map[byte]int{}
	e.top.each(func(s *span) {
		if s.kind == scalarSpan && !s.isArgument() {
			marks[s.mark]++
		}
		if len(s.entries) == 0 {
			return
		}
		first := s.entries[0]
		if s.entry != nil && s.parent.kind == mapSpan && e.startsLine(s.entry.start) && s.kind != shortFormSpan && e.startsLine(first.start) {
			if deeper, ok := strings.CutPrefix(e.margin(first.start), e.margin(s.entry.start)); ok && s.kind == mapSpan {
				indents[deeper]++
			} else if ok && s.isBlockCollection() {
				listIndents[deeper]++
			}
		}
		call := len(s.entries) == 1 && (first.key == "Ref" || first.key == "Fn::GetAtt" || first.key == "Fn::Sub" || first.key == "Fn::ImportValue")
		gap := e.text[first.lead:first.value.start]
		switch {
		case s.kind == shortFormSpan:
			short++
		case s.kind == listSpan && s.isBlockCollection() && gap != "" && strings.Trim(gap, " ") == "":
			dashes["-"+gap]++
		case call && first.key != "Fn::ImportValue":
			long++
		}
		if s.mark != '{' {
			return
		}
		if e.Format == template.JSON && e.onOneLine(first.start, first.value.start) {
			colons[e.text[strings.LastIndexByte(e.text[:first.lead], '"')+1:first.value.start]]++
		}
		if inside := e.text[s.content+1 : first.start]; strings.Trim(inside, " ") == "" {
			paddings[inside]++
			if call {
				compact++
			}
		} else if call {
			spread++
		}
	})
	style := fileStyle{
		indent: indents.commonest("  "), dash: dashes.commonest("- "), colon: colons.commonest(": "), comma: ", ", padding: paddings.commonest(""),
		short: e.Format == template.YAML && 2*short >= long, spreadCalls: spread > compact,
		quote: '"', quoteAll: marks['"']+marks['\''] > 2*marks[0],
	}
	style.listIndent = listIndents.commonest(style.indent)
	if style.colon == ":" {
		style.comma = ","
	}
	if marks['\''] > marks['"'] {
		style.quote = '\''
	}
	return style
}

// callOf returns the tag and the argument of a function, or no tag if n is none.
func callOf(n *tree.Node) (string, *tree.Node) {
	if len(n.Fields) == 1 {
		if tag, ok := template.ShortTag(n.Fields[0].Key); ok {
			return tag, n.Fields[0].Value
		}
	}
	return "", nil
}

// shortForm returns a function as a tag and its argument on one line, if the file is written so and YAML allows it.
func (e *Editor) shortForm(n *tree.Node, inBrackets bool) (string, bool) {
	tag, argument := callOf(n)
	switch {
	case tag == "" || !e.style.short:
		return "", false
	case tag == "!GetAtt" && len(argument.Items) == 2 && argument.Items[0].Is(tree.String) && argument.Items[1].Is(tree.String):
		return tag + " " + e.yamlText(argument.Items[0].Text+"."+argument.Items[1].Text, inBrackets, false), true
	case argument.Is(tree.String) && (tag != "!GetAtt" || !strings.Contains(argument.Text, ".")):
		return tag + " " + cmp.Or(e.asWritten(argument, inBrackets), e.yamlText(argument.Text, inBrackets, false)), true
	case argument.Is(tree.List):
		return tag + " " + e.flow(argument, "", false, false), true
	}
	return "", false
}

// fitsLine reports whether block YAML has a value on the line of its key.
func (e *Editor) fitsLine(n *tree.Node) bool {
	_, short := e.shortForm(n, false)
	return short || len(n.Fields)+len(n.Items) == 0
}

// line writes a value that fitsLine.
func (e *Editor) line(n *tree.Node) string {
	if text, ok := e.shortForm(n, false); ok {
		return text
	}
	return e.leaf(n, false)
}

func (e *Editor) indentOf(n *tree.Node) string {
	if n.Is(tree.List) {
		return e.style.listIndent
	}
	return e.style.indent
}

// block writes a list or a map as block YAML. Each line but the first starts with column.
func (e *Editor) block(n *tree.Node, column string) string {
	kind, entries := entriesOf(n)
	lines := make([]string, len(entries))
	for i, f := range entries {
		lines[i] = e.blockEntry(kind, f, column)
	}
	return strings.Join(lines, "\n"+column)
}

func (e *Editor) blockEntry(kind spanKind, f tree.Field, column string) string {
	switch fits := e.fitsLine(f.Value); {
	case kind == listSpan && fits:
		return e.style.dash + e.line(f.Value)
	case kind == listSpan:
		return e.style.dash + e.block(f.Value, column+strings.Repeat(" ", len(e.style.dash)))
	case fits:
		return e.yamlText(f.Key, false, false) + ": " + e.line(f.Value)
	case f.Key == "Fn::GetAtt":
		return f.Key + ": " + e.flow(f.Value, "", false, true)
	}
	column += e.indentOf(f.Value)
	return e.yamlText(f.Key, false, false) + ":\n" + column + e.block(f.Value, column)
}

func entriesOf(n *tree.Node) (spanKind, []tree.Field) {
	if n.Is(tree.Map) {
		return mapSpan, n.Fields
	}
	entries := make([]tree.Field, len(n.Items))
	for i, item := range n.Items {
		entries[i].Value = item
	}
	return listSpan, entries
}

// flow writes a value in brackets: on one line, or spread with a line for each entry under a line that starts with margin.
func (e *Editor) flow(n *tree.Node, margin string, spread, mayTag bool) string {
	if text, ok := e.shortForm(n, true); ok && mayTag {
		return text
	}
	kind, entries := entriesOf(n)
	if len(entries) == 0 {
		return e.leaf(n, true)
	}
	if tag, _ := callOf(n); tag != "" && !e.style.spreadCalls {
		spread = false
	}
	opening, closing, first, between, last := "[", "]", "", e.style.comma, ""
	if kind == mapSpan {
		opening, closing, first, last = "{", "}", e.style.padding, e.style.padding
	}
	if spread {
		first, last = "\n"+margin+e.style.indent, "\n"+margin
		between = "," + first
	}
	parts := make([]string, len(entries))
	for i, f := range entries {
		parts[i] = e.flowEntry(kind, f, margin+e.style.indent, spread)
	}
	return opening + first + strings.Join(parts, between) + last + closing
}

func (e *Editor) flowEntry(kind spanKind, f tree.Field, margin string, spread bool) string {
	value := e.flow(f.Value, margin, spread, true)
	switch {
	case kind == listSpan:
		return value
	case e.Format == template.JSON:
		return string(tree.NewString(f.Key).JSON()) + e.style.colon + value
	}
	return e.yamlText(f.Key, true, false) + ": " + value
}

// leaf writes a scalar or an empty collection.
func (e *Editor) leaf(n *tree.Node, inBrackets bool) string {
	switch written := e.asWritten(n, inBrackets); {
	case written != "":
		return written
	case e.Format == template.YAML && n.Is(tree.String):
		return e.yamlText(n.Text, inBrackets, e.style.quoteAll)
	}
	return string(n.JSON())
}

// asWritten returns the spelling of a string that moves within the file, or "" if it is new or would not fit its new place.
func (e *Editor) asWritten(n *tree.Node, inBrackets bool) string {
	s := e.spans[n]
	if s == nil || !n.Is(tree.String) || s.mark == '|' || !e.onOneLine(s.content, s.end) || s.mark == 0 && !template.CanBePlain(n.Text, inBrackets) {
		return ""
	}
	return e.text[s.content:s.end]
}

// yamlText writes text on one line, so that every YAML reader takes it for that text.
func (e *Editor) yamlText(text string, inBrackets, quote bool) string {
	if !quote && template.CanBePlain(text, inBrackets) {
		return text
	}
	return template.Quote(text, e.style.quote)
}
