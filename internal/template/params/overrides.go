package params

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

const (
	includeKey = "$include"
	// maxIncludes also ends a circle of files that name each other.
	maxIncludes = 100
)

// overrides collects SAM's parameter_overrides, in which a later value wins.
type overrides struct {
	parameters []Parameter
	places     map[string]int
	includes   int
	// includedAt is the line of the first file that leads to the one being read, or nil.
	includedAt *int
}

// overridesFrom reads overrides whose paths start in dir.
func (d document) overridesFrom(dir string, n *tree.Node) ([]Parameter, error) {
	o := overrides{places: map[string]int{}}
	err := o.read(d, dir, n)
	return o.parameters, err
}

func (o *overrides) set(parameters ...Parameter) {
	for _, p := range parameters {
		if o.includedAt != nil {
			p.Line = *o.includedAt
		}
		// SAM joins a list with commas, whatever the parameter's type.
		p.FromArray = false
		if i, ok := o.places[p.Key]; ok {
			o.parameters[i] = p
		} else {
			o.places[p.Key], o.parameters = len(o.parameters), append(o.parameters, p)
		}
	}
}

// read takes text, a file:// path, a map of values, or a list of these.
func (o *overrides) read(d document, dir string, n *tree.Node) (err error) {
	var parameters []Parameter
	switch {
	case n == nil, n.Is(tree.Null):
	case n.Is(tree.Number):
		return invalid(n.Origin.Line, "a part of parameter_overrides is not KEY=VALUE", `Write text such as "Env=prod".`)
	case strings.HasPrefix(n.Scalar(), "file://"):
		return o.include(dir, n)
	case n.IsScalar():
		parameters, err = splitOverrides(n.Text, int(n.Origin.Line))
	case n.Is(tree.List):
		for _, item := range n.Items {
			if err := o.read(d, dir, item); err != nil {
				return err
			}
		}
	case n.Any(d.losesSpelling):
		return invalid(n.Origin.Line, "a value in this map is true, false or a number such as 1.10, which SAM may spell otherwise", "Write each value in quotes.")
	case n.Get("ParameterKey") != nil:
		parameters, err = d.parameters(tree.NewList(n))
	case n.Get(includeKey) != nil:
		if err := o.include(dir, n.Get(includeKey)); err != nil {
			return err
		}
		return o.read(d, dir, n.With(includeKey, nil))
	default:
		parameters, err = d.parameters(n)
	}
	o.set(parameters...)
	return err
}

// include reads the file at a path, or those at a list of paths.
func (o *overrides) include(dir string, n *tree.Node) error {
	if n.Is(tree.List) {
		for _, item := range n.Items {
			if err := o.include(dir, item); err != nil {
				return err
			}
		}
		return nil
	}
	line, path := int(n.Origin.Line), filepath.FromSlash(strings.TrimPrefix(n.Scalar(), "file://"))
	if path == "" {
		return invalid(line, "a file to include has no path", "Write one, such as file://common.yaml.")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if o.includes++; o.includes > maxIncludes {
		return invalid(line, fmt.Sprintf("more than %d files are included", maxIncludes), "Check that no file includes itself.")
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return invalid(line, "there is no file "+diag.Clip(path, 200)+" to include",
			"A path in samconfig starts in the current folder, and one in another file starts in that file's folder.")
	}
	if o.includedAt == nil {
		o.includedAt = &line
		defer func() { o.includedAt = nil }()
	}
	d, err := readIncluded(path)
	if err == nil {
		err = o.read(d, filepath.Dir(path), d.Root)
	}
	if err != nil {
		return inFile(path, err)
	}
	return nil
}

func readIncluded(path string) (document, error) {
	f, err := os.Open(path)
	if err != nil {
		return document{}, err
	}
	defer f.Close()
	text, err := template.ReadText(f)
	if err != nil {
		return document{}, err
	}
	if isTOML(path) {
		return parseTOML(text)
	}
	parsed, err := template.ParseSecret(text)
	return document{parsed}, err
}
