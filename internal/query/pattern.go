package query

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	// Route 53 writes most punctuation in a name as a backslash and three octal digits: / is \057.
	octalEscape = regexp.MustCompile(`\\[0-3][0-7]{2}`)
	// likePart is a wildcard, or the text between two.
	likePart = regexp.MustCompile(`[*?]|[^*?]+`)
)

// dnsName returns the form in which two DNS names are compared.
func dnsName(name string) string { return strings.ToLower(unescaped(strings.TrimSuffix(name, "."))) }

// unescaped keeps the escapes of a name whose bytes are not text.
func unescaped(name string) string {
	decoded := octalEscape.ReplaceAllStringFunc(name, func(escape string) string {
		code, _ := strconv.ParseUint(escape[1:], 8, 8)
		return string([]byte{byte(code)})
	})
	if !utf8.ValidString(decoded) {
		return name
	}
	return decoded
}

// likePattern returns the regular expression for a Like. In a DNS name, \052 is a literal * and no wildcard.
func likePattern(like string, dns bool) string {
	if dns {
		like = strings.TrimSuffix(like, ".")
	}
	return `(?s)^` + likePart.ReplaceAllStringFunc(like, func(part string) string {
		switch {
		case part == "*":
			return ".*"
		case part == "?":
			return "."
		case dns:
			part = unescaped(part)
		}
		return regexp.QuoteMeta(part)
	}) + `$`
}
