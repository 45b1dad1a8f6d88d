package template

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func TestReadParameters(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       []Parameter
	}{
		{"AWS CLI", "[{\"ParameterKey\": \"A\", \"ParameterValue\": 1.10, \"UsePreviousValue\": false},\n{\"ParameterKey\": \"B\", \"UsePreviousValue\": true}]",
			[]Parameter{{"A", "1.10", false, 1}, {"B", "", true, 2}}},
		{"AWS CLI in YAML", "- ParameterKey: On\n  ParameterValue: yes\n", []Parameter{{"On", "yes", false, 1}}},
		{"CodePipeline", `{"Parameters": {"A": "a=b"}, "Tags": {"T": "1"}, "StackPolicy": {}}`, []Parameter{{"A", "a=b", false, 1}}},
		{"CodePipeline in YAML", "Parameters:\n  A: 0123\n  B: True\n  C: ''", []Parameter{{"A", "0123", false, 2}, {"B", "True", false, 3}, {"C", "", false, 4}}},
		{"only tags", `{"Tags": {}}`, nil},
		{"list of assignments", `["A= a", "B="]`, []Parameter{{"A", " a", false, 1}, {"B", "", false, 1}}},
		{"assignments in YAML", "# A=0\n- A=yes", []Parameter{{"A", "yes", false, 2}}},
		{"lines", "# note\n\nA = a: b \nB=\"#1\"=x\n", []Parameter{{"A", "a: b", false, 3}, {"B", `"#1"=x`, false, 4}}},
		{"lines from PowerShell", utf16(t, unicode.LittleEndian, "A=é\r\nB=\r\n"), []Parameter{{"A", "é", false, 1}, {"B", "", false, 2}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := ReadParameters("p", strings.NewReader(c.text))
			if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
				t.Errorf("error %v (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestReadParametersRefuses(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"", "p:1: the file is empty. Check the path, and that the file was saved."},
		{"A=1\nA=2", "p:2: duplicate parameter A, first on line 1. Remove one of the two."},
		{"A=1\nsecret", "p:2: this line is not KEY=VALUE. Give each parameter one line, and start a comment with #."},
		{"secret", "p:1: this is no list of parameters. " + fixForms},
		{`["secret"]`, "p:1: this item is not KEY=VALUE. " + fixForms},
		{"Env: prod", "p:1: this line has an unknown key. " + fixForms},
		{"- ParameterKey: A\n  ParamValue: 1\n", `p:2: this line has an unknown key. An item takes ParameterKey, and ParameterValue or UsePreviousValue.`},
		{"- parameterKey: A", `p:1: this line has an unknown key. Did you mean ParameterKey?`},
		{"- ParameterValue: A", "p:1: this item has no ParameterKey. Add the parameter's name."},
		{"- ParameterKey: A", "p:1: A has no ParameterValue. Add one."},
		{"- {ParameterKey: A, ParameterValue: a, UsePreviousValue: true}", "p:1: A has both ParameterValue and UsePreviousValue. Remove one of the two."},
		{"- {ParameterKey: A, UsePreviousValue: 1}", "p:1: UsePreviousValue of A is neither true nor false. Write one of the two."},
		{"Parameters:\n  A:\n", `p:2: A has no value. Give one, or "" for empty text.`},
		{"Parameters:\n  A: [a, b]", `p:2: the value of A is not text. Write it in quotes, and a list with commas: "a,b".`},
	} {
		if _, err := ReadParameters("p", strings.NewReader(c.text)); err == nil || err.Error() != c.want {
			t.Errorf("%q\ngot  %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestAParameterFileErrorShowsNoValue(t *testing.T) {
	for _, text := range []string{
		"Parameters:\n  A: *zq9", "Parameters:\n  A: !!zq9 x", "Parameters:\n  A: &zq9 [*zq9]", "Parameters: {A: x,zq9}", "Parameters: {A: x,zq9,zq9}",
		"- {ParameterKey: A, ParameterValue: x,zq9}", "zq9: x", `{"Parameters": {"A": "\zq9"}}`, `{"Parameters": {"A": zq9}}`, `{"Parameters": {"A": "\uzq9"}}`,
	} {
		_, err := ReadParameters("p", strings.NewReader(text))
		if err == nil || !strings.HasPrefix(err.Error(), "p:") || strings.Contains(err.Error(), "z") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
