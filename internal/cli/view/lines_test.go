package view

import (
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/tree"
)

func TestLongValueShowsOnlyThePartsThatDiffer(t *testing.T) {
	list := func(items string) *tree.Node { return tree.NewStrings(strings.Fields(items)) }
	got := valueLines(list("a b c d e f g h i j k l"), list("a b C d e f g h i k l"))
	want := []diffLine{{'#', "the first 2 are the same"}, {'-', "c"}, {'+', "C"}, {'#', "the next 6 are the same"}, {'-', "j"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
