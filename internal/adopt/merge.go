package adopt

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/tree"
)

// merged returns one lookup that asks in each stack what that stack's own lookup does, or nil if there is none.
// Where they differ, another parameter must account for it: the tags prod-vpc and dev-vpc become !Sub ${Env}-vpc.
func (a *adoption) merged(each []*lookup) *lookup {
	first := each[0]
	if !slices.ContainsFunc(each, func(l *lookup) bool { return l != first }) {
		return first
	}
	var parents []*lookup
	var properties []*tree.Node
	words := lettersAndDigits.FindAllString(first.label, -1)
	for _, l := range each {
		if l.typeName != first.typeName || l.parentPath != first.parentPath {
			return nil
		}
		words = slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(l.label, word) })
		if properties = append(properties, l.properties); l.parent != nil {
			// The parent's ID differs, and a reference takes its place.
			properties[len(parents)] = l.properties.With("Match", l.properties.Get("Match").With(l.parentPath, tree.NewString("")))
			parents = append(parents, l.parent)
		}
	}
	l := &lookup{typeName: first.typeName, noun: first.noun, label: strings.Join(words, " "), parentPath: first.parentPath, properties: a.mergedValue(properties)}
	if first.parent != nil {
		l.parent = a.merged(parents)
	}
	if l.properties == nil || first.parent != nil && l.parent == nil {
		return nil
	}
	return a.finder.once(l)
}

// mergedValue returns an expression that gives each stack its value, or nil.
func (a *adoption) mergedValue(each []*tree.Node) *tree.Node {
	first := each[0]
	switch {
	case !slices.ContainsFunc(each, func(n *tree.Node) bool { return !n.Equal(first) }):
		return first
	case slices.ContainsFunc(each, func(n *tree.Node) bool { return n == nil || n.Kind != first.Kind || len(n.Fields) != len(first.Fields) }):
		return nil
	case first.Is(tree.String):
		return a.mergedText(each)
	}
	var merged *tree.Node
	for _, f := range first.Fields {
		var values []*tree.Node
		for _, n := range each {
			values = append(values, n.Get(f.Key))
		}
		value := a.mergedValue(values)
		if value == nil {
			return nil
		}
		merged = merged.With(f.Key, value)
	}
	return merged
}

func (a *adoption) mergedText(each []*tree.Node) *tree.Node {
	for _, parameter := range a.root.Get("Parameters").Entries() {
		if declared := (cfn.Parameter{Node: parameter.Value}); declared.NoEcho() || declared.Stored() || slices.Contains(a.replacing, parameter.Key) {
			continue
		}
		var expressions []*tree.Node
		for i, use := range a.uses {
			value, _ := use.text(ref(parameter.Key), nil)
			if before, after, found := strings.Cut(each[i].Text, value); found && value != "" {
				expressions = append(expressions, spelling(nil).plusText(before).plus(ref(parameter.Key)).plusText(after).expression())
			}
		}
		if len(expressions) == len(each) && !slices.ContainsFunc(expressions, func(n *tree.Node) bool { return !n.Equal(expressions[0]) }) {
			return expressions[0]
		}
	}
	return nil
}
