package template

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/datalookup/datalookup/internal/diag"
)

// ReadText returns a file as valid UTF-8 whose lines end in a line feed.
func ReadText(r io.Reader) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > MaxBytes {
		return nil, problem(diag.TooLarge, 0, fmt.Sprintf("the file is larger than %d MB", MaxBytes>>20), fixTooMuch)
	}
	text := raw
	// No byte-order mark starts with ASCII.
	if len(raw) > 0 && raw[0] >= utf8.RuneSelf {
		if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw); err != nil {
			return nil, err
		}
	}
	// The UTF-16 decoder reports damage only by writing U+FFFD, which elsewhere is an ordinary character.
	decoded := !bytes.HasSuffix(raw, text)
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if !decoded && utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
		return text, nil
	}
	for i, line := 0, 1; i < len(text); {
		char, size := utf8.DecodeRune(text[i:])
		if char == 0 || char == utf8.RuneError && (size == 1 || decoded) {
			return nil, problem(diag.UnreadableFile, line, "this line has bytes that are not valid text",
				"Save the file as UTF-8, or as UTF-16 with a byte-order mark.")
		}
		if char == '\n' {
			line++
		}
		i += size
	}
	return text, nil
}
