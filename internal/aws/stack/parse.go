package stack

import (
	"strings"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// standIn is a character for private use, which means nothing to YAML.
const standIn = "\uE000"

// Parse reads what GetTemplate returned. The ? that it puts for a character outside ASCII can be syntax
// in YAML: "- é b" comes back as "- ? b", which is a map. So each ? is read as the text that it was.
func Parse(name, body string) (*template.Document, error) {
	// A byte-order mark has become one ?, or one for each of its bytes.
	if unmarked := strings.TrimLeft(body, "?"); unmarked != body {
		if document, err := Parse(name, unmarked); err == nil && document.Root.Get("Resources") != nil {
			return document, nil
		}
	}
	if !strings.Contains(body, "?") {
		return template.ReadTemplate(name, strings.NewReader(body))
	}
	document, err := template.ReadTemplate(name, strings.NewReader(strings.ReplaceAll(body, "?", standIn)))
	if err != nil {
		// The author did write a key with YAML's ?.
		return template.ReadTemplate(name, strings.NewReader(body))
	}
	// Nothing else holds this tree yet.
	document.Root.Any(func(n *tree.Node) bool {
		n.Text = strings.ReplaceAll(n.Text, standIn, "?")
		for i := range n.Fields {
			n.Fields[i].Key = strings.ReplaceAll(n.Fields[i].Key, standIn, "?")
		}
		return false
	})
	return document, nil
}
