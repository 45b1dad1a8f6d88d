package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/tree"
)

// Preview is the result of preview.
type Preview struct {
	Region   string
	Stacks   []previewed
	Findings []finding

	// pinned has the risks that come with an Assert to paste, and toKeep the lookups for which each Keep is suggested.
	pinned []project.Risk
	toKeep map[keep.Mode][]string
}

// previewed is the top stack or a nested one.
type previewed struct {
	// Stack is the logical IDs that lead to a nested stack, joined by `/`. It is empty for the top one.
	Stack string
	File  string
	// NotFollowed says why its template was not read.
	NotFollowed string `json:",omitzero"`
	Lookups     []lookup
}

// lookup is one lookup and its answer.
type lookup struct {
	Name, Type string
	// File is set if the lookup is in an included file.
	File string `json:",omitzero"`
	Line int
	// Status is `answered`, `skipped` (its condition is false) or `unanswered`.
	Status      string
	Identifiers []string
	Values      []answer
	// InputTo names the lookups that depend on this one.
	InputTo []string
	// Pin has properties to paste, which hold the lookup to today's answer.
	Pin *tree.Node `json:",omitzero"`
	// Hold is `guarded`, `kept`, `followed`, `computed`, `guarded if nested` or `kept if nested`.
	Hold string `json:",omitzero"`
	// Kept is true if the answer comes from the stack or a lock file.
	Kept bool `json:",omitzero"`
	// Today is set if a search would give another answer than the kept one.
	Today *searched `json:",omitzero"`
	// SuggestedKeep is the `Keep` that would protect the resources that the answer goes to.
	SuggestedKeep keep.Mode `json:",omitzero"`

	hasDefault bool
	// found and foundToday are the identifiers, where no Ref shows them already.
	found, foundToday *tree.Node
}

// searched is what a search gives today. It has only the values that differ.
type searched struct {
	Identifiers []string
	Values      []keep.Value
}

// answer is one attribute of a lookup, and all the places that it goes.
type answer struct {
	Attribute string
	Value     *tree.Node
	Uses      []use

	// moved is set if the value was kept, and a search gives today in its place.
	moved bool
	today *tree.Node
}

// NewPreview makes the model of a tree of stacks that has been traced.
func NewPreview(top *project.Stack, risks []project.Risk, region string, findings diag.List) Preview {
	model := Preview{Region: region, Findings: newFindings(findings), toKeep: map[keep.Mode][]string{}}
	for _, risk := range risks {
		model.toKeep[risk.Keep] = append(model.toKeep[risk.Keep], risk.Name())
		if risk.Pin != nil {
			model.pinned, model.Findings = append(model.pinned, risk), append(model.Findings, newFindings(diag.List{risk.Warning})...)
		}
	}
	for _, s := range top.All() {
		shown := previewed{Stack: s.ID(), NotFollowed: s.Unfollowed}
		if s.Output != nil {
			shown.File = s.Name
			for _, l := range s.Output.Lookups {
				shown.Lookups = append(shown.Lookups, newLookup(s, l, risks))
			}
		}
		model.Stacks = append(model.Stacks, shown)
	}
	return model
}

func newLookup(s *project.Stack, l transform.Lookup, risks []project.Risk) lookup {
	model := lookup{Name: l.Name, Type: l.Type, Status: "unanswered", InputTo: l.Feeds}
	if model.File, model.Line = s.Locate(l.Line); model.File == s.Name {
		model.File = ""
	}
	for _, risk := range risks {
		if risk.Stack == s && risk.Lookup == l.Name {
			model.Pin, model.SuggestedKeep = risk.Pin, risk.Keep
		}
	}
	if l.Skipped {
		model.Status = "skipped"
	} else if l.Result != nil {
		model.addAnswers(s, l)
	}
	return model
}

func (model *lookup) addAnswers(s *project.Stack, l transform.Lookup) {
	model.Status, model.Identifiers, model.Kept, model.Hold = "answered", l.Result.Identifiers(), l.Result.Earlier, hold(s, l)
	model.hasDefault = l.Query != nil && l.Query.Default != nil
	today := cmp.Or(s.Today[l.Name], &project.Today{})
	if len(today.Differing) > 0 {
		model.Today = &searched{Identifiers: today.Answer.Identifiers()}
	}
	if !slices.Contains(l.Attributes, "") {
		model.found = listOrNil(model.Identifiers)
		if today.Answer != nil && !slices.Equal(model.Identifiers, today.Answer.Identifiers()) {
			model.foundToday = tree.NewStrings(today.Answer.Identifiers())
		}
	}
	for _, attribute := range l.Attributes {
		// An attribute without a value is shown as such, and its failure is among the findings.
		value, _ := l.Result.Attribute(attribute)
		a := answer{Attribute: cmp.Or(attribute, keep.RefAttribute), Value: value, Uses: newUses(s.DestinationsOf(l.Name, attribute))}
		if slices.Contains(today.Differing, attribute) {
			a.moved, a.today = true, today.Value(attribute)
			model.Today.Values = append(model.Today.Values, keep.Value{Attribute: a.Attribute, Value: a.today})
		}
		model.Values = append(model.Values, a)
	}
}

