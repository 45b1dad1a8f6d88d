package query

import (
	"sync"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

const (
	maxComputedBytes = 64 << 20
	// valueBytes is about what a value takes in memory beside its text.
	valueBytes = 128
)

// Budget bounds what computed attributes hold. Queries share one, since many that are each within the limit would add up.
type Budget struct {
	// Mutex lets one query compute at a time, so that the values on the way to a result do not add up either.
	sync.Mutex
	spent int
}

// Spend charges for a value, and fails once the limit is passed.
func (b *Budget) Spend(attribute string, value *tree.Node) error {
	b.spent += value.Size()
	value.Any(func(*tree.Node) bool {
		b.spent += valueBytes
		return false
	})
	if b.spent <= maxComputedBytes {
		return nil
	}
	return diag.New(diag.TooLarge, "with attribute %s, the Attributes of all lookups come to more than %d MB", diag.Clip(attribute, 100), maxComputedBytes>>20).
		WithFix("Compute smaller values, or match fewer resources.")
}
