package resolver

import (
	"context"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/props"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/tree"
)

// choose orders the matches, which come by identifier, and holds them to Expect.
func (s *search) choose(ctx context.Context, matches []*candidate) ([]*candidate, error) {
	if err := s.assertUnique(matches); err != nil {
		return nil, err
	}
	if s.SortBy != "" {
		keys, err := s.keys(matches, "SortBy", s.SortBy)
		if err != nil {
			return nil, err
		}
		values := make([]*tree.Node, len(matches))
		for i, c := range matches {
			values[i] = keys[c]
		}
		order := props.Order(values)
		slices.SortStableFunc(matches, func(a, b *candidate) int { return order(keys[a], keys[b]) })
		if s.Pick != "" && len(matches) > 1 {
			end := matches[0]
			if s.Pick == query.Last {
				end = matches[len(matches)-1]
			}
			matches = slices.DeleteFunc(matches, func(c *candidate) bool { return order(keys[c], keys[end]) != 0 })
		}
	}
	switch {
	case len(matches) > s.Expect.Max:
		return nil, s.tooMany(ctx, matches)
	case len(matches) < s.Expect.Min:
		return nil, s.tooFew(ctx, matches)
	}
	return matches, nil
}

// keys returns each match's value at a path, which must be a scalar.
func (s *search) keys(matches []*candidate, property, path string) (map[*candidate]*tree.Node, error) {
	keys := make(map[*candidate]*tree.Node, len(matches))
	for _, c := range matches {
		if err := c.Withheld(path); err != nil {
			return nil, asError(err).at(s.Line(property))
		}
		switch keys[c] = c.Value(path); {
		case keys[c] == nil:
			return nil, failure(diag.NoValue, "%s needs %s, which %s lacks", property, path, c.Identifier).
				fix("Keep such resources out with Match: {%s: {Exists: true}}.", path).at(s.Line(property))
		case !keys[c].IsScalar():
			return nil, failure(diag.InvalidLookup, "%s needs a single value, but %s of %s is %s", property, path, c.Identifier, query.Show(keys[c])).
				fix("Name a single value inside it.").at(s.Line(property))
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
			return failure(diag.AssertionFailed, "AssertUnique fails: %s and %s share %s=%s", other.Identifier, c.Identifier, s.AssertUnique, query.Show(keys[c])).
				fix("Add a filter that leaves one of them out.").at(s.Line("AssertUnique"))
		}
		holders[keys[c].Text] = c
	}
	return nil
}

func (s *search) assert(ctx context.Context, selected []*candidate) error {
	for _, c := range selected {
		for _, assertion := range s.Asserts {
			holds, err := assertion.Holds(ctx, c.Record)
			if err != nil {
				return asError(err).at(assertion.Line)
			}
			if !holds {
				return failure(diag.AssertionFailed, "Assert fails on %s: wanted %s, found %s", c.Identifier, assertion.Term(), found(assertion, c.Record)).
					fix("If this change is intended, update Assert.").at(assertion.Line)
			}
		}
	}
	return nil
}

// found shows the values that a clause looked at.
func found(clause *query.Clause, r *query.Record) string {
	if clause.Path != "" {
		return query.Show(r.Value(clause.Path))
	}
	var values []string
	for _, path := range slices.Compact(slices.Sorted(slices.Values(clause.Reads))) {
		if path != props.Everything {
			values = append(values, path+"="+query.Show(r.Value(path)))
		}
	}
	if len(values) == 0 {
		return "other values"
	}
	return strings.Join(values, ", ")
}
