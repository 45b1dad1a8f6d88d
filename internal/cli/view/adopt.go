package view

import (
	"fmt"
	"strings"

	"github.com/datalookup/datalookup/internal/adopt"
	"github.com/datalookup/datalookup/internal/diag"
)

// Adoption is the result of adopt.
type Adoption struct {
	Stack, File string
	// Diff is empty if there is nothing to change, or the change failed its proof.
	Diff          string
	Written       bool
	*adopt.Result `json:",inline"`
	// Pending has the resources and outputs that the template changes with or without its new lookups,
	// and Unknown those that plan cannot compare either way.
	Pending, Unknown []string
	Findings         []finding
}

// SetFindings completes the result.
func (result *Adoption) SetFindings(findings diag.List) { result.Findings = newFindings(findings) }

// text leaves out the Diff, which goes to another stream.
func (result *Adoption) text(t *table) {
	heading := func(text string) {
		if len(t.rows) > 0 {
			t.paragraph("")
		}
		t.paragraph(text).textStyle = strong
	}
	for i, adopted := range result.Adopted {
		if i == 0 {
			heading("Adopted:")
		}
		t.add(fmt.Sprint("  line ", adopted.Line), adopted.What+" -> "+adopted.Lookup).prose = true
	}
	for i, left := range result.Left {
		if i == 0 {
			heading("Left as it is:")
		}
		place := fmt.Sprint("  line ", left.Line)
		if left.File != result.File {
			place = fmt.Sprintf("  %s:%d", left.File, left.Line)
		}
		t.add(place, left.What+": "+strings.TrimSuffix(left.Reason, ".")+".").prose = true
	}
	if result.Text == nil {
		heading("Nothing to adopt: " + result.File + " stays as it is.")
		return
	}
	if len(result.Pending)+len(result.Unknown) == 0 {
		heading("Plan of stack " + result.Stack + " with these lookups: no change.")
	} else {
		heading("Plan of stack " + result.Stack + " with these lookups: the same as without them.")
	}
	if len(result.Pending) > 0 {
		t.paragraph("Either way, the template changes " + diag.Some(result.Pending, 5) + ".")
	}
	if len(result.Unknown) > 0 {
		t.paragraph("Either way, plan cannot compare " + diag.Some(result.Unknown, 5) + ". Each lookup gives the value that it replaces, but read the change set.")
	}
	if result.Written {
		t.paragraph("Wrote " + result.File + ".")
	} else {
		t.paragraph("Nothing was written. Add --write to edit the file.")
	}
	heading("Next:")
	for _, step := range result.nextSteps() {
		t.paragraph("- " + step)
	}
}

func (result *Adoption) nextSteps() []string {
	list := func(names []string) string { return diag.Some(names, len(names)) }
	steps := []string{
		"If other stacks use this template, run datalookup plan on each, since a lookup may find something else there.",
		"Deploy it through the macro (datalookup doctor checks its role), or deploy what datalookup render --stack " + result.Stack + " writes.",
	}
	if len(result.RemovedParameters) > 0 {
		steps = append(steps, "Stop passing these parameters: "+list(result.RemovedParameters)+".")
	}
	if len(result.FreedExports) > 0 {
		steps = append(steps, "This template no longer uses these exports: "+list(result.FreedExports)+
			". After you deploy it, each can be deleted once aws cloudformation list-imports shows no other stack.")
	}
	if len(result.LookedUpExports) > 0 {
		steps = append(steps, "Keep these exports, which lookups now read: "+list(result.LookedUpExports)+
			". CloudFormation will no longer stop their owner from changing or deleting them.")
	}
	return steps
}
