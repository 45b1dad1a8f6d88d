package resolver

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// Reread answers a query with the resources that it selected earlier, and makes no search. It reads
// from them only what the query's Attributes and assertions need, and does not test its filters again.
// Its error is as Resolve's.
func (r *Resolver) Reread(ctx context.Context, q Query, identifiers []string) (*Result, error) {
	return r.answer(ctx, q, func(s *search) (*Result, error) { return s.reread(ctx, identifiers) })
}

func (s *search) reread(ctx context.Context, identifiers []string) (*Result, error) {
	selected := make([]*candidate, len(identifiers))
	for i, identifier := range identifiers {
		selected[i] = &candidate{Resource: s.normal(Resource{Identifier: identifier, Properties: tree.NewMap()})}
	}
	s.candidates = selected
	// An ARN also says whose resource it is. The name at its end would read this account's own resource of that name.
	given := s.Identifiers
	if given == nil {
		given = []string{s.Plan().Identifier}
	}
	s.keptARNs = map[string]string{}
	for i, arn := range given {
		if len(given) == len(identifiers) && strings.HasPrefix(arn, "arn:") &&
			(strings.HasSuffix(arn, ":"+identifiers[i]) || strings.HasSuffix(arn, "/"+identifiers[i])) {
			s.keptARNs[identifiers[i]] = arn
		}
	}
	// A read can show which member an attribute names, and so what else to read.
	for {
		result := newResult(s.Query, selected)
		wanted := s.wanted(result)
		readings := unread(selected, func(c *candidate) []string {
			if s.AssertUnique != "" {
				return append(wanted(c), s.AssertUnique)
			}
			return wanted(c)
		})
		if len(readings) == 0 {
			if err := s.assertUnique(selected); err != nil {
				return nil, err
			}
			if err := s.refuseHiddenTags(ctx, slices.Concat(s.Asserts, s.Computed(s.attributes)), selected); err != nil {
				return nil, err
			}
			if err := s.assert(ctx, selected); err != nil {
				return nil, err
			}
			return result, result.compute(ctx, &s.computed, s.attributes)
		}
		if err := s.readKept(ctx, readings); err != nil {
			return nil, err
		}
	}
}

func (s *search) readKept(ctx context.Context, readings []reading) error {
	var group errgroup.Group
	group.SetLimit(readsAtOnce)
	errs := make([]error, len(readings))
	for i, r := range readings {
		group.Go(func() error {
			errs[i] = s.read(ctx, r, nil)
			return nil
		})
	}
	_ = group.Wait() // each failure is in errs, so that the first is the same on every run
	for i, err := range errs {
		if errors.Is(err, ErrNotFound) {
			return diag.New(diag.CannotKeep, "the kept resource %s no longer exists, so it cannot be read", readings[i].Identifier).
				WithFix("Use only the values that were kept, without Assert, or give the lookup a new Revision.")
		}
		if err != nil {
			e := asError(err)
			e.Cause = "cannot read the kept resource " + readings[i].Identifier + ": " + e.Cause
			return e
		}
	}
	return nil
}
