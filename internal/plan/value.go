package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// value is an expression that was evaluated as far as it can be before a deployment. A nil *value is an absent one.
//
// What only CloudFormation can finish is kept in one form, whichever way it was written. So
// !Sub "${Bucket.Arn}/*" and !Join ["", [!GetAtt Bucket.Arn, "/*"]] both become joined{reference, literal}.
type value struct {
	kind kind
	// jsonType is that of a literal. It is shown, but never compared.
	jsonType tree.Kind
	// text is a literal's text or a call's function.
	text string
	// items are a list's items, an object's values, the parts of a joined text or a call's arguments.
	items []*value
	// keys are those of an object, one for each item.
	keys []string
	// target is what a reference names.
	target target
	// why says, for an unknown or a call, why its value cannot be had.
	why string
	// bytes is the size of a call or a joined text when it is written out. Shared parts can make it vast.
	bytes int
}

// kind is ordered: from reference on, not even the shape of a value is known.
type kind uint8

const (
	literal kind = iota
	list
	object
	// joined is text of which some parts are references, calls or unknown.
	joined
	// reference is a Ref or an Fn::GetAtt of a resource.
	reference
	// call is a function that cannot be evaluated here, but gives the same result for the same arguments.
	call
	// unknown may have any value, and another at each deployment.
	unknown
)

// Calls that are not CloudFormation's own.
const (
	// secretCall wraps the value of a NoEcho parameter, so that it is never shown.
	secretCall = "NoEcho"
	// conditionCall wraps a condition that cannot be decided, or a lookup that was not asked. Many
	// values may share one, so it is compared once and never written out.
	conditionCall = intrinsics.Undecided
)

func newText(text string) *value { return &value{text: text, jsonType: tree.String} }

func newUnknown(why string) *value { return &value{kind: unknown, why: why} }

func newCall(function, why string, arguments ...*value) *value {
	v := &value{kind: call, text: function, why: why, items: arguments, bytes: partCost}
	for _, argument := range arguments {
		v.why = cmp.Or(v.why, argument.explanation())
		// A condition is never written out.
		if function != conditionCall {
			v.bytes += argument.size()
		}
	}
	return v
}

// newData converts a tree in which nothing is a function.
func newData(n *tree.Node) *value {
	return newValue(n, func(unknown *tree.Node) *value { return newUnknown(unknown.Text) })
}

// newValue converts what the evaluator made of an expression.
func newValue(n *tree.Node, unfinished func(*tree.Node) *value) *value {
	switch {
	case n == nil, n.Is(tree.Null):
		return nil
	case n.IsScalar():
		return &value{text: n.Text, jsonType: n.Kind}
	case n.Is(tree.Unknown):
		return unfinished(n)
	case n.Is(tree.List):
		v := &value{kind: list, items: make([]*value, 0, len(n.Items))}
		for _, item := range n.Items {
			if converted := newValue(item, unfinished); converted != nil {
				v.items = append(v.items, converted)
			}
		}
		return v
	}
	v := &value{kind: object, keys: make([]string, 0, len(n.Fields)), items: make([]*value, 0, len(n.Fields))}
	for _, f := range n.Fields {
		v.set(f.Key, newValue(f.Value, unfinished))
	}
	return v
}

// newJoined joins parts, and gives a literal if they all are.
func newJoined(parts []*value) *value {
	v, run := &value{kind: joined}, strings.Builder{}
	endRun := func() {
		if run.Len() > 0 {
			v.items = append(v.items, newText(run.String()))
			run.Reset()
		}
	}
	for _, outer := range parts {
		for _, part := range outer.parts() {
			if part.kind == literal {
				run.WriteString(part.text)
				continue
			}
			endRun()
			v.items = append(v.items, part)
		}
	}
	endRun()
	switch len(v.items) {
	case 0:
		return newText("")
	case 1:
		return v.items[0]
	}
	for _, part := range v.items {
		v.bytes += part.size()
	}
	return v
}

func (v *value) size() int {
	switch {
	case v == nil:
		return 0
	case v.bytes > 0:
		return v.bytes
	}
	size := partCost + len(v.text)
	for _, item := range v.items {
		size += item.size()
	}
	return size
}

