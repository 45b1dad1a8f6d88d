package cli

import (
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/tree"
)

type previewResult struct {
	Region   string
	Stacks   []stackJSON
	Findings []findingJSON
}

type stackJSON struct {
	Stack, File string
	NotFollowed string `json:",omitzero"`
	Lookups     []lookupJSON
}

type lookupJSON struct {
	Name, Type string
	// File is set if the lookup is in an included file.
	File        string `json:",omitzero"`
	Line        int
	Status      string
	Identifiers []string
	Values      []valueJSON
	InputTo     []string
	Pin         *tree.Node `json:",omitzero"`
	// Hold is guarded, kept, followed, "guarded if nested" or "kept if nested".
	Hold string `json:",omitzero"`
	// Kept is set if the answer comes from the stack or a lock file, and Today if a search would then give another.
	Kept          bool       `json:",omitzero"`
	Today         *todayJSON `json:",omitzero"`
	SuggestedKeep keep.Mode  `json:",omitzero"`
}

// todayJSON has the values that differ.
type todayJSON struct {
	Identifiers []string
	Values      []keep.Value
}

type valueJSON struct {
	Attribute string
	Value     *tree.Node
	Uses      []useJSON
}

type useJSON struct {
	Stack, File  string
	Line         int
	Path         []string
	ResourceType string `json:",omitzero"`
	Effect       string
	HoldsData    bool
}

func previewJSON(top *project.Stack, risks []project.Risk, region string, findings diag.List) previewResult {
	result := previewResult{Region: region, Findings: findingsJSON(findings)}
	for _, risk := range risks {
		if risk.Pin != nil {
			result.Findings = append(result.Findings, findingsJSON(diag.List{risk.Warning})...)
		}
	}
	for _, s := range top.All() {
		stack := stackJSON{Stack: s.ID(), NotFollowed: s.Unfollowed}
		if s.Output != nil {
			stack.File, stack.Lookups = s.Name, lookupsJSON(s, risks)
		}
		result.Stacks = append(result.Stacks, stack)
	}
	return result
}

func lookupsJSON(s *project.Stack, risks []project.Risk) (lookups []lookupJSON) {
	for _, l := range s.Output.Lookups {
		lookup := lookupJSON{Name: l.Name, Type: l.Type, Status: status(l), InputTo: l.Feeds}
		if lookup.File, lookup.Line = s.Locate(l.Line); lookup.File == s.Name {
			lookup.File = ""
		}
		if l.Result != nil {
			lookup.Identifiers, lookup.Kept, lookup.Hold = l.Result.Identifiers(), l.Result.Earlier, hold(s, l)
		}
		if today := s.Today[l.Name]; today != nil && len(today.Differing) > 0 {
			lookup.Today = &todayJSON{Identifiers: today.Answer.Identifiers()}
		}
		for _, answer := range answersOf(s, l) {
			lookup.Values = append(lookup.Values, valueJSON{answer.attribute, answer.value, usesJSON(answer.destinations)})
			if answer.moved {
				lookup.Today.Values = append(lookup.Today.Values, keep.Value{Attribute: answer.attribute, Value: answer.today})
			}
		}
		for _, risk := range risks {
			if risk.Stack == s && risk.Lookup == l.Name {
				lookup.Pin, lookup.SuggestedKeep = risk.Pin, risk.Keep
			}
		}
		lookups = append(lookups, lookup)
	}
	return lookups
}

func usesJSON(destinations []project.Destination) (uses []useJSON) {
	for _, d := range destinations {
		file, line := d.Stack.Locate(d.Line)
		uses = append(uses, useJSON{d.Stack.ID(), file, line, d.Path, d.ResourceType, wordsFor(d).name, d.Stateful})
	}
	return uses
}
