package keep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/tree"
)

// Stack answers a kept lookup from the record of the deployed stack, and searches for the others.
// It looks for a stack only if some lookup is kept or guarded.
type Stack struct {
	Search *Search
	Stacks
	// Refresh, which may be nil, reports whether a lookup is to be asked again all the same.
	Refresh func(lookup string) bool

	// keepAll keeps the guarded answers too, and asserts nothing of them.
	keepAll  bool
	prepared [Kept + 1]atomic.Bool
	found    memo.Map[struct{}, *Deployed]
	all      memo.Map[struct{}, []*Deployed]
	record   memo.Map[struct{}, *Record]
}

// NotNamed is the failure of a kept lookup whose stack is not known. Its fix has the name of the macro.
func NotNamed(macro string) diag.Diagnostic {
	return diag.Diagnostic{
		Code:  diag.StackNotNamed,
		Cause: "it keeps its answer, but CloudFormation does not tell a macro which stack holds it",
		Fix:   "Write Transform: [{Name: " + macro + ", Parameters: {StackName: !Ref AWS::StackName}}].",
	}
}

func (s *Stack) named(ctx context.Context) (*Deployed, error) {
	return s.found.Do(struct{}{}, func() (*Deployed, error) { return s.Named(ctx) })
}

// read returns the record of the stack that is being deployed, or nil if it has none.
func (s *Stack) read(ctx context.Context) (*Record, error) {
	return s.record.Do(struct{}{}, func() (record *Record, err error) {
		named, err := s.named(ctx)
		if named != nil {
			_, record, err = named.Read(ctx)
		}
		var failure diag.Diagnostic
		switch {
		case s.fallsBack(err) && diag.Is(err, diag.NoStack):
			// Holders makes sure that the name was not just wrong.
			return nil, nil
		case errors.As(err, &failure) && failure.Subject != "" && failure.Code != diag.NoStack:
			return nil, diag.Diagnostic{Code: failure.Code, Cause: "cannot read its kept answer from stack " + failure.Subject + ": " + failure.Cause, Fix: failure.Fix}
		}
		return record, err
	})
}

// Prepare starts the calls that an answer will need, so that they overlap with the searches. They report their failures later.
func (s *Stack) Prepare(ctx context.Context, lookup string, hold Hold) {
	if hold == Followed || s.refreshes(Question{Lookup: lookup}) || s.prepared[hold].Swap(true) {
		return
	}
	go func() {
		if hold == Kept {
			_, _ = s.read(ctx)
		} else {
			_, _ = s.candidates(ctx)
		}
	}()
}

func (s *Stack) refreshes(q Question) bool { return s.Refresh != nil && s.Refresh(q.Lookup) }

// keeps reports whether a question is to get the stack's answer.
func (s *Stack) keeps(ctx context.Context, q Question) bool {
	switch {
	case q.Hold == Followed, s.refreshes(q):
		return false
	case q.Hold == Kept, s.keepAll:
		return true
	case q.Hold == Guarded:
		return false
	}
	// If the stack is not found, the guard says why.
	named, _ := s.named(ctx)
	return named != nil && named.Nested
}

// Answer gives the deployed answer if the question is kept and the stack has it.
func (s *Stack) Answer(ctx context.Context, q Question) (*Answer, error) {
	if !s.keeps(ctx, q) {
		return s.Search.Answer(ctx, q)
	}
	if s.keepAll {
		q.Query = q.reading(q.Attributes)
	}
	record, err := s.read(ctx)
	if err != nil {
		return nil, err
	}
	if record == nil {
		return s.Search.Answer(ctx, q)
	}
	a, err := s.Search.newAnswer(ctx, q)
	if err != nil {
		return nil, err
	} else if a.unspelt != nil {
		return nil, a.unspelt
	}
	switch entry, err := record.entryFor(a); {
	case err != nil:
		return nil, err
	case entry == nil:
		return s.Search.Answer(ctx, q)
	case entry.Kept != nil:
		if err := a.restoreFrom(ctx, entry.expect, entry.Kept.Identifiers, record.keptValues(q, entry.Entry)); err != nil {
			return nil, err
		}
		a.readMissing(ctx)
	case entry.Question == "", !entry.Lossless && mayBeMasked(tree.NewStrings(entry.Identifiers)):
		return s.confirm(ctx, q, entry)
	default:
		if err := a.takeOver(ctx, entry, s.keepAll); err != nil {
			return nil, err
		}
	}
	if err := a.assert(ctx); err != nil {
		return nil, err
	}
	return a, nil
}

