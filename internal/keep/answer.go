package keep

import (
	"context"
	"errors"
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Answer is what a lookup gives: the result of a search, or what was kept of an earlier one.
type Answer struct {
	// Earlier is set if it comes from the deployed stack or a lock file.
	Earlier bool

	question Question
	// spelling is the question as the record has it. If that needs the stack's account, which is not known, it is nil and unspelt says why.
	spelling    *tree.Node
	unspelt     error
	search      *Search
	identifiers []string
	// stored has the values that were kept, sorted, and result gives the others.
	stored []Value
	result *resolver.Result
	// unreadable says why result lacks attributes that the question asked for.
	unreadable error
	// onRead, if set, is told of each attribute that is asked for.
	onRead func(attribute string)
	// computes gives every attribute of an answer that no search found.
	computes func(attribute string) (*tree.Node, error)
}

// Computed returns the answer of a lookup that asks nothing. It has no question, and so is never kept or guarded.
func Computed(lookup, typeName string, attribute func(string) (*tree.Node, error)) *Answer {
	return &Answer{question: Question{Lookup: lookup, Query: resolver.Query{Type: typeName}}, computes: attribute}
}

// Identifiers returns those of the selected resources, in order.
func (a *Answer) Identifiers() []string { return a.identifiers }

// Properties returns what was read today of each selected resource.
func (a *Answer) Properties() []*tree.Node {
	if a.result == nil {
		return nil
	}
	return a.result.Properties()
}

// Attribute returns what Fn::GetAtt gives, or for "" what Ref gives.
func (a *Answer) Attribute(name string) (value *tree.Node, err error) {
	if a.onRead != nil {
		a.onRead(name)
	}
	if a.computes != nil {
		return a.computes(name)
	}
	err = resolver.ErrUnread
	if a.result != nil {
		value, err = a.result.Attribute(name)
	}
	if diag.Is(err, diag.Secret) {
		// It may have been stored before it was known for a secret.
		return nil, err
	}
	if kept := a.question.find(a.stored, name); kept != nil {
		return kept, nil
	}
	if errors.Is(err, resolver.ErrUnread) && a.unreadable != nil && slices.Contains(a.question.Attributes, name) {
		// Like an absent value, this fails the deployment only where CloudFormation would use it.
		why := diag.Of(a.unreadable)
		return nil, diag.New(why.Code, "%s was not kept, and %s", diag.Clip(a.question.key(name).Attribute, 100), why.Cause).WithFix("%s", why.Fix).Because(resolver.ErrNoValue)
	}
	return value, err
}

// values returns those of some attributes that have one, sorted.
func (a *Answer) values(attributes []string) (values []Value) {
	for _, attribute := range attributes {
		v := a.question.key(attribute)
		if v.Value, _ = a.Attribute(attribute); v.Value != nil {
			values = append(values, v)
		}
	}
	return merged(values, nil)
}

// toStore returns the values to keep. One that is no longer read is dropped, since it may be a secret that was moved elsewhere.
// Where nothing matched there are none, since a Default is applied afresh.
func (a *Answer) toStore(attributes []string) []Value {
	if len(a.identifiers) == 0 {
		return nil
	}
	return a.values(attributes)
}

// known returns every value that the answer has, whether or not it is read today.
func (a *Answer) known() []Value {
	if len(a.identifiers) == 0 {
		return nil
	}
	return merged(a.stored, a.values(a.question.Attributes))
}

// Today searches now for what an Earlier answer gives, and asserts nothing.
func (a *Answer) Today(ctx context.Context) (*Answer, error) {
	q := a.question
	q.Query = q.reading(q.Attributes)
	return a.search.Answer(ctx, q)
}

// Differences returns those of some attributes whose values differ in another answer to the same question.
// Lookup.Identifier stands for other resources that give the same values.
func (a *Answer) Differences(other *Answer, attributes []string) (differing []string) {
	for _, attribute := range attributes {
		mine, _ := a.Attribute(attribute)
		if theirs, _ := other.Attribute(attribute); !cfn.SameValue(mine, theirs) {
			differing = append(differing, attribute)
		}
	}
	if len(differing) == 0 && !slices.Equal(a.identifiers, other.identifiers) {
		return []string{query.Identifier}
	}
	return differing
}

// Contradicts reports whether another answer to the same question has other resources, or another value that both read.
func (a *Answer) Contradicts(other *Answer) bool {
	sameShape := givesList(a.expect()) == givesList(other.expect())
	return !slices.Equal(a.identifiers, other.identifiers) || sameShape && disagree(a.known(), other.known())
}
