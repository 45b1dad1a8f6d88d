package stacks

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

const macroName = "DataLookup"

// transforms returns the entries of a template's Transform, which is one entry or a list of them.
func transforms(root *tree.Node) []*tree.Node {
	switch section := root.Get("Transform"); {
	case section == nil:
		return nil
	case section.Is(tree.List):
		return section.Items
	default:
		return []*tree.Node{section}
	}
}

func transformName(entry *tree.Node) string {
	if entry.Is(tree.Map) {
		entry = entry.Get("Name")
	}
	return entry.Scalar()
}

// isMacro accepts DataLookup and ACCOUNT::DataLookup.
func isMacro(entry *tree.Node) bool {
	name := transformName(entry)
	account, qualified := strings.CutSuffix(name, "::"+macroName)
	return name == macroName || qualified && account != "" && strings.Trim(account, "0123456789") == ""
}

// checkTransform finds what would keep the macro from seeing the lookups of a template that has some.
func (f *File) checkTransform() (diag.Diagnostic, bool) {
	entries := transforms(f.Root)
	finding := diag.Diagnostic{Code: diag.InvalidTransform, Subject: "Transform", Line: f.line("Transform")}
	position := slices.IndexFunc(entries, isMacro)
	if position < 0 {
		finding.Cause = "this template has lookups, but does not name " + macroName
		finding.Fix = "Add Transform: " + macroName + ". Each template needs its own, nested ones too."
		if len(entries) > 0 {
			finding.Fix = "Make " + macroName + " the first entry of Transform."
		}
		return finding, true
	}
	for _, entry := range entries[:position] {
		if name := transformName(entry); name == "AWS::LanguageExtensions" || strings.HasPrefix(name, "AWS::Serverless") {
			finding.Cause = name + " would run before " + macroName + " and meet the lookups"
			finding.Fix = "Put " + macroName + " first."
			finding.Line = int(entry.Origin.Line)
			return finding, true
		}
	}
	return finding, false
}

// stackNameArgument returns what the template passes to the macro as StackName, or nil.
func (f *File) stackNameArgument() *tree.Node {
	entries := transforms(f.Root)
	if position := slices.IndexFunc(entries, isMacro); position >= 0 {
		return entries[position].Get("Parameters").Get("StackName")
	}
	return nil
}

// withoutMacro takes DataLookup out of Transform, and the section too if that empties it.
func withoutMacro(root *tree.Node) *tree.Node {
	entries := transforms(root)
	switch rest := slices.DeleteFunc(slices.Clone(entries), isMacro); len(rest) {
	case len(entries):
		return root
	case 0:
		return root.With("Transform", nil)
	default:
		list := *root.Get("Transform")
		list.Items = rest
		return root.With("Transform", &list)
	}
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
