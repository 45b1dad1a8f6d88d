// Package masked compares with what GetTemplate returns, in which each character outside
// ASCII has become ?, and numbers and booleans may have become strings.
package masked

import (
	"slices"
	"strings"
	"unicode"

	"github.com/datalookup/datalookup/tree"
)

// Text returns text as GetTemplate would.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return '?'
		}
		return r
	}, text)
}

// SameRune reports whether a character that was read from a deployed template could be today's.
func SameRune(held, today rune) bool { return held == today || held == '?' && today > unicode.MaxASCII }

// SameText reports whether text that was read from a deployed template could be today's.
func SameText(held, today string) bool {
	return held == today || strings.Contains(held, "?") && slices.EqualFunc([]rune(held), []rune(today), SameRune)
}

// SameValue is SameText for a whole value. It also ignores the order of keys and the JSON type of a scalar.
func SameValue(held, today *tree.Node) bool {
	switch {
	case held == nil || today == nil:
		return held == today
	case held.IsScalar() && today.IsScalar():
		return SameText(held.Text, today.Text)
	case held.Kind != today.Kind, len(held.Fields) != len(today.Fields):
		return false
	}
	for _, f := range today.Fields {
		if !SameValue(held.Get(f.Key), f.Value) && !SameValue(held.Get(Text(f.Key)), f.Value) {
			return false
		}
	}
	return slices.EqualFunc(held.Items, today.Items, SameValue)
}
