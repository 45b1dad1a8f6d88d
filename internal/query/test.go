package query

import (
	"context"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// op is the kind of a test. Operators have their own names.
type op string

const (
	opLike    op = "Like"
	opRegex   op = "Regex"
	opCovers  op = "Covers"
	opAnyOf   op = "AnyOf"
	opAllOf   op = "AllOf"
	opNot     op = "Not"
	opExists  op = "Exists"
	opAtLeast op = "AtLeast"
	opAtMost  op = "AtMost"

	opEquals   op = "a scalar"
	opContains op = "a list"
	opFields   op = "a map"
	opField    op = "an entry of a map"
	opUnknown  op = "not known"
)

type test struct {
	op op
	// text is the operand, or the path of an opField.
	text    string
	pattern *props.Pattern
	subs    []*test
	// path is the whole path that an opContains, an opAtLeast or an opAtMost tests.
	path string
	// dns makes case and a trailing dot count for nothing.
	dns bool
	// tag makes an empty value exist.
	tag bool
	// rooted is set on an opField whose path starts at the resource, and on an opFields of those.
	rooted bool
	// overList is set where a map must match an item, so that it cannot hold if there is none.
	overList bool
}

// holds tests a value of a resource. The value is nil if absent.
func (t *test) holds(ctx context.Context, value *tree.Node, resource *Resource) (bool, error) {
	on := func(sub *test) (bool, error) { return sub.holds(ctx, value, resource) }
	switch t.op {
	case opUnknown:
		return true, nil
	case opNot:
		holds, err := on(t.subs[0])
		return !holds, err
	case opAnyOf:
		return some(t.subs, on)
	case opAllOf:
		return every(t.subs, on)
	case opExists:
		exists := props.Exists(value) && !value.Is(tree.List) || slices.ContainsFunc(value.Elements(), props.Exists)
		return (exists || t.tag && value != nil) == (t.text == "true"), nil
	case opField:
		if t.rooted {
			return t.subs[0].holds(ctx, resource.Value(t.text), resource)
		}
		return t.subs[0].holds(ctx, props.Get(value, t.text), resource)
	case opContains:
		if value != nil && !value.Is(tree.List) {
			return false, noList(t.path, value.Kind, tree.Origin{})
		}
		return every(t.subs, func(sub *test) (bool, error) { return sub.holdsForSome(ctx, value, resource) })
	}
	if t.rooted {
		return every(t.subs, on)
	}
	if value.Is(tree.List) {
		return t.holdsForSome(ctx, value, resource)
	}
	if t.op == opFields {
		if value.IsScalar() || value == nil && t.overList {
			return false, nil
		}
		return every(t.subs, on)
	}
	if !value.IsScalar() {
		return false, nil
	}
	if t.op == opAtLeast || t.op == opAtMost {
		return t.isWithin(value)
	}
	return t.matches(ctx, value.Text)
}

func (t *test) isWithin(value *tree.Node) (bool, error) {
	if value.Text == "" {
		// It is as good as absent, and would come before every bound.
		return false, nil
	}
	if t.dns {
		value = tree.NewString(dnsName(value.Text))
	}
	order, wanted := props.CompareWith(value, t.text)
	if wanted != "" {
		return false, finding(diag.InvalidLookup, tree.Origin{}, "Correct the bound.", "%s on %s must be %s", t.op, t.path, wanted)
	}
	return order == 0 || (order > 0) == (t.op == opAtLeast), nil
}

func (t *test) holdsForSome(ctx context.Context, list *tree.Node, resource *Resource) (bool, error) {
	return some(list.Elements(), func(item *tree.Node) (bool, error) { return t.holds(ctx, item, resource) })
}

func (t *test) matches(ctx context.Context, text string) (bool, error) {
	if t.dns {
		text = dnsName(text)
	}
	switch t.op {
	case opLike, opRegex:
		pattern, err := t.pattern.For(ctx, text)
		return err == nil && pattern.MatchString(text), err
	case opCovers:
		label, parent, _ := strings.Cut(t.text, ".")
		return text == t.text || label != "" && parent != "" && text == "*."+parent, nil
	}
	return text == t.text, nil
}

// some lets one item that holds outweigh errors from others, so that their order does not matter.
func some[T any](items []T, holds func(T) (bool, error)) (_ bool, failure error) {
	for _, item := range items {
		ok, err := holds(item)
		if ok && err == nil {
			return true, nil
		}
		if failure == nil {
			failure = err
		}
	}
	return false, failure
}

func every[T any](items []T, holds func(T) (bool, error)) (bool, error) {
	misses, err := some(items, func(item T) (bool, error) {
		ok, err := holds(item)
		return !ok, err
	})
	return !misses && err == nil, err
}
