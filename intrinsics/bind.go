package intrinsics

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// binding is one item of a loop, standing for the loop's identifier.
type binding struct {
	identifier string
	item       *Node
	// computed has the names that references with computed names came to.
	computed []string
}

// bind replaces a loop's identifier in the keys, Refs and Fn::Sub texts of its body.
func (in *Interpreter) bind(body *Node, identifier string, item *Node, path []string) (Outcome, []string) {
	b := &binding{identifier: identifier, item: item}
	s := in.substitution(b, Site{Path: path})
	s.binding = b
	s.Node = s.object(body, place{})
	return s.Outcome, b.computed
}

// Resolve answers for the identifier, which parseSub spells "&X" where it was written &{X}.
func (b *binding) Resolve(ref Reference) Answer {
	text := b.item.Text
	switch ref {
	case Reference{Name: b.identifier}:
	case Reference{Name: "&" + b.identifier}:
		text = alphanumeric(text)
	default:
		return Answer{}
	}
	return Answer{State: Known, Value: &Node{Kind: tree.String, Text: text, Data: b.item.Data}}
}

func plainIdentifier(variable string) string { return strings.TrimPrefix(variable, "&") }

// identifiers returns those of all the loops around the current node.
func (s *substitution) identifiers() []string {
	if s.binding == nil {
		return s.site.Loops
	}
	return append(slices.Clip(s.site.Loops), s.binding.identifier)
}

func (s *substitution) bindKey(f tree.Field) string {
	b := s.binding
	if !namesIdentifier(f.Key, b.identifier) || slices.Contains(s.site.Loops, b.identifier) {
		return f.Key
	}
	at := &Node{Origin: f.Origin}
	if !s.in.grow(strings.Count(f.Key, "{")*len(b.item.Text), at) {
		return f.Key
	}
	key := strings.NewReplacer("${"+b.identifier+"}", b.item.Text, "&{"+b.identifier+"}", alphanumeric(b.item.Text)).Replace(f.Key)
	// A brace in a key could begin a dynamic reference, or name the identifier of an inner loop.
	braced := strings.Contains(f.Key, "${"+b.identifier+"}") && strings.Contains(b.item.Text, "{")
	if b.item.Data && (isFunctionKey(key) || braced || strings.Count(key, marker) > strings.Count(f.Key, marker)) {
		s.fail(diag.UnsafeValue, "", at, "Give the key a prefix, and write &{"+b.identifier+"} in it.",
			"a looked-up value would turn the key %s into a function or a reference", f.Key)
	}
	return key
}

// noteDependencies counts the computed names of a DependsOn among the computed references.
func (s *substitution) noteDependencies(before, after *Node) {
	if !before.Any(isCall) {
		return
	}
	names, _ := s.in.Evaluate(after, s.context())
	names.Any(func(name *Node) bool {
		s.binding.computed = append(s.binding.computed, name.Scalar())
		return false
	})
}

func alphanumeric(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' {
			return r
		}
		return -1
	}, text)
}
