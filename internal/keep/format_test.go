package keep

import (
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/internal/stored"
	"github.com/datalookup/datalookup/tree"
)

// The record's reader lets unknown keys pass, so only this holds its writer to the keys that the manual shows.
func TestTheRecordHasTheDeclaredKeys(t *testing.T) {
	values := []Value{{Attribute: "Name", Expression: "digest", Value: tree.NewString("café")}}
	kept := Entry{
		Name: "Vpc", Type: "AWS::EC2::VPC", Identifiers: []string{"vpc-1"}, Values: values, Inputs: values, Question: "digest",
		Range: "1 to 6", Kept: &Exact{}, Stays: true, Asked: tree.NewMap(), From: []string{"Other"}, Lossless: true,
	}
	followed := kept
	followed.Kept = nil
	record := Record{Entries: []Entry{kept, followed}, Text: TextDigests{"word"}}
	for _, full := range []reflect.Value{reflect.ValueOf(record), reflect.ValueOf(kept), reflect.ValueOf(values[0])} {
		for field, value := range full.Fields() {
			if field.IsExported() && value.IsZero() {
				t.Errorf("set %s in this test, so that its key is written", field.Name)
			}
		}
	}
	check := func(declared stored.Keys, maps ...*tree.Node) {
		t.Helper()
		var written []string
		for _, m := range maps {
			for _, f := range m.Fields {
				written = append(written, f.Key)
			}
		}
		want := slices.Sorted(slices.Values(slices.Concat(declared.Required, declared.Optional)))
		if diff := cmp.Diff(want, slices.Compact(slices.Sorted(slices.Values(written)))); diff != "" {
			t.Errorf("(-in package stored +written):\n%s", diff)
		}
	}
	entries := record.Node().Get("Lookups").Items
	check(stored.KeysOf[stored.Record](), record.Node())
	check(stored.KeysOf[stored.RecordEntry](), entries...)
	check(stored.KeysOf[stored.Value](), entries[0].Get("Values").Items...)
}
