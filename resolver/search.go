package resolver

import (
	"context"
	"errors"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/query/props"
)

// search is one query on its way to a result.
type search struct {
	*Resolver
	*query.Query
	place      Place
	attributes []string

	plan       query.Plan
	candidates []*candidate
	// listed is one candidate as it was before any read, to show what can be tested for free.
	listed *query.Resource
	// gone counts the resources that the tag index has, but that a read did not find.
	gone int
	// keptARNs has, by identifier, the kept resources that are to be read by the ARN that the lookup gives.
	keptARNs map[string]string
}

// candidate is a resource and, once it is known, whether it matches.
type candidate struct {
	*query.Resource
	decided, matches bool
	// selected is set once the search is complete, and has this resource in its result.
	selected bool
	// unconfirmed is set while all that is known of it comes from the tag index.
	unconfirmed bool
}

// run reads only what the next decision needs. A read can change what a listing
// said, so after each one the decisions are taken again.
func (s *search) run(ctx context.Context) (*Result, error) {
	if err := s.gather(ctx); err != nil {
		return nil, err
	}
	for {
		result, readings, err := s.decide(ctx)
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			return nil, diag.New(diag.Timeout, "time ran out while testing %d %s", len(s.candidates), s.Type.Name).
				WithFix("Narrow the search with Tags or Match, simplify any JMESPath, or allow more time.").Because(err)
		case err != nil:
			return nil, err
		case len(readings) == 0:
			return result, nil
		}
		if err := s.readAll(ctx, readings); err != nil {
			return nil, err
		}
	}
}

// gather finds the candidates.
func (s *search) gather(ctx context.Context) error {
	var (
		resources []*query.Resource
		err       error
		stage     = "while listing "
	)
	switch s.plan = s.Plan(); {
	case s.plan.Identifiers != nil:
		stage = "while reading each "
		resources, err = s.readEach(ctx)
	case s.plan.Identifier != "":
		stage = "while reading one "
		resources, err = s.readDirectly(ctx, s.plan.Identifier)
	default:
		resources, err = s.list(ctx, s.plan)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return s.outOfTime(err, stage+s.Type.Name)
	}
	if errors.Is(err, ErrNotFound) && s.plan.Model != nil {
		return diag.New(diag.IncompleteSearch, "cannot list %s: AWS does not find the parent %s in %s", s.Type.Name, query.Show(s.plan.Model), s.where(ctx)).
			WithFix("Check the parent, the account and the region.")
	}
	if err == nil && s.plan.TagIndex {
		return s.confirm(ctx, resources)
	}
	for _, resource := range resources {
		s.candidates, s.listed = append(s.candidates, &candidate{Resource: resource}), resource
	}
	return err
}

// confirm reads each candidate that the tag index does not rule out, and drops those that are gone.
func (s *search) confirm(ctx context.Context, indexed []*query.Resource) error {
	var readings []reading
	paths := s.everyPath()
	for _, resource := range s.passing(ctx, indexed, func(*query.Clause) bool { return false }) {
		c := &candidate{Resource: resource, unconfirmed: !resource.Knows(props.Everything)}
		if s.candidates = append(s.candidates, c); c.unconfirmed {
			readings = append(readings, reading{c, paths})
		}
	}
	if err := s.readAll(ctx, readings); err != nil {
		return err
	}
	before := len(s.candidates)
	s.candidates = slices.DeleteFunc(s.candidates, func(c *candidate) bool { return c.unconfirmed })
	s.gone = before - len(s.candidates)
	slices.SortStableFunc(s.candidates, func(a, b *candidate) int { return props.Natural(a.Identifier, b.Identifier) })
	s.candidates = slices.CompactFunc(s.candidates, func(a, b *candidate) bool { return a.Identifier == b.Identifier })
	return nil
}

// everyPath returns all that the query tests or is asked for, so that one read of a resource is enough.
func (s *search) everyPath() []string {
	paths := s.Tested()
	for _, attribute := range s.attributes {
		if shape, err := s.Shape(attribute); err == nil {
			paths = append(paths, shape.Reads...)
		}
	}
	return paths
}

func (s *search) readDirectly(ctx context.Context, identifier string) ([]*query.Resource, error) {
	resource, err := s.get(ctx, identifier, s.everyPath(), nil)
	switch {
	case errors.Is(err, ErrNotFound):
		return nil, s.lookedElsewhere(ctx, identifier)
	case err != nil:
		return nil, err
	}
	return []*query.Resource{resource}, nil
}

