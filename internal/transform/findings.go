package transform

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// findings is what a phase found wrong.
type findings []diag.Placed

func (f *findings) fail(code diag.Code, path []string, subject string, line int, fix, format string, args ...any) {
	*f = append(*f, diag.Placed{Path: path, Diagnostic: diag.Diagnostic{Code: code, Subject: subject, Cause: fmt.Sprintf(format, args...), Fix: fix, Line: line}})
}

func (f *findings) warn(code diag.Code, path []string, subject string, line int, fix, format string, args ...any) {
	f.fail(code, path, subject, line, fix, format, args...)
	(*f)[len(*f)-1].Warning = true
}

func (f *findings) failLookup(code diag.Code, l *lookup, line int, fix, format string, args ...any) {
	f.fail(code, l.path(), l.Name, line, fix, format, args...)
}

func (f *findings) reportLookup(l *lookup, list diag.List) {
	for _, d := range list {
		d.Subject, d.Line = l.Name, cmp.Or(d.Line, l.Line)
		*f = append(*f, diag.Placed{Diagnostic: d, Path: l.path()})
	}
}

// report takes the problems of the entry at a path.
func (f *findings) report(s *scope, path []string, problems []intrinsics.Problem) {
	for _, problem := range problems {
		l := s.find(problem.Subject)
		if problem.Path == nil {
			problem.Path = path
		} else {
			problem.Path = problem.Path[:2]
		}
		if place := impact.PlaceName(problem.Path); l != nil {
			problem.Cause += " (used in " + place + ")"
		} else {
			problem.Subject = place
		}
		if s.skippedByDefault(l) {
			problem.Warning, problem.Cause = true, withDefaults+problem.Cause
		}
		*f = append(*f, problem)
	}
}

func (f findings) failed() bool {
	return slices.ContainsFunc(f, func(finding diag.Placed) bool { return !finding.Warning })
}

// inOrder returns the findings in template order, each once.
func (f findings) inOrder(template *tree.Node) (list diag.List) {
	if len(f) == 0 {
		return nil
	}
	order := templateOrder(template)
	for _, finding := range slices.SortedStableFunc(slices.Values(f), func(a, b diag.Placed) int { return order(a.Path, b.Path) }) {
		list = append(list, finding.Diagnostic)
	}
	return list.Distinct()
}

// templateOrder compares paths by where their section and entry stand. What concerns a whole section or the template comes first.
func templateOrder(template *tree.Node) func(a, b []string) int {
	ranks := map[[2]string]int{}
	for _, section := range template.Entries() {
		ranks[[2]string{section.Key}] = len(ranks) + 1
		cfn.EachEntry(section.Value, nil, func(f tree.Field, _ []string) { ranks[[2]string{section.Key, f.Key}] = len(ranks) + 1 })
	}
	rank := func(path []string) int {
		var key [2]string
		copy(key[:], path)
		return cmp.Or(ranks[key], ranks[[2]string{key[0]}])
	}
	return func(a, b []string) int { return cmp.Compare(rank(a), rank(b)) }
}

func diagnosticsOf(problems []intrinsics.Problem) (list diag.List) {
	for _, problem := range problems {
		list = append(list, diag.Diagnostic{Code: problem.Code, Cause: problem.Cause, Fix: problem.Fix, Line: problem.Line})
	}
	return list
}

func prefixed(prefix string, list diag.List) diag.List {
	for i := range list {
		list[i].Cause = prefix + list[i].Cause
	}
	return list
}
