package project

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// macro returns the name of the macro that the template uses or, if it names none, should use: its parent's.
func (s *Stack) macro() string {
	for ; s != nil; s = s.Parent {
		if name := cfn.MacroOf(s.Root); name != "" {
			return name
		}
	}
	return cfn.MacroName
}

// checkSecondMacro finds an entry of Transform whose role and settings would seem to count, but do not.
func (f *File) checkSecondMacro() diag.List {
	macros := slices.DeleteFunc(slices.Clone(cfn.Transforms(f.Root)), func(entry *tree.Node) bool { return !cfn.IsMacro(entry) })
	var findings diag.List
	for _, entry := range macros[min(1, len(macros)):] {
		first, name := cfn.TransformName(macros[0]), cfn.TransformName(entry)
		findings = append(findings, diag.Diagnostic{
			Code: diag.InvalidTransform, Subject: "Transform", Line: int(entry.Origin.Line),
			// Naming one macro twice is useless, but leaves no doubt about whose role looks.
			Warning: cfn.MacroIn(name) == cfn.MacroIn(first),
			Cause:   name + " would find no lookups, since " + first + " comes first and answers them all",
			Fix:     "Keep one of the two. Any transform whose name starts with " + cfn.MacroName + " is taken for this macro.",
		})
	}
	return findings
}

// checkTransform finds what would keep the macro from seeing the lookups of a template that has some.
func (s *Stack) checkTransform() (diag.Diagnostic, bool) {
	entries, macro := cfn.Transforms(s.Root), s.macro()
	finding := diag.Diagnostic{Code: diag.InvalidTransform, Subject: "Transform", Line: s.line("Transform")}
	position := slices.IndexFunc(entries, cfn.IsMacro)
	if position < 0 {
		finding.Cause = "this template has lookups, but does not name " + macro
		finding.Fix = "Add Transform: " + macro + ". Each template needs its own, nested ones too."
		if len(entries) > 0 {
			finding.Fix = "Make " + macro + " the first entry of Transform."
		}
		return finding, true
	}
	for _, entry := range entries[:position] {
		if name := cfn.TransformName(entry); name == "AWS::LanguageExtensions" || sam.IsTransform(name) {
			finding.Cause = name + " would run before " + macro + " and meet the lookups"
			finding.Fix = "Put " + macro + " first."
			finding.Line = int(entry.Origin.Line)
			return finding, true
		}
	}
	return finding, false
}

// withoutMacro takes DataLookup out of Transform, and the section too if that empties it.
func withoutMacro(root *tree.Node) *tree.Node {
	return root.With("Transform", root.Get("Transform").Without(cfn.IsMacro))
}

var nearLookup = regexp.MustCompile(`(?i)^(?:AWS::)?(?:Data)?Lookups?[:.]+(\w+(?:::\w+)?)$`)

// checkTypes warns of resources that were probably meant as lookups, which the macro leaves alone.
func (f *File) checkTypes() (warnings diag.List) {
	for _, resource := range f.Root.Get("Resources").Fields {
		written := resource.Value.Get("Type")
		if near := nearLookup.FindStringSubmatch(written.Scalar()); near != nil && !strings.HasPrefix(written.Text, "Lookup::") {
			warnings = append(warnings, diag.Diagnostic{
				Code: diag.UnknownType, Warning: true, Line: int(written.Origin.Line), Subject: resource.Key,
				Cause: "type " + written.Text + " is not a lookup", Fix: "Did you mean Lookup::" + near[1] + "?",
			})
		}
	}
	return warnings
}
