package tree

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// MarshalJSON makes encoding/json write the value that n holds. It fails if a part is Unknown.
func (n Node) MarshalJSON() ([]byte, error) {
	if !n.Known() {
		return nil, errors.New("a value that is not known has no JSON form")
	}
	return n.JSON(), nil
}

// UnmarshalJSON makes encoding/json read any value into n, as ParseJSON does.
func (n *Node) UnmarshalJSON(text []byte) error {
	parsed, err := ParseJSON(text)
	if err == nil {
		*n = *parsed
	}
	return err
}

// JSON returns n as compact JSON. What is absent or Unknown is written as null.
func (n *Node) JSON() []byte { return n.AppendJSON(make([]byte, 0, n.Size())) }

// AppendJSON is JSON for a caller that can guess the size, which saves a pass over n.
func (n *Node) AppendJSON(out []byte) []byte {
	switch {
	case n.Is(String):
		return appendQuoted(out, n.Text)
	case n.IsScalar():
		return append(out, n.Text...)
	case n.Is(List):
		out = append(out, '[')
		for i, item := range n.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.AppendJSON(out)
		}
		return append(out, ']')
	case n.Is(Map):
		out = append(out, '{')
		for i, f := range n.Fields {
			if i > 0 {
				out = append(out, ',')
			}
			out = f.Value.AppendJSON(append(appendQuoted(out, f.Key), ':'))
		}
		return append(out, '}')
	}
	return append(out, "null"...)
}

func appendQuoted(out []byte, text string) []byte {
	if plain(text) {
		return append(append(append(out, '"'), text...), '"')
	}
	// The only error is invalid UTF-8, which every reader has already refused.
	out, _ = jsontext.AppendQuote(out, text)
	return out
}

// plain reports whether text is ASCII that needs no escape, as nearly all of a template is.
func plain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

func quotedSize(text string) int {
	if plain(text) {
		return len(text) + len(`""`)
	}
	return len(appendQuoted(nil, text))
}

// Size returns the length of n.JSON() without building it, or 0 if n is absent.
func (n *Node) Size() int {
	switch {
	case n == nil:
		return 0
	case n.Is(String):
		return quotedSize(n.Text)
	case n.IsScalar():
		return len(n.Text)
	case !n.Is(List) && !n.Is(Map):
		return len("null")
	}
	size := len("[]") + max(len(n.Items)+len(n.Fields)-1, 0)*len(",")
	for _, item := range n.Items {
		size += item.Size()
	}
	for _, f := range n.Fields {
		size += quotedSize(f.Key) + len(":") + f.Value.Size()
	}
	return size
}
