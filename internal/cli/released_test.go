package cli

import (
	"io"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/datalookup/datalookup/internal/released"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// The released scripts hold what another program may rely on: exit codes, files, templates and JSON.
// They are never rewritten, except by hand for a result that was wrong, with a line "# Corrected: why".
func TestReleasedScripts(t *testing.T) { runScripts(t, "testdata/released", false) }

// keeps is cmp for a released result, to which a later release may add keys.
func keeps(ts *testscript.TestScript, _ bool, args []string) {
	today, want := ts.ReadFile(args[0]), ts.ReadFile(args[1])
	if today == want {
		return
	}
	parse := func(text string) *tree.Node {
		document, err := template.Read(args[0], strings.NewReader(text))
		ts.Check(err)
		return document.Root
	}
	if lost := released.Lost(parse(want), parse(today)); lost != "" {
		ts.Fatalf("%s", lost)
	}
}

// The list may only grow: add to it with each release, and take nothing out.
func TestReleasedNamesStillExist(t *testing.T) {
	list, err := os.ReadFile("testdata/released/names.list")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(list)) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		exists := map[string]func(t *testing.T, owner, name string) bool{"flag": hasFlag, "json": hasJSONKey, "installer": installerHas}[words[0]]
		for _, name := range words[2:] {
			if !exists(t, words[1], name) {
				t.Errorf("%s %s %s was released, and is gone", words[0], words[1], name)
			}
		}
	}
}

func hasFlag(_ *testing.T, commandName, name string) bool {
	a := &app{stdout: newConsole(io.Discard), stderr: newConsole(io.Discard)}
	command, _, err := a.rootCommand("test").Find([]string{commandName})
	if err != nil {
		return false
	}
	long, short, _ := strings.Cut(name, "/")
	flag := command.Flag(long)
	return flag != nil && (short == "" || flag.Shorthand == short)
}

func hasJSONKey(_ *testing.T, object, key string) bool {
	field, ok := map[string]reflect.Type{
		"preview": reflect.TypeFor[previewResult](), "Stacks": reflect.TypeFor[stackJSON](), "Lookups": reflect.TypeFor[lookupJSON](),
		"Values": reflect.TypeFor[valueJSON](), "Uses": reflect.TypeFor[useJSON](), "Findings": reflect.TypeFor[findingJSON](),
		"diff": reflect.TypeFor[diffResult](), "Changes": reflect.TypeFor[changeJSON](), "Changes.Values": reflect.TypeFor[valueChangeJSON](),
		"Consequences": reflect.TypeOf(diffResult{}.Consequences),
		"find":         reflect.TypeFor[findResult](), "Matches": reflect.TypeFor[matchJSON](),
		"policy": reflect.TypeFor[policyResult](), "Policies": reflect.TypeFor[policyJSON](),
	}[object].FieldByName(key)
	renamed, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return ok && renamed == ""
}

func installerHas(t *testing.T, section, name string) bool {
	installer, err := template.Read("installer", strings.NewReader(readFile(t, "../../macro-template.yaml")))
	if err != nil {
		t.Fatal(err)
	}
	return installer.Root.Get(section).Get(name) != nil
}
