package cfn_test

import (
	"testing"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/tree"
)

func TestTheMacroIsAnyTransformWhoseNameStartsWithDataLookup(t *testing.T) {
	for transform, want := range map[string]string{
		`"DataLookup"`:                                 "DataLookup",
		`"DataLookupShop"`:                             "DataLookupShop",
		`"111122223333::DataLookupShop"`:               "DataLookupShop",
		`{"Name": "DataLookup2"}`:                      "DataLookup2",
		`["AWS::Include", {"Name": "DataLookupShop"}]`: "DataLookupShop",
		`"MyDataLookup"`:                               "",
		`"AWS::DataLookup"`:                            "",
		`"::DataLookup"`:                               "",
		`"datalookup"`:                                 "",
		`null`:                                         "",
	} {
		template, err := tree.ParseJSON([]byte(`{"Transform": ` + transform + `}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := cfn.MacroOf(template); got != want || cfn.UsesMacro(template) != (want != "") {
			t.Errorf("%s: got %q, want %q", transform, got, want)
		}
	}
}
