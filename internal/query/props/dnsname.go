package props

import (
	"regexp"
	"strconv"
	"unicode/utf8"
)

var octalEscape = regexp.MustCompile(`\\[0-3][0-7]{2}`)

// UnescapeDNS decodes a name from Route 53, which writes most punctuation as a backslash and
// three octal digits: / is \057. It keeps the escapes of a name whose bytes are not text.
func UnescapeDNS(name string) string {
	decoded := octalEscape.ReplaceAllStringFunc(name, func(escape string) string {
		code, _ := strconv.ParseUint(escape[1:], 8, 8)
		return string([]byte{byte(code)})
	})
	if !utf8.ValidString(decoded) {
		return name
	}
	return decoded
}
