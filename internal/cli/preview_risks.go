package cli

import (
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// printRisks wraps the warnings but never the Asserts, which are there to be pasted.
func (a *app) printRisks(risks []project.Risk) error {
	if err := a.suggestKeep(risks); err != nil {
		return err
	}
	for _, risk := range risks {
		if risk.Pin == nil {
			continue
		}
		t := &table{console: a.stdout}
		t.paragraph("")
		t.paragraph(risk.Warning.Error()).textStyle = t.console.caution
		t.paragraph("")
		if err := t.print(); err != nil {
			return err
		}
		if err := a.stdout.printYAML(risk.Pin, "      "); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) suggestKeep(risks []project.Risk) error {
	names := map[keep.Mode][]string{}
	for _, risk := range risks {
		names[risk.Keep] = append(names[risk.Keep], risk.Name())
	}
	t := &table{console: a.stdout}
	if unseen := names[keep.Always]; len(unseen) > 0 {
		t.paragraph("")
		t.paragraph("Another answer from " + diag.Some(unseen, 8) +
			" could replace a resource in another stack of this tree, which the guard does not see. To keep the deployed answer, set Keep: Always on the lookup.")
	}
	if optedOut := names[keep.IfReplacing]; len(optedOut) > 0 {
		t.paragraph("")
		t.paragraph("With Keep: Never, another answer from " + diag.Some(optedOut, 8) +
			" could replace or delete a resource. To stop such a deployment, remove that setting. To keep the deployed answer, change it to IfReplacing.")
	}
	return t.print()
}

// printYAML writes a part of a template, indented as it would be there.
func (c console) printYAML(part *tree.Node, indent string) error {
	text, err := template.Marshal(part, template.YAML)
	if err != nil {
		return err
	}
	var out strings.Builder
	for line := range strings.Lines(string(text)) {
		out.WriteString(indent + diag.Printable(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return c.print([]byte(out.String()))
}
