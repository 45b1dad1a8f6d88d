package props

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/datalookup/datalookup/tree"
)

// function is one that DataLookup adds to JMESPath. Its error follows its name in a message,
// and never quotes an argument, since that may be an SSM parameter's value.
type function struct {
	name       string
	parameters []string
	call       func(r *run, arguments []any) (any, error)
}

func addedFunctions() []function {
	return []function{
		{"distinct", []string{"list"}, distinct},
		{"from_json", []string{"text"}, onText(fromJSON)},
		{"from_base64", []string{"text"}, onText(fromBase64)},
		{"to_base64", []string{"text"}, onText(toBase64)},
		{"sha256", []string{"text"}, onText(sha256Of)},
		{regexReplace, []string{"text", "pattern", "replacement"}, replaceMatches},
		{"cidr_subnet", []string{"prefix", "newbits", "n"}, cidrSubnet},
		{"cidr_host", []string{"prefix", "n"}, cidrHost},
		{"cidr_contains", []string{"prefix", "other"}, cidrContains},
	}
}

// AddedFunctions returns the names of the functions that JMESPath itself lacks.
func AddedFunctions() (names []string) {
	for _, f := range addedFunctions() {
		names = append(names, f.name)
	}
	return names
}

func addedFunction(name string) (_ function, found bool) {
	for _, f := range addedFunctions() {
		if f.name == name {
			return f, true
		}
	}
	return function{}, false
}

func (r *run) callAdded(f function, arguments []any) (any, error) {
	if err := r.measure(arguments[0]); err != nil {
		return nil, fmt.Errorf("%s() cannot take a value larger than %d MB", f.name, maxResultBytes>>20)
	}
	result, err := f.call(r, arguments)
	if err != nil {
		return nil, fmt.Errorf("%s() %w", f.name, err)
	}
	if r.measure(result) != nil {
		return nil, fmt.Errorf("%s() %w", f.name, resultTooLarge())
	}
	return result, nil
}

func resultTooLarge() error { return fmt.Errorf("makes a value larger than %d MB", maxResultBytes>>20) }

func wrongArgument(wanted string, given any) error {
	kind := "an expression"
	switch given.(type) {
	case nil:
		kind = "an absent value"
	case bool:
		kind = "a boolean"
	case float64:
		kind = "a number"
	case string:
		kind = "text"
	case []any:
		kind = "a list"
	case map[string]any:
		kind = "an object"
	}
	return fmt.Errorf("needs %s, but was given %s", wanted, kind)
}

func onText(call func(*run, string) (any, error)) func(*run, []any) (any, error) {
	return func(r *run, arguments []any) (any, error) {
		text, ok := arguments[0].(string)
		if !ok {
			return nil, wrongArgument("text", arguments[0])
		}
		return call(r, text)
	}
}

func distinct(_ *run, arguments []any) (any, error) {
	items, ok := arguments[0].([]any)
	if !ok {
		return nil, wrongArgument("a list", arguments[0])
	}
	first, seen := []any{}, make(map[string]bool, len(items))
	for _, item := range items {
		// Marshal sorts keys, so equal objects give one text.
		text, err := json.Marshal(item)
		if err != nil {
			return nil, errors.New("was given an item that is no JSON value")
		}
		if !seen[string(text)] {
			seen[string(text)], first = true, append(first, item)
		}
	}
	return first, nil
}

func fromJSON(r *run, text string) (any, error) {
	// A file that was saved on Windows may bring its byte order mark along.
	parsed, err := tree.ParseJSON([]byte(strings.TrimPrefix(text, "\ufeff")))
	if err != nil {
		return nil, errors.New("was given text that is not JSON, repeats a key, or is nested too deep")
	}
	value := r.untyped(parsed)
	if r.err != nil {
		// That failure quotes the number.
		r.err = nil
		return nil, errors.New("was given a number that would lose precision in JMESPath; store it as a string")
	}
	return value, nil
}

func fromBase64(_ *run, text string) (any, error) {
	decoded, err := base64.StdEncoding.DecodeString(text)
	switch {
	case err != nil:
		return nil, errors.New("was given text that is not standard base64 with its padding")
	case !utf8.Valid(decoded):
		return nil, errors.New("gives bytes that are not UTF-8 text, which no template can hold")
	}
	return string(decoded), nil
}

func toBase64(_ *run, text string) (any, error) {
	return base64.StdEncoding.EncodeToString([]byte(text)), nil
}

func sha256Of(_ *run, text string) (any, error) {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:]), nil
}
