package project

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// longestStem keeps a deeply nested stack's file name within what file systems take.
const longestStem = 200

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9]`)

// Rendered is one plain template of a tree.
type Rendered struct {
	Path string
	Text []byte
	// Nested is set for the template of a nested stack, whose file name RenderTree made up.
	Nested bool
	// HasRecord is set if the template holds a record of its lookups.
	HasRecord bool
}

// Render returns the stack's plain template. A format of "" is that of its file.
func (s *Stack) Render(format template.Format) ([]byte, error) {
	return s.write(s.plain(), format)
}

func (s *Stack) write(root *tree.Node, format template.Format) ([]byte, error) {
	text, err := s.Write(withoutMacro(root), cmp.Or(format, s.Format))
	if finding := (diag.Diagnostic{}); errors.As(err, &finding) {
		finding.File = s.Name
		return nil, finding
	}
	return text, err
}

// RenderTree returns the plain templates of the stack and its children, its own first, as they must be
// to package from dir. Each use of a template gets a file, since its answers may differ. The top one is called name.
func (s *Stack) RenderTree(dir, name string, format template.Format) ([]Rendered, error) {
	extension := filepath.Ext(name)
	r := renderer{dir: dir, stem: strings.TrimSuffix(name, extension), format: format, taken: map[string]bool{}}
	if format != "" && format != s.Format {
		name = r.stem + "." + string(format)
	}
	r.taken[strings.ToLower(name)] = true
	return r.render(s, name)
}

type renderer struct {
	dir, stem string
	format    template.Format
	// taken is in lower case, because many file systems ignore case and logical IDs do not.
	taken map[string]bool
}

func (r renderer) render(s *Stack, name string) ([]Rendered, error) {
	// A nested stack must be written out to point to its rendered file.
	var followed []int
	for _, child := range s.Children {
		if child.Output != nil {
			followed = append(followed, int(child.call.Location.Origin.Line))
		}
	}
	root, err := relocate(s.plain(followed...), s.Dir, r.dir)
	if err != nil {
		return nil, err
	}
	var beneath []Rendered
	for _, child := range s.Children {
		resource := root.Get("Resources").Get(child.call.Name)
		if resource == nil && slices.ContainsFunc(child.All(), func(s *Stack) bool { return s.hasLookups }) {
			return nil, s.Located(diag.Diagnostic{
				Code: diag.InvalidChild, File: s.Name, Line: child.call.Line, Subject: child.call.Name,
				Cause: "this nested stack has lookups and comes from a loop that stays a loop, so it cannot point to a rendered file of its own",
				Fix:   "Write the nested stacks out one by one, or deploy through the macro.",
			})
		}
		if resource == nil || child.Output == nil {
			continue
		}
		childName := r.name(child)
		files, err := r.render(child, childName)
		if err != nil {
			return nil, err
		}
		beneath = append(beneath, files...)
		// All that is packaged of a nested stack is its template.
		for _, key := range catalog.FactsOf(resource.Get("Type").Scalar()).Packaged {
			root = edit(root, []string{"Resources", child.call.Name, "Properties", key}, func(old *tree.Node) *tree.Node { return retext(old, childName) })
		}
	}
	text, err := s.write(root, r.format)
	return slices.Insert(beneath, 0, Rendered{filepath.Join(r.dir, name), text, s.Parent != nil, root.Get("Metadata").Get(keep.RecordKey) != nil}), err
}

func (r renderer) name(s *Stack) string {
	stem := r.stem
	for _, id := range s.Path {
		stem += "." + unsafeInName.ReplaceAllString(id, "_")
	}
	stem = strings.ToValidUTF8(stem[:min(len(stem), longestStem)], "")
	extension := cmp.Or(r.format, s.Format)
	name := fmt.Sprintf("%s.%s", stem, extension)
	for n := 2; r.taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d.%s", stem, n, extension)
	}
	r.taken[strings.ToLower(name)] = true
	return name
}
