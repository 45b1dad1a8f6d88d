package project

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template/include"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// Locate returns the file and the line that a line of Root stands for, which may be in an included file.
func (f *File) Locate(line int) (file string, _ int) {
	file, line = f.includes.Locate(line)
	return cmp.Or(file, f.Name), line
}

// Located returns a finding at a line of Root with the file and line that it stands for. It leaves one in another file alone.
func (f *File) Located(finding diag.Diagnostic) diag.Diagnostic {
	if f != nil && finding.File == f.Name {
		finding.File, finding.Line = f.Locate(finding.Line)
	}
	return finding
}

// Paths returns the local files that the template was read from.
func (f *File) Paths() []string { return append([]string{f.Name}, f.includes.LocalFiles()...) }

// expandIncludes gives the stack a File of its own with the snippets in place, since a Location may depend on its parameters.
// It returns the findings that matter, and reports whether the template can be used.
//
// A template that has nothing to do with lookups is left to CloudFormation: its snippets in S3 are
// not fetched, and a mistake in its includes is a warning.
func (w *walker) expandIncludes(ctx context.Context, s *Stack, input transform.Input) (findings diag.List, usable bool) {
	in := include.Input{Document: s.Document, Name: s.Name, Dir: s.Dir, Remote: s.address != "", Edits: w.Edits, Evaluate: func(location *tree.Node) string {
		value, _ := transform.Analyse(ctx, input, &transform.Output{Template: input.Template}).Evaluate(location, nil)
		return value.Scalar()
	}}
	expansion := include.Expand(ctx, in)
	if expansion == nil {
		return nil, true
	}
	matters := cfn.UsesMacro(expansion.Root) || len(s.passedText()) > 0
	if len(expansion.Unread) > 0 && w.Fetch != nil && (matters || w.EveryInclude) {
		in.Fetch = w.Fetch
		expansion = include.Expand(ctx, in)
	}
	s.File = &File{Document: expansion.Document, Name: s.Name, Dir: s.Dir, written: s.Root, includes: expansion}

	for _, finding := range expansion.Findings {
		finding.Warning = finding.Warning || !cfn.UsesMacro(s.Root)
		findings = append(findings, finding)
	}
	for _, unread := range expansion.Unread {
		// A mapping can neither hold nor use a lookup. A lookup that needs it says so itself.
		if matters && !slices.Equal(unread.Path[:min(1, len(unread.Path))], []string{"Mappings"}) {
			findings = append(findings, s.reportUnread(unread, input.Source != nil))
		}
	}
	if !s.Root.Get("Resources").Is(tree.Map) {
		findings = append(findings, noResources(s.Name, s.Root))
	}
	return findings, !findings.Failed()
}

// reportUnread warns of an include that was not read. It is an error if lookups are to be
// answered and the template shows that the include may declare some.
func (s *Stack) reportUnread(unread include.Unread, answering bool) diag.Diagnostic {
	finding := diag.Diagnostic{
		Code: diag.UnexpandedTransform, Warning: true, File: s.Name, Line: unread.Line,
		Cause: unread.Location + " is not read without AWS, so any lookup that it holds or uses is not seen",
		Fix:   "To work without AWS, include a local file and let aws cloudformation package upload it.",
	}
	if unread.Location == "" {
		finding.Cause = "the Location of this include is not known, so any lookup that it holds or uses is not seen"
		finding.Fix = "Give the parameters that decide it with -p."
	}
	declares := len(unread.Path) == 0 || unread.Path[0] == "Resources" && len(unread.Path) <= 2
	if answering && declares && cfn.UsesMacro(s.Root) && (!cfn.HasLookups(s.Root) || refersToUndeclared(s.Root)) {
		finding.Warning = false
	}
	return finding
}

// refersToUndeclared reports whether a template refers to a name that is not written in it.
// One that starts with a resource's name is taken for what SAM generates for that resource.
func refersToUndeclared(root *tree.Node) (found bool) {
	names := cfn.Declared(root)
	new(intrinsics.Interpreter).References(root, nil, func(ref intrinsics.Reference, _ tree.Origin) {
		if found || names.Parameters[ref.Name] != nil || names.Resources[ref.Name] != nil || names.LookupIndex(ref.Name) >= 0 || strings.HasPrefix(ref.Name, "AWS::") {
			return
		}
		for name, resource := range names.Resources {
			if sam.MayMake(name, resource, ref.Name) {
				return
			}
		}
		found = true
	})
	return found
}

// allowForUnread softens the findings of a check that come from an Fn::Transform which CloudFormation would have run.
func allowForUnread(findings diag.List, root *tree.Node) diag.List {
	mayUse := root.With("Mappings", nil).Any(func(n *tree.Node) bool { return intrinsics.Unexpanded(n) != nil })
	for i := range findings {
		findings[i].Warning = findings[i].Warning || findings[i].Code == diag.UnexpandedTransform
	}
	return slices.DeleteFunc(findings, func(d diag.Diagnostic) bool { return mayUse && d.Code == diag.UnusedLookup })
}

// plain returns the stack's rendered template. An include stays one unless its snippet holds or
// uses a lookup, has a section that the rule joins, or has one of the given lines.
func (s *Stack) plain(writtenOut ...int) *tree.Node {
	if s.includes != nil && !s.hasLookups && s.ruled == nil && len(writtenOut) == 0 {
		return s.written
	}
	return s.includes.Restore(cmp.Or(s.ruled, s.Output.Template), writtenOut...)
}
