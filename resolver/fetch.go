package resolver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/internal/props"
	"github.com/datalookup/datalookup/internal/query"
)

// readsAtOnce bounds one lookup's goroutines. The Source keeps to the service's own limit.
const readsAtOnce = 64

func key(place Place, parts ...string) string {
	return fmt.Sprintf("%q %q", place, parts)
}

func (s *search) record(resource Resource) *query.Record {
	return query.NewRecord(s.Type, resource.Identifier, resource.Properties,
		query.Reading{Complete: resource.Complete, Settled: resource.Settled, Removed: resource.Removed})
}

// list returns a listing in the order of its identifiers.
func (s *search) list(ctx context.Context, plan query.Plan) ([]*query.Record, error) {
	request := ListRequest{Place: s.place, Type: s.Type.Name, Model: props.Normal(plan.Model, nil), Owners: s.Owners}
	parts := []string{s.Type.Name, string(request.Model.JSON()), strings.Join(s.Owners, ",")}
	for _, n := range plan.Narrowings {
		request.Narrowings = append(request.Narrowings, Narrowing(n))
		parts = append(parts, fmt.Sprintf("%q %q %t", n.Path, n.Values, n.Like))
	}
	return s.listings.Do(key(s.place, parts...), func() ([]*query.Record, error) {
		resources, err := s.source.List(ctx, request)
		if err != nil {
			return nil, err
		}
		if len(resources) > MaxCandidates {
			return nil, failure(diag.TooLarge, "there are more than %d %s to search", MaxCandidates, s.Type.Name).fix("Give an Identifier.")
		}
		records := make([]*query.Record, len(resources))
		for i, resource := range resources {
			records[i] = s.record(resource)
		}
		slices.SortStableFunc(records, func(a, b *query.Record) int { return props.Natural(a.Identifier, b.Identifier) })
		return slices.CompactFunc(records, func(a, b *query.Record) bool { return a.Identifier == b.Identifier }), nil
	})
}

// widened returns the search's plan without some of its narrowings.
func (s *search) widened(drop func(query.Narrowing) bool) query.Plan {
	plan := s.plan
	plan.Narrowings = slices.DeleteFunc(slices.Clone(plan.Narrowings), drop)
	return plan
}

// get reads the top-level properties that the paths lie in.
func (s *search) get(ctx context.Context, identifier string, paths []string) (*query.Record, error) {
	request := GetRequest{Place: s.place, Type: s.Type.Name, Identifier: identifier, Owners: s.Owners, Need: query.TopLevel(s.Type, paths)}
	parts := append([]string{s.Type.Name, identifier, strings.Join(s.Owners, ",")}, request.Need...)
	record, err := s.reads.Do(key(s.place, parts...), func() (*query.Record, error) {
		resource, err := s.source.Get(ctx, request)
		if err != nil {
			return nil, err
		}
		return s.record(resource), nil
	})
	if err == nil && len(record.Unread(paths)) > 0 {
		return nil, failure(diag.IncompleteSearch, "the source did not return %s", strings.Join(record.Unread(paths), ", "))
	}
	return record, err
}

// reading is a candidate and the paths that it has yet to know.
type reading struct {
	*candidate
	paths []string
}

// read leaves the candidate undecided again. It recovers, because it runs on a goroutine of its own.
func (s *search) read(ctx context.Context, r reading) error {
	record, err := memo.Recovered(func() (*query.Record, error) {
		record, err := s.get(ctx, r.Identifier, r.paths)
		if err != nil {
			return nil, err
		}
		return record.After(r.Record), nil
	})
	if err == nil {
		*r.candidate = candidate{Record: record}
	}
	return err
}

// readAll reads candidates side by side. They start in order and none starts after
// a failure, so the first one that cannot be read is the same on every run.
func (s *search) readAll(ctx context.Context, readings []reading) error {
	var (
		group  errgroup.Group
		failed atomic.Bool
		done   atomic.Int64
	)
	group.SetLimit(readsAtOnce)
	errs := make([]error, len(readings))
	for i, r := range readings {
		if failed.Load() {
			break
		}
		group.Go(func() error {
			if errs[i] = s.read(ctx, r); errs[i] != nil {
				failed.Store(true)
				return errs[i]
			}
			done.Add(1)
			return nil
		})
	}
	if group.Wait() == nil {
		return nil
	}
	first := slices.IndexFunc(errs, func(err error) bool { return err != nil })
	if errors.Is(errs[first], context.DeadlineExceeded) {
		return s.outOfTime(errs[first], fmt.Sprintf("after reading %d of %d %s", done.Load(), len(readings), s.Type.Name))
	}
	return s.unreadable(readings[first].candidate, errs[first])
}
