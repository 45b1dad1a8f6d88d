package keep

import (
	"context"
	"errors"
	"slices"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/resolver"
)

// Search answers every question by asking AWS, as a first deployment does.
type Search struct {
	source   resolver.Source
	resolver *resolver.Resolver
	region   string
}

// NewSearch returns a Search for a stack in a region, and in the source's account.
func NewSearch(source resolver.Source, region string) *Search {
	return &Search{source: source, resolver: resolver.New(source, region), region: region}
}

// Prepare has nothing to read.
func (*Search) Prepare(context.Context, string, Hold) {}

// Answer searches.
func (s *Search) Answer(ctx context.Context, q Question) (*Answer, error) {
	a, err := s.newAnswer(ctx, q)
	if err != nil {
		return nil, err
	}
	if a.result, err = s.resolver.Resolve(ctx, q.Query); err != nil {
		return nil, err
	}
	a.identifiers = a.result.Identifiers()
	return a, nil
}

// newAnswer spells the question for the record. In it the stack's own account is left unnamed, since that
// never changes for one stack and finding it out would cost the command a call, and a snapshot an entry.
func (s *Search) newAnswer(ctx context.Context, q Question) (*Answer, error) {
	a, account := &Answer{question: q, search: s}, q.roleAccount()
	if account != "" {
		switch own, err := s.source.Account(ctx); {
		case err != nil && q.Hold == Kept:
			return nil, err
		case err != nil:
			// A snapshot need not name its account. Whatever compares this answer with a stack's reports the failure.
			a.unspelt = err
			return a, nil
		case own == account:
			account = ""
		}
	}
	a.spelling = q.Spelling(account, q.region(s.region))
	return a, nil
}

// restore fills in an answer from what was stored of it. It reads nothing.
func (a *Answer) restore(ctx context.Context, identifiers []string, stored []Value) (err error) {
	a.Earlier, a.identifiers, a.stored = true, identifiers, stored
	a.result, err = a.search.resolver.Reread(ctx, a.question.reading(nil), identifiers)
	if err == nil {
		return nil
	}
	if t, _ := catalog.Find(a.question.Type); t == nil || t.SpecOnly {
		// Its schema takes a call, which the stored values do not need. A mistake in the lookup shows without it.
		if _, mistakes := query.Parse(query.OpenType(a.question.Type), a.question.Properties); len(mistakes) > 0 {
			return mistakes[0]
		}
		a.unreadable, err = err, nil
	}
	return err
}

// readMissing reads, from the kept resources, the attributes that were not kept.
func (a *Answer) readMissing(ctx context.Context) {
	missing := slices.DeleteFunc(slices.Clone(a.question.Attributes), func(attribute string) bool {
		_, err := a.Attribute(attribute)
		// An attribute may name a member by its Ref, which seems to name none until that is read.
		return !errors.Is(err, resolver.ErrUnread) && !errors.Is(err, resolver.ErrNoValue)
	})
	if len(missing) == 0 {
		return
	}
	if result, err := a.search.resolver.Reread(ctx, a.question.reading(missing), a.identifiers); err != nil {
		a.unreadable = err
	} else {
		a.result = result
	}
}

// assert holds the kept resources, as they are today, to the question's assertions.
func (a *Answer) assert(ctx context.Context) error {
	if a.question.assertions() == nil {
		return nil
	}
	_, err := a.search.resolver.Reread(ctx, resolver.Query{Type: a.question.Type, Properties: a.question.Properties}, a.identifiers)
	return err
}
