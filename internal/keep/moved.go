package keep

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/tree"
)

// templatesAtOnce is how many stacks' templates are read side by side. CloudFormation throttles more.
const templatesAtOnce = 8

// Holder is a deployed stack that holds other answers to some of today's questions.
type Holder struct {
	*Deployed
	// Guessed is set if the stack was found among the region's, and so may not be the one that is being deployed.
	Guessed  bool
	Template *tree.Node
	Moves    []Move
	// Answers gives the answers that the stack holds, as if every guarded lookup were kept.
	Answers *Stack
}

// Move is one answer that differs from a stack's.
type Move struct {
	Lookup   string
	From, To []string
	// Attributes has those whose values differ, if the resources are the same.
	Attributes []string
}

// Unchecked reports whether an answer comes from a search, although it is not free to move.
// Besides a guarded one, that is a kept one whose stack was not found.
func (s *Stack) Unchecked(ctx context.Context, a *Answer) bool {
	if a.Earlier || a.question.Hold == Followed || s.refreshes(a.question) {
		return false
	}
	_, err := s.named(ctx)
	return a.question.Hold != Kept || err != nil
}

// Holders returns the stacks that hold another answer to the question of an unchecked one. If onlyNested is set,
// other stacks do not matter. Its error is a diag.Diagnostic, and means that there may be such a stack.
func (s *Stack) Holders(ctx context.Context, unchecked []*Answer, onlyNested bool) ([]*Holder, error) {
	candidates, err := s.candidates(ctx)
	if err != nil {
		return nil, s.cannotTell(ctx, err)
	}
	_, err = s.named(ctx)
	guessed := err != nil
	entries := make([]Entry, len(unchecked))
	for i, a := range unchecked {
		if a.unspelt != nil {
			return nil, s.cannotTell(ctx, a.unspelt)
		}
		entries[i] = a.Entry(nil, a.question.Attributes)
	}
	var (
		group   errgroup.Group
		today   = pairsOf(entries)
		holders = make([]*Holder, len(candidates))
		errs    = make([]error, len(candidates))
	)
	group.SetLimit(templatesAtOnce)
	for i, d := range candidates {
		hasNone := d.Digests == "" && guessed && !d.OutputsHidden
		if !hasNone && (d.Nested || !onlyNested) && mayDiffer(d.Digests, today, !guessed) {
			group.Go(func() error {
				holders[i], errs[i] = memo.Recovered(func() (*Holder, error) { return s.holder(ctx, d, guessed, unchecked) })
				return nil
			})
		}
	}
	_ = group.Wait() // each failure is in errs, so that the first is the same on every run
	if err := cmp.Or(errs...); err != nil {
		return nil, s.cannotTell(ctx, err)
	}
	return slices.DeleteFunc(holders, func(h *Holder) bool { return h == nil }), nil
}

// candidates returns the stacks that could be the one that is being deployed.
func (s *Stack) candidates(ctx context.Context) ([]*Deployed, error) {
	switch named, err := s.named(ctx); {
	case s.fallsBack(err):
		return s.all.Do(struct{}{}, func() ([]*Deployed, error) { return s.All(ctx) })
	case named == nil:
		return nil, err
	default:
		return []*Deployed{named}, nil
	}
}

// fallsBack reports whether a failure to find the stack leaves the region's stacks to stand in for it.
func (s *Stack) fallsBack(err error) bool {
	return s.All != nil && (diag.Is(err, diag.NoStack) || diag.Is(err, diag.StackNotNamed))
}

func (s *Stack) cannotTell(ctx context.Context, err error) error {
	d := diag.Of(err)
	if d.Subject != "" && d.Code != diag.NoStack {
		d.Cause = "cannot read stack " + d.Subject + ": " + d.Cause
	}
	if _, unnamed := s.named(ctx); s.fallsBack(unnamed) {
		if d.Code == diag.Timeout {
			d.Cause, d.Fix = "time ran out while the region's stacks were read", ""
		}
		d = d.WithAlternative("To have only its own stack read, " + s.HowToName + ".")
	}
	return diag.Diagnostic{Code: d.Code, Cause: d.Cause, Fix: d.Fix}
}

// holder returns nil if the stack holds no other answer.
func (s *Stack) holder(ctx context.Context, d *Deployed, guessed bool, unchecked []*Answer) (*Holder, error) {
	template, record, err := d.Read(ctx)
	if err != nil || record == nil {
		return nil, err
	}
	h := &Holder{Deployed: d, Guessed: guessed, Template: template}
	for _, a := range unchecked {
		if move, moved := record.moveOf(a); moved {
			h.Moves = append(h.Moves, move)
		}
	}
	if len(h.Moves) == 0 {
		return nil, nil
	}
	named := func(context.Context) (*Deployed, error) { return d, nil }
	h.Answers = &Stack{Search: s.Search, Stacks: Stacks{Named: named}, Refresh: s.Refresh, keepAll: true}
	return h, nil
}

// moveOf compares an answer with those that the record has for its question.
func (r *Record) moveOf(a *Answer) (_ Move, moved bool) {
	for _, e := range r.entriesFor(a) {
		if e.Question == "" && a.question.Revision != "" {
			// The entry does not say what was asked, so a Revision is the only way to say that this is new.
			continue
		}
		move, identifiers, same := Move{Lookup: a.question.Lookup, To: a.identifiers}, e.Identifiers, e.MayHold
		if e.Kept != nil {
			identifiers, same = e.Kept.Identifiers, (*tree.Node).Equal
		}
		if move.From = identifiers; !same(tree.NewStrings(identifiers), tree.NewStrings(a.identifiers)) {
			return move, true
		}
		for _, attribute := range a.question.Attributes {
			today, _ := a.Attribute(attribute)
			if held := e.heldValue(a.question, attribute); held != nil && len(identifiers) > 0 && !same(held, today) {
				move.Attributes = append(move.Attributes, cmp.Or(attribute, RefAttribute))
			}
		}
		if len(move.Attributes) > 0 {
			return move, true
		}
	}
	return Move{}, false
}

func (e Entry) heldValue(q Question, attribute string) *tree.Node {
	if held := q.find(e.allValues(), attribute); held != nil || e.Question != "" {
		return held
	}
	// An entry without a question does not note how an attribute was computed either.
	return valueOf(e.Values, Value{Attribute: attribute})
}
