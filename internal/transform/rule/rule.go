// Package rule makes CloudFormation refuse a processed template if it is deployed with
// other values than those that its lookups were answered for.
package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// Name is the rule's, and starts the name of every other entry that this package adds.
const Name = "DataLookupRendered"

// The pseudo parameters that can be held.
const (
	Account   = "AWS::AccountId"
	Region    = "AWS::Region"
	StackName = "AWS::StackName"
)

// maxResources is the most that CloudFormation takes in one template.
const maxResources = 500

// Value is that of a parameter or a pseudo parameter.
type Value struct {
	Name string
	// Text is as it was given, or as it is stored for an SSM type. A list is joined with commas.
	Text string
	// List and Stored say whether the parameter's type is a list, and whether it is an SSM type.
	List, Stored bool
}

// entry is one key of one section of a template.
type entry struct {
	section, key string
	value        *tree.Node
}

// Add returns the processed template with what holds it to the values. Written is the template with its lookups.
func Add(processed, written *tree.Node, values []Value) (*tree.Node, diag.List) {
	var (
		assertions []*tree.Node
		stopped    []Value
	)
	for _, v := range values {
		if reason := intrinsics.Refusal(tree.NewString(v.Text)); reason != "" {
			return nil, diag.List{{
				Code: diag.UnsafeValue, Subject: v.Name,
				Cause: "it decided a lookup, so its value is written into the template, but that value " + reason, Fix: "Give it another value.",
			}}
		}
		if v.fitsRule() {
			assertions = append(assertions, v.assertion())
		}
		if !v.fitsRule() || v.List && readsInOrder(written, v.Name) {
			stopped = append(stopped, v)
		}
	}
	entries := stops(stopped)
	if len(assertions) > 0 {
		entries = append(entries, entry{"Rules", Name, tree.NewMap().With("Assertions", tree.NewList(assertions...))})
	}
	return insert(processed, entries)
}

// fitsRule reports whether a rule is sure to accept the right value. It is not known whether a rule sees the name
// or the value of an SSM type, whether an empty list has no item or an empty one, or whether a rule knows its stack.
func (v Value) fitsRule() bool {
	return !v.Stored && v.Name != StackName && (!v.List || strings.TrimSpace(v.Text) != "")
}

func (v Value) assertion() *tree.Node {
	ref := call("Ref", tree.NewString(v.Name))
	test := v.anySpelling(func(text string) *tree.Node {
		if !v.List {
			return call("Fn::Equals", tree.NewList(ref, tree.NewString(text)))
		}
		items := tree.NewStrings(strings.Split(text, ","))
		return call("Fn::And", tree.NewList(call("Fn::EachMemberIn", tree.NewList(ref, items)), call("Fn::EachMemberIn", tree.NewList(items, ref))))
	})
	return tree.NewMap().With("Assert", test).With("AssertDescription", tree.NewString(v.description()))
}

func (v Value) description() string {
	const start = "The lookups in this template were answered for "
	switch v.Name {
	case Account:
		return start + "account " + v.Text + ". Render it again for this account."
	case Region:
		return start + v.Text + ". Render it again for this region."
	}
	return start + "another value of " + v.Name + ". Submit the template with its lookups instead of using the previous one, or render it again."
}

// anySpelling passes a list both with and without the spaces around its items, since AWS promises to trim only a CommaDelimitedList.
func (v Value) anySpelling(test func(text string) *tree.Node) *tree.Node {
	if trimmed := strings.Join(cfn.SplitList(v.Text), ","); v.List && trimmed != v.Text {
		return call("Fn::Or", tree.NewList(test(trimmed), test(v.Text)))
	}
	return test(v.Text)
}

func insert(template *tree.Node, entries []entry) (*tree.Node, diag.List) {
	own := len(template.Get("Resources").Entries())
	for _, e := range entries {
		section := template.Get(e.section)
		if section.Is(tree.Null) {
			section = nil
		}
		if section != nil && (!section.Is(tree.Map) || section.Get(e.key) != nil) {
			return nil, diag.List{{
				Code: diag.InvalidTemplate, Subject: e.section, Line: int(section.Origin.Line),
				Cause: e.key + ", which ties the answers to the values that decided them, cannot be added here",
				Fix:   "Make " + e.section + " a map without that name.",
			}}
		}
		template = template.With(e.section, section.With(e.key, e.value))
	}
	if all := len(template.Get("Resources").Entries()); all > maxResources && all > own {
		return nil, diag.List{{
			Code: diag.TooLarge, Subject: "Resources", Fix: "Split the template.",
			Cause: fmt.Sprintf("tying the answers to the values that decided them adds %d resources to your %d, and CloudFormation allows only %d", all-own, own, maxResources),
		}}
	}
	return template, nil
}

// Remove returns a template without what Add put into it. A section that held nothing else goes too.
func Remove(template *tree.Node) *tree.Node {
	for _, name := range []string{"Rules", "Conditions", "Resources"} {
		section := template.Get(name)
		left := slices.DeleteFunc(slices.Clone(section.Entries()), func(f tree.Field) bool {
			return strings.HasPrefix(f.Key, Name) && (name != "Resources" || isStop(f.Value))
		})
		switch len(left) {
		case len(section.Entries()):
		case 0:
			template = template.With(name, nil)
		default:
			template = template.With(name, tree.NewMap(left...))
		}
	}
	return template
}

func call(function string, argument *tree.Node) *tree.Node {
	return tree.NewMap().With(function, argument)
}
