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

// checkTransform finds what would keep the macro from seeing the lookups of a template that has some.
func (f *File) checkTransform() (diag.Diagnostic, bool) {
	entries := cfn.Transforms(f.Root)
	finding := diag.Diagnostic{Code: diag.InvalidTransform, Subject: "Transform", Line: f.line("Transform")}
	position := slices.IndexFunc(entries, cfn.IsMacro)
	if position < 0 {
		finding.Cause = "this template has lookups, but does not name " + cfn.MacroName
		finding.Fix = "Add Transform: " + cfn.MacroName + ". Each template needs its own, nested ones too."
		if len(entries) > 0 {
			finding.Fix = "Make " + cfn.MacroName + " the first entry of Transform."
		}
		return finding, true
	}
	for _, entry := range entries[:position] {
		if name := cfn.TransformName(entry); name == "AWS::LanguageExtensions" || sam.IsTransform(name) {
			finding.Cause = name + " would run before " + cfn.MacroName + " and meet the lookups"
			finding.Fix = "Put " + cfn.MacroName + " first."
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
