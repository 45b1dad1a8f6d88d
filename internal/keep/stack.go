package keep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/masked"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/tree"
)

// Stack answers a kept lookup from the record of the deployed stack, and searches for the others.
type Stack struct {
	Search *Search
	// Read returns the record, or nil if the stack has none or has never been deployed.
	// It is called at most once, and only if some lookup is kept.
	Read func(context.Context) (*Record, error)
	// Refresh, which may be nil, reports whether a lookup is to be asked again all the same.
	Refresh func(lookup string) bool

	record memo.Map[struct{}, *Record]
}

// NotNamed is the failure of a kept lookup whose stack is not known.
func NotNamed() diag.Diagnostic {
	return diag.Diagnostic{
		Code:  diag.StackNotNamed,
		Cause: "it keeps its answer, but CloudFormation does not tell a macro which stack holds it",
		Fix:   "Write Transform: [{Name: DataLookup, Parameters: {StackName: !Ref AWS::StackName}}].",
	}
}

func (s *Stack) read(ctx context.Context) (*Record, error) {
	return s.record.Do(struct{}{}, func() (*Record, error) { return s.Read(ctx) })
}

// Prepare starts reading the stack, for a kept lookup that still waits for another.
func (s *Stack) Prepare(ctx context.Context) {
	go func() { _, _ = s.read(ctx) }() // Answer reports a failure
}

// Answer gives the deployed answer if the question is kept and the stack has it.
func (s *Stack) Answer(ctx context.Context, q Question) (*Answer, error) {
	if !q.Kept || s.Refresh != nil && s.Refresh(q.Lookup) {
		return s.Search.Answer(ctx, q)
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
	}
	switch entry, err := record.entryFor(q, a.digest); {
	case err != nil:
		return nil, err
	case entry == nil:
		return s.Search.Answer(ctx, q)
	case entry.Kept != nil:
		if err := a.restore(ctx, entry.Kept.Identifiers, record.keptValues(q, entry)); err != nil {
			return nil, err
		}
		a.readMissing(ctx)
	case entry.Question == "", mayBeMasked(tree.NewStrings(entry.Identifiers)):
		return s.confirm(ctx, q, entry)
	default:
		if err := a.takeOver(ctx, entry); err != nil {
			return nil, err
		}
	}
	if err := a.assert(ctx); err != nil {
		return nil, err
	}
	return a, nil
}

// entryFor returns the entry that holds the answer to a question, or nil. A lookup may have been renamed, so
// any entry with the digest will do. Its own comes first, as one that was not kept may have moved on since.
func (r *Record) entryFor(q Question, digest string) (*Entry, error) {
	var kept, followed []*Entry
	for i, e := range r.Entries {
		switch {
		case e.Name == q.Lookup && (e.Question == digest || e.Question == "" && e.Type == q.Type):
			return &r.Entries[i], nil
		case e.Question == digest && e.Kept != nil:
			kept = append(kept, &r.Entries[i])
		case e.Question == digest:
			followed = append(followed, &r.Entries[i])
		}
	}
	if len(kept) == 0 {
		kept = followed
	}
	if len(kept) == 0 {
		return nil, nil
	}
	first := *kept[0]
	for _, other := range kept[1:] {
		if !slices.Equal(first.Identifiers, other.Identifiers) || disagree(first.allValues(), other.allValues()) {
			return nil, diag.Diagnostic{
				Code:  diag.CannotKeep,
				Cause: fmt.Sprintf("the stack holds two answers to its question, under the names %s and %s", first.Name, other.Name),
				Fix:   "Give this lookup the name whose answer it should keep, or a new Revision to ask again.",
			}
		}
		if first.Values = merged(first.allValues(), other.allValues()); first.Kept != nil {
			first.Kept = &Exact{Identifiers: first.Kept.Identifiers, Values: first.Values}
		}
	}
	return &first, nil
}

// keptValues returns those of an entry, and those that a question needs which only another lookup
// kept of the same answer. So joining two lookups that ask the same moves nothing.
func (r *Record) keptValues(q Question, entry *Entry) []Value {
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

// confirm searches where the record cannot say which question it answers, and fails unless both agree.
func (s *Stack) confirm(ctx context.Context, q Question, entry *Entry) (*Answer, error) {
	a, err := s.Search.Answer(ctx, q)
	if err != nil {
		return nil, err
	}
	differs := func(what string, deployed, today *tree.Node) error {
		return diag.Diagnostic{
			Code: diag.CannotKeep,
			Cause: fmt.Sprintf("the stack was deployed with %s%s, today's answer is %s, and its record does not say whether the question is the same",
				what, query.Show(deployed), query.Show(today)),
			Fix: "To stay with the deployed answer, narrow the lookup to it, as with Identifier. To move, deploy once with Keep: Never on this lookup.",
		}
	}
	if deployed, today := tree.NewStrings(entry.Identifiers), tree.NewStrings(a.identifiers); !masked.SameValue(deployed, today) {
		return nil, differs("", deployed, today)
	}
	for _, v := range a.toStore(q.Attributes) {
		// The first release did not note how an attribute was computed.
		if deployed := cmp.Or(valueOf(entry.Values, v), valueOf(entry.Values, Value{Attribute: v.Attribute})); deployed != nil && !masked.SameValue(deployed, v.Value) {
			return nil, differs(v.Attribute+" ", deployed, v.Value)
		}
	}
	return a, nil
}

// takeOver starts keeping a lookup that was deployed without Keep. Its values have been through GetTemplate, so
// one that may have lost something is read again, and taken from the resource if that is what it must have been.
func (a *Answer) takeOver(ctx context.Context, entry *Entry) error {
	var deployed []Value
	if len(entry.Identifiers) > 0 {
		deployed = entry.allValues()
	}
	exact := slices.DeleteFunc(slices.Clone(deployed), func(v Value) bool { return mayBeMasked(v.Value) || mayHaveLostItsType(v.Value) })
	if err := a.restore(ctx, entry.Identifiers, exact); err != nil {
		return err
	}
	a.readMissing(ctx)
	for _, attribute := range a.question.Attributes {
		held := a.question.key(attribute)
		held.Value = valueOf(deployed, held)
		switch today, _ := a.Attribute(attribute); {
		case held.Value == nil, masked.SameValue(held.Value, today):
		case mayBeMasked(held.Value):
			return diag.Diagnostic{
				Code: diag.CannotKeep,
				Cause: fmt.Sprintf("the stack was deployed with %s %s, in which CloudFormation shows ? for any character outside ASCII, and today it is %s",
					held.Attribute, query.Show(held.Value), query.Show(today)),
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
