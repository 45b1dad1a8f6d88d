package describe

import (
	"bytes"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/tree"
)

func TestEveryLookupToPastePassesCheck(t *testing.T) {
	all := List()
	if len(all) < 1000 {
		t.Fatalf("only %d types are listed", len(all))
	}
	for _, summary := range all {
		d, err := Type("AWS::"+strings.TrimPrefix(summary.Type, cfn.LookupPrefix), "")
		first := "Lookup.Identifier"
		if summary.Type == cfn.ValuesType {
			d, first, err = Values(), "FirstSubnet", nil
		}
		if err != nil {
			t.Errorf("%s: %v", summary.Type, err)
			continue
		}
		// The template also reads all that the description offers.
		name := d.Lookup.Fields[0].Key
		uses := []*tree.Node{tree.NewMap().With("Fn::GetAtt", tree.NewStrings([]string{name, first}))}
		if d.Ref != "" {
			uses = append(uses, tree.NewMap().With("Ref", tree.NewString(name)))
		}
		for _, a := range d.Attributes {
			uses = append(uses, tree.NewMap().With("Fn::GetAtt", tree.NewStrings([]string{name, a.Path})))
		}
		user := tree.NewMap().With("Type", tree.NewString("Custom::User")).With("Properties", tree.NewMap().With("Uses", tree.NewList(uses...)))
		text, err := template.Marshal(tree.NewMap().With("Resources", d.Lookup.With("UserOfIt", user)), template.YAML)
		if err != nil {
			t.Fatal(err)
		}
		pasted, err := template.Read("pasted.yaml", bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		if checked := transform.Run(t.Context(), transform.Input{Template: pasted.Root}); len(checked.Diagnostics) > 0 || len(checked.Lookups) != 1 && summary.Type != cfn.ValuesType {
			t.Errorf("%s: %v", d.Lookup.JSON(), checked.Diagnostics)
		}
	}
}
