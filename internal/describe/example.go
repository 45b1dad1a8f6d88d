package describe

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

// example returns an entry of Resources that is named after the type.
func example(t *catalog.Type, r *reader.Reader) *tree.Node {
	entry := tree.NewMap().With("Type", tree.NewString(written(t.Name)))
	if properties := exampleProperties(t, r); len(properties.Entries()) > 0 {
		entry = entry.With("Properties", properties)
	}
	return tree.NewMap().With(t.Name[strings.LastIndexByte(t.Name, ':')+1:], entry)
}

// exampleProperties reads a resource by its name if people choose that, and otherwise searches by tag where that works.
func exampleProperties(t *catalog.Type, r *reader.Reader) *tree.Node {
	if r != nil && r.Example != "" {
		properties, _ := tree.ParseJSON([]byte(r.Example)) // a test checks every example
		return properties
	}
	properties := tree.NewMap()
	named := len(t.Identifier) == 1 && strings.HasSuffix(t.Identifier[0], "Name")
	switch {
	case t.NameProperty != "":
		return properties.With("Identifier", blank(t.NameProperty))
	case !named && t.Listable && t.Tags != "" && !t.Hides(t.Tags):
		if t.NeedsOwners {
			properties = properties.With("Owners", tree.NewStrings([]string{"self"}))
		}
		if len(t.ListInputs) > 0 {
			properties = properties.With("ResourceModel", blanks(slices.MinFunc(t.ListInputs, func(a, b []string) int { return len(a) - len(b) })))
		}
		return properties.With("Tags", blanks([]string{"Name"}))
	case len(t.Identifier) == 1:
		return properties.With("Identifier", blank(t.Identifier[0]))
	}
	return properties.With("Identifier", blanks(t.Identifier))
}

func blank(name string) *tree.Node { return tree.NewString("<" + name + ">") }

func blanks(names []string) (all *tree.Node) {
	for _, name := range names {
		all = all.With(name, blank(name))
	}
	return all
}
