package transform

import (
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/tree"
)

// Answer is one lookup in the record.
type Answer = keep.Entry

// Value is one attribute in the record.
type Value = keep.Value

// RefAttribute is how the record spells what Ref gives.
const RefAttribute = keep.RefAttribute

// ReadRecord returns the answers that a processed template holds, and false if it has no record.
func ReadRecord(template *tree.Node) (answers []Answer, found bool, err error) {
	record, err := keep.ReadRecord(template)
	if record == nil {
		return nil, err != nil, err
	}
	return record.Entries, true, nil
}
