package template

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

func mustRead(t testing.TB, text string) *Document {
	t.Helper()
	d, err := Read("t", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func utf16(t *testing.T, order unicode.Endianness, text string) string {
	t.Helper()
	out, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestRead(t *testing.T) {
	for _, c := range []struct {
		name, text string
		format     Format
		want       string
	}{
		{"booleans", "[yes, On, NO, off, True, y, n, 'yes', yEs]", YAML, `[true,true,false,false,true,"y","n","yes","yEs"]`},
		{"nulls", "a:\nb: ~\nc: NULL\nd: ''", YAML, `{"a":null,"b":null,"c":null,"d":""}`},
		{"numbers", "- 1.10\n- 111122223333\n- -0\n- 1.5e+3\n- 123456789012345678901234567890", YAML, `[1.10,111122223333,-0,1.5e+3,123456789012345678901234567890]`},
		{"no JSON numbers", "[012345670123, 0x1F, 1_000, 1e5, +1, .5, 1., .inf, 2010-09-09, 12:30]", YAML, `["012345670123","0x1F","1_000","1e5","+1",".5","1.",".inf","2010-09-09","12:30"]`},
		{"keys stay text", "on: 1\n010: 2\n~: 3\n'<<': 4", YAML, `{"on":1,"010":2,"~":3,"<<":4}`},
		{"standard tags", "[!!str 1, !!int '2', !!float 1e5, !!bool yes, !!null '', !!map {}, !!seq []]", YAML, `["1",2,1e5,true,null,{},[]]`},
		{"short forms", "- !Ref 12\n- !Condition yes\n- !GetAZs\n- !Rain::Embed a.txt", YAML, `[{"Ref":"12"},{"Condition":"yes"},{"Fn::GetAZs":""},{"Fn::Rain::Embed":"a.txt"}]`},
		{"GetAtt", "[!GetAtt A.B.C, !GetAtt [A, !Ref B], !GetAtt A]", YAML, `[{"Fn::GetAtt":["A","B.C"]},{"Fn::GetAtt":["A",{"Ref":"B"}]},{"Fn::GetAtt":"A"}]`},
		{"aliases", "a: &x !Ref V\nb: *x\nc: &k key\n*k : 1", YAML, `{"a":{"Ref":"V"},"b":{"Ref":"V"},"c":"key","key":1}`},
		{"merge keys", "a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2}\nc: {o: 0, <<: [*a, *b], p: 3}", YAML, `{"a":{"p":1,"q":1},"b":{"q":2,"r":2},"c":{"o":0,"q":1,"r":2,"p":3}}`},
		{"markers", "---\n---\na: 1\n...\n---\n# end\n", YAML, `{"a":1}`},
		{"directive 1.1", "%YAML 1.1\n---\na: on", YAML, `{"a":true}`},
		{"directive 1.2", "# note\n%YAML 1.2\n---\na: on", YAML, `{"a":true}`},
		{"CRLF", "a: |\r\n  x\r\n  y\r\n", YAML, `{"a":"x\ny\n"}`},
		{"byte-order mark", "\ufeff{\"a\": 1}", JSON, `{"a":1}`},
		{"UTF-16 LE", utf16(t, unicode.LittleEndian, "{\"名\":\r\n\"😀\"}"), JSON, `{"名":"😀"}`},
		{"UTF-16 BE", utf16(t, unicode.BigEndian, "שם: é"), YAML, `{"שם":"é"}`},
		{"a typed replacement character", "a: \ufffd", YAML, "{\"a\":\"\ufffd\"}"},
		{"tabs in JSON", "\t{\n\t\"a\":\t1e5\n}", JSON, `{"a":1e5}`},
		{"JSON that is no YAML", "{\"a\"\n: \"\\/\\ud83d\\ude00\x7f\"}", JSON, "{\"a\":\"/😀\x7f\"}"},
		{"escaped slash", `[x, "a\/b\a", "a\\/b", 'a\/b', a\/b, {"\/": !Sub "\\\/"}]`, YAML, `["x","a/b\u0007","a\\/b","a\\/b","a\\/b",{"/":{"Fn::Sub":"\\/"}}]`},
		{"flow YAML", "{a: !Ref b, c: [d,]}", YAML, `{"a":{"Ref":"b"},"c":["d"]}`},
		{"YAML with a quoted first key", `"a": b`, YAML, `{"a":"b"}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := mustRead(t, c.text)
			if got := string(d.Root.JSON()); got != c.want || d.Format != c.format {
				t.Errorf("got %s %s, want %s %s", d.Format, got, c.format, c.want)
			}
		})
	}
}

func TestEveryNodeHasItsLine(t *testing.T) {
	root := mustRead(t, "a: &x\n  - !GetAtt B.C\n\nd: *x\n").Root
	getAtt := root.Get("a").Items[0]
	got := fmt.Sprint(root.Origin.Line, root.Fields[0].Origin.Line, getAtt.Origin.Line, getAtt.Fields[0].Origin.Line,
		getAtt.Fields[0].Value.Items[1].Origin.Line, root.Fields[1].Origin.Line, root.Get("d").Origin.Line)
	if want := "1 1 2 2 2 4 4"; got != want {
		t.Errorf("got lines %s, want %s", got, want)
	}
}

func aliasBomb() string {
	text := "a0: &a0 [x]\n"
	for i := 1; i < 30; i++ {
		text += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	return text
}

func TestReadRefuses(t *testing.T) {
	const (
		notText   = "this line has bytes that are not valid text. Save the file as UTF-8, or as UTF-16 with a byte-order mark."
		checkYAML = " Check the indentation, quotes and brackets on this line and the one before."
		checkJSON = " Check the commas, quotes and brackets on this line and the one before."
		empty     = "t:1: the file is empty. Check the path, and that the file was saved."
		deep      = "t:1: values are nested more than 500 deep. Flatten the structure."
	)
	for _, c := range []struct{ name, text, want string }{
		{"empty", "", empty},
		{"only comments", "# a\n---\n", empty},
		{"Windows-1252", "a: 1\r\nb: caf\xe9\r\n", "t:2: " + notText},
		{"Windows-1252 after a mark", "\ufeffa: 1\n# caf\xe9", "t:2: " + notText},
		{"UTF-16 without a mark", "a\x00:\x00", "t:1: " + notText},
		{"half a UTF-16 pair", "\xff\xfea\x00\n\x00\x3d\xd8a\x00", "t:2: " + notText},
		{"two documents", "a: 1\n---\nb: 2", "t:2: a second YAML document starts here. Keep one document in a file."},
		{"duplicate in YAML", "a: 1\nb: 2\n'a': 3", `t:3: duplicate key "a", first on line 1. Remove or rename one of the two.`},
		{"duplicate in JSON", "{\"a\": 1,\n\"a\": 2}", `t:2: duplicate key "a", first on line 1. Remove or rename one of the two.`},
		{"JSON lacking a comma", "{\"a\": 1\n\"b\": 2}", `t:2: invalid JSON: invalid character '"' after object value (expecting ',' or '}').` + checkJSON},
		{"JSON cut short", "{\"a\": [\n1", "t:2: invalid JSON: the JSON ends too soon." + checkJSON},
		{"JSON with a comment", "{\n// note\n\"a\": 1}", "t:2: invalid JSON: invalid character '/' at start of value. JSON has no comments: remove this one, or write YAML."},
		{"bad indentation", "a:\n  b:\n    c: 1\n    d: 2\n   e: 3\nf: 4", "t:5: invalid YAML: did not find expected key." + checkYAML},
		{"open quote", "a: 1\nb: 'x\nc: 2\n", "t:2: invalid YAML: found unexpected end of stream." + checkYAML},
		{"tab in YAML", "a:\n\tb: 1", "t:2: invalid YAML: found character that cannot start any token. Indent with spaces, not tabs, and put quotes around text that starts with @, % or `."},
		{"bare star", "a: 1\nb: *\n", "t:2: invalid YAML: did not find expected alphabetic or numeric character. Put quotes around text that starts with * or &."},
		{"colon in text", "a: 1\nb: c: d", "t:2: invalid YAML: mapping values are not allowed in this context. Check the indentation, and put quotes around text that holds a colon and a space."},
		{"control character", "a: 1\nb: \x1b\nc: 1", "t:2: invalid YAML: control characters are not allowed. Remove the character, or write it as an escape inside double quotes."},
		{"unknown anchor", "a: 1\nb: *x\nc: 1", "t:2: invalid YAML: unknown anchor 'x' referenced. Define the anchor above its first use, or put quotes around text that starts with *."},
		{"map as a key", "a: {{resolve:ssm:x}}", "t:1: a key must be text, not a list, a map or a function. Put quotes around text that starts with {, [ or !, such as a dynamic reference."},
		{"binary", "a: !!binary aGk=", "t:1: the YAML tag !!binary cannot be used on this value. Remove the tag. A function takes a single !, as in !Ref."},
		{"merge of text", "<<: x", "t:1: the merge key << takes a map or a list of maps. Name an anchored map, as in <<: *defaults."},
		{"two merge keys", "<<: {}\n<<: {}", "t:2: a second merge key, after the one on line 1. Merge a list: <<: [*first, *second]."},
		{"cycle", "a: &x\n  b: *x", "t:2: the alias *x is inside its own anchor. Move it out of the value that it repeats."},
		{"merge cycle", "a: &x\n  <<: *x", "t:2: the alias *x is inside its own anchor. Move it out of the value that it repeats."},
		{"alias bomb", aliasBomb(), "t:7: aliases expand to more than 600000 values. Use fewer aliases, above all inside other anchors."},
		{"text bomb", "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 20) + "]", "t:2: aliases expand to more than 16 MB of text. Use fewer aliases, above all inside other anchors."},
		{"deep JSON", strings.Repeat("[", 600) + `"a"`, deep},
		{"deep YAML", strings.Repeat("- ", 600) + "a", deep},
		{"too deep for the parser", "a: " + strings.Repeat("[", 20_000), deep},
		{"too many marks", "a: [" + strings.Repeat("b,", maxMarks) + "]", "t: the YAML has more than 250000 keys, list items, commas, brackets and comments. Write it as JSON, or split it into smaller files."},
		{"marks before Unicode line breaks", strings.Repeat("-\u0085", maxMarks+1), "t: the YAML has more than 250000 keys, list items, commas, brackets and comments. Write it as JSON, or split it into smaller files."},
		{"too many directives", strings.Repeat("%TAG !a! b\n", maxDirectives+1), "t: the YAML has more than 1000 %TAG directives. Remove them: CloudFormation needs none."},
		{"too many values", `["a"` + strings.Repeat(",1", tree.MaxValues) + "]", "t:1: there are more than 600000 values. Split the file into smaller ones."},
		{"too large", strings.Repeat(" ", MaxBytes+1), "t: the file is larger than 16 MB. Split the file into smaller ones."},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := Read("t", strings.NewReader(c.text))
			if finding := (diag.Diagnostic{}); !errors.As(err, &finding) || finding.Code == "" || err.Error() != c.want {
				t.Errorf("got  %v\nwant %s", err, c.want)
			}
		})
	}
}

func TestRepeatedKeysInATemplate(t *testing.T) {
	const lookup = "{Type: Lookup::EC2::VPC}"
	for text, want := range map[string]string{
		"a: 1\nb: 2\na: 3":                     `{"a":3,"b":2} t:3: warning: duplicate key "a", first on line 1. The last value wins, as in CloudFormation: remove the other.`,
		"{\"a\": 1,\n\"a\": 2}":                `{"a":2} t:2: warning: duplicate key "a", first on line 1. The last value wins, as in CloudFormation: remove the other.`,
		"A: " + lookup + "\nA: {}":             `t:2: duplicate key "A", first on line 1. Remove or rename one of the two.`,
		"A: {}\nA: " + lookup:                  `t:2: duplicate key "A", first on line 1. Remove or rename one of the two.`,
		"R: {A: " + lookup + "}\nR: {}":        `t:2: duplicate key "R", first on line 1. Remove or rename one of the two.`,
		"A: {Type: Lookup::EC2::VPC, Type: X}": `t:1: duplicate key "Type", first on line 1. Remove or rename one of the two.`,
		"m: &m {K: 1, K: 2}\nA: {Type: Lookup::EC2::VPC, Properties: {Tags: {<<: *m}}}": `t:1: duplicate key "K", first on line 1. Remove or rename one of the two.`,
	} {
		d, err := ReadTemplate("t", strings.NewReader(text))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s %v", d.Root.JSON(), d.Warnings)
		}
		if got != want {
			t.Errorf("%q\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestReadReportsAFailingReader(t *testing.T) {
	_, err := Read("t", iotest.ErrReader(errors.New("is a directory")))
	if want := "t: cannot read the file: is a directory."; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
