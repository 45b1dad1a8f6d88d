package call

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/resolver"
)

const narrowIt = "Narrow the search, or look the resource up by Identifier."

// Pages returns the items of every page, in a slice of the caller's own. Only AWS's answers are shared between callers.
//
// page returns one answer's items and whether another page follows. If one does, it
// has also put the token, which may be any fields of the input, into next.
func Pages[Client, Options, In, Out, Item any](
	ctx context.Context, c *Conn, service Service[Client, Options], op Operation[Client, Options, In, Out], input In,
	page func(out *Out, next *In) (items []Item, more bool),
) ([]Item, error) {
	return PagesUpTo(ctx, c, service, op, input, resolver.MaxCandidates, page)
}

// PagesUpTo is Pages with a lower limit, for items that are large.
func PagesUpTo[Client, Options, In, Out, Item any](
	ctx context.Context, c *Conn, service Service[Client, Options], op Operation[Client, Options, In, Out], input In, limit int,
	page func(out *Out, next *In) (items []Item, more bool),
) ([]Item, error) {
	var all []Item
	err := EachPage(input, func(next *In) (bool, error) {
		out, err := Ask(ctx, c, service, op, *next)
		if err != nil {
			return false, err
		}
		items, more := page(out, next)
		if all = append(all, items...); len(all) > limit {
			return false, TooMany(limit)
		}
		return more, nil
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// EachPage calls fetch, which puts the next token into the input, for as long as it reports more.
// It refuses a repeated token. The SDK's paginators stop silently there, which would pass for a whole list.
func EachPage[In any](input In, fetch func(input *In) (more bool, err error)) error {
	for seen := map[string]bool{}; !seen[spell(input)]; {
		seen[spell(input)] = true
		if more, err := fetch(&input); err != nil || !more {
			return err
		}
	}
	return failure(diag.IncompleteSearch, "AWS gave the same page token twice, so the list may be incomplete",
		"Try again, or look the resource up by Identifier.")
}

// Follow puts the usual kind of token into the next input, and reports whether it leads to another page.
func Follow(next **string, token *string) bool {
	*next = token
	return aws.ToString(token) != ""
}

// Each calls fetch for all the items side by side, and returns its results and its errors in their order.
func Each[Item, V any](items []Item, fetch func(Item) (V, error)) ([]V, []error) {
	results, errs := make([]V, len(items)), make([]error, len(items))
	var group errgroup.Group
	group.SetLimit(maxWindow)
	for i, item := range items {
		group.Go(func() error {
			results[i], errs[i] = memo.Recovered(func() (V, error) { return fetch(item) })
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs
	return results, errs
}

// TooMany is the failure of a listing that is longer than limit.
func TooMany(limit int) error {
	return failure(diag.TooLarge, fmt.Sprintf("there are more than %d candidates", limit), narrowIt)
}

// maxListingBytes bounds a listing's properties as JSON, since they take about eight times that in memory.
const maxListingBytes = 16 << 20

// Listing collects the resources of a search, each once, within the limits on their number and size.
type Listing struct {
	Resources []resolver.Resource
	seen      map[string]bool
	size      int
}

// Add ignores a resource that is already there, since pages may overlap.
func (l *Listing) Add(resource resolver.Resource) error {
	if l.seen[resource.Identifier] {
		return nil
	}
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	l.seen[resource.Identifier] = true
	l.Resources = append(l.Resources, resource)
	if len(l.Resources) > resolver.MaxCandidates {
		return TooMany(resolver.MaxCandidates)
	}
	if l.size += resource.Properties.Size(); l.size > maxListingBytes {
		return failure(diag.TooLarge, fmt.Sprintf("the candidates' properties come to more than %d MB", maxListingBytes>>20), narrowIt)
	}
	return nil
}
