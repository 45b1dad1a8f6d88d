package keep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

const (
	// RecordKey is the record's key in a template's Metadata.
	RecordKey = "DataLookup"
	// OutputName is that of the output with the digests of the kept and guarded answers.
	OutputName = "DataLookupKept"
	// recordVersion is that of the record's format, which only gains keys. Every release must go on reading version 1.
	recordVersion = 1
)

// Record is what a processed template says of its lookups.
type Record struct {
	Entries []Entry
	// Text is set only in a record that is being written. ReadText reads it.
	Text TextDigests
}

// Entry is one lookup in the record.
type Entry struct {
	Name, Type  string
	Identifiers []string
	// Values are those that the template uses, and Inputs those that only other lookups do. Both are sorted.
	// Like Identifiers, they have been through GetTemplate if the record was read from a stack.
	Values, Inputs []Value
	// Question is the digest of what was asked. It may be missing.
	Question string
	// Range is the lookup's Expect, if that is one such as "1 to 6".
	Range string
	// Kept is nil unless the lookup was kept or guarded.
	Kept *Exact
	// Stays is set if it was kept, and not only guarded.
	Stays bool
	// Asked is the question itself, or nil.
	Asked *tree.Node
	// From names, for a Lookup::Values, the lookups that it is computed from.
	From []string
	// Lossless is set if the record had a copy of Identifiers, Values and Inputs in which a ? is only that.
	Lossless bool

	// selection identifies the question apart from its Expect. It is not stored.
	selection string
}

// Exact is an answer as it was found. The record has it in base64, since GetTemplate
// turns numbers into strings and each character outside ASCII into a question mark.
type Exact struct {
	Identifiers []string
	Values      []Value
	encoded     string
}

// Entry describes the answer for the record. Used has the attributes that the template uses, and read all that were asked of it.
func (a *Answer) Entry(used, read []string) Entry {
	e := Entry{Name: a.question.Lookup, Type: a.question.Type, Identifiers: a.identifiers, Values: a.values(used)}
	if a.spelling != nil {
		e.Question, e.Asked, e.Stays = digestOf(a.spelling), a.asked(), a.question.Hold == Kept
	}
	if isRange(a.expect()) {
		e.Range = a.expect()
	}
	if a.question.Hold != Followed && a.spelling != nil {
		e.selection = selectionOf(a.spelling)
		e.Kept = &Exact{Identifiers: a.identifiers, Values: a.toStore(read)}
		exact := tree.NewMap().With("Identifiers", tree.NewStrings(e.Kept.Identifiers)).With("Values", valuesNode(e.Kept.Values))
		e.Kept.encoded = encode(exact).Text
	} else if len(a.identifiers) > 0 || a.computes != nil {
		// An input is not written into the template, so nothing has checked that it is safe there.
		e.Inputs = slices.DeleteFunc(a.values(read), func(v Value) bool { return valueOf(e.Values, v) != nil || intrinsics.Refusal(v.Value) != "" })
	}
	return e
}

// Node returns the record as it stands in Metadata.
func (r *Record) Node() *tree.Node {
	entries := make([]*tree.Node, len(r.Entries))
	for i, e := range r.Entries {
		entry := tree.NewMap(
			tree.Field{Key: "Name", Value: tree.NewString(e.Name)},
			tree.Field{Key: "Type", Value: tree.NewString(e.Type)},
			tree.Field{Key: "Identifiers", Value: tree.NewStrings(e.Identifiers)},
			tree.Field{Key: "Values", Value: valuesNode(e.Values)},
		)
		if len(e.Inputs) > 0 {
			entry = entry.With("Inputs", valuesNode(e.Inputs))
		}
		if e.Question != "" {
			entry = entry.With("Question", tree.NewString(e.Question))
		}
		if e.Range != "" {
			entry = entry.With("Range", tree.NewString(e.Range))
		}
		if e.Kept != nil {
			entry = entry.With("Kept", tree.NewString(e.Kept.encoded))
		}
		if len(e.From) > 0 {
			entry = entry.With("From", tree.NewStrings(e.From))
		}
		if e.Stays {
			entry = entry.With("Stays", tree.NewString("true"))
		}
		entries[i] = entry.With("Exact", e.exactCopy()).With("Asked", askedNode(e.Asked))
	}
	record := tree.NewMap(tree.Field{Key: "Version", Value: tree.NewInt(recordVersion)}, tree.Field{Key: "Lookups", Value: tree.NewList(entries...)})
	if len(r.Text) > 0 {
		record = record.With("Text", tree.NewString(strings.Join(r.Text, " ")))
	}
	return record
}

