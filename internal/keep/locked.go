package keep

import (
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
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
func (Locked) Prepare(context.Context, string, Hold) {}

// Answer gives the locked answer.
func (l Locked) Answer(ctx context.Context, q Question) (*Answer, error) {
	account := q.roleAccount()
	if account == "" {
		var err error
		if account, err = l.Search.source.Account(ctx); err != nil {
			return nil, err
		}
	}
	question := q.Spelling(account, q.region(l.Search.region))
	a, err := l.answer(ctx, q, account, question)
	if err == nil && l.Deployed != nil {
		digest := digestOf(question)
		a.onRead = func(attribute string) { l.Lock.used.Store(useOf(digest, q.key(attribute)), true) }
		for _, attribute := range q.Attributes {
			a.onRead(attribute)
		}
	}
	return a, err
}

func (l Locked) answer(ctx context.Context, q Question, account string, question *tree.Node) (*Answer, error) {
	entry, from, found := l.Lock.take(question)
	refresh := l.Refresh != nil && l.Refresh(q.Lookup)
	if l.Fill && !found && !refresh {
		if a, err := l.takeTwin(ctx, q, question); a != nil || err != nil {
			return a, err
		}
	}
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
		return nil, l.missing("the lock file " + l.Lock.Name + " has no answer to its question in " + account + "/" + q.region(l.Search.region))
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

// takeTwin locks, for a question, the answer that the file has for it under another Expect. It returns nil if there is none.
func (l Locked) takeTwin(ctx context.Context, q Question, question *tree.Node) (*Answer, error) {
	twin, err := l.Lock.twinOf(question)
	if twin == nil {
		return nil, err
	}
	a, err := l.Search.newAnswer(ctx, q)
	if err == nil {
		err = a.restoreFrom(ctx, twin.question.Get("Expect").Scalar(), twin.identifiers, twin.values)
	}
	if err == nil {
		err = a.assert(ctx)
	}
	if err != nil {
		return nil, err
	}
	a.readMissing(ctx)
	return a, l.Lock.add(question, a, fromStack)
}

func (l Locked) missing(cause string) diag.Diagnostic {
	return diag.Diagnostic{Code: diag.NotInLockFile, Cause: cause, Fix: "Run datalookup lock with the same template, parameters and --lock."}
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
		q.Hold, answer = Kept, l.Deployed.Answer
	}
	a, err := answer(ctx, q)
	switch {
	case err != nil:
		return nil, err
	case refresh:
		return a, l.Lock.add(question, a, fromRefresh)
	case a.Earlier:
		l.Lock.copied.Store(digestOf(question), true)
		return a, l.Lock.add(question, a, fromStack)
	}
	return a, l.Lock.add(question, a, fromSearch)
}
