package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

func TestThePageOfFlagsIsCurrent(t *testing.T) {
	index, helps := harness.Head("Command", "Job"), ""
	for _, command := range newRoot(&environment{}).Commands() {
		got := run("", "help", command.Name())
		if got.code != exitDone {
			t.Fatalf("%s has no help: %+v", command.Name(), got)
		}
		index += harness.Row(fmt.Sprintf("[`%s`](#%[1]s)", command.Name()), command.Short)
		helps += "\n## " + command.Name() + "\n\n```text\n" + got.stdout + "```\n"
	}
	exits := harness.Head("Code", "Meaning")
	for _, c := range harness.Declared(t, "internal/cli").Constants {
		if c.Group == "The exit codes.\n" {
			exits += harness.Row(c.Value, c.Comment)
		}
	}
	harness.Page(t, "flags.md", "# Commands and flags\n\n"+
		"`datalookup help COMMAND` prints the same texts, and `datalookup --version` the version. A flag may also come before the\n"+
		"command's name. The [installer's parameters](#the-installers-parameters) are at the end.\n"+
		index+"\n## Exit codes\n"+exits+helps+installerTables(t))
}

func installerTables(t *testing.T) string {
	installer, err := template.Read("macro-template.yaml", strings.NewReader(harness.ReadFile(t, harness.InCheckout("macro-template.yaml"))))
	if err != nil {
		t.Fatal(err)
	}
	text := "\n## The installer's parameters\n\nThese are the parameters of `macro-template.yaml`. Change one with `datalookup install --set KEY=VALUE`.\n" +
		harness.Head("Parameter", "Default", "Takes", "Meaning")
	for _, p := range installer.Root.Get("Parameters").Entries() {
		initial := "required"
		if given := p.Value.Get("Default"); given.Scalar() != "" {
			initial = "`" + given.Scalar() + "`"
		} else if given != nil {
			initial = "empty"
		}
		text += harness.Row("`"+p.Key+"`", initial, parameterTakes(p.Value), p.Value.Get("Description").Scalar())
	}
	text += harness.Head("Output", "Meaning")
	for _, output := range installer.Root.Get("Outputs").Entries() {
		text += harness.Row("`"+output.Key+"`", output.Value.Get("Description").Scalar())
	}
	return text
}

func parameterTakes(parameter *tree.Node) string {
	var allowed []string
	for _, value := range parameter.Get("AllowedValues").Elements() {
		allowed = append(allowed, value.Scalar())
	}
	switch {
	case allowed != nil:
		return strings.Join(allowed, ", ")
	case parameter.Get("MaxValue") != nil:
		return parameter.Get("MinValue").Scalar() + " to " + parameter.Get("MaxValue").Scalar()
	case parameter.Get("AllowedPattern") != nil:
		return parameter.Get("Type").Scalar() + " like `" + parameter.Get("AllowedPattern").Scalar() + "`"
	}
	return parameter.Get("Type").Scalar()
}
