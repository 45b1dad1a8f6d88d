package project

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template/params"
	"github.com/datalookup/datalookup/tree"
)

// Argument is a value for a parameter of the top stack.
type Argument struct {
	params.Parameter
	// File is the parameter file that gives it, or "".
	File string
	// OrDeployed is set if Value is the Default, and the deployment may as well keep the stack's value.
	OrDeployed bool
}

// Declares reports whether the template has that parameter.
func (f *File) Declares(parameter string) bool { return f.declaration(parameter).Node != nil }

func (f *File) declaration(parameter string) cfn.Parameter { return cfn.ParameterOf(f.Root, parameter) }

// Undeclared returns a finding for each argument that none of the templates takes.
func Undeclared(arguments []Argument, files ...*File) (findings diag.List) {
	for _, a := range arguments {
		if len(files) > 0 && !slices.ContainsFunc(files, func(f *File) bool { return f.Declares(a.Key) }) {
			findings = append(findings, a.place(unknownParameter(a.Key, files...), files[0], files[0].line("Parameters")))
		}
	}
	return findings
}

// place puts a finding where the argument was written or, if that was the command line, in the template.
func (a Argument) place(finding diag.Diagnostic, f *File, line int) diag.Diagnostic {
	finding.File, finding.Line = f.Name, line
	if a.File != "" {
		finding.File, finding.Line = a.File, a.Line
	}
	return finding
}

func unknownParameter(key string, files ...*File) diag.Diagnostic {
	var names []string
	for _, f := range files {
		for _, field := range f.Root.Get("Parameters").Entries() {
			names = append(names, field.Key)
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	finding := diag.Diagnostic{Code: diag.InvalidParameter, Cause: files[0].Name + " has no parameter " + diag.Clip(key, 100), Fix: "Remove it."}
	if len(files) > 1 {
		finding.Cause = "none of the templates has a parameter " + diag.Clip(key, 100)
	}
	if len(names) > 0 {
		finding.Fix = diag.Suggest(key, names, "The parameters are "+diag.Some(names, 20)+".")
	}
	return finding
}

// disallowed holds a value, which for a list may be joined with commas, to a parameter's AllowedValues.
func (f *File) disallowed(parameter string, value *tree.Node) (diag.Diagnostic, bool) {
	declaration := f.declaration(parameter)
	var allowed []string
	for _, item := range declaration.Get("AllowedValues").Elements() {
		allowed = append(allowed, item.Scalar())
	}
	if len(allowed) == 0 {
		return diag.Diagnostic{}, false
	}
	for _, text := range declaration.Items(value) {
		if slices.ContainsFunc(allowed, func(choice string) bool { return sameValue(declaration.Type(), text, choice) }) {
			continue
		}
		if declaration.NoEcho() {
			return diag.Diagnostic{Code: diag.InvalidParameter, Subject: parameter, Cause: "its value is not among its AllowedValues"}, true
		}
		return diag.Diagnostic{
			Code:    diag.InvalidParameter,
			Subject: parameter,
			Cause:   fmt.Sprintf("%q is not among its AllowedValues", diag.Clip(text, 100)),
			Fix:     "Use one of " + diag.Some(allowed, 20) + ".",
		}, true
	}
	return diag.Diagnostic{}, false
}

func sameValue(kind, a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return a == b || strings.Contains(kind, "Number") && errA == nil && errB == nil && x == y
}

// checkArguments holds the values given to the top stack to their types and AllowedValues.
func (f *File) checkArguments(arguments []Argument) (findings diag.List) {
	for _, a := range arguments {
		if declared := f.declaration(a.Key); a.FromArray && declared.Type() != "" && !declared.TakesList() {
			// Unquoted, the pattern [a-z] is an array too, and would lose its brackets.
			findings = append(findings, a.place(diag.Diagnostic{
				Code: diag.InvalidParameter, Subject: a.Key,
				Cause: "its value is an array, but its type, " + diag.Clip(declared.Type(), 100) + ", takes text", Fix: `Write it in quotes, such as "a,b".`,
			}, f, 0))
		} else if finding, wrong := f.disallowed(a.Key, tree.NewString(a.Value)); wrong && !a.UsePrevious {
			findings = append(findings, a.place(finding, f, int(declared.Get("AllowedValues").Origin.Line)))
		}
	}
	return findings
}

// checkPassed holds what a parent passes to what its child declares.
func (s *Stack) checkPassed() (findings diag.List) {
	for _, passed := range s.call.Passed {
		if strings.HasPrefix(passed.Key, "Fn::") || passed.Key == "Ref" {
			continue
		}
		finding, wrong := unknownParameter(passed.Key, s.File), !s.Declares(passed.Key)
		// Working out a value can take a call, which a template without lookups must not make.
		if !wrong && (s.hasLookups || passed.Value.IsScalar()) {
			finding, wrong = s.disallowed(passed.Key, s.passed(passed.Key).Value)
		}
		if wrong {
			finding.Subject = strings.TrimSuffix(s.call.Name+"."+finding.Subject, ".")
			finding.File, finding.Line = s.Parent.Name, int(passed.Origin.Line)
			findings = append(findings, finding)
		}
	}
	return findings
}

// checkDefaults holds to their AllowedValues the defaults that no argument overrides.
func (f *File) checkDefaults(arguments []Argument) (findings diag.List) {
	for _, p := range f.Root.Get("Parameters").Entries() {
		fallback := cfn.Parameter{Node: p.Value}.Default()
		given := slices.ContainsFunc(arguments, func(a Argument) bool { return a.Key == p.Key })
		if finding, wrong := f.disallowed(p.Key, fallback); wrong && !given {
			finding.Subject, finding.Line = p.Key+".Default", int(fallback.Origin.Line)
			findings = append(findings, finding)
		}
	}
	return findings
}
