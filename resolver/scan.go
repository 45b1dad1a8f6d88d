package resolver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/internal/query"
)

const (
	// readsAtOnce bounds one lookup's goroutines. The Source keeps to the service's own limit.
	readsAtOnce = 64

	// A scan is judged once it has run for longestTrial, or for a fifth of its time if that is less, and has
	// made trialReads. It is given up if the rest would take hopelessFactor times as long as there is left.
	longestTrial   = 4 * time.Second
	trialReads     = 20
	hopelessFactor = 2
)

// reading is a candidate and the paths that it has yet to know.
type reading struct {
	*candidate
	paths []string
}

// read leaves the candidate undecided again. It recovers, because it runs on a goroutine of its own.
func (s *search) read(ctx context.Context, r reading, alongside []string) error {
	resource, err := memo.Recovered(func() (*query.Resource, error) {
		resource, err := s.get(ctx, cmp.Or(s.keptARNs[r.Identifier], r.Identifier), r.paths, alongside)
		if err != nil || r.unconfirmed {
			// What the tag index said may be out of date, so none of it is kept.
			return resource, err
		}
		return resource.After(r.Resource), nil
	})
	switch {
	case err == nil:
		*r.candidate = candidate{Resource: resource}
	case r.unconfirmed && errors.Is(err, ErrNotFound):
		return nil
	}
	return err
}

// readAll reads candidates side by side. They start in order and none starts after
// a failure, so the first one that cannot be read is the same on every run.
func (s *search) readAll(ctx context.Context, readings []reading) error {
	var (
		group    errgroup.Group
		failed   atomic.Bool
		done     atomic.Int64
		estimate time.Duration
	)
	group.SetLimit(readsAtOnce)
	errs := make([]error, len(readings))
	identifiers := make([]string, len(readings))
	for i, r := range readings {
		identifiers[i] = r.Identifier
	}
	started, readBefore := time.Now(), s.readsFinished.Load()
	for i, r := range readings {
		// The reads of other lookups count too: they share the rate limit, and may soon leave it to this one.
		finished := max(done.Load(), s.readsFinished.Load()-readBefore)
		if estimate = hopeless(ctx, started, int(finished), len(readings)-i); estimate > 0 || failed.Load() {
			break
		}
		group.Go(func() error {
			if errs[i] = s.read(ctx, r, identifiers); errs[i] != nil {
				failed.Store(true)
				return errs[i]
			}
			done.Add(1)
			return nil
		})
	}
	if group.Wait() == nil && estimate == 0 {
		return nil
	}
	first := slices.IndexFunc(errs, func(err error) bool { return err != nil })
	switch {
	case first < 0:
		return diag.New(diag.Timeout, "reading %d %s to test them would take about %s, so it stopped after %d",
			len(readings), s.Type.Name, estimate.Round(time.Second), done.Load()).WithFix("%s Or allow more time.", s.narrower())
	case errors.Is(errs[first], context.DeadlineExceeded):
		return s.outOfTime(errs[first], fmt.Sprintf("after reading %d of %d %s", done.Load(), len(readings), s.Type.Name))
	}
	return s.unreadable(readings[first].candidate, errs[first])
}

// hopeless returns how long a whole scan would take if it clearly cannot finish before the deadline, and otherwise 0.
func hopeless(ctx context.Context, started time.Time, finished, waiting int) time.Duration {
	deadline, ok := ctx.Deadline()
	spent, left := time.Since(started), time.Until(deadline)
	if !ok || left <= 0 || finished < trialReads || spent < min(longestTrial, (spent+left)/5) {
		return 0
	}
	if needed := spent / time.Duration(finished) * time.Duration(waiting); needed > hopelessFactor*left {
		return spent + needed
	}
	return 0
}

// unreadable explains why a candidate could not be read.
func (s *search) unreadable(c *candidate, err error) error {
	e := asError(err)
	if errors.Is(err, ErrNotFound) {
		e = diag.New(diag.IncompleteSearch, "AWS lists it but does not find it").WithFix("It may be in another region, or just deleted.")
	}
	if c.selected {
		e.Cause = fmt.Sprintf("cannot read %s: %s", c.Identifier, e.Cause)
		return e
	}
	e.Cause = fmt.Sprintf("cannot read %s, so the search is incomplete: %s", c.Identifier, e.Cause)
	if e.Fix == "" || errors.Is(err, ErrNotFound) {
		e.Fix = strings.TrimSpace(e.Fix + " " + s.narrower())
	}
	return e
}

func (s *search) outOfTime(err error, progress string) error {
	fix := "Try again, or allow more time."
	switch {
	case s.plan.Identifier != "", s.plan.Identifiers != nil:
	case len(s.candidates) > 0:
		fix = s.narrower() + " Or allow more time."
	case s.plan.TagIndex:
		fix = "Test a tag that fewer resources have, or allow more time."
	case len(s.Type.Narrowable) > 0:
		fix = s.indexAdvice() + "Give an Identifier, or a filter that AWS can apply: " + diag.Some(s.Type.Narrowable, 8) + ". Or allow more time."
	default:
		fix = s.indexAdvice() + "Give an Identifier, or allow more time."
	}
	if diag.Is(err, diag.Throttled) {
		progress += ", as AWS throttled the calls"
	}
	return diag.New(diag.Timeout, "time ran out %s", progress).WithFix("%s", fix).Because(err)
}

// narrower says how to read fewer resources.
func (s *search) narrower() string {
	switch {
	case slices.ContainsFunc(s.candidates, func(c *candidate) bool { return c.selected }):
		return "Select fewer resources, or use only attributes that the listing holds: " + s.listedProperties() + "."
	case s.plan.TagIndex:
		return "Give an Identifier, or test a tag that fewer resources have."
	}
	return s.indexAdvice() + "Give an Identifier, or add a Match on what the listing holds: " + s.listedProperties() + "."
}

// indexAdvice suggests Search: TagIndex where that would be accepted, and would leave fewer resources to read.
func (s *search) indexAdvice() string {
	switch {
	case !s.SuitsTagIndex() || slices.Contains(s.Type.Narrowable, "Tags"):
		return ""
	case s.Expect.Min == 0:
		return "If a match must exist, say so in Expect and add Search: TagIndex, which reads only resources with those tags. "
	}
	return "Add Search: TagIndex, which reads only resources with those tags, though its index can lag. "
}

func (s *search) listedProperties() string {
	listed := slices.Clone(s.Type.Identifier)
	if s.listed != nil {
		for _, f := range s.listed.Properties.Fields {
			if s.listed.Knows(f.Key) && !slices.Contains(listed, f.Key) {
				listed = append(listed, f.Key)
			}
		}
	}
	return diag.Some(listed, 8)
}
