// Package include expands AWS::Include, as CloudFormation does before any macro runs.
// It is the command's stage before the transform. The macro never meets an include.
//
// The later stages know only line numbers. So the lines of each snippet are numbered on from
// the end of the template, and Locate turns such a number back into a file and a line.
package include

import (
	"context"
	"iter"
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

const (
	macroName = "AWS::Include"
	// An include is a call under functionKey, anywhere, or an entry of the top-level section sectionKey.
	functionKey = "Fn::Transform"
	sectionKey  = "Transform"
)

// Input is a template, and the ways to its snippets.
type Input struct {
	*template.Document
	// Name is how messages call the template, and Dir is where its relative paths start.
	Name, Dir string
	// Remote is set for a template that came from AWS. It may not name a file of this machine.
	Remote bool
	// Evaluate works out a Location that is a function. It returns "" if that is not known.
	Evaluate func(location *tree.Node) string
	// Fetch is nil if AWS may not be called.
	Fetch Fetch
	Edits Edits
}

// Edits has, by path, the text to read in place of what is on disk.
type Edits map[string][]byte

// Of returns the text that stands for a file, however its path is spelled, or nil.
func (e Edits) Of(path string) []byte {
	for edited, text := range e {
		if sameFile(edited, path) {
			return text
		}
	}
	return nil
}

// Expansion is a template with its snippets in place. A nil Expansion is that of a template without includes.
type Expansion struct {
	*template.Document
	// Findings have their files and lines. An include with an error stays as it was written.
	Findings diag.List
	// Unread has the includes that stay through no mistake.
	Unread []Unread

	parts []*part
}

// Unread is an include in S3 that could not be asked for.
type Unread struct {
	// Location is "" if it is not known.
	Location string
	Line     int
	// Path leads to the map that holds the include. Loops are not part of it.
	Path []string
}

// part is one use of a snippet.
type part struct {
	name  string
	local bool
	// The snippet's lines follow line after in the expanded template.
	after, lines int
	root         *tree.Node
	repeats      []tree.Repeat
	// call is the include as written, site is the entry that held it, and holder is the map around that.
	call, holder *tree.Node
	site         tree.Field
}

func (p *part) has(line int) bool { return line > p.after && line <= p.after+p.lines }

// Expand returns nil for a template without includes.
func Expand(ctx context.Context, in Input) *Expansion {
	dropsInclude := func(r tree.Repeat) bool { return tree.NewMap(r.Earlier).Any(holdsInclude) }
	if !MaySupplySections(in.Root) && !in.Root.Any(holdsInclude) && !slices.ContainsFunc(in.Repeats, dropsInclude) {
		return nil
	}
	x := expander{Input: in, ctx: ctx, out: &Expansion{Document: in.WithRoot(nil)}, snippets: map[string]*template.Document{}, ofLookups: map[keyAt]bool{}}
	x.out.Root = x.transformSection(x.node(in.Root, place{}))
	x.refuseRepeats()
	x.out.Findings = x.out.Findings.Distinct()
	return x.out
}

// MaySupplySections reports whether a template has an include at its top level, or in its Transform.
func MaySupplySections(root *tree.Node) bool {
	return holdsInclude(root) || slices.ContainsFunc(cfn.Transforms(root), isInclude)
}

func isInclude(call *tree.Node) bool { return call.Get("Name").Scalar() == macroName }

func holdsInclude(n *tree.Node) bool {
	return slices.ContainsFunc(callsIn(n.Get(functionKey)), isInclude)
}

// callsIn returns the entries of a transform, which is one entry or a list of them.
func callsIn(transform *tree.Node) []*tree.Node {
	if transform == nil || transform.Is(tree.List) {
		return transform.Elements()
	}
	return []*tree.Node{transform}
}

// Locate returns the snippet, and the line in it, that a line of the expanded template stands for.
// The file is "" for a line of the template itself.
func (e *Expansion) Locate(line int) (file string, _ int) {
	if p := e.partAt(line); p != nil {
		return p.name, line - p.after
	}
	return "", line
}

func (e *Expansion) partAt(line int) *part {
	if e == nil {
		return nil
	}
	i, _ := slices.BinarySearchFunc(e.parts, line, func(p *part, line int) int { return p.after + p.lines - line })
	if i < len(e.parts) && e.parts[i].has(line) {
		return e.parts[i]
	}
	return nil
}

// LocalFiles returns the paths of the snippets that were read from disk.
func (e *Expansion) LocalFiles() (paths []string) {
	for path := range e.LocalSnippets() {
		paths = append(paths, path)
	}
	return paths
}

// LocalSnippets gives each use of such a snippet: its path, and the copy of it that is in the template.
func (e *Expansion) LocalSnippets() iter.Seq2[string, *tree.Node] {
	return func(yield func(string, *tree.Node) bool) {
		if e == nil {
			return
		}
		for _, p := range e.parts {
			if p.local && !yield(p.name, p.root) {
				return
			}
		}
	}
}
