package stored

import "github.com/datalookup/datalookup/tree"

// Record is `Metadata.DataLookup` in a processed template. It has no timestamps, so the same answers give the
// same bytes. A template with lookups may not have that key itself, and the record counts towards its size.
type Record struct {
	// Version is 1.
	Version int
	// Lookups has each lookup that ran.
	Lookups []RecordEntry
	// Text has up to 500 short digests of the template's texts outside ASCII, which `GetTemplate` garbles, so that
	// `plan` can compare them. A secret place gets none, nor does a parameter or a mapping that fills one.
	Text string `json:",omitzero"`
}

// RecordEntry is one lookup in a record.
type RecordEntry struct {
	Name, Type  string
	Identifiers []string
	// Values are those that the template uses.
	Values []Value
	// Inputs are the values that only other lookups use, if this one is neither kept nor guarded.
	Inputs []Value `json:",omitzero"`
	// Question is the digest of the lookup's question, with its `Expect`.
	Question string `json:",omitzero"`
	// Range is an `Expect` with `Min` or `Max`, such as `1 to 6`, so that the answer is found after an edit to it.
	Range string `json:",omitzero"`
	// Kept has the identifiers and all values read of a kept or guarded lookup, as JSON in base64.
	// `GetTemplate` would otherwise turn numbers into strings, and characters outside ASCII into `?`.
	Kept string `json:",omitzero"`
	// From names the lookups that a `Lookup::Values` is computed from. That type has no question and no identifiers.
	From []string `json:",omitzero"`
	// Stays is `true` for a kept lookup.
	Stays string `json:",omitzero"`
	// Exact has `Identifiers`, `Values` and `Inputs` in base64, if there is no `Kept` and they have `?` or a character outside ASCII.
	Exact string `json:",omitzero"`
	// Asked is the question as a lock file spells it, with its `RoleArn` and `Attributes`, for `diff --all`. It is in
	// base64 if CloudFormation could change it, and is left out if it has an `ExternalId`, a credential or over 4 KB.
	Asked *tree.Node `json:",omitzero"`
}

// Value is one attribute of a stored answer.
type Value struct {
	Attribute string
	Value     *tree.Node
	// Expression is the digest of the JMESPath that computes the value.
	Expression string `json:",omitzero"`
}

// LockFile is the YAML that `datalookup lock` writes. It is sorted and has no timestamps. A formatter may lay it
// out anew and sort its keys, but an edit to a value is an error. The limits on YAML allow about 12,000 entries.
type LockFile struct {
	// Version is 1.
	Version int
	// Answers has each entry on one line, under the digest of its question.
	Answers map[string]LockEntry
}

// LockEntry is one answer in a lock file.
type LockEntry struct {
	// Question has the type, the account, the region and the properties that select resources.
	Question    *tree.Node
	Identifiers []string
	Values      []Value
	// Passed has the digests of the assertions that held.
	Passed []string `json:",omitzero"`
	// KeyOrder has the keys of each map in `Values`, unless all are sorted. It undoes a formatter's sorting.
	KeyOrder [][]string `json:",omitzero"`
	// Check is the digest of the answer.
	Check string
}
