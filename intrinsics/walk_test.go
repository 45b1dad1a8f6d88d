package intrinsics_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

const walked = `{"A":[1,2],"Fn::ForEach::L":["X",["a"],{"B":3}],"Fn::ForEach::Bad":4}`

func TestWalkKnowsLoops(t *testing.T) {
	root, _ := tree.ParseJSON([]byte(walked))
	var (
		got   []string
		visit func(intrinsics.Part)
	)
	visit = func(p intrinsics.Part) {
		got = append(got, fmt.Sprint(p.Key, "/", []string{"entry", "item", "list", "body"}[p.Role], p.Index, p.Loops))
		intrinsics.Walk(p.Value, p.Loops, visit)
	}
	intrinsics.Walk(root, nil, visit)
	want := []string{
		"A/entry0 []", "/item0 []", "/item1 []",
		"Fn::ForEach::L/list0 []", "/item0 []", "Fn::ForEach::L/body0 [X]", "B/entry0 [X]", "Fn::ForEach::Bad/entry0 []",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMapCopiesOnlyWhatChanges(t *testing.T) {
	root, _ := tree.ParseJSON([]byte(walked))
	var without func(n *tree.Node, text string) *tree.Node
	without = func(n *tree.Node, text string) *tree.Node {
		if string(n.JSON()) == text {
			return nil
		}
		return intrinsics.Map(n, nil, func(p intrinsics.Part) *tree.Node { return without(p.Value, text) })
	}
	for text, want := range map[string]string{
		"1":       `{"A":[2],"Fn::ForEach::L":["X",["a"],{"B":3}],"Fn::ForEach::Bad":4}`,
		"3":       `{"A":[1,2],"Fn::ForEach::L":["X",["a"],{}],"Fn::ForEach::Bad":4}`,
		`{"B":3}`: `{"A":[1,2],"Fn::ForEach::Bad":4}`,
	} {
		if got := string(without(root, text).JSON()); got != want {
			t.Errorf("without %s: got %s, want %s", text, got, want)
		}
	}
	if without(root, `"X"`) != root || string(root.JSON()) != walked {
		t.Errorf("the tree was copied or changed: %s", root.JSON())
	}
}
