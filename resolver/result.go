package resolver

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// What an error from Result.Attribute may wrap.
var (
	// ErrNothingFound means that nothing matched a ZeroOrOne query that has no Default.
	ErrNothingFound = errors.New("nothing found")
	// ErrNoValue means that the attribute could exist, but this result lacks it.
	ErrNoValue = query.ErrNoValue
	// ErrUnread means that the attribute needs a read: resolve again with it among Query.Attributes.
	ErrUnread = errors.New("not read")
)

// Result is the answer to a Query.
type Result struct {
	query   *query.Query
	members []*query.Resource
	// byName indexes the members when it is first called.
	byName func() map[string]*query.Resource
	// computed has the attributes that were worked out while the query's deadline applied.
	computed map[string]outcome
}

type outcome struct {
	value *tree.Node
	err   error
}

func newResult(q *query.Query, selected []*candidate) *Result {
	r := &Result{query: q, members: make([]*query.Resource, len(selected))}
	r.byName = sync.OnceValue(r.indexMembers)
	for i, c := range selected {
		r.members[i] = c.Resource
	}
	return r
}

// Identifiers returns those of the selected resources, in order.
func (r *Result) Identifiers() []string {
	identifiers := make([]string, len(r.members))
	for i, member := range r.members {
		identifiers[i] = member.Identifier
	}
	return identifiers
}

// Properties returns what was read of each selected resource, in order and without secrets.
// It is everything if the query had "*" among its Attributes.
func (r *Result) Properties() []*tree.Node {
	properties := make([]*tree.Node, len(r.members))
	for i, member := range r.members {
		properties[i] = member.Properties
	}
	return properties
}

// Attribute returns what Fn::GetAtt gives, or for "" what Ref gives. Its error is an Error.
func (r *Result) Attribute(name string) (*tree.Node, error) {
	answer, ok := r.computed[name]
	if !ok {
		answer.value, answer.err = r.attribute(context.Background(), new(query.Budget), name)
	}
	if answer.err != nil {
		return nil, asError(answer.err)
	}
	return answer.value, nil
}

// compute works out attributes ahead of their use, since JMESPath can be slow and Attribute has no deadline.
func (r *Result) compute(ctx context.Context, b *query.Budget, attributes []string) error {
	if len(r.query.Attributes) == 0 {
		return nil
	}
	b.Lock()
	defer b.Unlock()
	r.computed = make(map[string]outcome, len(attributes))
	for _, name := range attributes {
		value, err := r.attribute(ctx, b, name)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if diag.Is(err, diag.TooLarge) {
			return err
		}
		r.computed[name] = outcome{value, err}
	}
	return nil
}

func (r *Result) attribute(ctx context.Context, b *query.Budget, name string) (*tree.Node, error) {
	switch name {
	case query.Found:
		return props.Normal(tree.NewBool(len(r.members) > 0), nil), nil
	case query.Count:
		return props.Normal(tree.NewInt(len(r.members)), nil), nil
	}
	member, name, err := r.member(name)
	if err == nil {
		err = r.query.Refuse(name)
	}
	switch {
	case err != nil:
		return nil, err
	case member != nil:
		return r.read(ctx, b, member, name)
	case len(r.members) == 0:
		return r.withoutMatch(ctx, b, name)
	case !r.query.Expect.List:
		return r.read(ctx, b, r.members[0], name)
	}
	values := make([]*tree.Node, len(r.members))
	for i, member := range r.members {
		if name == query.Index {
			values[i] = props.Normal(tree.NewInt(i), nil)
		} else if values[i], err = r.read(ctx, b, member, name); err != nil {
			return nil, err
		}
	}
	return props.Flat(values), nil
}

func (r *Result) read(ctx context.Context, b *query.Budget, member *query.Resource, name string) (*tree.Node, error) {
	if name == query.Index {
		return props.Normal(tree.NewInt(slices.Index(r.members, member)), nil), nil
	}
	if len(member.Unread(r.query.Reads(name))) > 0 {
		return nil, notRead(name)
	}
	return r.charged(ctx, b, member, name)
}

func notRead(attribute string) error {
	return diag.New(diag.NoValue, "attribute %q was not read", attribute).WithFix("Name it in the query's Attributes.").Because(ErrUnread)
}

