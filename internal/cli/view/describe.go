package view

import (
	"cmp"
	"strings"

	"github.com/datalookup/datalookup/internal/describe"
	"github.com/datalookup/datalookup/internal/query"
)

// Types is the result of describe without a type.
type Types struct{ Types []describe.Summary }

// text has a line for each type, to be searched.
func (list Types) text(t *table) {
	for _, summary := range list.Types {
		if summary.Installed {
			t.verbatim(summary.Type + "  (installed)\n")
		} else {
			t.verbatim(summary.Type + "\n")
		}
	}
}

// Description is the result of describe.
type Description struct{ describe.Description }

func (d Description) text(t *table) {
	t.paragraph(d.Type).textStyle = strong
	t.verbatim("\n")
	section := func(label string, sentences ...string) {
		for _, sentence := range sentences {
			t.add(label, sentence).prose = true
			label = ""
		}
	}
	if len(d.Identifiers) > 0 {
		section("Ref", cmp.Or(d.Ref, "Not known: use Fn::GetAtt."))
		section("Identifier", query.Alternatives(d.Identifiers))
	}
	section("Implied", d.Implied...)
	section("Search", d.Search...)
	section("Notes", d.Notes...)
	if len(d.Actions) > 0 {
		section("IAM", strings.Join(d.Actions, ", "))
		if d.Installed {
			section("", "It is one of the installer's common types.")
		} else {
			section("", "To give the macro what a template needs, run datalookup install --for TEMPLATE.")
		}
	}
	if len(d.Attributes) > 0 {
		t.verbatim("\n")
		t.header("ATTRIBUTE", "SHAPE", "")
	}
	for _, a := range d.Attributes {
		shape := a.Shape
		if len(a.Fields) > 0 {
			shape += " {" + strings.Join(a.Fields, ", ") + "}"
		}
		if a.Narrows {
			shape += ", shortens a search"
		}
		section(a.Path, shape)
	}
	t.verbatim("\nTo paste under Resources:\n\n")
	t.yaml(d.Lookup, "  ")
}
