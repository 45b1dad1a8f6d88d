package params

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/internal/diag"
)

func TestRead(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       []Parameter
	}{
		{"AWS CLI", "[{\"ParameterKey\": \"A\", \"ParameterValue\": 1.10, \"UsePreviousValue\": false},\n{\"ParameterKey\": \"B\", \"UsePreviousValue\": true}]",
			[]Parameter{{"A", "1.10", false, 1, false}, {"B", "", true, 2, false}}},
		{"AWS CLI in YAML", "- ParameterKey: On\n  ParameterValue: yes\n", []Parameter{{"On", "yes", false, 1, false}}},
		{"CodePipeline", `{"Parameters": {"A": "a=b"}, "Tags": {"T": "1"}, "StackPolicy": {}}`, []Parameter{{"A", "a=b", false, 1, false}}},
		{"CodePipeline in YAML", "Parameters:\n  A: 0123\n  B: True\n  C: ''", []Parameter{{"A", "0123", false, 2, false}, {"B", "True", false, 3, false}, {"C", "", false, 4, false}}},
		{"a block that looks like TOML", "Parameters:\n  A: |\n    [a.b]\n", []Parameter{{"A", "[a.b]\n", false, 2, false}}},
		{"flat", "A: 007\nB: 1.10\nC: yes", []Parameter{{"A", "007", false, 1, false}, {"B", "1.10", false, 2, false}, {"C", "yes", false, 3, false}}},
		{"flat, with a request's keys", `{"StackName": "a", "Tags": ["b"]}`, []Parameter{{"StackName", "a", false, 1, false}, {"Tags", "b", false, 1, true}}},
		{"arrays", "A: [007, no, 1.10]\nB: []", []Parameter{{"A", "007,no,1.10", false, 1, true}, {"B", "", false, 2, true}}},
		{"an array in the AWS CLI's form", `[{"ParameterKey": "A", "ParameterValue": ["a", 1]}]`, []Parameter{{"A", "a,1", false, 1, true}}},
		{"Git sync", "template-file-path: t.yaml\nparameters:\n  A: on\ntags:\n  B: b", []Parameter{{"A", "on", false, 3, false}}},
		{"Git sync without parameters", "template-file-path: t.yaml\nparameters: {}\ntags: {}", nil},
		{"a request without parameters", `{"StackName": "a", "Capabilities": ["CAPABILITY_IAM"]}`, nil},
		{"only tags", `{"Tags": {}}`, nil},
		{"list of assignments", `["A= a", "B="]`, []Parameter{{"A", " a", false, 1, false}, {"B", "", false, 1, false}}},
		{"assignments in YAML", "# A=0\n- A=yes", []Parameter{{"A", "yes", false, 2, false}}},
		{"lines", "# note\n\nA = a: b \nB=\"#1\"=x\n", []Parameter{{"A", "a: b", false, 3, false}, {"B", `"#1"=x`, false, 4, false}}},
		{"lines from PowerShell", "\xff\xfeA\x00=\x00\xe9\x00\r\x00\n\x00B\x00=\x00\r\x00\n\x00", []Parameter{{"A", "é", false, 1, false}, {"B", "", false, 2, false}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := Read("p", strings.NewReader(c.text), "")
			if diff := cmp.Diff(c.want, got.Parameters); err != nil || diff != "" {
				t.Errorf("error %v (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestReadRefuses(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"", "p:1: the file is empty. Check the path, and that the file was saved."},
		{"A=1\nA=2", "p:2: duplicate parameter A, first on line 1. Remove one of the two."},
		{"A=1\nsecret", "p:2: this line is not KEY=VALUE. Give each parameter one line, and start a comment with #."},
		{"secret", "p:1: this is no list of parameters. " + fixForms},
		{`["secret"]`, "p:1: this item is not KEY=VALUE. " + fixForms},
		{"Parameters: {}\nEnv: prod", "p:2: this line has an unknown key. " + fixForms},
		{"template-file-path: t\nparameter: {A: b}", "p:2: this line has an unknown key. Did you mean parameters?"},
		{"A: 1\nA: 2", "p:2: this line repeats a key of line 1. Remove one of the two."},
		{"A: ['a,b']", "p:1: an item of A holds a comma, where CloudFormation would split it. Write it as two items."},
		{"A: [[a]]", "p:1: an item of A is not text. Write it in quotes."},
		{"- ParameterKey: A\n  ParamValue: 1\n", `p:2: this line has an unknown key. An item takes ParameterKey, and ParameterValue or UsePreviousValue.`},
		{"- parameterKey: A", `p:1: this line has an unknown key. Did you mean ParameterKey?`},
		{"- ParameterValue: A", "p:1: this item has no ParameterKey. Add the parameter's name."},
		{"- ParameterKey: A", "p:1: A has no ParameterValue. Add one."},
		{"- {ParameterKey: A, ParameterValue: a, UsePreviousValue: true}", "p:1: A has both ParameterValue and UsePreviousValue. Remove one of the two."},
		{"- {ParameterKey: A, UsePreviousValue: 1}", "p:1: UsePreviousValue of A is neither true nor false. Write one of the two."},
		{"Parameters:\n  A:\n", `p:2: A has no value. Give one, or "" for empty text.`},
		{"Parameters:\n  A: {a: b}", "p:2: the value of A is not text. Write it in quotes."},
	} {
		if _, err := Read("p", strings.NewReader(c.text), ""); err == nil || err.Error() != c.want {
			t.Errorf("%q\ngot  %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestAParameterFileErrorShowsNoValue(t *testing.T) {
	for _, text := range []string{
		"Parameters:\n  A: *zq9", "Parameters:\n  A: !!zq9 x", "Parameters:\n  A: &zq9 [*zq9]", "Parameters: {A: x,zq9}", "Parameters: {A: x,zq9,zq9}",
		"- {ParameterKey: A, ParameterValue: x,zq9}", "{A: x,zq9}", "A: [x, {zq9: x}]", "[a.b]\nc = zq9", "[a.b]\nc = \"\\zq9\"", "[a.b]\nzq9 = 1\nzq9 = 2",
		samTOML(`"A=x zq9"`), samTOML(`'A=x"zq9"'`), samTOML(`"zq9"`),
		`{"Parameters": {"A": "\zq9"}}`, `{"Parameters": {"A": zq9}}`, `{"Parameters": {"A": "\uzq9"}}`,
	} {
		name := "p"
		if strings.HasPrefix(text, "[a.b]") || strings.HasPrefix(text, "version =") {
			name = "p.toml"
		}
		_, err := Read(name, strings.NewReader(text), "")
		if err == nil || !strings.HasPrefix(err.Error(), name+":") || strings.Contains(err.Error(), "z") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestARequestNamesItsStack(t *testing.T) {
	for _, name := range []string{"shop", "arn:aws:cloudformation:eu-west-1:111122223333:stack/shop/1a2b"} {
		text := `{"StackName": "` + name + `", "TemplateURL": "u", "Parameters": [{"ParameterKey": "A", "ParameterValue": "007"}], "Tags": [{"Key": "k", "Value": "v"}]}`
		got, err := Read("p", strings.NewReader(text), "")
		if diff := cmp.Diff(File{StackName: "shop", Omitted: GetsDefault, Parameters: []Parameter{{Key: "A", Value: "007", Line: 1}}}, got); err != nil || diff != "" {
			t.Errorf("error %v (-want +got):\n%s", err, diff)
		}
	}
}

func TestTheExtensionDecidesWhetherQuotesAreTOMLs(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"p.toml", `A = "b"`, "b"}, {"p.env", `A = "b"`, `"b"`}, {"P.TOML", "A = 1.10", "1.10"}, {"p.toml", "A = 1_000", "1_000"},
		{"p.toml", `A = [1.10, "b", true, 0x10]`, "1.10,b,true,0x10"},
		{"p.toml", `A = [2027-01-01, 2027-01-01 10:00:00.50+00:00, 07:30:00, "on 2027-01-01", 1.10]`, "2027-01-01,2027-01-01 10:00:00.50+00:00,07:30:00,on 2027-01-01,1.10"},
		{"p.toml", "A = 2027-01-01 # from 10:00", "2027-01-01"},
		{"p.toml", "A = []", ""}, {"p.toml", `A = ""`, ""}, {"p.toml", "\ufeffA = false\r\n", "false"},
	} {
		got, err := Read(c.name, strings.NewReader(c.text), "")
		if err != nil || got.Parameters[0].Value != c.want {
			t.Errorf("%s with %s: got %v, %v", c.name, c.text, got, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"A=1\n", "A: [a]", `[{"ParameterKey": "A"}]`, samTOML(`['A="a"', {B = 1}]`), samYAML("A=1")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"p", "p.toml"} {
			_, err := Read(name, strings.NewReader(text), "")
			if found := (diag.Diagnostic{}); err != nil && (!errors.As(err, &found) || found.Code == "" || found.Fix == "") {
				t.Fatalf("%s: no code or no fix: %v", name, err)
			}
		}
	})
}

func TestAnEmptyTOMLFileIsRefusedLikeAnyOther(t *testing.T) {
	if _, err := Read("p.toml", strings.NewReader("# nothing\n"), ""); err == nil || !strings.Contains(err.Error(), "the file is empty") {
		t.Errorf("got %v", err)
	}
}
