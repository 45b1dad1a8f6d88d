package keep

import (
	"fmt"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
)

// match is an entry that answers a question, and the Expect that it was asked with.
type match struct {
	Entry
	expect string
}

// entriesFor returns the entries that hold the answer to a question. A lookup may have been renamed, so any entry with
// the digest will do. Its own comes first, and then the exact ones, since one that was followed may have moved on.
func (r *Record) entriesFor(a *Answer) []match {
	var exact, followed []match
	askings := r.askingsOf(a)
	for _, e := range r.Entries {
		switch expect, asked := askings[e.Question]; {
		case e.Name == a.question.Lookup && asked:
			return []match{{e, expect}}
		case e.Name == a.question.Lookup && e.Question == "" && e.Type == a.question.Type:
			return []match{{e, a.expect()}}
		case asked && e.Kept != nil:
			exact = append(exact, match{e, expect})
		case asked:
			followed = append(followed, match{e, expect})
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return followed
}

// entryFor joins those of entriesFor into one, or returns nil if there are none.
func (r *Record) entryFor(a *Answer) (*match, error) {
	matches := r.entriesFor(a)
	if len(matches) == 0 {
		return nil, nil
	}
	first := matches[0]
	for _, other := range matches[1:] {
		sameShape := givesList(first.expect) == givesList(other.expect)
		if !slices.Equal(first.Identifiers, other.Identifiers) || sameShape && disagree(first.allValues(), other.allValues()) {
			return nil, diag.Diagnostic{
				Code:  diag.CannotKeep,
				Cause: fmt.Sprintf("the stack holds two answers to its question, under the names %s and %s", first.Name, other.Name),
				Fix:   "Give this lookup the name whose answer it should keep, or a new Revision to ask again.",
			}
		}
		if !sameShape {
			continue
		}
		if first.Values = merged(first.allValues(), other.allValues()); first.Kept != nil {
			first.Kept = &Exact{Identifiers: first.Kept.Identifiers, Values: first.Values}
		}
	}
	return &first, nil
}

// keptValues returns those of an entry, and those that a question needs which only another lookup
// kept of the same answer. So joining two lookups that ask the same moves nothing.
func (r *Record) keptValues(q Question, entry Entry) []Value {
	values := entry.Kept.Values
	for _, other := range r.Entries {
		if other.Kept == nil || other.Question != entry.Question || !slices.Equal(other.Kept.Identifiers, entry.Kept.Identifiers) {
			continue
		}
		for _, attribute := range q.Attributes {
			v := q.key(attribute)
			if v.Value = q.find(other.Kept.Values, attribute); v.Value != nil && q.find(values, attribute) == nil {
				values = merged(values, []Value{v})
			}
		}
	}
	return values
}

func (e Entry) allValues() []Value {
	if e.Kept != nil {
		return e.Kept.Values
	}
	return merged(e.Values, e.Inputs)
}

func disagree(a, b []Value) bool {
	return slices.ContainsFunc(a, func(v Value) bool { return valueOf(b, v) != nil && !v.Value.Equal(valueOf(b, v)) })
}
