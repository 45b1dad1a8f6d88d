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

// SameValue is SameMaskedValue for values that have lost no character.
func SameValue(a, b *tree.Node) bool { return SameMaskedValue(a, b) && SameMaskedValue(b, a) }

// Maskable reports whether text has a ?, or a character that GetTemplate would turn into one.
func Maskable(text string) bool {
	for i := range len(text) {
		if text[i] == '?' || text[i] > unicode.MaxASCII {
			return true
		}
	}
	return false
}

// HoldsMaskable is Maskable for the keys and the scalars of a value.
func HoldsMaskable(value *tree.Node) bool {
	return value.Any(func(n *tree.Node) bool {
		for i := range n.Fields {
			if Maskable(n.Fields[i].Key) {
				return true
			}
		}
		return Maskable(n.Text)
	})
}
