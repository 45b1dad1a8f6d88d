package project

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// relocation is the way from a template's new folder to its old one, with slashes.
type relocation struct {
	back string
	root *tree.Node
}

// relocate returns a template whose relative paths lead from one folder to what they named from another.
func relocate(root *tree.Node, from, to string) (*tree.Node, error) {
	back, err := wayBack(from, to)
	if err != nil {
		return nil, err
	}
	r := relocation{filepath.ToSlash(back), root}
	for _, at := range sam.TemplatePaths() {
		root = r.move(root, at)
	}
	return r.includes(edit(root, []string{"Resources"}, r.resources)), nil
}

// wayBack returns the path of one folder as seen from another. Some tools follow links before
// they go up and some do not, so it is relative only if both would arrive.
func wayBack(from, to string) (string, error) {
	var folders [4]string
	var errs [4]error
	folders[0], errs[0] = absolute(to)
	folders[1], errs[1] = absolute(from)
	folders[2], errs[2] = Physical(to)
	folders[3], errs[3] = Physical(from)
	if err := cmp.Or(errs[:]...); err != nil {
		return "", diag.Diagnostic{Code: diag.UnwritableFile, File: to, Cause: "cannot write there: " + err.Error()}
	}
	asWritten, _ := filepath.Rel(folders[0], folders[1])
	if physical, err := filepath.Rel(folders[2], folders[3]); err == nil && physical == asWritten {
		return physical, nil
	}
	return folders[3], nil
}

func (r relocation) move(n *tree.Node, at string) *tree.Node {
	return edit(n, strings.Split(at, "."), func(location *tree.Node) *tree.Node {
		if !isLocal(location) || path.IsAbs(location.Text) || filepath.IsAbs(location.Text) {
			return location
		}
		return retext(location, path.Join(r.back, location.Text))
	})
}

func (r relocation) resources(resources *tree.Node) *tree.Node {
	return intrinsics.Map(resources, nil, func(p intrinsics.Part) *tree.Node {
		switch p.Role {
		case intrinsics.LoopBody:
			return r.resources(p.Value)
		case intrinsics.MapEntry:
			return r.resource(p.Value)
		}
		return p.Value
	})
}

func (r relocation) resource(resource *tree.Node) *tree.Node {
	typeName := resource.Get("Type").Scalar()
	for _, property := range catalog.FactsOf(typeName).Packaged {
		resource = r.move(resource, "Properties."+property)
	}
	if p := resource.Get("Properties"); sam.LacksCode(typeName, p) && sam.Globals(r.root, typeName).Get("CodeUri") == nil && p.Is(tree.Map) && p.Get("ImageUri") == nil {
		resource = resource.With("Properties", p.With("CodeUri", tree.NewString(r.back)))
	}
	for _, at := range sam.BuildPaths(typeName) {
		resource = r.move(resource, at)
	}
	return resource
}

// includes moves the Location of every AWS::Include, which may stand anywhere.
func (r relocation) includes(n *tree.Node) *tree.Node {
	if n.Data || n.IsScalar() {
		return n
	}
	if n.Get("Name").Scalar() == "AWS::Include" {
		return r.move(n, "Parameters.Location")
	}
	return n.Map(r.includes)
}

// edit returns n with the values at a path changed. A * is any key, and what is absent stays absent.
func edit(n *tree.Node, at []string, change func(*tree.Node) *tree.Node) *tree.Node {
	if len(at) == 0 {
		return change(n)
	}
	for _, f := range n.Entries() {
		if at[0] == "*" || at[0] == f.Key {
			n = n.With(f.Key, edit(f.Value, at[1:], change))
		}
	}
	return n
}

// retext keeps the origin of the old value, and with it the comment beside it.
func retext(old *tree.Node, text string) *tree.Node {
	return &tree.Node{Kind: tree.String, Text: text, Origin: old.Origin}
}
