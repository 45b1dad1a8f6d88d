package reader

import (
	"context"
	"errors"
	"slices"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
)

// ReadEach reads resources side by side, for a listing that gives too little. It leaves out those that are not found.
// A failure names the resource as "the NOUN ID", and is the same whatever order the identifiers came in.
func ReadEach[Item any](ctx context.Context, noun string, ids []string, read func(id string) (Item, error)) ([]Item, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	items, errs := call.Each(ids, read)
	var found []Item
	for i, err := range errs {
		var failed diag.Diagnostic
		switch {
		case err == nil:
			found = append(found, items[i])
		case errors.Is(err, resolver.ErrNotFound):
		case ctx.Err() == nil && errors.As(err, &failed):
			failed.Cause = "cannot read the " + noun + " " + ids[i] + ": " + failed.Cause
			return nil, failed
		default:
			return nil, err
		}
	}
	return found, nil
}