// explanation says why a value is not fully evaluated. It is "" for one that is.
func (v *value) explanation() string {
	switch {
	case v == nil:
		return ""
	case v.kind == reference:
		return "only CloudFormation knows the value of " + v.target.String()
	case v.kind >= call:
		return v.why
	}
	for _, item := range v.items {
		if why := item.explanation(); why != "" {
			return why
		}
	}
	return ""
}

// equals reports whether two values, from any two plans, are the same expression.
func (v *value) equals(other *value) bool {
	switch {
	case v == nil || other == nil:
		return v == other
	case v.kind != other.kind, v.text != other.text:
		return false
	case v.kind == reference:
		return v.target.String() == other.target.String()
	case v.kind == unknown, v.isCall(conditionCall):
		return v.why == other.why
	}
	return slices.Equal(v.keys, other.keys) && slices.EqualFunc(v.items, other.items, (*value).equals)
}

func (v *value) is(k kind) bool { return v != nil && v.kind == k }

func (v *value) isCall(function string) bool { return v.is(call) && v.text == function }

// parts returns a value as the parts of a text. Empty text has none.
func (v *value) parts() []*value {
	switch {
	case v == nil, v.kind == literal && v.text == "":
		return nil
	case v.kind == joined:
		return v.items
	}
	return []*value{v}
}

func (v *value) isTrue() bool { return v.literalText() == "true" }

func (v *value) isFalse() bool { return v.literalText() == "false" }

// set adds a new key to an object, unless its value is absent.
func (v *value) set(key string, item *value) {
	if item != nil {
		v.keys, v.items = append(v.keys, key), append(v.items, item)
	}
}

func (v *value) get(key string) *value {
	if !v.is(object) || !slices.Contains(v.keys, key) {
		return nil
	}
	return v.items[slices.Index(v.keys, key)]
}

// literalText returns the text of a literal, and "" for anything else.
func (v *value) literalText() string {
	if !v.is(literal) {
		return ""
	}
	return v.text
}

// plain reports whether a value is fully evaluated.
func (v *value) plain() bool {
	return v == nil || v.kind < joined && !slices.ContainsFunc(v.items, func(item *value) bool { return !item.plain() })
}

func (v *value) holdsSecret() bool {
	return v != nil && !v.isCall(conditionCall) && (v.isCall(secretCall) || slices.ContainsFunc(v.items, (*value).holdsSecret))
}

// mayBeAbsent reports whether a value could still turn out to be AWS::NoValue.
func (v *value) mayBeAbsent() bool { return v.is(unknown) || v.isCall("Fn::If") }

// node returns a value as it is shown: JSON, with functions for what is not evaluated.
func (v *value) node() *tree.Node {
	switch {
	case v == nil:
		return nil
	case v.kind == literal:
		return v.literalNode()
	case v.kind == unknown:
		return tree.NewString("(unknown)")
	case v.isCall(secretCall):
		return tree.NewString(stack.Mask)
	case v.isCall(conditionCall):
		return tree.NewString("(undecided)")
	case v.kind == reference && v.target.attribute == "":
		return tree.NewMap().With("Ref", tree.NewString(v.target.String()))
	case v.kind == reference:
		return tree.NewMap().With("Fn::GetAtt", tree.NewString(v.target.String()))
	case v.kind == list, v.kind == object:
		return v.collection((*value).node)
	}
	arguments := v.collection(func(item *value) *tree.Node {
		if item == nil {
			return tree.NewMap().With("Ref", tree.NewString("AWS::NoValue"))
		}
		return item.node()
	})
	switch {
	case v.kind == joined:
		return tree.NewMap().With("Fn::Join", tree.NewList(tree.NewString(""), arguments))
	case len(v.items) == 1:
		return tree.NewMap().With(v.text, arguments.Items[0])
	}
	return tree.NewMap().With(v.text, arguments)
}

// collection converts the items of a value: those of an object to a Map, and any others to a List.
func (v *value) collection(convert func(*value) *tree.Node) *tree.Node {
	if v.kind == object {
		fields := make([]tree.Field, len(v.items))
		for i, item := range v.items {
			fields[i] = tree.Field{Key: v.keys[i], Value: convert(item)}
		}
		return tree.NewMap(fields...)
	}
	items := make([]*tree.Node, len(v.items))
	for i, item := range v.items {
		items[i] = convert(item)
	}
	return tree.NewList(items...)
}