// hold says what becomes of an answered lookup when the account changes.
func hold(s *project.Stack, l transform.Lookup) string {
	switch {
	case l.Computed:
		return "computed"
	case l.Kept, l.Result.Earlier, l.IfNested == keep.Kept && len(s.Path) > 0:
		return "kept"
	case l.IfNested == keep.Kept:
		return "kept if nested"
	case l.IfNested == keep.Guarded && len(s.Path) == 0:
		return "guarded if nested"
	case l.Guarded:
		return "guarded"
	}
	return "followed"
}

func (p Preview) text(t *table) {
	unfollowed := map[string][]string{}
	for _, s := range p.Stacks {
		unfollowed[s.NotFollowed] = append(unfollowed[s.NotFollowed], s.Stack)
	}
	for _, s := range p.Stacks {
		// Those that were not followed for one reason are named together, in the place of the first.
		alike, heading := unfollowed[s.NotFollowed], s.File
		switch {
		case s.NotFollowed != "":
			if s.Stack == alike[0] {
				t.paragraph("")
				t.paragraph(fmt.Sprintf("Nested stack %s: not followed, because %s.", strings.Join(alike, ", "), s.NotFollowed)).textStyle = caution
			}
			continue
		case s.Stack != "":
			t.paragraph("")
			heading = "Nested stack " + s.Stack + ": " + s.File
		case p.Region != "":
			heading += " in " + p.Region
		}
		t.paragraph(heading + ", " + diag.Count(len(s.Lookups), "lookup")).textStyle = strong
		for i, l := range s.Lookups {
			t.paragraph("")
			if i == 0 {
				t.header("LOOKUP", "ANSWER, AND WHERE IT GOES", "IF IT CHANGES")
			}
			t.lookup(l)
		}
	}
	p.advise(t)
}

func (model *lookup) summary() string {
	held := model.Hold
	if held == "kept" && !model.Kept {
		held = "to be kept"
	}
	switch {
	case model.Status == "skipped":
		return "skipped: its condition is false"
	case model.Status != "answered":
		return model.Status
	case held == "computed":
		return held
	case len(model.Identifiers) > 0:
		return fmt.Sprintf("%d found, %s", len(model.Identifiers), held)
	case model.hasDefault:
		return "none found, so its Default stands in, " + held
	}
	return "none found, " + held
}

func (t *table) lookup(l lookup) {
	t.add(l.Name, strings.TrimPrefix(l.Type+", "+l.summary(), ", ")).labelStyle = strong
	if l.found != nil {
		t.values("  (found)", "", l.found)
	}
	if l.foundToday != nil {
		t.values("  (today)", "", l.foundToday)
	}
	for _, a := range l.Values {
		t.values("  "+a.Attribute, "", a.Value)
		if a.moved {
			t.values("  (today)", "", a.today)
		}
		t.uses(a.Uses)
	}
	if len(l.InputTo) > 0 {
		t.add("  (input to)", strings.Join(l.InputTo, ", "))
	}
}

func (p Preview) advise(t *table) {
	if unseen := p.toKeep[keep.Always]; len(unseen) > 0 {
		t.paragraph("")
		t.paragraph("Another answer from " + diag.Some(unseen, 8) +
			" could replace a resource in another stack of this tree, which the guard does not see. To keep the deployed answer, set Keep: Always on the lookup.")
	}
	if optedOut := p.toKeep[keep.IfReplacing]; len(optedOut) > 0 {
		t.paragraph("")
		t.paragraph("With Keep: Never, another answer from " + diag.Some(optedOut, 8) +
			" could replace or delete a resource. To stop such a deployment, remove that setting. To keep the deployed answer, change it to IfReplacing.")
	}
	for _, risk := range p.pinned {
		t.paragraph("")
		t.paragraph(risk.Warning.Error()).textStyle = caution
		t.paragraph("")
		t.yaml(risk.Pin, "      ")
	}
}