// ReadRecord returns the record of a processed template, or nil if it has none. Its error is a diag.Diagnostic.
func ReadRecord(template *tree.Node) (*Record, error) {
	written, output := template.Get("Metadata").Get(RecordKey), template.Get("Outputs").Get(OutputName).Get("Value")
	if written == nil && output == nil {
		return nil, nil
	}
	refusal := diag.Diagnostic{Code: diag.InvalidRecord, Subject: "Metadata." + RecordKey}
	// CloudFormation may hand a number back as a string.
	if written != nil && (written.Get("Version").Scalar() != tree.NewInt(recordVersion).Text || !written.Get("Lookups").Is(tree.List)) {
		refusal.Cause, refusal.Fix = "this is not a record of version 1", "If a newer DataLookup wrote it, upgrade this one."
		return nil, refusal
	}
	refusal.Fix = "Deploy once with Keep: Never, which asks every lookup again. Read the change set first; for a nested stack, create it with --include-nested-stacks."
	r := &Record{}
	for i, entry := range written.Get("Lookups").Elements() {
		e, ok := readEntry(entry)
		if !ok {
			refusal.Cause = fmt.Sprintf("entry %d of the record is damaged", i+1)
			return nil, refusal
		}
		r.Entries = append(r.Entries, e)
	}
	if stated, _, _ := strings.Cut(output.Scalar(), " "); output != nil && stated != r.keptDigest() {
		refusal.Cause = "the record is damaged: it does not hold what the output " + OutputName + " says was kept"
		return nil, refusal
	}
	return r, nil
}

func readEntry(n *tree.Node) (e Entry, ok bool) {
	e = Entry{Name: n.Get("Name").Scalar(), Type: n.Get("Type").Scalar(), Question: n.Get("Question").Scalar(), Range: n.Get("Range").Scalar()}
	var identified, valued, inputted bool
	answer := n
	if e.Lossless = n.Get("Exact") != nil; e.Lossless {
		answer = decode(n.Get("Exact"))
	}
	if e.Asked, e.Stays = n.Get("Asked"), n.Get("Stays").Scalar() == "true"; e.Asked.IsScalar() {
		e.Asked = decode(e.Asked)
	}
	e.From, _ = readIdentifiers(n.Get("From"))
	e.Identifiers, identified = readIdentifiers(answer.Get("Identifiers"))
	e.Values, valued = readValues(answer.Get("Values"))
	e.Inputs, inputted = readValues(answer.Get("Inputs"))
	if e.Name == "" || e.Type == "" || !identified || !valued || !inputted || n.Get("Question") != nil && !isDigest(e.Question) {
		return e, false
	}
	if n.Get("Kept") == nil {
		return e, true
	}
	e.Kept = &Exact{encoded: n.Get("Kept").Scalar()}
	exact := decode(n.Get("Kept"))
	e.Kept.Identifiers, identified = readIdentifiers(exact.Get("Identifiers"))
	e.Kept.Values, valued = readValues(exact.Get("Values"))
	e.takeKeptText()
	return e, identified && valued && e.Question != ""
}

func isDigest(text string) bool {
	return len(text) == digestLength && strings.Trim(text, "0123456789abcdef") == ""
}

// UsedAttribute turns the record's name for an attribute into that of a use, where Ref is "".
func UsedAttribute(recorded string) string {
	if recorded == RefAttribute {
		return ""
	}
	return recorded
}
