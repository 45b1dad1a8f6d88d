package view

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// ShownInFull bounds the matches whose attributes the text shows, since each costs a read.
const ShownInFull = 10

// Found is the result of find.
type Found struct {
	Type    string
	Matches []Match
	// Lookup is a part of Resources to paste.
	Lookup *tree.Node
}

// Match is a resource that find found.
type Match struct {
	Identifier string
	Ref        string `json:",omitzero"`
	Properties *tree.Node
}

func (found Found) text(t *table) {
	t.paragraph(fmt.Sprintf("%d %s found", len(found.Matches), found.Type))
	if len(found.Matches) == 0 {
		return
	}
	facts, ok := catalog.Find(found.Type)
	if !ok {
		facts = query.OpenType(found.Type)
	}
	for i, match := range found.Matches {
		if i <= ShownInFull {
			t.paragraph("")
		}
		if i == ShownInFull {
			t.paragraph("The others, whose attributes --json shows:")
		}
		t.paragraph(match.Identifier).textStyle = strong
		if i < ShownInFull {
			addAttributes(t, match, facts)
		}
	}
	t.paragraph("")
	t.paragraph("To paste under Resources:")
	t.paragraph("")
	t.yaml(tree.NewMap().With(found.Type[strings.LastIndexByte(found.Type, ':')+1:], found.Lookup), "  ")
}

// addAttributes shows each value under the name that Fn::GetAtt and Match take.
func addAttributes(t *table, match Match, facts *catalog.Type) {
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
