package cfn

import (
	"slices"
	"testing"

	"github.com/datalookup/datalookup/tree"
)

func TestParameterTypes(t *testing.T) {
	for typeName, want := range map[string]struct {
		stored, givesList bool
		items             []string
	}{
		"String":                             {false, false, []string{"a, b,"}},
		"CommaDelimitedList":                 {false, true, []string{"a", "b", ""}},
		"List<AWS::EC2::Subnet::Id>":         {false, true, []string{"a", "b", ""}},
		"AWS::SSM::Parameter::Name":          {false, false, []string{"a, b,"}},
		storedPrefix + "String>":             {true, false, []string{"a, b,"}},
		storedPrefix + "List<String>>":       {true, true, []string{"a, b,"}},
		storedPrefix + "CommaDelimitedList>": {true, true, []string{"a, b,"}},
	} {
		p := Parameter{tree.NewMap().With("Type", tree.NewString(typeName))}
		if items := p.Items(tree.NewString("a, b,")); p.Stored() != want.stored || p.GivesList() != want.givesList || !slices.Equal(items, want.items) {
			t.Errorf("%s: got %t, %t, %q; want %v", typeName, p.Stored(), p.GivesList(), items, want)
		}
	}
}

func TestNoEchoAndDefault(t *testing.T) {
	template, err := tree.ParseJSON([]byte(`{"Parameters": {"A": {"NoEcho": "True", "Default": ""}, "B": {"NoEcho": true, "Default": null}, "C": {"NoEcho": false}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string][2]bool{"A": {true, true}, "B": {true, false}, "C": {}, "Undeclared": {}} {
		if p := ParameterOf(template, name); [2]bool{p.NoEcho(), p.Default() != nil} != want {
			t.Errorf("%s: NoEcho is %t and Default %v; want %v", name, p.NoEcho(), p.Default(), want)
		}
	}
}
