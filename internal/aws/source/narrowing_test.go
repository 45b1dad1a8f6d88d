package source

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// anyTest draws a test of the lookup language over those words.
func anyTest(words *rapid.Generator[string], depth int) *rapid.Generator[*tree.Node] {
	return rapid.Custom(func(t *rapid.T) *tree.Node {
		operators := []string{"", "Like", "Not", "AnyOf", "AllOf"}
		if depth == 0 {
			operators = operators[:2]
		}
		switch operator := rapid.SampledFrom(operators).Draw(t, "operator"); operator {
		case "":
			return tree.NewString(words.Draw(t, "word"))
		case "Like":
			return object(fields{operator: tree.NewString(words.Draw(t, "pattern"))})
		case "Not":
			return object(fields{operator: anyTest(words, depth-1).Draw(t, "negated")})
		default:
			return object(fields{operator: tree.NewList(rapid.SliceOfN(anyTest(words, depth-1), 1, 3).Draw(t, "tests")...)})
		}
	})
}

func TestNarrowedAndUnnarrowedSearchesAgree(t *testing.T) {
	t.Parallel()
	names := []string{"a", "aa", "A", "é", "aé", "*", "a*", "?", "a?", `\`, `\*`, `a\`, " a", "a a"}
	var world fakeaws.World
	for i, name := range names {
		tags := object(fields{"k": tree.NewString(names[(i+3)%len(names)]), "k*": tree.NewString(name)})
		world.Resources = append(world.Resources,
			fakeaws.Resource{Type: group, Identifier: fmt.Sprint("sg-a", i), Properties: object(fields{"GroupName": tree.NewString(name), "Tags": tags})},
			fakeaws.Resource{Type: group, Identifier: fmt.Sprint("sg-b", i), Properties: object(fields{"GroupName": tree.NewString(name)})})
	}
	narrowing := awstest.Start(t, world)
	world.IgnoreNarrowing = true
	ignoring := awstest.Start(t, world)

	test := anyTest(rapid.OneOf(rapid.SampledFrom(names), rapid.StringOfN(rapid.RuneFrom([]rune(`aé*?\ `)), 1, 3, -1)), 2)
	lookups := rapid.Custom(func(t *rapid.T) *tree.Node {
		properties := fields{"Expect": tree.NewString("ZeroOrMore")}
		which := rapid.IntRange(1, 3).Draw(t, "filters")
		if which&1 != 0 {
			properties["Match"] = object(fields{"GroupName": test.Draw(t, "name")})
		}
		if which&2 != 0 {
			properties["Tags"] = object(fields{rapid.SampledFrom([]string{"k", "k*"}).Draw(t, "key"): test.Draw(t, "tag")})
		}
		return object(properties)
	})
	matched := 0
	for seed := range 300 {
		query := resolver.Query{Type: group, Properties: lookups.Example(seed)}
		var found [2][]string
		for i, fake := range []*fakeaws.Server{narrowing, ignoring} {
			result, err := resolver.New(New(fake.Config(), fakeaws.DefaultAccount), fakeaws.DefaultRegion).Resolve(t.Context(), query)
			if err != nil {
				t.Fatalf("%s: %v", query.Properties.JSON(), err)
			}
			found[i] = result.Identifiers()
		}
		if fmt.Sprint(found[0]) != fmt.Sprint(found[1]) {
			t.Errorf("%s: narrowed %v, unnarrowed %v", query.Properties.JSON(), found[0], found[1])
		}
		matched += min(len(found[1]), 1)
	}
	if matched < 100 {
		t.Errorf("only %d lookups matched anything, which proves little", matched)
	}
}
