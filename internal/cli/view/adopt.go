package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/adopt"
	"github.com/datalookup/datalookup/internal/diag"
)

// Adoption is the result of adopt, also after a failure.
type Adoption struct {
	// Stack is the first of Stacks.
	Stack  string
	File   string
	Stacks []string
	// Diff is the unified diff. It is empty if there is nothing to change, or the change failed its proof.
	Diff string
	// Written is true if the files were edited.
	Written       bool
	*adopt.Result `json:",inline"`
	// Pending has the resources and outputs that the template changes with or without its new lookups,
	// and Unknown those that plan cannot compare either way.
	Pending, Unknown []string
	Findings         []finding
}

// SetFindings completes the result.
func (result *Adoption) SetFindings(findings diag.List) { result.Findings = newFindings(findings) }

// text leaves out the Diff, which goes to another stream. Its length grows with the lookups and the reasons, not with the places.
func (result *Adoption) text(t *table) {
	result.listAdopted(t)
	result.listLeft(t)
	if len(result.Edits) == 0 {
		t.section("Nothing to adopt: " + result.File + " stays as it is.")
		return
	}
	result.tellProof(t)
	t.section("Next:")
	for _, step := range result.nextSteps() {
		t.paragraph("- " + step)
	}
	result.listExports(t)
}

// section starts a part of the summary, with columns of its own.
func (t *table) section(heading string) {
	if t.end(); t.out.Len() > 0 {
		t.paragraph("")
	}
	t.paragraph(heading).textStyle = strong
}

// grouped gathers texts under keys, each once and in the order in which they came.
type grouped struct {
	keys  []string
	texts map[string][]string
}

func (g *grouped) add(key, text string) {
	if g.texts == nil {
		g.texts = map[string][]string{}
	}
	if g.texts[key] == nil {
		g.keys = append(g.keys, key)
	}
	if !slices.Contains(g.texts[key], text) {
		g.texts[key] = append(g.texts[key], text)
	}
}

func every(names []string) string { return diag.Some(names, len(names)) }

func (result *Adoption) place(what, file string, line int) string {
	if file == result.File {
		return fmt.Sprintf("%s (line %d)", what, line)
	}
	return fmt.Sprintf("%s (%s:%d)", what, file, line)
}

func (result *Adoption) listAdopted(t *table) {
	var proved, unproved grouped
	var guesses []string
	for _, a := range result.Adopted {
		if guess := a.Lookup + ".Outputs." + a.GuessedOutput; a.GuessedOutput != "" && !slices.Contains(guesses, guess) {
			guesses = append(guesses, guess)
		}
		if a.Unproved {
			unproved.add(a.Lookup, result.place(a.What, a.File, a.Line))
		} else {
			proved.add(a.Lookup, result.place(a.What, a.File, a.Line))
		}
	}
	list := func(heading string, places grouped) {
		for i, lookup := range places.keys {
			if i == 0 {
				t.section(heading)
			}
			t.add("  "+lookup, diag.Some(places.texts[lookup], 2)).prose = true
		}
	}
	list("Adopted:", proved)
	list("Adopted but not proved, since no given stack makes these imports:", unproved)
	if len(guesses) > 0 {
		t.paragraph("These outputs are guessed from the import's name alone, so see that each is the one with that Export: " + every(guesses) + ".")
	}
}

func (result *Adoption) listLeft(t *table) {
	var left grouped
	for _, l := range result.Left {
		left.add(strings.TrimSuffix(l.Reason, "."), result.place(l.What, l.File, l.Line))
	}
	for i, reason := range left.keys {
		if i == 0 {
			t.section("Left as it is:")
		}
		t.add("  -", diag.Some(left.texts[reason], 3)+": "+reason+".").prose = true
	}
}

