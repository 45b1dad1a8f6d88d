package native

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/datalookup/datalookup/tree"
)

// sameShape converts one of the SDK's structures whose fields have the same names in CloudFormation.
// It leaves out what is nil or an empty string, and the Quantity that CloudFront puts beside each list.
func sameShape[T any](value *T) *tree.Node {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("a %T cannot be written as JSON: %v", value, err))
	}
	node, _ := tree.ParseJSON(encoded) // it was just written
	return presentParts(node)
}

func presentParts(n *tree.Node) *tree.Node {
	switch {
	case n.Is(tree.List):
		return listOf(n.Items, presentParts)
	case n.Is(tree.Map):
		present := fields{}
		for _, f := range n.Fields {
			present[f.Key] = presentParts(f.Value)
		}
		if n.Get("Quantity") != nil {
			present["Quantity"], present["Items"] = nil, tree.NewList(present["Items"].Elements()...)
		}
		return object(present)
	case n.Is(tree.Null), n.Is(tree.String) && n.Text == "":
		return nil
	}
	return n
}

// instantInMilliseconds writes a time as Cloud Control's handlers do: with milliseconds, unless they are zero.
func instantInMilliseconds(value *time.Time) *tree.Node {
	if value == nil || value.Nanosecond() < int(time.Millisecond) {
		return instant(value)
	}
	return tree.NewString(value.UTC().Format("2006-01-02T15:04:05.000Z"))
}
