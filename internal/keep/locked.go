package keep

import (
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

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
	entry, from, found := l.Lock.take(question)
	refresh := l.Refresh != nil && l.Refresh(q.Lookup)
	// What this walk added for another lookup may not be what the stack holds for this one.
	checkStack := l.Deployed != nil && from != fromFile
	if l.Fill && from != fromRefresh && (!found || refresh || checkStack) {
		if refresh {
			q.Attributes = slices.Concat(q.Attributes, plainAttributes(entry.values))
		}
		return l.ask(ctx, q, question, refresh)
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
		return a, l.Lock.add(question, a, fromFile)
	}
	a.unreadable = l.missing("every value must come from " + l.Lock.Name)
	return a, nil
}

func (l Locked) missing(cause string) *resolver.Error {
	return &resolver.Error{Code: diag.NotInLockFile, Cause: cause, Fix: "Run datalookup lock with the same template, parameters and --lock."}
}

// plainAttributes names the stored values that no JMESPath computes. A refresh reads them all, so that other templates still find theirs.
func plainAttributes(values []Value) (attributes []string) {
	for _, v := range values {
		if v.Attribute == RefAttribute {
			attributes = append(attributes, "")
		} else if v.Expression == "" {
			attributes = append(attributes, v.Attribute)
		}
	}
	return attributes
}

// ask gets an answer from the stack or a search, and locks it.
func (l Locked) ask(ctx context.Context, q Question, question *tree.Node, refresh bool) (*Answer, error) {
	answer := l.Search.Answer
	if l.Deployed != nil {
		q.Kept, answer = true, l.Deployed.Answer
	}
	a, err := answer(ctx, q)
	switch {
	case err != nil:
		return nil, err
	case refresh:
		return a, l.Lock.add(question, a, fromRefresh)
	case a.Earlier:
		return a, l.Lock.add(question, a, fromStack)
	}
	return a, l.Lock.add(question, a, fromSearch)
}
