package query

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// expressionText returns a JMESPath expression with its looked-up pieces escaped, or "" if one of them cannot be.
//
// With a tag of O'Brien, Owner == '${Vpc.Tags.Owner}' becomes Owner == 'O\'Brien'.
func (p *parser) expressionText(f tree.Field, label string) string {
	if p.text(f) == "" || !slices.ContainsFunc(f.Value.Pieces(), isLookedUp) {
		return f.Value.Scalar()
	}
	text, ok := escapedExpression(f.Value.Pieces())
	if !ok {
		p.unsafe(f.Origin, "Write the expression yourself, with the value in single quotes, as in Name == '${Vpc.Tags.Name}'.",
			"looked-up text would act as a part of the expression in %s", label)
	}
	return text
}

func escapedExpression(pieces []tree.Piece) (_ string, ok bool) {
	var w expressionWriter
	for _, piece := range pieces {
		if !piece.Data {
			w.write(piece.Text)
		} else if text, ok := w.escaped(piece.Text); ok {
			w.write(text)
		} else {
			return "", false
		}
	}
	return w.text.String(), true
}

// inPatterns reports whether looked-up text is a part of one of an expression's Patterns. If it is, other text changes them.
func inPatterns(pieces []tree.Piece, e *props.Expression) bool {
	if len(e.Patterns) == 0 || !slices.ContainsFunc(pieces, isLookedUp) {
		return false
	}
	pieces = slices.Clone(pieces)
	for i, piece := range pieces {
		// The other text must be able to stand wherever this one can.
		switch {
		case !piece.Data:
		case piece.Text == "1":
			pieces[i].Text = "2"
		case json.Valid([]byte(piece.Text)), onlyDigits.MatchString(piece.Text):
			pieces[i].Text = "1"
		default:
			pieces[i].Text += "x"
		}
	}
	source, _ := escapedExpression(pieces)
	other, err := props.Compile(source)
	return err != nil || !slices.Equal(other.Patterns, e.Patterns)
}

// expressionWriter knows which quotes are open at the end of the text so far.
type expressionWriter struct {
	text strings.Builder
	// quote is ' for a raw string, " for a name, ` for a JSON literal, or 0.
	quote byte
	// inJSONString is set between the double quotes inside a JSON literal.
	inJSONString bool
	// afterBackslash is set if the next character will be escaped.
	afterBackslash bool
	// opened is the position of the open quote.
	opened int
}

func (w *expressionWriter) write(text string) {
	for i := range len(text) {
		switch c := text[i]; {
		case w.afterBackslash:
			w.afterBackslash = false
		case w.quote == 0 && strings.IndexByte("'\"`", c) >= 0:
			w.quote, w.opened = c, w.text.Len()+i
		case w.quote == 0:
		case c == '\\':
			w.afterBackslash = true
		case c == w.quote:
			w.quote, w.inJSONString = 0, false
		case c == '"' && w.quote == '`':
			w.inJSONString = !w.inJSONString
		}
	}
	w.text.WriteString(text)
}

var (
	bareName = regexp.MustCompile(`^\w+$`)
	// afterDot and inBrackets match the text before a key and before an index.
	afterDot   = regexp.MustCompile(`\.\s*\w*$`)
	inBrackets = regexp.MustCompile(`\[\s*-?\d*(:-?\d*)*$`)
)

// escaped returns how looked-up text must be written here to stand only for itself. Outside
// of a string, it may be one whole JSON value, an index, or a key of an object that the author named.
func (w *expressionWriter) escaped(text string) (string, bool) {
	switch before := w.text.String(); {
	case w.afterBackslash:
		return "", false
	case w.quote == '\'':
		return strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text), true
	case w.quote == '"':
		return jsonEscaped(text), afterDot.MatchString(before[:w.opened])
	case w.inJSONString:
		return strings.ReplaceAll(jsonEscaped(text), "`", `\u0060`), true
	case w.quote == '`':
		return strings.ReplaceAll(text, "`", `\u0060`), json.Valid([]byte(text)) || onlyDigits.MatchString(text)
	default:
		return text, afterDot.MatchString(before) && bareName.MatchString(text) || inBrackets.MatchString(before) && onlyDigits.MatchString(text)
	}
}

func jsonEscaped(text string) string {
	quoted := tree.NewString(text).JSON()
	return string(quoted[1 : len(quoted)-1])
}
