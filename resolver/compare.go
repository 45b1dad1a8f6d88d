package resolver

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/query"
)

// distinction returns the path that best tells candidates apart, or "".
// Of equally good ones it prefers one that all have, then a tag, then a name.
func distinction(t *catalog.Type, candidates []*candidate) (best string) {
	var tags, names, others []string
	for _, c := range candidates {
		for _, f := range c.Tags.Fields {
			if !query.IsSystemTag(f.Key) {
				tags = append(tags, query.TagPrefix+f.Key)
			}
		}
		for _, f := range c.Properties.Fields {
			switch {
			case !f.Value.IsScalar(), t.IsPrivate(f.Key), f.Value.Text == c.Identifier, slices.Contains(t.Identifier, f.Key), strings.HasSuffix(f.Value.Text, c.Identifier):
			case strings.HasSuffix(f.Key, "Name"), t.Root.Fields[f.Key] != nil && (f.Value.Text == "true" || f.Value.Text == "false"):
				names = append(names, f.Key)
			default:
				others = append(others, f.Key)
			}
		}
	}
	most, whole := 1, true
	for _, paths := range [][]string{tags, names, others} {
		slices.Sort(paths)
		for _, path := range slices.Compact(paths) {
			values, all := map[string]bool{}, true
			for _, c := range candidates {
				if all = all && c.Value(path) != nil; c.Knows(path) {
					values[query.Show(c.Value(path))] = true
				}
			}
			if len(values) > most || len(values) == most && all && !whole {
				best, most, whole = path, len(values), all
			}
		}
	}
	return best
}

// nearest returns the resource that misses the fewest filters by the least, and one that it misses.
func nearest(ctx context.Context, filters []*query.Clause, resources []*query.Resource) (near *query.Resource, missed *query.Clause) {
	fewest, least := math.MaxInt, math.MaxInt
	for _, r := range resources {
		var first *query.Clause
		misses, distance := 0, 0
		for _, clause := range filters {
			if len(r.Unread(clause.Reads)) > 0 {
				continue
			}
			if holds, err := clause.Holds(ctx, r); err == nil && !holds {
				first, misses, distance = cmp.Or(first, clause), misses+1, distance+gap(clause, r)
			}
		}
		if misses > 0 && cmp.Or(cmp.Compare(misses, fewest), cmp.Compare(distance, least)) < 0 {
			near, missed, fewest, least = r, first, misses, distance
		}
	}
	return near, missed
}

// gap is how many edits lie between what a clause wants and what a resource has.
func gap(clause *query.Clause, r *query.Resource) int {
	const absent = 1000
	value := r.Value(clause.Path)
	switch {
	case clause.Implied:
		// Missing only what the author did not write is the nearest miss of all.
		return 0
	case clause.Path == "" || value == nil:
		return absent
	}
	return levenshtein.ComputeDistance(query.Show(clause.Wanted), query.Show(value))
}
