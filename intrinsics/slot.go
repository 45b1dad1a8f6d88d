package intrinsics

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// Slot is what a place in a template takes.
type Slot uint8

const (
	// Property takes any value with its JSON type, or AWS::NoValue.
	Property Slot = iota
	// Required takes any value with its JSON type.
	Required
	// OutputValue takes a string, which is then used where its neighbours are not known.
	OutputValue
	// StackParameter is like OutputValue, but takes AWS::NoValue, and a list joined with commas.
	StackParameter
	// Collection takes the list of strings that a loop runs over.
	Collection

	text       // a string
	texts      // a list of strings
	textOrMore // an item of texts, where a list is spliced
	anyList
)

func (s Slot) optional() bool { return s == Property || s == StackParameter }

// leaves reports whether the value goes on to another template, where any text may stand beside it.
func (s Slot) leaves() bool { return s == OutputValue || s == StackParameter }

func (s Slot) item() Slot {
	if s == texts || s == Collection {
		return textOrMore
	}
	return Property
}

// argumentSlot says what a function takes at an index of its argument list, or as its only argument at -1.
func argumentSlot(function string, index int) Slot {
	switch function {
	case "Fn::Join":
		if index == 1 {
			return texts
		}
		return text
	case "Fn::Select":
		if index == 1 {
			return anyList
		}
	case "Fn::Length":
		if index < 0 {
			return anyList
		}
	case "Fn::FindInMap":
		if index < 3 {
			return text
		}
	case "Ref", "Fn::GetAtt", "Fn::Equals", "Fn::Split", "Fn::Base64", "Fn::ImportValue", "Fn::GetAZs":
		return text
	}
	return Required
}

// convert converts a value to what its place takes, or reports why it cannot go there.
func (s *substitution) convert(value *Node, ref Reference, at place) *Node {
	switch slot := at.slot; {
	case value.Is(tree.Unknown), slot == Property, slot == Required:
		return value
	case slot == anyList || slot == texts || slot == Collection:
		if !value.Is(tree.List) {
			s.fail(diag.WrongDestination, ref.Name, value, "For a list even of one, set Expect: OneOrMore.", "%s is no list, but a list is needed here", subject(ref))
		} else if slot != anyList {
			return s.eachAsText(value, ref)
		}
		return value
	case value.Is(tree.List) && slot == textOrMore:
		return s.eachAsText(value, ref)
	case value.Is(tree.List) && slot == StackParameter:
		return s.commaList(s.eachAsText(value, ref), ref)
	}
	return s.asText(value, ref)
}

func (s *substitution) asText(value *Node, ref Reference) *Node {
	switch {
	case value.Is(tree.String):
	case value.IsScalar():
		return inPlaceOf(value, stringOf(value))
	case value.Is(tree.List):
		s.fail(diag.WrongDestination, ref.Name, value, `Join it, as in Fn::Join: [",", `+spelling(ref)+`], or pick one item.`,
			"%s is a list, but a string is needed here", subject(ref))
	default:
		s.fail(diag.WrongDestination, ref.Name, value, `Name a value inside it, or join several, as in Fn::Join: [",", [...]].`,
			"%s is an object, but a string is needed here", subject(ref))
	}
	return value
}

func (s *substitution) eachAsText(list *Node, ref Reference) *Node {
	items := make([]*Node, len(list.Items))
	for i, item := range list.Items {
		if !item.IsScalar() {
			s.fail(diag.WrongDestination, ref.Name, list, "Name a value inside its items.", "%s holds %s, but only strings can go here", subject(ref), kindName(item))
			return withItems(list)
		}
		items[i] = s.asText(item, ref)
	}
	return withItems(list, items...)
}

func (s *substitution) commaList(list *Node, ref Reference) *Node {
	if slices.ContainsFunc(list.Items, func(item *Node) bool { return strings.Contains(item.Text, ",") }) {
		s.fail(diag.UnsafeValue, ref.Name, list, "Join it with another delimiter, and split it in the nested stack.",
			"an item of %s holds a comma, so the nested stack would read it as two", subject(ref))
	}
	// The nested stack sees the items one by one, and may put each anywhere.
	parts := make([]string, len(list.Items))
	for i, item := range list.Items {
		parts[i] = item.Text
		if s.couldFormMarker(item, true) {
			s.refuseMarker(ref.Name, list)
		}
	}
	return &Node{Kind: tree.String, Text: strings.Join(parts, ","), Data: true, Origin: list.Origin}
}

func subject(ref Reference) string {
	switch {
	case ref.Name == "":
		return "the looked-up value"
	case ref.Attribute == "":
		return "its value"
	}
	return ref.String()
}

func spelling(ref Reference) string {
	switch {
	case ref.Name == "":
		return "..."
	case ref.Attribute == "":
		return "!Ref " + ref.Name
	}
	return "!GetAtt " + ref.String()
}