// confirm searches where the record cannot say which question it answers, and fails unless both agree.
func (s *Stack) confirm(ctx context.Context, q Question, entry *match) (*Answer, error) {
	a, err := s.Search.Answer(ctx, q)
	if err != nil {
		return nil, err
	}
	differs := func(what string, deployed, today string) error {
		return diag.Diagnostic{
			Code: diag.CannotKeep,
			Cause: fmt.Sprintf("the stack was deployed with %s%s, today's answer is %s, and its record does not say whether the question is the same",
				what, deployed, today),
			Fix: "To stay with the deployed answer, narrow the lookup to it, as with Identifier. To move, deploy once with Keep: Never on this lookup.",
		}
	}
	if deployed, today := tree.NewStrings(entry.Identifiers), tree.NewStrings(a.identifiers); !cfn.SameMaskedValue(deployed, today) {
		return nil, differs("", query.Show(deployed), query.Show(today))
	} else if !cfn.SameValue(deployed, today) && !s.keepAll {
		return nil, lostText(query.Show(deployed))
	}
	for _, v := range a.toStore(q.Attributes) {
		// An entry without a question does not note how an attribute was computed either.
		if deployed := cmp.Or(valueOf(entry.Values, v), valueOf(entry.Values, Value{Attribute: v.Attribute})); deployed != nil && !cfn.SameMaskedValue(deployed, v.Value) {
			return nil, differs(v.Attribute+" ", query.ShowDerived(q.Type, deployed), query.ShowDerived(q.Type, v.Value))
		} else if deployed != nil && !cfn.SameValue(deployed, v.Value) && !s.keepAll {
			return nil, lostText(v.Attribute + " " + query.ShowDerived(q.Type, deployed))
		}
	}
	return a, nil
}

// takeOver starts keeping a lookup that was deployed without Keep. Its values have been through GetTemplate, so
// one that may have lost something is read again, and taken from the resource if that is what it must have been.
// If the answer is only for comparing, it is enough that it could have been.
func (a *Answer) takeOver(ctx context.Context, entry *match, comparing bool) error {
	var deployed []Value
	if len(entry.Identifiers) > 0 {
		deployed = entry.allValues()
	}
	if entry.expect != a.expect() {
		if err := a.restoreFrom(ctx, entry.expect, entry.Identifiers, deployed); err != nil {
			return err
		}
		deployed = a.stored
	}
	exact := slices.DeleteFunc(slices.Clone(deployed), func(v Value) bool { return !entry.Lossless && (mayBeMasked(v.Value) || mayHaveLostItsType(v.Value)) })
	if err := a.restore(ctx, entry.Identifiers, exact); err != nil {
		return err
	}
	a.readMissing(ctx)
	for _, attribute := range a.question.Attributes {
		held := a.question.key(attribute)
		if held.Value = valueOf(deployed, held); held.Value == nil && !entry.Lossless {
			// The attribute's own name may have lost a character.
			held.Value = valueOf(deployed, Value{Attribute: cfn.Masked(held.Attribute), Expression: held.Expression})
		}
		switch today, _ := a.Attribute(attribute); {
		case held.Value == nil, entry.Lossless, cfn.SameValue(held.Value, today):
		case cfn.SameMaskedValue(held.Value, today):
			if !comparing {
				return lostText(held.Attribute + " " + query.ShowDerived(a.question.Type, held.Value))
			}
		case mayBeMasked(held.Value):
			return diag.Diagnostic{
				Code: diag.CannotKeep,
				Cause: fmt.Sprintf("the stack was deployed with %s %s, in which CloudFormation shows ? for any character outside ASCII, and today it is %s",
					held.Attribute, query.ShowDerived(a.question.Type, held.Value), query.ShowDerived(a.question.Type, today)),
				Fix: "Restore that value first, or give the lookup a new Revision to take today's.",
			}
		default:
			a.stored = merged(a.stored, []Value{held})
		}
	}
	return nil
}

func mayBeMasked(value *tree.Node) bool {
	return value.Any(func(n *tree.Node) bool {
		return strings.Contains(n.Text, "?") || slices.ContainsFunc(n.Fields, func(f tree.Field) bool { return strings.Contains(f.Key, "?") })
	})
}

// mayHaveLostItsType reports whether a value holds a string that may have been a number or a boolean.
func mayHaveLostItsType(value *tree.Node) bool {
	return value.Any(func(n *tree.Node) bool {
		if !n.Is(tree.String) {
			return false
		}
		parsed, _ := tree.ParseJSON([]byte(n.Text))
		return parsed.Is(tree.Number) || parsed.Is(tree.Bool)
	})
}
