package template

import (
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/datalookup/datalookup/tree"
)

// Written is a value of a YAML file as the parser met it, before aliases, merge keys and short forms are expanded.
type Written struct {
	// Kind is Map, List or, for any scalar or alias, String. Parts has a list's items, or a map's keys and values in turn.
	Kind  tree.Kind
	Parts []*Written
	// Text is that of a scalar, or the name in an alias. Alias is the value that it names.
	Text, Anchor string
	Alias        *Written
	// Function is the long name of a short form.
	Function string
	// Block is set for text after | or >, and Flow for a collection in brackets.
	Tagged, Quoted, Block, Flow, MergeKey bool
}

// WrittenYAML returns the top value of a YAML text.
func WrittenYAML(text []byte) (*Written, error) {
	document, err := onlyDocument(text)
	if err != nil {
		return nil, err
	}
	return written(document.Content[0], map[*yaml.Node]*Written{}), nil
}

func written(y *yaml.Node, anchors map[*yaml.Node]*Written) *Written {
	w := &Written{
		Kind: tree.String, Text: y.Value, Anchor: y.Anchor, Alias: anchors[y.Alias], Tagged: explicitTag(y) != "", MergeKey: isMergeKey(y),
		Quoted: y.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0, Block: y.Style&blockScalar != 0, Flow: y.Style&yaml.FlowStyle != 0,
	}
	switch y.Kind {
	case yaml.MappingNode:
		w.Kind = tree.Map
	case yaml.SequenceNode:
		w.Kind = tree.List
	}
	if isShortForm(y) {
		w.Function = longName(y.Tag)
	}
	if y.Anchor != "" {
		anchors[y] = w
	}
	for _, part := range y.Content {
		w.Parts = append(w.Parts, written(part, anchors))
	}
	return w
}

// Quote returns text as YAML on one line, within that quotation mark unless it needs the double one. It is "" if YAML cannot hold the text.
func Quote(text string, mark byte) string {
	style := yaml.DoubleQuotedStyle
	if mark == '\'' && !strings.ContainsAny(text, "\n\r\u0085\u2028\u2029") {
		style = yaml.SingleQuotedStyle
	}
	quoted, _ := emit(&yaml.Node{Kind: yaml.ScalarNode, Value: text, Style: style})
	return strings.TrimSuffix(string(quoted), "\n")
}
