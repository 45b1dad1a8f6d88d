package cfn

import (
	"slices"
	"strings"
	"unicode"

	"github.com/datalookup/datalookup/tree"
)

// Masked returns text as GetTemplate would: each character outside ASCII has become ?.
func Masked(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return '?'
		}
		return r
	}, text)
}

// SameMaskedRune reports whether a character that was read from a deployed template could be today's.
func SameMaskedRune(held, today rune) bool {
	return held == today || held == '?' && today > unicode.MaxASCII
}

// SameMaskedText reports whether text that was read from a deployed template could be today's.
func SameMaskedText(held, today string) bool {
	return held == today || strings.Contains(held, "?") && slices.EqualFunc([]rune(held), []rune(today), SameMaskedRune)
}

// SameMaskedValue is SameMaskedText for a whole value. It also ignores the order of keys and the JSON
// type of a scalar, since GetTemplate may give numbers and booleans as strings.
func SameMaskedValue(held, today *tree.Node) bool {
	switch {
	case held == nil || today == nil:
		return held == today
	case held.IsScalar() && today.IsScalar():
		return SameMaskedText(held.Text, today.Text)
	case held.Kind != today.Kind, len(held.Fields) != len(today.Fields):
		return false
	}
	for _, f := range today.Fields {
		if !SameMaskedValue(held.Get(f.Key), f.Value) && !SameMaskedValue(held.Get(Masked(f.Key)), f.Value) {
			return false
		}
	}
	return slices.EqualFunc(held.Items, today.Items, SameMaskedValue)
}
