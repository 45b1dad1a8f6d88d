package transform

import (
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// maxOutputs is the most that CloudFormation takes in one template.
const maxOutputs = 200

// record describes the lookups that were answered.
func (v *review) record() *keep.Record {
	used, seen := map[string][]string{}, map[intrinsics.Reference]bool{}
	for _, use := range v.uses {
		if use.Value != nil && !seen[use.Reference] {
			seen[use.Reference], used[use.Name] = true, append(used[use.Name], use.Attribute)
		}
	}
	record := &keep.Record{}
	for _, l := range v.lookups {
		if l.Result == nil {
			continue
		}
		if reason := intrinsics.Refusal(tree.NewStrings(l.Result.Identifiers())); reason != "" {
			v.findings.failLookup(diag.UnsafeValue, l, l.Line, "Rename that resource, or keep it out with a filter.", "the identifier of a match %s", reason)
		}
		entry := l.Result.Entry(used[l.Name], v.wanted.of(l.Name))
		if l.Computed {
			for _, read := range sourcesOf(l.reads) {
				entry.From = append(entry.From, read.source.Name)
			}
			entry.From = slices.Compact(slices.Sorted(slices.Values(entry.From)))
		}
		record.Entries = append(record.Entries, entry)
	}
	return record
}

// addRecord adds the record to the rewritten template, and the output that makes CloudFormation store it.
func (v *review) addRecord(expanded *tree.Node) {
	record := v.record()
	record.Text = keep.DigestText(expanded, v.template)
	v.add("Metadata", keep.RecordKey, record.Node(), "the record of the lookups")
	digest := record.Output()
	if digest == "" {
		return
	}
	v.add("Outputs", keep.OutputName, tree.NewMap().With("Value", tree.NewString(digest)), "the digests of the kept and guarded answers")
	if outputs := v.template.Get("Outputs"); len(outputs.Entries()) > maxOutputs {
		v.findings.fail(diag.TooLarge, []string{"Outputs"}, "Outputs", int(outputs.Origin.Line), "Remove one of yours.",
			"keeping or guarding answers takes the output %s, and CloudFormation allows only %d", keep.OutputName, maxOutputs)
	}
}

// add puts an entry of DataLookup's own into a section.
func (v *review) add(section, key string, value *tree.Node, what string) {
	entries, path := v.template.Get(section), []string{section}
	if entries.Is(tree.Null) {
		entries = nil
	}
	if entries != nil && !entries.Is(tree.Map) {
		v.findings.fail(diag.InvalidTemplate, path, section, int(entries.Origin.Line), "Make it a map.", "%s cannot be written into it", what)
		return
	}
	if own := entries.Get(key); own != nil {
		v.findings.fail(diag.InvalidTemplate, path, section+"."+key, int(own.Origin.Line), "Rename or remove yours.", "this key is kept for %s", what)
	}
	v.template = v.template.With(section, entries.With(key, value))
}
