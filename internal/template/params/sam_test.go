package params

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/test/harness"
)

func samTOML(overrides string) string {
	return "version = 0.1\n[default.deploy.parameters]\nparameter_overrides = " + overrides + "\n"
}

func samYAML(overrides string) string {
	return "version: 0.1\ndefault:\n  deploy:\n    parameters:\n      parameter_overrides: " + overrides + "\n"
}

// readSAM reads text under the name that its format needs.
func readSAM(text string) (File, error) {
	if strings.HasPrefix(text, "version: ") {
		return Read("p", strings.NewReader(text), "")
	}
	return Read("p.toml", strings.NewReader(text), "")
}

func TestOverrides(t *testing.T) {
	for text, want := range map[string]string{
		samTOML(`"A=\"My shop\" B=\"\" C=007"`):                                          "A=My shop|B=|C=007|",
		samTOML(`"A='a \"b\"' B=it's 'C'=a,b=c"`):                                        `A=a "b"|B=it's|C=a,b=c|`,
		samTOML(`'A=a\ b B="{\"k\": 1}" C=c:\temp'`):                                     `A=a b|B={"k": 1}|C=c:\temp|`,
		samTOML(`'ParameterKey=A,ParameterValue=a,b ParameterKey=B,ParameterValue="c"'`): "A=a,b|B=c|",
		samTOML("'''\n  A=\"1\"\n  B=2\n'''"):                                            "A=1|B=2|",
		samTOML(`["A=1.10", "B=yes C=3"]`):                                               "A=1.10|B=yes|C=3|",
		samTOML(`{A = "1.10", B = ["a", 1000], C = "true", D = 2027-01-01}`):             "A=1.10|B=a,1000|C=true|D=2027-01-01|",
		samTOML(`[["A=1", "B=2"], "A=3"]`):                                               "A=3|B=2|",
		samTOML(`""`):                                                                    "",
		samTOML(`[]`):                                                                    "",
		`default.deploy.parameters.parameter_overrides = "A=1"`:                          "A=1|",
		"[default]\n[default.global.parameters.parameter_overrides]\nA = 'a b'":          "A=a b|",
		"[[default.deploy.parameters.parameter_overrides]]\nA = 1\n[other]\nB=2":         "A=1|",
		samYAML(`A=007 B="b c"`):                                                         "A=007|B=b c|",
		samYAML(">\n        A=1\n        B=2"):                                           "A=1|B=2|",
		samYAML("[A=yes, {B: '010'}, [C=3]]"):                                            "A=yes|B=010|C=3|",
		samYAML("[{ParameterKey: A, ParameterValue: 'no'}]"):                             "A=no|",
	} {
		file, err := readSAM(text)
		got := ""
		for _, p := range file.Parameters {
			got += p.Key + "=" + p.Value + "|"
		}
		if err != nil || got != want || !file.SAM {
			t.Errorf("%s\ngot %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestEnvironments(t *testing.T) {
	const text = `version = 0.1
[default.global.parameters]
stack_name = "shop"
parameter_overrides = "Env=dev"
[default.build.parameters]
parameter_overrides = "Env=build"
[prod.global.parameters]
region = "eu-west-1"
parameter_overrides = "Env=dev Size=1"
[prod.deploy.parameters]
profile = "live"
parameter_overrides = [
  "Env=prod",
]`
	for environment, want := range map[string]File{
		"":     {Parameters: []Parameter{{Key: "Env", Value: "dev"}}, StackName: "shop", SAM: true},
		"prod": {Parameters: []Parameter{{Key: "Env", Value: "prod"}}, Region: "eu-west-1", Profile: "live", SAM: true},
	} {
		got, err := Read("p.toml", strings.NewReader(text), environment)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: error %v (-want +got):\n%s", environment, err, diff)
		}
	}
	_, err := Read("p.toml", strings.NewReader(text), "prd")
	if want := "p.toml: there is no environment prd. Choose one with --config-env: default, prod."; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestSAMConfigRefuses(t *testing.T) {
	for text, want := range map[string]string{
		samTOML(`"A=My shop"`):                           "p.toml: a part of parameter_overrides is not KEY=VALUE.",
		samTOML(`"A= B=1"`):                              "p.toml: a part of parameter_overrides is not KEY=VALUE.",
		samTOML(`'A="a"b'`):                              "p.toml: a value in parameter_overrides has a quote or a backslash out of place.",
		samTOML(`"A=1 ParameterKey=B,ParameterValue=2"`): "p.toml: parameter_overrides mixes KEY=VALUE with",
		samTOML(`["file://p.yaml"]`):                     "p.toml: there is no file p.yaml to include",
		samTOML("''\nparameter_overrides = ''"):          "p.toml:4: this line repeats a key or a table.",
		samTOML("''\n[default.deploy.parameters]"):       "p.toml:4: this line repeats a key or a table.",
		samTOML("''\nparameter-overrides = ''"):          "p.toml: the key parameter-overrides is unknown. Did you mean parameter_overrides?",
		samTOML("{A = true}"):                            "p.toml: a value in this map is true, false or a number such as 1.10",
		samTOML("{A = [1.0]}"):                           "p.toml: a value in this map is",
		samTOML("[1.5]"):                                 "p.toml: a part of parameter_overrides is not KEY=VALUE.",
		"[Parameters]\nA = 1.10":                         "p.toml: this TOML file has a table",
		"A = [[1.10]]":                                   "p.toml: ",
		"A=b":                                            "p.toml:1: this is not valid TOML.",
		samYAML("{A: 1.10}"):                             "p:5: a value in this map is",
		samYAML("[{A: 010}]"):                            "p:5: a value in this map is",
		samTOML("{A = 007}"):                             "p.toml:3: this is not valid TOML.",
		samTOML(strings.Repeat("[", 200_000)):            "p.toml:3: this is not valid TOML.",
		samYAML("|\n        A=1\n        B=2"):           "p:5: parameter_overrides has a line break or a tab where SAM needs a space.",
		samYAML("|\n        A='1'\n        B=2"):         "p:5: parameter_overrides has a line break or a tab where SAM needs a space.",
		samYAML("''\n    parameter_overrides: A=1"):      "p:6: SAM does not read parameter_overrides here.",
	} {
		if _, err := readSAM(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.200s\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestIncludesAndLists(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	harness.WriteFile(t, dir, "base.yaml", "A: base\nB: [x, z]\nC: base")
	harness.WriteFile(t, dir, "prod.toml", "'$include' = ['base.yaml']\nA = 'prod'")
	harness.WriteFile(t, dir, "circle.yaml", "$include: file://circle.yaml")
	got, err := readSAM(samYAML("['file://prod.toml', C=last]"))
	want := []Parameter{{Key: "A", Value: "prod", Line: 5}, {Key: "B", Value: "x,z", Line: 5}, {Key: "C", Value: "last", Line: 5}}
	if diff := cmp.Diff(want, got.Parameters); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
	if _, err := readSAM(samYAML("{$include: circle.yaml}")); err == nil || !strings.HasPrefix(err.Error(), "circle.yaml:1: more than 100 files are included") {
		t.Errorf("got %v", err)
	}
}
