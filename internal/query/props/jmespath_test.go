package props

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/tree"
)

const listener = `{
	"Name": "web", "Port": 443, "TextPort": "3306", "Weight": 1.50, "Huge": 9007199254740993,
	"Rules": [{"Name": "b", "Rank": 2}, {"Name": "a", "Rank": 1}],
	"Labels": {"team": "x", "env": "y"}
}`

// search returns the result as JSON, or the error and when it came. ´ stands for a backquote.
func search(resource *tree.Node, source string) string {
	e, err := Compile(strings.ReplaceAll(source, "´", "`"))
	if err != nil {
		return "refused: " + err.Error()
	}
	result, err := e.Search(context.Background(), resource)
	if err != nil {
		return "failed: " + err.Error()
	}
	return string(result.JSON())
}

func expressions() map[string]string {
	const (
		unordered = " in no fixed order"
		onString  = "<, > and arithmetic give null for a string; wrap it in to_number()"
		onObject  = "failed: [...] is applied to an object, which gives null; name a key, or wrap it in to_array()"
		inexact   = "failed: its result is not a number that it can hold exactly"
		arguments = "() was given the wrong arguments or an absent value; not_null() can stand in for one"
		assigns   = "refused: = belongs only in let $name = value; compare with =="
	)
	return map[string]string{
		"Name == 'web' && Port > ´80´":    "true",
		"to_number(TextPort) > ´80´":      "true",
		"Absent > ´80´":                   "null",
		"Absent.Inner[0].More[].Name":     "null",
		"Rules[?Rank > ´1´].Name | [0]":   `"b"`,
		"Rules[-1].Name":                  `"a"`,
		"Rules[:1].Name":                  `["b"]`,
		"Name[0:2]":                       `"we"`,
		"Weight":                          "1.50",
		"Port + ´1´":                      "444",
		"{z: Name, a: Port, n: Absent}":   `{"a":443,"z":"web"}`,
		"let $n = Name in Rules[].[$n][]": `["web","web"]`,
		"to_array(Labels)[0].team":        `"x"`,
		"to_string(Labels)":               `"{\"env\":\"y\",\"team\":\"x\"}"`,

		"[sort_by(Rules, &Rank)[0].Name, Rules[0].Name]": `["a","b"]`,

		"keys(Labels)":              "refused: keys() gives its result" + unordered,
		"Rules[].values(@)":         "refused: values() gives its result" + unordered,
		"items(Labels)":             "refused: items() gives its result" + unordered,
		"Labels.*":                  "refused: * on an object gives its values" + unordered,
		"Name < 'x'":                "refused: " + onString,
		"TextPort > ´80´":           "failed: " + onString,
		"Rules[?Name > ´1´][]":      "failed: " + onString,
		"to_numbr(Name)":            "refused: there is no function to_numbr(), but there is to_number()",
		"frobnicate(Name)":          "refused: there is no function frobnicate()",
		"$x[?Name]":                 "refused: no let defines $x",
		"[let $x = Name in $x, $x]": "refused: no let defines $x",
		"Name = 'web'":              assigns,
		"Rules[?Name = 'a'][]":      assigns,
		"let $x in Name":            assigns,
		"Name ==":                   "refused: SyntaxError: Incomplete expression",
		"Rules.Name == 'a'":         "failed: Name is asked of a list, which gives null; put [] or a filter after the list's name",
		"Labels[?Key == 'team']":    onObject,
		"Labels[0]":                 onObject,
		"Labels[].team":             onObject,
		"Huge":                      "failed: the number 9007199254740993 would lose precision in JMESPath; read it by its path",
		"Port * ´100000000000001´":  inexact,
		"Port / ´0´":                inexact,
		"contains(Absent, 'x')":     "failed: contains" + arguments,
		"Rules[?length(Rank)][]":    "failed: length" + arguments,
		"contains(Rules, Rules[0])": "failed: a function cannot take the values that it was given",
		"let $s = pad_left('', ´4000´) in replace(replace($s, ' ', 'ten spaces'), 'e', $s)": "failed: replace() could make a value larger than 4 MB",

		"pad_left(Name, ´99999999´)": "failed: pad_left() could make a value larger than 4 MB",

		"Name" + strings.Repeat(" | [@, @]", 40):                                    "failed: it makes a value larger than 4 MB",
		strings.Repeat("length($.Rules[*].", 40) + "Name" + strings.Repeat(")", 40): "failed: it takes too many steps",
		strings.Repeat("(", 5000):                                                   "refused: it is longer than 4096 bytes",
	}
}

func TestJMESPath(t *testing.T) {
	resource := parse(t, listener)
	for source, want := range expressions() {
		if got := search(resource, source); got != want {
			t.Errorf("%.80s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestJMESPathNamesWhatItReads(t *testing.T) {
	for source, want := range map[string]string{
		"A.B == C[0].D":               "[A C]",
		"A[?B == $.C].D | E":          "[A C]",
		"sort_by(A, &B)[0].{c: C}":    "[A]",
		"@.A || (@ | B)":              "[A B]",
		"let $v = A in B[?C == $v]":   "[A B]",
		"length(@) > `1` && Misspelt": "[* Misspelt]",
		"[@][0].A":                    "[*]",
		"'text'":                      "[]",
	} {
		e, err := Compile(source)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		if got := fmt.Sprint(e.Names); got != want {
			t.Errorf("%s reads %s, want %s", source, got, want)
		}
	}
}

// An expression gives the same answer each time, and none but the names that it declares can change it.
func FuzzJMESPath(f *testing.F) {
	resource := parse(f, listener).With("Huge", nil)
	for source := range expressions() {
		if len(source) < 100 {
			f.Add(strings.ReplaceAll(source, "´", "`"))
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		e, err := Compile(source)
		if err != nil {
			return
		}
		first, firstErr := e.Search(t.Context(), resource)
		e.Names = []string{Everything}
		second, secondErr := e.Search(t.Context(), resource)
		if fmt.Sprint(firstErr) != fmt.Sprint(secondErr) {
			t.Fatalf("%q fails with %v, then with %v", source, firstErr, secondErr)
		}
		if firstErr != nil {
			return
		}
		// A number is spelt as an equal one among the inputs is, and the inputs differ here.
		if !first.Equal(second) && !first.Any(func(n *tree.Node) bool { return n.Is(tree.Number) }) {
			t.Errorf("%q gives %s, then %s", source, first.JSON(), second.JSON())
		}
		if _, err := tree.ParseJSON(first.JSON()); err != nil && !strings.Contains(err.Error(), "nested") {
			t.Errorf("%q gives %s, which is no JSON: %v", source, first.JSON(), err)
		}
	})
}
