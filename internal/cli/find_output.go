package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

type findResult struct {
	Type    string
	Matches []matchJSON
	Lookup  *tree.Node
}

type matchJSON struct {
	Identifier string
	Ref        string `json:",omitzero"`
	Properties *tree.Node
}

func pasteable(typeName string, properties *tree.Node, list bool) *tree.Node {
	short, isAWS := strings.CutPrefix(typeName, "AWS::")
	if !isAWS {
		short = "Resource"
		properties = tree.NewMap(slices.Insert(slices.Clone(properties.Fields), 0, tree.Field{Key: "TypeName", Value: tree.NewString(typeName)})...)
	}
	if list {
		properties = properties.With("Expect", tree.NewString("OneOrMore"))
	}
	lookup := tree.NewMap().With("Type", tree.NewString("Lookup::"+short))
	if len(properties.Fields) > 0 {
		lookup = lookup.With("Properties", properties)
	}
	return lookup
}

func (a *app) printMatches(found findResult) error {
	t := &table{console: a.stdout}
	t.paragraph(fmt.Sprintf("%d %s found", len(found.Matches), found.Type))
	if len(found.Matches) == 0 {
		return t.print()
	}
	facts, ok := catalog.Find(found.Type)
	if !ok {
		facts = query.OpenType(found.Type)
	}
	for i, match := range found.Matches {
		if i <= shownInFull {
			t.paragraph("")
		}
		if i == shownInFull {
			t.paragraph("The others, whose attributes --json shows:")
		}
		t.paragraph(match.Identifier).textStyle = t.console.strong
		if i < shownInFull {
			addAttributes(t, match, facts)
		}
	}
	t.paragraph("")
	t.paragraph("To paste under Resources:")
	t.paragraph("")
	if err := t.print(); err != nil {
		return err
	}
	return a.stdout.printYAML(tree.NewMap().With(found.Type[strings.LastIndexByte(found.Type, ':')+1:], found.Lookup), "  ")
}

// addAttributes shows each value under the name that Fn::GetAtt and Match take.
func addAttributes(t *table, match matchJSON, facts *catalog.Type) {
	var add func(path string, value *tree.Node)
	add = func(path string, value *tree.Node) {
		if len(value.Entries()) == 0 {
			t.values("  "+path, "", value)
		}
		for _, f := range value.Entries() {
			add(path+"."+f.Key, f.Value)
		}
	}
	if match.Ref != "" {
		t.add("  Ref", match.Ref)
	}
	for _, f := range match.Properties.Entries() {
		switch {
		case f.Key == cmp.Or(facts.Tags, "Tags"):
			add("Tags", props.Tags(f.Value))
		case f.Key == "Outputs" && facts.HasOutputs:
			for _, output := range f.Value.Elements() {
				add("Outputs."+output.Get("OutputKey").Scalar(), output.Get("OutputValue"))
			}
		default:
			add(f.Key, f.Value)
		}
	}
}
