// Package released is for the tests that hold DataLookup to what it has released.
package released

import (
	"fmt"

	"github.com/datalookup/datalookup/tree"
)

// Lost names the first part of a released result that today's result lacks or has changed, or returns "".
// A map may gain keys. The wording of a finding may change, and so Cause and Fix are not compared.
func Lost(released, today *tree.Node) string { return lost("the result", released, today) }

func lost(path string, released, today *tree.Node) string {
	if !today.Is(released.Kind) || today.Text != released.Text || len(today.Items) != len(released.Items) {
		return fmt.Sprintf("%s was %s, and is %s", path, released.JSON(), today.JSON())
	}
	for i, item := range released.Items {
		if found := lost(fmt.Sprintf("%s.%d", path, i), item, today.Items[i]); found != "" {
			return found
		}
	}
	for _, f := range released.Fields {
		if (f.Key == "Cause" || f.Key == "Fix") && today.Get(f.Key).Is(tree.String) {
			continue
		}
		if found := lost(path+"."+f.Key, f.Value, today.Get(f.Key)); found != "" {
			return found
		}
	}
	return ""
}