// decide returns the result, or what must be read first.
func (s *search) decide(ctx context.Context) (*Result, []reading, error) {
	matches, readings, err := s.filter(ctx)
	if len(readings) > 0 || err != nil {
		return nil, readings, err
	}
	if readings = unread(matches, func(*candidate) []string { return s.Ordering() }); len(readings) > 0 {
		return nil, readings, nil
	}
	if err := s.refuseHiddenTags(ctx, s.Filters, matches); err != nil {
		return nil, nil, err
	}
	selected, err := s.choose(ctx, matches)
	if err != nil {
		return nil, nil, s.doubtOr(err)
	}
	for _, c := range selected {
		c.selected = true
	}
	result := newResult(s.Query, selected)
	if readings = unread(selected, s.wanted(result)); len(readings) > 0 {
		return nil, readings, nil
	}
	return result, nil, s.finish(ctx, result, selected)
}

// finish makes the checks that need everything about the selected resources.
func (s *search) finish(ctx context.Context, result *Result, selected []*candidate) error {
	if err := s.refuseHiddenTags(ctx, slices.Concat(s.Asserts, s.Computed(s.attributes)), selected); err != nil {
		return err
	}
	if err := s.doubtOr(s.assert(ctx, selected)); err != nil {
		return err
	}
	if len(selected) == 0 {
		if err := s.refuseHiddenMatch(ctx); err != nil {
			return err
		}
	}
	return result.compute(ctx, &s.computed, s.attributes)
}

func unread(candidates []*candidate, paths func(*candidate) []string) (readings []reading) {
	for _, c := range candidates {
		if missing := c.Unread(paths(c)); len(missing) > 0 {
			readings = append(readings, reading{c, missing})
		}
	}
	return readings
}

// wanted returns a function that gives the paths that a selected candidate must know.
func (s *search) wanted(result *Result) func(*candidate) []string {
	// The nil key has what all must know.
	paths := map[*query.Resource][]string{}
	for _, assertion := range s.Asserts {
		paths[nil] = append(paths[nil], assertion.Reads...)
	}
	for _, attribute := range s.attributes {
		member, inner, err := result.member(attribute)
		if err != nil {
			// It may name a member by a Ref or a OnePer value that has yet to be read.
			if member, inner = nil, ""; s.OnePer != "" {
				paths[nil] = append(paths[nil], s.OnePer)
			}
		}
		paths[member] = append(paths[member], s.Reads(inner)...)
	}
	return func(c *candidate) []string { return slices.Concat(paths[nil], paths[c.Resource]) }
}

// filter returns the matches, and the candidates that are undecided until they are read.
func (s *search) filter(ctx context.Context) (matches []*candidate, readings []reading, err error) {
	for _, c := range s.candidates {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		if !c.decided {
			missing, err := s.judge(ctx, c)
			if err != nil {
				return nil, nil, err
			}
			if len(missing) > 0 {
				readings = append(readings, reading{c, missing})
			}
		}
		if c.matches {
			matches = append(matches, c)
		}
	}
	return matches, readings, nil
}

// judge decides a candidate, or returns the paths that it lacks. One filter that
// excludes it is enough, even if others are unread or cannot be applied to it.
func (s *search) judge(ctx context.Context, c *candidate) (missing []string, failure error) {
	for _, clause := range s.Filters {
		if paths := c.Unread(clause.Reads); len(paths) > 0 {
			missing = append(missing, paths...)
			continue
		}
		switch holds, err := s.holds(ctx, clause, c.Resource); {
		case err != nil && failure == nil:
			failure = asError(err).At(clause.Line)
		case err == nil && !holds:
			c.decided = true
			return nil, nil
		}
	}
	if len(missing) > 0 {
		return missing, nil
	}
	c.decided, c.matches = true, failure == nil
	return nil, failure
}

// doubtOr blames a path that neither the catalog nor any candidate has, and otherwise returns err.
func (s *search) doubtOr(err error) error {
	for _, doubt := range s.Doubts {
		// When err cut the search short, a match may not have been read as far as that path.
		if !slices.ContainsFunc(s.candidates, func(c *candidate) bool {
			return c.Has(doubt.Path) || err != nil && c.matches && !c.Knows(doubt.Path)
		}) {
			return doubt.Diagnostic
		}
	}
	return err
}

// holds tests a filter. A Where waits for its turn, as it can take as much memory on the way as an attribute.
func (s *search) holds(ctx context.Context, clause *query.Clause, r *query.Resource) (bool, error) {
	if clause.Section == "Where" {
		s.computed.Lock()
		defer s.computed.Unlock()
	}
	return clause.Holds(ctx, r)
}