func (result *Adoption) tellProof(t *table) {
	stacks := "stack " + result.Stack
	if len(result.Stacks) > 1 {
		stacks = "stacks " + every(result.Stacks)
	}
	if len(result.Pending)+len(result.Unknown) == 0 {
		t.section("Plan of " + stacks + " with these lookups: no change.")
	} else {
		t.section("Plan of " + stacks + " with these lookups: the same as without them.")
	}
	tell := func(before string, names []string, limit int, after string) {
		if len(names) > 0 {
			t.paragraph(before + diag.Some(names, limit) + after)
		}
	}
	tell("Either way, the template changes ", result.Pending, 5, ".")
	tell("Either way, plan cannot compare ", result.Unknown, 5, ". Each lookup gives the value that it replaces, but read a change set that includes any nested stacks.")
	tell("These hold their deployed answer until you give them a new Revision: ", result.Kept, 20, ".")
	tell("These stop a deployment if a moved answer would replace a resource: ", result.Guarded, 20, ".")
	tell("These follow their answer at every deployment: ", result.Followed, 20, ".")
	if written := result.edited(func(adopt.Edit) bool { return true }); result.Written {
		t.paragraph("Wrote " + every(written) + ".")
	} else {
		t.paragraph("Nothing was written. Add --write to edit " + every(written) + ".")
	}
}

func (result *Adoption) edited(test func(adopt.Edit) bool) (files []string) {
	for _, e := range result.Edits {
		if test(e) {
			files = append(files, e.Name)
		}
	}
	return files
}

func (result *Adoption) nextSteps() []string {
	steps := []string{"If other stacks use this template, run datalookup plan on each, since a lookup may find something else there."}
	if slices.ContainsFunc(result.Adopted, func(a adopt.Adopted) bool { return a.Unproved }) {
		steps = append(steps, "To prove the rest, run datalookup plan on a stack that makes those imports.")
	}
	if included := result.edited(func(e adopt.Edit) bool { return e.Included }); len(included) > 0 {
		steps = append(steps, "Any other template that includes "+every(included)+" needs the same lookups.")
	}
	rendered := "deploy what datalookup render --stack " + result.Stack + " writes."
	if len(result.Stacks) > 1 {
		rendered = "deploy to each stack what datalookup render --stack writes for that stack."
	}
	steps = append(steps, "Deploy it through the macro (datalookup doctor checks its role), or "+rendered)
	if len(result.edited(func(e adopt.Edit) bool { return e.Nested })) > 0 {
		steps = append(steps, "A nested template now names the macro, so deploy with CAPABILITY_AUTO_EXPAND.")
	}
	if len(result.RemovedParameters) > 0 {
		steps = append(steps, "Stop passing these parameters: "+every(result.RemovedParameters)+".")
	}
	return steps
}

func (result *Adoption) listExports(t *table) {
	var free []string
	var held grouped
	for _, export := range result.Exports {
		switch {
		case export.Unknown != "":
			held.add("Importers not known ("+export.Unknown+")", export.Name)
		case len(export.ImportedBy) > 0:
			held.add("Still imported by "+diag.Some(export.ImportedBy, 5), export.Name)
		default:
			free = append(free, export.Name)
		}
	}
	if len(result.Exports)+len(result.LookedUpExports) > 0 {
		t.section("Exports, once this is deployed:")
	}
	if len(free) > 0 {
		t.paragraph("- No importer is left: " + every(free) + ".")
		// CloudFormation does not list a lookup among the importers, and would let the export go.
		t.paragraph("- Take out their Export and keep the output. Then run datalookup plan --fail-on breaks on that stack before you deploy it, since a lookup in another stack may read the export.")
	}
	for _, key := range held.keys {
		t.paragraph("- " + key + ": " + every(held.texts[key]) + ".")
	}
	if len(result.LookedUpExports) > 0 {
		t.paragraph("- A lookup of the export itself frees nothing, and CloudFormation no longer protects it. Keep: " + every(result.LookedUpExports) + ".")
	}
}
