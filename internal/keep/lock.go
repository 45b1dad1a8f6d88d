package keep

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/tree"
)

// Lock is a lock file's answers. It may be used from many goroutines.
type Lock struct {
	// Name is the file's, for messages.
	Name string

	mu sync.Mutex
	// entries and original, what the file held, are by the digest of the question, in which the account is always named.
	entries, original map[string]locked
	// asked and origins are of the current walk of the templates.
	asked   map[string]bool
	origins map[string]origin
	// copied has the digests of the entries that came from a stack's record, and used each use that any walk made of a value.
	copied, used sync.Map

	indexing    sync.Once
	bySelection map[string][]locked
}

type locked struct {
	question    *tree.Node
	identifiers []string
	values      []Value
	// passed has the digests of the assertions that held when they were locked, sorted.
	passed []string
}

// NewLock returns an empty Lock.
func NewLock(name string) *Lock {
	return &Lock{Name: name, entries: map[string]locked{}, asked: map[string]bool{}, origins: map[string]origin{}}
}

// origin is where this run got an entry. One question may be asked by several lookups at once, and a later origin overrules an earlier one.
type origin uint8

const (
	fromFile origin = iota
	fromSearch
	fromStack
	fromRefresh
)

// take returns a question's entry, and notes that it is in use.
func (l *Lock) take(question *tree.Node) (_ locked, _ origin, found bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	digest := digestOf(question)
	l.asked[digest] = true
	entry, found := l.entries[digest]
	return entry, l.origins[digest], found
}

// twinOf returns the entry of the file that differs from a question in Expect alone, or nil.
func (l *Lock) twinOf(question *tree.Node) (twin *locked, _ error) {
	l.indexing.Do(func() {
		l.bySelection = map[string][]locked{}
		for _, digest := range inOrder(l.original) {
			selection := selectionOf(l.original[digest].question)
			l.bySelection[selection] = append(l.bySelection[selection], l.original[digest])
		}
	})
	for _, e := range l.bySelection[selectionOf(question)] {
		if twin != nil && !slices.Equal(twin.identifiers, e.identifiers) {
			return nil, diag.Diagnostic{
				Code: diag.CannotKeep, Cause: l.Name + " has two answers to its question, each under another Expect",
				Fix: "Remove the entry that is out of date, or take today's answer with --refresh.",
			}
		}
		twin = &e
	}
	return twin, nil
}

// add stores an answer if it overrules the entry, and otherwise only the values that the entry lacks.
func (l *Lock) add(question *tree.Node, a *Answer, from origin) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	digest, values := digestOf(question), a.known()
	entry, held := l.entries[digest], l.origins[digest]
	same := slices.Equal(entry.identifiers, a.identifiers)
	switch {
	case from > held:
		entry, l.origins[digest] = locked{question: question, identifiers: a.identifiers}, from
	case from == fromStack && held == fromStack && (!same || disagree(values, entry.values)):
		return twoAnswers(entry.identifiers, a.identifiers)
	case !same, from < held && held > fromSearch:
		// Another lookup has overruled this answer, which the next walk will find.
		return nil
	}
	entry.values = merged(entry.values, values)
	if assertions := a.question.assertions(); assertions != nil {
		entry.passed = slices.Compact(slices.Sorted(slices.Values(append(slices.Clip(entry.passed), digestOf(assertions)))))
	}
	l.entries[digest] = entry
	return nil
}

func twoAnswers(first, second []string) error {
	shown := []string{query.Show(tree.NewStrings(first)), query.Show(tree.NewStrings(second))}
	which := "with different values of " + shown[0]
	if !slices.Equal(first, second) {
		which = min(shown[0], shown[1]) + " and " + max(shown[0], shown[1])
	}
	return diag.Diagnostic{
		Code:  diag.CannotKeep,
		Cause: "the stack holds two answers to its question, " + which + ", and a lock file takes one",
		Fix:   "Give one of the lookups that ask it a Revision, which asks that one again, or move both with --refresh.",
	}
}

