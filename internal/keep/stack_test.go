package keep

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// noRegistry is a Source that cannot describe a type.
type noRegistry struct{ ownAccount }

func (noRegistry) Schema(context.Context, resolver.Place, string) ([]byte, error) {
	return nil, errors.New("the registry is down")
}

func TestAKeptAnswerNeedsNoSchemaButAMistakeStillFails(t *testing.T) {
	answer := func(properties string) (*Answer, error) {
		q := Question{Lookup: "L", Hold: Kept, Query: resolver.Query{Type: "Acme::Shop::Till", Properties: read(t, properties), Attributes: []string{""}}}
		kept := &Exact{Identifiers: []string{"a"}, Values: []Value{{Attribute: RefAttribute, Value: tree.NewString("a")}}}
		record := &Record{Entries: []Entry{{Name: "L", Question: digestOf(q.Spelling("", "eu-west-1")), Kept: kept}}}
		deployed := &Deployed{Read: func(context.Context) (*tree.Node, *Record, error) { return nil, record, nil }}
		stack := Stack{Search: NewSearch(noRegistry{}, "eu-west-1"), Stacks: Stacks{Named: func(context.Context) (*Deployed, error) { return deployed, nil }}}
		return stack.Answer(t.Context(), q)
	}
	a, err := answer("{Identifier: a}")
	if err != nil {
		t.Fatal(err)
	}
	if value, err := a.Attribute(""); value.Scalar() != "a" {
		t.Errorf("got %s, %v", value.JSON(), err)
	}
	if _, err := answer("{Identifier: a, Asert: {Open: true}}"); err == nil || !strings.Contains(err.Error(), "a lookup has no property Asert") {
		t.Errorf("got %v", err)
	}
}
