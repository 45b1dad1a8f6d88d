package keep

import (
	"slices"
	"strings"
)

// The output DataLookupKept is a stored format. Its words are:
//
//	a digest of all the exact answers, which makes CloudFormation store a new record and shows a damaged one
//	for each question, a short digest of it followed by one of its answer
//	a + if some did not fit
//
// With those, listing a region's stacks shows which of them hold another answer, without reading a template.
const (
	maxOutputBytes = 1000
	// Two questions with one digest only cost a call, but two answers with one would hide a move.
	shortQuestion, shortAnswer = 6, 11
	moreMark                   = "+"
)

// Output returns the value of the output, or "" if nothing is kept or guarded.
func (r *Record) Output() string {
	var pairs []string
	for _, e := range r.Entries {
		if e.Kept != nil {
			pairs = append(pairs, e.pair())
		}
	}
	if len(pairs) == 0 {
		return ""
	}
	slices.Sort(pairs)
	pairs = slices.Compact(pairs)
	const room = (maxOutputBytes - digestLength - len(" "+moreMark)) / (1 + shortQuestion + shortAnswer)
	if len(pairs) > room {
		pairs = append(pairs[:room], moreMark)
	}
	return r.keptDigest() + " " + strings.Join(pairs, " ")
}

func (r *Record) keptDigest() string {
	var kept []string
	for _, e := range r.Entries {
		if e.Kept != nil {
			kept = append(kept, e.Question+" "+e.Kept.encoded)
		}
	}
	if len(kept) == 0 {
		return ""
	}
	slices.Sort(kept)
	return digest([]byte(strings.Join(slices.Compact(kept), "\n")))
}

func (e Entry) pair() string {
	return shortDigest(e.selection, shortQuestion) + shortDigest(e.Kept.encoded, shortAnswer)
}

// pairsOf returns the short digests of today's entries, by that of their question.
// One question has several if its lookups read different attributes.
func pairsOf(entries []Entry) map[string][]string {
	pairs := map[string][]string{}
	for _, e := range entries {
		pair := e.pair()
		pairs[pair[:shortQuestion]] = append(pairs[pair[:shortQuestion]], pair)
	}
	return pairs
}

// mayDiffer reports whether a stack's output leaves it open that it holds another answer to one of today's questions.
// A question that the output lacks may have been followed, which only the record shows. That is worth a call if the stack
// is known to be the one that is being deployed, but not for each of a region's.
func mayDiffer(output string, today map[string][]string, named bool) bool {
	words := strings.Fields(output)
	if len(words) < 2 {
		// It has only the first digest, which says nothing of single questions.
		return true
	}
	held := words[1:]
	for question, pairs := range today {
		asked := named || slices.ContainsFunc(held, func(word string) bool { return word == moreMark || strings.HasPrefix(word, question) })
		if asked && slices.ContainsFunc(pairs, func(pair string) bool { return !slices.Contains(held, pair) }) {
			return true
		}
	}
	return false
}