// charged reads an attribute, and charges for it if it is computed. Any other is part of a resource that is held anyway.
func (r *Result) charged(ctx context.Context, b *query.Budget, resource *query.Resource, name string) (*tree.Node, error) {
	value, err := r.query.Read(ctx, resource, name)
	if first, _, _ := strings.Cut(name, "."); err == nil && r.query.Attributes[first] != nil {
		err = b.Spend(first, value)
	}
	return value, err
}

// withoutMatch gives an attribute when nothing matched.
func (r *Result) withoutMatch(ctx context.Context, b *query.Budget, name string) (*tree.Node, error) {
	if r.query.Default != nil {
		return r.charged(ctx, b, r.query.Default, name)
	}
	if err := r.query.NotInCatalog(name); err != nil {
		return nil, err
	}
	if r.query.Expect.List {
		return props.Flat(nil), nil
	}
	return nil, diag.New(diag.NoValue, "nothing matched, so there is no value to use here").
		WithFix("Give the lookup a Default, or guard this use with a condition on %s.", query.Found).Because(ErrNothingFound)
}

// member splits an attribute of a list into the member that it starts with, if any, and the rest.
func (r *Result) member(attribute string) (*query.Resource, string, error) {
	first, rest, _ := strings.Cut(attribute, ".")
	index, isIndex := props.Index(first)
	if !r.query.Expect.List || attribute == "" || attribute == props.Everything {
		return nil, attribute, nil
	}
	named, name := r.named(attribute)
	switch {
	case isIndex && index < len(r.members) && named != nil && named != r.members[index]:
		return nil, "", diag.New(diag.Ambiguous, "%s is both an index and the identifier of another member", first).WithFix("Use Fn::Select on the whole list.")
	case isIndex && index < len(r.members):
		return r.members[index], rest, nil
	case named != nil && (isIndex || r.query.NotInCatalog(first) != nil):
		// A property wins over a member of the same name, which anyone who can name a resource could plant.
		return named, strings.TrimPrefix(attribute[len(name):], "."), nil
	case (isIndex || r.query.NotInCatalog(first) != nil) && r.query.OnePer != "" &&
		slices.ContainsFunc(r.members, func(member *query.Resource) bool { return !member.Knows(r.query.OnePer) }):
		// Kept members are known only by their identifiers until they are read.
		return nil, "", notRead(attribute)
	case isIndex:
		return nil, "", diag.New(diag.NoValue, "there is no member %d: %s found", index, diag.Count(len(r.members), "resource")).
			WithFix("Members count from 0. Set Expect: {Min: %d} to require enough.", index+1).Because(ErrNoValue)
	case strings.ContainsAny(first, "-:/|") && r.query.NotInCatalog(first) != nil:
		return nil, "", diag.New(diag.NoValue, "%s names no member", diag.Clip(attribute, 100)).
			WithFix("It found [%s].", diag.Some(r.Identifiers(), namedCandidates)).Because(ErrNoValue)
	}
	return nil, attribute, nil
}

// named returns the member with the longest identifier, Ref or OnePer value that attribute starts with, unless two share it.
func (r *Result) named(attribute string) (named *query.Resource, longest string) {
	for end := len(attribute); end > 0; end = strings.LastIndexByte(attribute[:end], '.') {
		if member, found := r.byName()[attribute[:end]]; found {
			return member, attribute[:end]
		}
	}
	return nil, ""
}

// indexMembers returns the members by identifier, by Ref and by their OnePer value. A name that two share gives nil.
func (r *Result) indexMembers() map[string]*query.Resource {
	index, byValue := make(map[string]*query.Resource, len(r.members)), map[string]*query.Resource{}
	add := func(to map[string]*query.Resource, name string, member *query.Resource) {
		if other, taken := to[name]; taken && other != member {
			member = nil
		}
		to[name] = member
	}
	for _, member := range r.members {
		ref, _ := r.query.Type.Ref(member.Identifier, member.Properties)
		add(index, member.Identifier, member)
		add(index, ref, member)
		if r.query.OnePer != "" {
			add(byValue, member.Value(r.query.OnePer).Scalar(), member)
		}
	}
	// An identifier wins, since anyone who can set a tag could plant it as another member's value.
	maps.Copy(byValue, index)
	return byValue
}
