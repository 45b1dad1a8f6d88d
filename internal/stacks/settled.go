package stacks

import (
	"slices"

	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// This file reads a plain template as CloudFormation would with one set of
// parameters. What a condition that cannot be decided guards counts as there.

// live reports whether a resource or an output is in the template, and not switched off.
func live(o *impact.Analysis, section, name string) bool {
	entry := o.Unrolled().Get(section).Get(name)
	if entry.Get("Condition") == nil {
		return entry != nil
	}
	holds, known := o.Holds(entry.Get("Condition"))
	return holds || !known
}

// valueAt returns what a path comes to. It stops at a function, and at a list, since splicing moves the items.
func valueAt(o *impact.Analysis, path []string) *tree.Node {
	if len(path) > 1 && path[0] == "Conditions" {
		if holds, known := o.Holds(tree.NewString(path[1])); known {
			return tree.NewBool(holds)
		}
	}
	n := o.Unrolled()
	for _, step := range path {
		n = chosen(o, n)
		if function, _ := intrinsics.Call(n); function != "" || n.Is(tree.List) {
			break
		}
		n = n.Get(step)
	}
	return settled(o, n)
}

// chosen returns the branch that an Fn::If takes, nil for AWS::NoValue, and anything else as it is.
func chosen(o *impact.Analysis, n *tree.Node) *tree.Node {
	switch function, argument := intrinsics.Call(n); {
	case function == "Ref" && argument.Scalar() == "AWS::NoValue":
		return nil
	case function == "Fn::If" && len(argument.Elements()) == 3:
		if holds, known := o.Holds(argument.Items[0]); holds {
			return chosen(o, argument.Items[1])
		} else if known {
			return chosen(o, argument.Items[2])
		}
	}
	return n
}

// settled evaluates all in n that can be.
func settled(o *impact.Analysis, n *tree.Node) *tree.Node {
	if n = chosen(o, n); n == nil {
		return nil
	}
	if function, _ := intrinsics.Call(n); function != "" {
		if value, known := o.Value(n); known {
			return value
		}
	}
	out := &tree.Node{Kind: n.Kind, Text: n.Text}
	for _, item := range n.Items {
		if item = settled(o, item); item != nil {
			out.Items = append(out.Items, item)
		}
	}
	for _, f := range n.Fields {
		if f.Value = settled(o, f.Value); f.Value != nil {
			out.Fields = append(out.Fields, f)
		}
	}
	return out
}

// same ignores what CloudFormation may not keep: the order of keys, and the JSON type of a scalar.
func same(a, b *tree.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.IsScalar() && b.IsScalar() {
		return a.Text == b.Text
	}
	return a.Kind == b.Kind && len(a.Fields) == len(b.Fields) && slices.EqualFunc(a.Items, b.Items, same) &&
		!slices.ContainsFunc(a.Fields, func(f tree.Field) bool { return !same(f.Value, b.Get(f.Key)) })
}
