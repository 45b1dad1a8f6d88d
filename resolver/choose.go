package resolver

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// choose orders the matches, which come by identifier, cuts them down, and holds what is left to Expect.
func (s *search) choose(ctx context.Context, matches []*candidate) ([]*candidate, error) {
	if err := s.assertUnique(matches); err != nil {
		return nil, err
	}
	bySortBy, err := s.orderBy(matches, "SortBy", s.SortBy)
	if err != nil {
		return nil, err
	}
	byOnePer, err := s.orderBy(matches, "OnePer", s.OnePer)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(matches, bySortBy)
	if s.OnePer == "" {
		matches = s.picked(matches, bySortBy)
	} else if matches, err = s.onePerValue(ctx, matches, bySortBy); err != nil {
		return nil, err
	}
	if s.Limit > 0 && len(matches) > s.Limit {
		if last := matches[s.Limit-1]; bySortBy(last, matches[s.Limit]) == 0 {
			return nil, s.tiedAtLimit(ctx, tiedWith(last, matches, bySortBy))
		}
		matches = matches[:s.Limit]
	}
	slices.SortStableFunc(matches, byOnePer)
	switch {
	case len(matches) > s.Expect.Max:
		return nil, s.tooMany(ctx, matches)
	case len(matches) < s.Expect.Min:
		return nil, s.tooFew(ctx, matches)
	}
	return matches, nil
}

type order func(a, b *candidate) int

// orderBy returns the order of the matches' values at a path. With no path, all are equal.
func (s *search) orderBy(matches []*candidate, property, path string) (order, error) {
	if path == "" {
		return func(_, _ *candidate) int { return 0 }, nil
	}
	keys, err := s.keys(matches, property, path)
	if err != nil {
		return nil, err
	}
	compare := props.Order(slices.Collect(maps.Values(keys)))
	return func(a, b *candidate) int { return compare(keys[a], keys[b]) }, nil
}

// picked returns those of the sorted matches that tie at Pick's end, or all of them if there is no Pick.
func (s *search) picked(matches []*candidate, by order) []*candidate {
	switch {
	case s.Pick == "" || len(matches) == 0:
		return matches
	case s.Pick == query.Last:
		return tiedWith(matches[len(matches)-1], matches, by)
	}
	return tiedWith(matches[0], matches, by)
}

func tiedWith(one *candidate, matches []*candidate, by order) []*candidate {
	return slices.DeleteFunc(slices.Clone(matches), func(c *candidate) bool { return by(c, one) != 0 })
}

// onePerValue keeps one of the sorted matches for each value at OnePer's path.
func (s *search) onePerValue(ctx context.Context, matches []*candidate, by order) ([]*candidate, error) {
	value := func(c *candidate) string { return c.Value(s.OnePer).Text }
	groups := map[string][]*candidate{}
	for _, c := range matches {
		groups[value(c)] = append(groups[value(c)], c)
	}
	for _, text := range slices.Sorted(maps.Keys(groups)) {
		if groups[text] = s.picked(groups[text], by); len(groups[text]) > 1 {
			return nil, s.sharedValue(ctx, groups[text])
		}
	}
	return slices.DeleteFunc(matches, func(c *candidate) bool { return groups[value(c)][0] != c }), nil
}

// keys returns each match's value at a path, which must be a scalar.
func (s *search) keys(matches []*candidate, property, path string) (map[*candidate]*tree.Node, error) {
	keys := make(map[*candidate]*tree.Node, len(matches))
	for _, c := range matches {
		if err := c.Withheld(path); err != nil {
			return nil, asError(err).At(s.Line(property))
		}
		switch keys[c] = c.Value(path); {
		case keys[c] == nil:
			return nil, diag.New(diag.NoValue, "%s needs %s, which %s lacks", property, path, c.Identifier).
				WithFix("Keep such resources out with Match: {%s: {Exists: true}}.", path).At(s.Line(property))
		case !keys[c].IsScalar():
			return nil, diag.New(diag.InvalidLookup, "%s needs a single value, but %s of %s is %s", property, path, c.Identifier, c.Show(path)).
				WithFix("Name a single value inside it.").At(s.Line(property))
		}
	}
	return keys, nil
}

func (s *search) assertUnique(matches []*candidate) error {
	if s.AssertUnique == "" {
		return nil
	}
	keys, err := s.keys(matches, "AssertUnique", s.AssertUnique)
	if err != nil {
		return err
	}
	holders := map[string]*candidate{}
	for _, c := range matches {
		if other := holders[keys[c].Text]; other != nil {
			return diag.New(diag.AssertionFailed, "AssertUnique fails: %s and %s share %s=%s", other.Identifier, c.Identifier, s.AssertUnique, c.Show(s.AssertUnique)).
				WithFix("Add a filter that leaves one of them out.").At(s.Line("AssertUnique"))
		}
		holders[keys[c].Text] = c
	}
	return nil
}

func (s *search) assert(ctx context.Context, selected []*candidate) error {
	for _, c := range selected {
		for _, assertion := range s.Asserts {
			holds, err := assertion.Holds(ctx, c.Resource)
			if err != nil {
				return asError(err).At(assertion.Line)
			}
			if !holds {
				return diag.New(diag.AssertionFailed, "Assert fails on %s: wanted %s, found %s", c.Identifier, assertion.Term(), found(assertion, c.Resource)).
					WithFix("If this change is intended, update Assert.").At(assertion.Line)
			}
		}
	}
	return nil
}

// found shows the values that a clause looked at.
func found(clause *query.Clause, r *query.Resource) string {
	if clause.Path != "" {
		return r.Show(clause.Path)
	}
	var values []string
	for _, path := range slices.Compact(slices.Sorted(slices.Values(clause.Reads))) {
		if path != props.Everything {
			values = append(values, path+"="+r.Show(path))
		}
	}
	if len(values) == 0 {
		return "other values"
	}
	return strings.Join(values, ", ")
}
