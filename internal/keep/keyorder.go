package keep

import (
	"cmp"
	"slices"

	"github.com/datalookup/datalookup/tree"
)

// These functions undo what a formatter does to the order of a lock file's keys. In a value the order
// is part of the answer: Fn::ToJsonString would make another text of it.

func byKey(a, b tree.Field) int { return cmp.Compare(a.Key, b.Key) }

// sortAs puts fields in the order of the keys.
func sortAs(fields []tree.Field, keys []string) {
	places := map[string]int{}
	for i, key := range keys {
		places[key] = i
	}
	slices.SortFunc(fields, func(a, b tree.Field) int { return cmp.Or(cmp.Compare(places[a.Key], places[b.Key]), byKey(a, b)) })
}

// inSpellingOrder returns a question with its keys as Spelling has them.
func inSpellingOrder(question *tree.Node) *tree.Node {
	question = question.Copy(func(part *tree.Node) { slices.SortFunc(part.Fields, byKey) })
	sortAs(question.Fields, slices.Concat(
		[]string{"Type", "Account", "Region", "Identifier", "Match", "Where", "ResourceModel", "Owners", "Expect"}, afterExpect(), []string{"Revision"}))
	return question
}

// eachMap visits the maps that have an order, each before those inside it.
func eachMap(n *tree.Node, visit func([]tree.Field)) {
	if len(n.Fields) > 1 {
		visit(n.Fields)
	}
	for _, f := range n.Fields {
		eachMap(f.Value, visit)
	}
	for _, item := range n.Items {
		eachMap(item, visit)
	}
}

// keyOrder lists the keys of each map in the values. It is nil if all are sorted.
func keyOrder(values []Value) *tree.Node {
	order, sorted := tree.NewList(), true
	for _, v := range values {
		eachMap(v.Value, func(fields []tree.Field) {
			keys := make([]string, len(fields))
			for i, f := range fields {
				keys[i] = f.Key
			}
			order.Items, sorted = append(order.Items, tree.NewStrings(keys)), sorted && slices.IsSorted(keys)
		})
	}
	if sorted {
		return nil
	}
	return order
}

// inKeyOrder returns the values with their keys as keyOrder found them.
func inKeyOrder(values []Value, order []*tree.Node) []Value {
	values = slices.Clone(values)
	for i := range values {
		values[i].Value = asData(values[i].Value)
		eachMap(values[i].Value, func(fields []tree.Field) {
			var keys []string
			if len(order) > 0 {
				keys, _ = readIdentifiers(order[0])
				order = order[1:]
			}
			sortAs(fields, keys)
		})
	}
	return values
}
