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
	switch ref {
	case Reference{Name: b.identifier}:
		return Answer{State: Known, Value: stringOf(b.item)}
	case Reference{Name: "&" + b.identifier}:
		pieces := slices.Clone(b.item.Pieces())
		for i := range pieces {
			pieces[i].Text = alphanumeric(pieces[i].Text)
		}
		return Answer{State: Known, Value: tree.Concatenate(pieces...)}
	}
	return Answer{}
}

func plainIdentifier(variable string) string { return strings.TrimPrefix(variable, "&") }

// identifiers returns those of all the loops around the current node.
func (s *substitution) identifiers() []string {
	if s.binding == nil {
		return s.site.Loops
	}
	return append(slices.Clip(s.site.Loops), s.binding.identifier)
}

func (s *substitution) bindKey(f tree.Field) tree.Field {
	b := s.binding
	if !namesIdentifier(f.Key, b.identifier) || slices.Contains(s.site.Loops, b.identifier) {
		return f
	}
	at := &Node{Origin: f.Origin}
	if !s.in.grow(strings.Count(f.Key, "{")*len(b.item.Text), at) {
		return f
	}
	pieces := b.replaceIn(f)
	key := tree.Concatenate(pieces...).Text
	// A brace in a key could begin a dynamic reference, or name the identifier of an inner loop.
	braced := strings.Contains(f.Key, "${"+b.identifier+"}") && strings.Contains(b.item.Text, "{")
	if b.item.Data && (isFunctionKey(key) || braced || strings.Count(key, marker) > strings.Count(f.Key, marker)) {
		s.fail(diag.UnsafeValue, "", at, "Give the key a prefix, and write &{"+b.identifier+"} in it.",
			"a looked-up value would turn the key %s into a function or a reference", f.Key)
	}
	if mayNest(f.Key) {
		for _, v := range s.in.keyVariables(key, s.site.Loops) {
			b.computed = append(b.computed, v.Name)
		}
	}
	if f.Key = key; f.Mix != nil || b.item.Data {
		f.Mix = &tree.Mix{Pieces: pieces}
	}
	return f
}

// replaceIn returns the pieces of a key, with the item in place of the identifier.
func (b *binding) replaceIn(f tree.Field) (pieces []tree.Piece) {
	written, done := cutter{rest: f.Pieces()}, 0
	for _, at := range variable.FindAllStringIndex(f.Key, -1) {
		sigil, name := f.Key[at[0]:at[0]+1], f.Key[at[0]+2:at[1]-1]
		if name == b.identifier {
			pieces = append(pieces, written.take(at[0]-done)...)
			pieces = append(pieces, b.Resolve(Reference{Name: strings.TrimPrefix(sigil, "$") + name}).Value.Pieces()...)
			written.take(at[1] - at[0])
			done = at[1]
		}
	}
	return append(pieces, written.take(len(f.Key)-done)...)
}

// noteDependencies counts the computed names of a DependsOn among the computed references.
func (s *substitution) noteDependencies(before, after *Node) {
	if !before.Any(isCall) {
		return
	}
	names, _ := s.in.Evaluate(after, s.surroundings())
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