// Settle ends a walk of the templates, and reports whether it was the last. After a refresh, or an answer from a stack,
// another is needed: a lookup with the same question may have passed on the answer that was then overruled.
func (l *Lock) Settle() bool {
	if slices.ContainsFunc(slices.Collect(maps.Values(l.origins)), func(o origin) bool { return o > fromSearch }) {
		clear(l.asked)
		clear(l.origins)
		return false
	}
	maps.DeleteFunc(l.entries, func(digest string, _ locked) bool {
		_, wasInFile := l.original[digest]
		return !wasInFile && !l.asked[digest]
	})
	l.dropUnread()
	return true
}

// use names a value of an entry. A computed one goes by its expression, since it may have been renamed.
type use struct{ digest, attribute, expression string }

func useOf(digest string, v Value) use {
	if v.Expression != "" {
		return use{digest: digest, expression: v.Expression}
	}
	return use{digest: digest, attribute: v.Attribute}
}

// dropUnread takes out what a record gave but the template does not read: it may be a secret that was moved elsewhere.
// That is known only at the end, as one answer can decide what is read of another.
func (l *Lock) dropUnread() {
	for digest, entry := range l.entries {
		_, wasInFile := l.original[digest]
		if _, copied := l.copied.Load(digest); !copied || wasInFile {
			continue
		}
		entry.values = slices.DeleteFunc(slices.Clone(entry.values), func(v Value) bool {
			_, used := l.used.Load(useOf(digest, v))
			return !used
		})
		l.entries[digest] = entry
	}
}

// Prune drops the entries of an account and region that were not used.
func (l *Lock) Prune(account, region string) {
	maps.DeleteFunc(l.entries, func(digest string, e locked) bool {
		return !l.asked[digest] && e.question.Get("Account").Scalar() == account && e.question.Get("Region").Scalar() == region
	})
}

// Edit is an entry that differs from the file's.
type Edit struct {
	Question *tree.Node
	// Before is nil for an entry that was added, and After for one that was dropped.
	Before, After *Exact
}

// Edits returns what has changed since the file was read, in the file's order.
func (l *Lock) Edits() (edits []Edit) {
	all := maps.Clone(l.entries)
	maps.Copy(all, l.original)
	exact := func(entries map[string]locked, digest string) (*Exact, *tree.Node) {
		if e, ok := entries[digest]; ok {
			return &Exact{Identifiers: e.identifiers, Values: e.values}, e.node()
		}
		return nil, nil
	}
	for _, digest := range inOrder(all) {
		before, was := exact(l.original, digest)
		if after, is := exact(l.entries, digest); !was.Equal(is) {
			edits = append(edits, Edit{all[digest].question, before, after})
		}
	}
	return edits
}

// Apply makes the edits of a run in l, which is the same file as other runs have left it since.
func (l *Lock) Apply(run *Lock) error {
	same := func(a, b map[string]locked, digest string) bool {
		first, inA := a[digest]
		second, inB := b[digest]
		return inA == inB && (!inA || first.node().Equal(second.node()))
	}
	for digest := range run.original {
		if _, kept := run.entries[digest]; !kept && same(l.entries, run.original, digest) {
			delete(l.entries, digest)
		}
	}
	for _, digest := range inOrder(run.entries) {
		ours := run.entries[digest]
		switch theirs, found := l.entries[digest]; {
		case same(run.entries, run.original, digest):
			continue
		case !found, same(l.entries, run.original, digest):
		case !slices.Equal(ours.identifiers, theirs.identifiers) || disagree(ours.values, theirs.values):
			// Other answers of this run may rest on its own, so neither can simply win.
			return diag.Diagnostic{
				Code: diag.WouldOverwrite, File: l.Name, Fix: "Run this one again.",
				Cause: "another run has just locked a different answer to the same question about " + ours.question.Get("Type").Scalar(),
			}
		default:
			ours.values = merged(ours.values, theirs.values)
			ours.passed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(ours.passed, theirs.passed))))
		}
		l.entries[digest] = ours
	}
	return nil
}

// inOrder keeps each environment's entries together, so that two branches seldom edit the same lines.
func inOrder(entries map[string]locked) []string {
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		by := func(key string) int {
			return cmp.Compare(entries[a].question.Get(key).Scalar(), entries[b].question.Get(key).Scalar())
		}
		return cmp.Or(by("Account"), by("Region"), by("Type"), cmp.Compare(a, b))
	})
}
