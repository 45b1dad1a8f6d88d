package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/diag"
)

func mustParse(t *testing.T, text string) *Node {
	t.Helper()
	n, err := ParseJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestJSONKeepsOrderAndSpelling(t *testing.T) {
	for _, text := range []string{
		`{"b":1,"a":{"z":null,"y":[]},"":{}}`,
		`[1.10,-0,1E+400,123456789012345678901234567890]`,
		`["<&>","名😀","\"\\\n\u0000",true,false]`,
		`"text"`,
	} {
		if n := mustParse(t, text); string(n.JSON()) != text || n.Size() != len(text) {
			t.Errorf("got %s of size %d, want %s", n.JSON(), n.Size(), text)
		}
	}
}

func TestJSONOfWhatHasNoValue(t *testing.T) {
	if got := NewList(nil, &Node{Kind: Unknown}).JSON(); string(got) != "[null,null]" {
		t.Errorf("got %s", got)
	}
}

func TestParseJSONGivesLines(t *testing.T) {
	root := mustParse(t, "\n{\"a\":\n  [1,\n\n   \"x\\n\"],\r\n \"b\": {}}")
	a := root.Get("a")
	got := fmt.Sprint(root.Origin.Line, root.Fields[0].Origin.Line, a.Origin.Line, a.Items[1].Origin.Line, root.Fields[1].Origin.Line)
	if want := "2 2 3 5 6"; got != want {
		t.Errorf("got lines %s, want %s", got, want)
	}
}

func TestParseJSONRefuses(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"", "line 1: the JSON ends too soon"},
		{"[1,\n", "line 2: the JSON ends too soon"},
		{"{\"a\": 1,\n\"\\u0061\": 2}", `line 2: duplicate key "a"`},
		{"{}\n\n{}", "line 3: more text follows the end of the JSON value"},
		{"[\n01]", "line 2: invalid character '1' after array element (expecting ',' or ']')"},
		{"[\n\"caf\xe9\"]", "line 2: invalid UTF-8"},
		{strings.Repeat("[", MaxDepth+2), "line 1: values are nested more than 500 deep"},
		{"[" + strings.Repeat("0,", MaxValues) + "0]", "line 1: there are more than 600000 values"},
	} {
		_, err := ParseJSON([]byte(c.text))
		if d := diag.Of(err); fmt.Sprintf("line %d: %s", d.Line, d.Cause) != c.want {
			t.Errorf("%.20q\ngot  %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestSyntaxErrorsHaveCodes(t *testing.T) {
	for text, want := range map[string]diag.Code{"[1,": "syntax", `{"a":1,"a":2}`: "repeated-key", strings.Repeat("[", MaxDepth+2): "too-large"} {
		var syntax diag.Diagnostic
		if _, err := ParseJSON([]byte(text)); !errors.As(err, &syntax) || syntax.Code != want || syntax.Fix == "" {
			t.Errorf("%.20q: got %#v, want the code %s and a fix", text, err, want)
		}
	}
}

func TestTheLastOfARepeatedKeyWins(t *testing.T) {
	root, repeats, err := ParseJSONWithRepeats([]byte("{\"a\": 1, \"b\": 2,\n\"a\": 3}"))
	if got := string(root.JSON()); err != nil || got != `{"a":3,"b":2}` {
		t.Fatalf("got %s, %v", got, err)
	}
	if len(repeats) != 1 || repeats[0].Earlier.Value.Text != "1" || repeats[0].Later.Origin.Line != 2 {
		t.Errorf("got the repeats %+v", repeats)
	}
}

func TestEncodingJSONSeesTheValue(t *testing.T) {
	const text = `{"Pointer":{"b":1.10,"a":[null]},"Value":"x","Absent":null}`
	var holder struct {
		Pointer *Node
		Value   Node
		Absent  *Node
	}
	if err := json.Unmarshal([]byte(text), &holder); err != nil {
		t.Fatal(err)
	}
	if got, err := json.Marshal(holder); err != nil || string(got) != text {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := json.Marshal(NewList(&Node{Kind: Unknown})); err == nil || !strings.HasSuffix(err.Error(), "a value that is not known has no JSON form") {
		t.Errorf("got %v", err)
	}
}

// FuzzParseJSON checks the parser against the standard library's.
func FuzzParseJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1e5,"\u00e9\ud83d\ude00",null,{"":true}]}`, "[\n1,]", `{"a":1,"a":2}`, `"\ud800"`, "1 2"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		n, err := ParseJSON(text)
		if syntax := (diag.Diagnostic{}); err != nil {
			if !errors.As(err, &syntax) || syntax.Line < 1 || syntax.Line > 1+bytes.Count(text, []byte("\n")) {
				t.Fatalf("no line of the text: %v", err)
			}
			return
		}
		if got, want := decoded(t, n.JSON()), decoded(t, text); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		if n.Size() != len(n.JSON()) {
			t.Fatalf("the size of %s is given as %d", n.JSON(), n.Size())
		}
		if again, err := ParseJSON(n.JSON()); err != nil || !again.Equal(n) {
			t.Fatalf("%s reads differently: %v", n.JSON(), err)
		}
	})
}

func decoded(t *testing.T, text []byte) string {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil || !json.Valid(text) {
		t.Fatalf("%q is not JSON: %v", text, err)
	}
	return fmt.Sprintf("%#v", value)
}
