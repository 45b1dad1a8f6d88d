package transform

import (
	"cmp"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

const (
	recordKey = "DataLookup"
	// recordVersion is that of the record's format. Every release must go on reading version 1.
	recordVersion = 1
	// RefAttribute is how the record spells what Ref gives.
	RefAttribute = "Ref"
)

// Answer is one lookup in the record.
type Answer struct {
	Name, Type  string
	Identifiers []string
	// Values are those that the template uses, sorted by attribute.
	Values []Value
}

// Value is one attribute in the record.
type Value struct {
	Attribute string
	Value     *tree.Node
}

// ReadRecord returns the answers that a processed template holds, and false if it has no record.
// Its error is a diag.Diagnostic.
func ReadRecord(template *tree.Node) (answers []Answer, found bool, err error) {
	record := template.Get("Metadata").Get(recordKey)
	if record == nil {
		return nil, false, nil
	}
	// CloudFormation may hand a number back as a string.
	if version := record.Get("Version").Scalar(); version != tree.NewInt(recordVersion).Text || !record.Get("Lookups").Is(tree.List) {
		return nil, true, diag.Diagnostic{
			Code:    diag.InvalidRecord,
			Subject: "Metadata." + recordKey,
			Cause:   "this is not a record of version 1",
			Fix:     "If a newer DataLookup wrote it, upgrade this one.",
		}
	}
	for _, entry := range record.Get("Lookups").Items {
		answer := Answer{Name: entry.Get("Name").Scalar(), Type: entry.Get("Type").Scalar()}
		for _, identifier := range entry.Get("Identifiers").Elements() {
			answer.Identifiers = append(answer.Identifiers, identifier.Scalar())
		}
		for _, value := range entry.Get("Values").Elements() {
			answer.Values = append(answer.Values, Value{value.Get("Attribute").Scalar(), value.Get("Value")})
		}
		answers = append(answers, answer)
	}
	return answers, true, nil
}

func (a Answer) node() *tree.Node {
	values := make([]*tree.Node, len(a.Values))
	for i, v := range a.Values {
		values[i] = tree.NewMap(tree.Field{Key: "Attribute", Value: tree.NewString(v.Attribute)}, tree.Field{Key: "Value", Value: v.Value})
	}
	return tree.NewMap(
		tree.Field{Key: "Name", Value: tree.NewString(a.Name)},
		tree.Field{Key: "Type", Value: tree.NewString(a.Type)},
		tree.Field{Key: "Identifiers", Value: tree.NewStrings(a.Identifiers)},
		tree.Field{Key: "Values", Value: tree.NewList(values...)},
	)
}

// withRecord adds the record to a rewritten template.
func (v *review) withRecord(template *tree.Node) *tree.Node {
	used, seen := map[string][]Value{}, map[intrinsics.Reference]bool{}
	for _, use := range v.uses {
		if use.Value != nil && !seen[use.Reference] {
			seen[use.Reference] = true
			used[use.Name] = append(used[use.Name], Value{cmp.Or(use.Attribute, RefAttribute), use.Value})
		}
	}
	var entries []*tree.Node
	for _, l := range v.lookups {
		if l.Result == nil {
			continue
		}
		values := used[l.Name]
		slices.SortFunc(values, func(a, b Value) int { return cmp.Compare(a.Attribute, b.Attribute) })
		entry := Answer{l.Name, l.Type, l.Result.Identifiers(), values}.node()
		if reason := intrinsics.Refusal(entry.Get("Identifiers")); reason != "" {
			v.findings.failLookup(diag.UnsafeValue, l, l.Line, "Rename that resource, or keep it out with a filter.", "the identifier of a match %s", reason)
		}
		entries = append(entries, entry)
	}
	metadata := template.Get("Metadata")
	if metadata.Is(tree.Null) {
		metadata = nil
	}
	if metadata != nil && !metadata.Is(tree.Map) {
		v.findings.fail(diag.InvalidTemplate, []string{"Metadata"}, "Metadata", int(metadata.Origin.Line), "Make it a map.", "the record of the lookups cannot be written into it")
		return template
	}
	if own := metadata.Get(recordKey); own != nil {
		v.findings.fail(diag.InvalidTemplate, []string{"Metadata"}, "Metadata."+recordKey, int(own.Origin.Line), "Rename or remove yours.", "this key is kept for the record of the lookups")
	}
	record := tree.NewMap(tree.Field{Key: "Version", Value: tree.NewInt(recordVersion)}, tree.Field{Key: "Lookups", Value: tree.NewList(entries...)})
	return template.With("Metadata", metadata.With(recordKey, record))
}
