package keep

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// RefAttribute is how the record and the lock file spell what Ref gives.
const RefAttribute = "Ref"

// Value is one attribute of an answer, as it is stored.
type Value struct {
	Attribute string
	// Expression is the digest of the JMESPath that computes it, or "".
	Expression string `json:",omitzero"`
	Value      *tree.Node
}

func compareValues(a, b Value) int {
	return cmp.Or(cmp.Compare(a.Attribute, b.Attribute), cmp.Compare(a.Expression, b.Expression))
}

// merged returns the values of both lists, sorted. Where both have an attribute, the first list's stands.
func merged(first, second []Value) []Value {
	all := slices.SortedStableFunc(slices.Values(slices.Concat(first, second)), compareValues)
	return slices.CompactFunc(all, func(a, b Value) bool { return compareValues(a, b) == 0 })
}

// key returns how an attribute of the question ("" for Ref) is stored, without its value.
func (q Question) key(attribute string) Value {
	return Value{Attribute: cmp.Or(attribute, RefAttribute), Expression: q.expression(attribute)}
}

// find returns the stored value of an attribute, or nil. One that JMESPath computes is found under an earlier name too.
func (q Question) find(stored []Value, attribute string) *tree.Node {
	key := q.key(attribute)
	if value := valueOf(stored, key); value != nil || key.Expression == "" {
		return value
	}
	sameStep := func(today, earlier string) bool {
		return today == earlier || q.Properties.Get("Attributes").Get(today) != nil
	}
	for _, v := range stored {
		if v.Expression == key.Expression && slices.EqualFunc(strings.Split(attribute, "."), strings.Split(v.Attribute, "."), sameStep) {
			return v.Value
		}
	}
	return nil
}

// valueOf returns the value that is stored under a key among sorted values, or nil.
func valueOf(values []Value, key Value) *tree.Node {
	if i, found := slices.BinarySearchFunc(values, key, compareValues); found {
		return values[i].Value
	}
	return nil
}

func valuesNode(values []Value) *tree.Node {
	items := make([]*tree.Node, len(values))
	for i, v := range values {
		items[i] = tree.NewMap(tree.Field{Key: "Attribute", Value: tree.NewString(v.Attribute)}, tree.Field{Key: "Value", Value: v.Value})
		if v.Expression != "" {
			items[i] = items[i].With("Expression", tree.NewString(v.Expression))
		}
	}
	return tree.NewList(items...)
}

// readValues reports false for a list that valuesNode could not have written. An absent one is empty.
func readValues(list *tree.Node) (values []Value, ok bool) {
	for _, item := range list.Elements() {
		if item.Get("Attribute").Scalar() == "" || item.Get("Value") == nil {
			return nil, false
		}
		values = append(values, Value{item.Get("Attribute").Text, item.Get("Expression").Scalar(), asData(item.Get("Value"))})
	}
	return merged(values, nil), list == nil || list.Is(tree.List)
}

func readIdentifiers(list *tree.Node) (identifiers []string, ok bool) {
	for _, item := range list.Elements() {
		identifiers = append(identifiers, item.Scalar())
	}
	return identifiers, list.Is(tree.List) && !slices.Contains(identifiers, "")
}

// asData marks a stored value as looked-up data, so that it is never taken for a function, whoever has edited it.
func asData(n *tree.Node) *tree.Node {
	return n.Plain().Copy(func(part *tree.Node) { part.Data = true })
}
