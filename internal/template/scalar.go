package template

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/datalookup/datalookup/tree"
)

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// unquoted returns the kind and text of an unquoted YAML scalar. What JSON
// could hold as a number only by respelling it (0123, 0x1F, 1_000) stays text.
func unquoted(spelling string) (tree.Kind, string) {
	switch spelling {
	case "", "~", "null", "Null", "NULL":
		return tree.Null, ""
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return tree.Bool, "true"
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return tree.Bool, "false"
	}
	// In YAML 1.1 an exponent needs a point and a sign, so a hash such as 12e45 is text.
	mantissa, exponent, scientific := strings.Cut(strings.ToLower(spelling), "e")
	if isJSONNumber(spelling) && (!scientific || strings.Contains(mantissa, ".") && strings.ContainsAny(exponent, "+-")) {
		return tree.Number, spelling
	}
	return tree.String, spelling
}

func isJSONNumber(text string) bool {
	return strings.Trim(text, digits+"+-.eE") == "" && jsontext.Value(text).IsValid()
}

// needsQuotes reports whether some YAML reader, of version 1.1 or 1.2, could
// take this text for something else: a number in any base, a date, a boolean.
func needsQuotes(text string) bool {
	switch strings.ToLower(text) {
	case "", "~", "null", "true", "false", "yes", "no", "on", "off", "y", "n", "=", "<<", ".inf", "+.inf", "-.inf", ".nan":
		return true
	}
	return strings.ContainsAny(text[:1], digits+"+-.") && strings.Trim(text, digits+"abcdefABCDEFoOxXtTZ_:.+- ") == ""
}

// CanBePlain is true only of text that surely needs no quotes.
func CanBePlain(text string, inBrackets bool) bool {
	allowed := letters + digits + "_-./:@+=*() "
	if !inBrackets {
		allowed += "${}"
	}
	kind, _ := unquoted(text)
	return kind == tree.String && !needsQuotes(text) && strings.Trim(text, allowed) == "" && strings.ContainsAny(text[:1], letters+digits+"_/$") &&
		!strings.Contains(text+" ", ": ") && !strings.HasSuffix(text, " ")
}
