package view

import (
	"fmt"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install/doctor"
)

// Diagnosis is the result of doctor.
type Diagnosis struct {
	doctor.Installation
	CommandVersion string
	Templates      []doctor.Trial
	Findings       []finding
}

// NewDiagnosis takes the version of the command, to compare with the function's.
func NewDiagnosis(installation doctor.Installation, version string, trials []doctor.Trial, findings diag.List) Diagnosis {
	return Diagnosis{installation, version, trials, newFindings(findings)}
}

func (d Diagnosis) text(t *table) {
	t.add("Account", d.Account+", region "+d.Region)
	if d.Macro != cfn.MacroName {
		t.add("Macro", d.Macro)
	}
	if d.Stack == "" {
		t.add("Installed", string(d.Installed))
	} else {
		t.add("Installed", fmt.Sprintf("%s; stack %s is %s", d.Installed, d.Stack, d.StackStatus))
	}
	if d.Installed == doctor.No {
		return
	}
	t.add("May invoke", string(d.MayInvoke))
	switch {
	case d.Version == d.CommandVersion:
		t.add("Version", d.Version)
	case d.Version != "":
		t.add("Version", d.Version+"; this command is "+d.CommandVersion)
	}
	if d.RoleArn != "" {
		t.add("Role", d.RoleArn)
	}
	for _, trial := range d.Templates {
		label := trial.File
		if trial.Stack != "" {
			label += " (" + trial.Stack + ")"
		}
		t.add(label, describeOutcome(trial.Outcome))
	}
}

func describeOutcome(outcome doctor.Outcome) string {
	switch outcome {
	case doctor.NoLookups:
		return "has no lookups"
	case doctor.Same:
		return "resolves, to the same answers as yours"
	case doctor.Differs:
		return "resolves, but not to your answers"
	case doctor.Fails:
		return "fails in the macro"
	case doctor.NotCompared:
		return "resolves; you may not read enough to compare"
	}
	return "was not tried"
}
