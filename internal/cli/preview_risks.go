package cli

import (
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/stacks"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// printRisks wraps the warnings but never the Asserts, which are there to be pasted.
func (a *app) printRisks(risks []stacks.Risk) error {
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

func (a *app) suggestKeep(risks []stacks.Risk) error {
	var throughOutputs, optedOut, names []string
	for _, risk := range risks {
		switch {
		case risk.Keep == keep.Always:
			throughOutputs = append(throughOutputs, risk.Name())
		case risk.OptedOut:
			optedOut = append(optedOut, risk.Name())
		default:
			names = append(names, risk.Name())
		}
	}
	t := &table{console: a.stdout}
	if len(throughOutputs) > 0 {
		t.paragraph("")
		t.paragraph("Through an output, another answer from " + diag.Some(throughOutputs, 8) +
			" could replace a resource of the parent stack. To keep the deployed answer, set Keep: Always on the lookup.")
	}
	if len(optedOut) > 0 {
		t.paragraph("")
		t.paragraph("Another answer from " + diag.Some(optedOut, 8) +
			" could replace or delete a resource. To keep the deployed answer, change the lookup's own Keep to IfReplacing.")
	}
	if len(names) == 0 {
		return t.print()
	}
	t.paragraph("")
	t.paragraph("Another answer from " + diag.Some(names, 8) + " could replace or delete a resource. To keep the deployed answers, write:")
	t.paragraph("")
	if err := t.print(); err != nil {
		return err
	}
	return a.stdout.print([]byte(`Transform:
  - Name: DataLookup
    Parameters: {StackName: !Ref AWS::StackName, Keep: IfReplacing}
`))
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
