package edit

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// string edits the words of a string that differ, so that its quotes, escapes and line breaks stay.
// The string may also become the text of an Fn::Sub. It reports false if the value must be written anew.
func (p *patcher) string(s *span, old, wanted *tree.Node) bool {
	text := wanted
	if sub := wanted.Get("Fn::Sub"); len(wanted.Fields) == 1 && sub != nil {
		text = sub
	}
	if !old.Is(tree.String) || !text.Is(tree.String) {
		return false
	}
	if s.mark == 0 && p.onOneLine(s.content, s.end) && !template.CanBePlain(text.Text, s.inBrackets) && (s.inBrackets || !onlyAddsVariables(old.Text, text.Text)) {
		return false
	}
	switch {
	case text == wanted:
	case p.Format == template.JSON:
		p.edit(s.start, s.start, "{"+p.style.padding+`"Fn::Sub"`+p.style.colon)
		defer p.edit(s.end, s.end, p.style.padding+"}")
	case p.longForms, s.isArgument(), strings.Contains(p.text[s.start:s.content], "!"), !p.style.short && s.mark != '|':
		return false
	default:
		p.edit(s.content, s.content, "!Sub ")
	}
	return p.words(s, old.Text, text.Text)
}

// onlyAddsVariables reports whether all that a text gains is like ${Name.Attribute}, which needs no quotes outside brackets.
func onlyAddsVariables(old, text string) bool {
	return strings.Contains(text, "${") && !strings.ContainsFunc(text, func(r rune) bool {
		return !strings.ContainsRune(old+"${}.", r) && (r > unicode.MaxASCII || !unicode.In(r, unicode.Letter, unicode.Digit))
	})
}

// words replaces what differs in each word. It needs the white space of both texts to be the same.
func (p *patcher) words(s *span, old, text string) bool {
	spelling := p.spelling(s, old)
	gaps := func(text string) []string {
		return strings.FieldsFunc("x"+text+"x", func(r rune) bool { return !unicode.IsSpace(r) })
	}
	oldWords, newWords := strings.Fields(old), strings.Fields(text)
	if len(oldWords) != len(newWords) || !slices.Equal(gaps(old), gaps(text)) {
		return false
	}
	for i, word := range oldWords {
		was, now := []rune(word), []rune(newWords[i])
		places := spelling[:len(was)]
		if spelling = spelling[len(was):]; word == newWords[i] {
			continue
		}
		// One character of the old word is always replaced, so that the edit has a place.
		for len(was) > 1 && len(now) > 0 && was[0] == now[0] {
			was, now, places = was[1:], now[1:], places[1:]
		}
		for len(was) > 1 && len(now) > 0 && was[len(was)-1] == now[len(now)-1] {
			was, now = was[:len(was)-1], now[:len(now)-1]
		}
		p.edit(places[0].start, places[len(was)-1].end, escaped(string(now), s.mark))
	}
	return true
}

func escaped(text string, quote byte) string {
	switch quote {
	case '"':
		quoted := tree.NewString(text).JSON()
		return string(quoted[1 : len(quoted)-1])
	case '\'':
		return strings.ReplaceAll(text, "'", "''")
	}
	return text
}

// spelling returns where each character of a string is written, leaving out white space.
func (e *Editor) spelling(s *span, value string) (places []textRange) {
	at := s.content
	switch s.mark {
	case '|':
		at = e.lineEnd(at)
	case '"', '\'':
		at++
	}
	for _, r := range strings.Join(strings.Fields(value), "") {
		size, space := 0, true
		for ; space && at < s.end; at += size {
			size, space = nextSpelled(e.text[at:s.end], s.mark, r)
		}
		places = append(places, textRange{at - size, at})
	}
	return places
}

// nextSpelled returns the length of the character or escape that starts text, and whether it stands for white space or nothing.
func nextSpelled(text string, quote byte, expected rune) (size int, space bool) {
	if quote == '\'' && strings.HasPrefix(text, "''") {
		return 2, false
	}
	if quote != '"' || text[0] != '\\' || len(text) < 2 {
		r, size := utf8.DecodeRuneInString(text)
		return size, unicode.IsSpace(r)
	}
	hexDigits := map[byte]int{'x': 2, 'u': 4, 'U': 8}[text[1]]
	if hexDigits == 0 || len(text) < 2+hexDigits {
		return 2, strings.IndexByte("tnvfrN_LP \t\n", text[1]) >= 0
	}
	code, _ := strconv.ParseInt(text[2:2+hexDigits], 16, 32) // the parser has accepted the escape
	if space = unicode.IsSpace(rune(code)); !space && hexDigits == 4 && expected > 0xFFFF {
		return len(`\ud83d\ude00`), false
	}
	return 2 + hexDigits, space
}
