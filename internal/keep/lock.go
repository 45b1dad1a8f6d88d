package keep

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Lock is a lock file's answers. It may be used from many goroutines.
type Lock struct {
	// Name is the file's, for messages.
	Name string

	mu sync.Mutex
	// entries and original, what the file held, are by the digest of the question, in which the account is always named.
	entries, original map[string]locked
	asked, refreshed  map[string]bool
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
	return &Lock{Name: name, entries: map[string]locked{}, asked: map[string]bool{}, refreshed: map[string]bool{}}
}

// Locked answers every lookup from a Lock.
type Locked struct {
	Lock   *Lock
	Search *Search
	// Fill adds the answers that are missing. Without it, a missing one is a failure.
	Fill bool
	// Deployed, if set, is where Fill first looks for a missing answer.
	Deployed *Stack
	// Refresh, which may be nil, reports whether Fill is to ask a lookup again.
	Refresh func(lookup string) bool
	// Offline is set if no call may be made, so that an assertion counts only if it held when it was locked.
	Offline bool
}

// Prepare has nothing to read.
func (Locked) Prepare(context.Context) {}

// Answer gives the locked answer.
func (l Locked) Answer(ctx context.Context, q Question) (*Answer, error) {
	account := q.roleAccount()
	if account == "" {
		var err error
		if account, err = l.Search.source.Account(ctx); err != nil {
			return nil, err
		}
	}
	question := q.Spelling(account, l.Search.regionOf(q))
	entry, found, refreshed := l.Lock.take(question)
	if l.Fill && (!found || !refreshed && l.Refresh != nil && l.Refresh(q.Lookup)) {
		return l.ask(ctx, q, question, entry.values)
	}
	a, err := l.Search.newAnswer(ctx, q)
	if err == nil {
		// This also reports what is wrong with the lookup, which running lock would not mend.
		err = a.restore(ctx, entry.identifiers, entry.values)
	}
	assertions := q.assertions()
	switch {
	case err != nil:
		return nil, err
	case !found:
		return nil, l.missing("the lock file " + l.Lock.Name + " has no answer to its question in " + account + "/" + l.Search.regionOf(q))
	case !l.Offline:
		err = a.assert(ctx)
	case assertions != nil && !slices.Contains(entry.passed, digestOf(assertions)):
		err = l.missing("its assertion has not been tested on the answer in " + l.Lock.Name + ", and with --account no call is made")
	}
	switch {
	case err != nil:
		return nil, err
	case l.Fill:
		a.readMissing(ctx)
		l.Lock.add(question, a, false)
	default:
		a.unreadable = l.missing("every value must come from " + l.Lock.Name)
	}
	return a, nil
}

func (l Locked) missing(cause string) *resolver.Error {
	return &resolver.Error{Code: diag.NotInLockFile, Cause: cause, Fix: "Run datalookup lock with the same template, parameters and --lock."}
}

// ask searches, and reads the attributes that other templates have locked too, so that they find theirs.
func (l Locked) ask(ctx context.Context, q Question, question *tree.Node, before []Value) (*Answer, error) {
	q.Attributes = slices.Clone(q.Attributes)
	for _, v := range before {
		if v.Attribute == RefAttribute {
			q.Attributes = append(q.Attributes, "")
		} else if v.Expression == "" {
			q.Attributes = append(q.Attributes, v.Attribute)
		}
	}
	answer := l.Search.Answer
	if l.Deployed != nil {
		q.Kept, answer = true, l.Deployed.Answer
	}
	a, err := answer(ctx, q)
	if err == nil {
		l.Lock.add(question, a, true)
	}
	return a, err
}

// take returns a question's entry, and notes that it is in use.
func (l *Lock) take(question *tree.Node) (_ locked, found, refreshed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	digest := digestOf(question)
	l.asked[digest] = true
	entry, found := l.entries[digest]
	return entry, found, l.refreshed[digest]
}

// add stores what an answer has read today. The first search of a run replaces the entry, and all else only adds to it.
func (l *Lock) add(question *tree.Node, a *Answer, searched bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	digest := digestOf(question)
	entry := l.entries[digest]
	if searched && !l.refreshed[digest] {
		entry, l.refreshed[digest] = locked{question: question, identifiers: a.identifiers}, true
	}
	if !slices.Equal(entry.identifiers, a.identifiers) {
		// Another lookup has refreshed the entry meanwhile.
		return
	}
	read := slices.DeleteFunc(a.toStore(a.question.Attributes), func(v Value) bool { return !searched && valueOf(a.stored, v) != nil })
	entry.values = merged(entry.values, read)
	if assertions := a.question.assertions(); assertions != nil {
		entry.passed = slices.Compact(slices.Sorted(slices.Values(append(slices.Clip(entry.passed), digestOf(assertions)))))
	}
	l.entries[digest] = entry
}

// Settle ends a run that refreshed answers, so that Prune goes by the next one.
func (l *Lock) Settle() { clear(l.asked) }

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

// inOrder keeps each environment's entries together, so that two branches seldom edit the same lines.
func inOrder(entries map[string]locked) []string {
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		by := func(key string) int {
			return cmp.Compare(entries[a].question.Get(key).Scalar(), entries[b].question.Get(key).Scalar())
		}
		return cmp.Or(by("Account"), by("Region"), by("Type"), cmp.Compare(a, b))
	})
}
