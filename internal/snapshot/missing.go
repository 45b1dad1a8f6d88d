package snapshot

import (
	"maps"
	"slices"
)

// MissingFrom returns the types, sorted, for which s answers a request that a later snapshot does not.
// The reads of listed resources do not count, since they come and go with the resources.
func (s *Snapshot) MissingFrom(later *Snapshot) []string {
	types := map[string]bool{}
	for key, before := range s.shelves {
		if after := later.shelves[key]; after == nil || !after.covers(before) {
			types[key.typeName] = true
		}
	}
	return slices.Sorted(maps.Keys(types))
}

func (s *shelf) covers(before *shelf) bool {
	for _, old := range before.listings {
		if !slices.ContainsFunc(s.listings, func(l *listing) bool { return l.search == old.search }) {
			return false
		}
	}
	for _, asked := range slices.Concat(slices.Collect(maps.Keys(before.reads)), slices.Collect(maps.Keys(before.notFounds))) {
		listed := slices.ContainsFunc(before.listings, func(l *listing) bool {
			_, found := l.positions[asked.identifier]
			return found
		})
		if !listed && s.reads[asked] == nil && !s.notFounds[asked] {
			return false
		}
	}
	return true
}
