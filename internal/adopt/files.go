package adopt

import (
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/template/edit"
	"github.com/datalookup/datalookup/internal/template/include"
	"github.com/datalookup/datalookup/tree"
)

// files is a template and the local files that it includes.
type files struct {
	editor   *edit.Editor
	snippets []*edit.Editor
	// root is the template with the snippets in place.
	root *tree.Node
	// included has the place where each node of root that comes from a snippet is written.
	included map[*tree.Node]written
	// shared says why a snippet must stay as it is.
	shared map[*edit.Editor]string
}

// written is a node of an editor's own tree.
type written struct {
	editor *edit.Editor
	node   *tree.Node
}

// position is a line of a file.
type position struct {
	file string
	line int
}

func open(path string) (*edit.Editor, error) {
	f, err := project.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return edit.New(path, f)
}

func (r *run) withIncludes(editor *edit.Editor, file *project.File) (*files, error) {
	fs := &files{editor: editor, root: editor.Root, included: map[*tree.Node]written{}, shared: map[*edit.Editor]string{}}
	expansion := r.expand(editor.Document, file)
	if expansion == nil {
		return fs, nil
	}
	fs.root = expansion.Root
	for path, embedded := range expansion.LocalSnippets() {
		i := slices.IndexFunc(fs.snippets, func(other *edit.Editor) bool { return project.SameFile(other.Name, path) })
		if i < 0 {
			snippet, err := open(path)
			if err != nil {
				return nil, err
			}
			snippet.UseLongForms()
			fs.shared[snippet] = r.sharing(file, path)
			i, fs.snippets = len(fs.snippets), append(fs.snippets, snippet)
		}
		fs.pair(embedded, written{fs.snippets[i], fs.snippets[i].Root})
	}
	return fs, nil
}

func (r *run) expand(document *template.Document, file *project.File) *include.Expansion {
	// A computed Location is never local.
	return include.Expand(r.ctx, include.Input{Document: document, Name: file.Name, Dir: file.Dir, Evaluate: func(*tree.Node) string { return "" }})
}

// pair goes through a snippet and its embedded copy side by side.
func (fs *files) pair(embedded *tree.Node, at written) {
	fs.included[embedded] = at
	for i := range min(len(embedded.Items), len(at.node.Items)) {
		fs.pair(embedded.Items[i], written{at.editor, at.node.Items[i]})
	}
	for i := range min(len(embedded.Fields), len(at.node.Fields)) {
		fs.pair(embedded.Fields[i].Value, written{at.editor, at.node.Fields[i].Value})
	}
}

// where returns the place at which a node of root is written.
func (fs *files) where(n *tree.Node) written {
	if at, ok := fs.included[n]; ok {
		return at
	}
	return written{fs.editor, n}
}

func (a *adoption) rewriteFiles() error {
	for _, editor := range append([]*edit.Editor{a.editor}, a.snippets...) {
		root := a.replaced(editor.Root)
		if editor == a.editor {
			root = a.template()
		}
		if root.Equal(editor.Root) {
			continue
		}
		// Only a parameter gets here, since the sites of such a file stay.
		if reason := a.shared[editor]; reason != "" {
			return diag.Diagnostic{
				Code: diag.InvalidParameter, File: editor.Name,
				Cause: "a parameter that is used here cannot become a lookup: " + reason, Fix: "Leave it out of --replace-parameter to keep it.",
			}
		}
		text, err := editor.Rewrite(root)
		if err != nil {
			return err
		}
		a.result.Edits = append(a.result.Edits, Edit{editor, text, editor != a.editor, editor == a.editor && a.uses[0].Today.Parent != nil})
	}
	return nil
}

// noteRemoteFiles lists what is in the includes and nested templates that are not on this machine.
func (a *adoption) noteRemoteFiles() {
	for _, use := range a.uses {
		locate := func(line int) (at position) {
			at.file, at.line = use.Today.Locate(line)
			return at
		}
		for _, s := range a.sitesIn(use.Today.Root) {
			if s.position = locate(int(s.node.Origin.Line)); isRemote(s.file) {
				s.stay = "it is in an included file in S3, so include a local copy and run adopt again"
				_ = a.adoptSite(s) // a site that stays makes no call that could fail
			}
		}
		for _, child := range use.Today.Children {
			if child.Output != nil && !isRemote(child.Name) || a.isFollowed(child.ID()) {
				continue
			}
			name := child.Path[len(child.Path)-1]
			a.leave(locate(child.Line()), "the template of "+name,
				"that nested stack is switched off or has no local template, so run adopt on its own template and stack")
		}
	}
}

// isFollowed reports whether any of the stacks has a local template for a nested stack.
func (r *run) isFollowed(child string) bool {
	return slices.ContainsFunc(slices.Concat(r.templates...), func(use Deployment) bool { return use.Today.ID() == child })
}
