package intrinsics

import (
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// sub rewrites an Fn::Sub. It first moves every value into the variable map,
// where nothing is misread, and then folds the call or writes back what is safe.
func (s *substitution) sub(n *Node, at place) *Node {
	_, argument := Call(n)
	template, variables, ok := subArguments(argument)
	uses := len(s.Uses)
	if !ok || !template.Is(tree.String) || template.Data {
		return s.computedSub(n, uses)
	}
	own := slices.Clone(variables.Entries())
	for i, f := range own {
		own[i].Value = s.node(f.Value, argumentOf(text))
	}
	parts := parseSub(template.Text, s.identifiers())
	values := map[string]*Node{}
	open := s.subValues(n, parts, byKey(variables), values)
	if len(values) == 0 && slices.Equal(own, variables.Entries()) {
		return n
	}
	if open && variables == nil && !at.inCall && !at.slot.leaves() && allHarmless(values) {
		// The commonest case by far, and nothing in it or around it needs guarding.
		return buildSub(n, parts, nil, values, couldBeMisread)
	}
	mapped := buildSub(n, parts, own, values, func(string, string) bool { return true })
	s.guard(mapped, false, uses)
	if !open {
		if folded := s.fold(mapped, at, uses); folded != mapped {
			return folded
		}
	}
	return buildSub(n, parts, own, values, couldBeMisread)
}

// computedSub handles an Fn::Sub whose text is not a plain string.
func (s *substitution) computedSub(n *Node, uses int) *Node {
	_, argument := Call(n)
	rewritten := s.arguments("", argument)
	template := rewritten
	if items := rewritten.Elements(); len(items) > 0 {
		template = items[0]
	}
	if holdsData(template) {
		s.fail(diag.UnsafeValue, s.nameSince(uses), n, "Write the text yourself, with the value as a variable: !Sub ${Name.Attribute}.",
			"a looked-up value cannot be the text of Fn::Sub, where it could name variables")
	}
	return withArgument(n, rewritten)
}

// subValues fills in the values of the variables that the scope knows, and reports whether any other is left open.
func (s *substitution) subValues(n *Node, parts []subPart, own, values map[string]*Node) (open bool) {
	for _, part := range parts {
		if part.variable == "" || own[part.variable] != nil || values[part.variable] != nil {
			continue
		}
		if value, _ := s.replace(parseReference(part.variable), n, argumentOf(text)); value.IsScalar() {
			values[part.variable] = value
		} else {
			open = true
		}
	}
	return open
}

// buildSub writes each value into the text, or into the variable map if toMap says so of it and the text before it.
func buildSub(n *Node, parts []subPart, own []tree.Field, values map[string]*Node, toMap func(before, value string) bool) *Node {
	var taken map[string]bool
	var aliases map[string]string
	fields := slices.Clone(own)
	_, argument := Call(n)
	template, variables, _ := subArguments(argument)
	var out strings.Builder
	out.Grow(len(template.Text))
	pieces := make([]tree.Piece, 0, len(parts))
	written := cutter{rest: template.Pieces()}
	for _, part := range parts {
		before, value := len(pieces), values[part.variable]
		switch pieces = written.appendTo(pieces, len(part.raw)); {
		case value == nil:
			out.WriteString(part.raw)
		case out.Len() < maxText && !toMap(out.String(), value.Text):
			pieces = append(pieces[:before], value.Pieces()...)
			out.WriteString(value.Text)
		default:
			if taken == nil {
				taken, aliases = namesInUse(parts, own, values), map[string]string{}
			}
			if aliases[part.variable] == "" {
				aliases[part.variable] = freshName("Lookup"+alphanumeric(part.variable), taken)
				fields = append(fields, tree.Field{Key: aliases[part.variable], Value: stringOf(value)})
			}
			pieces = append(pieces[:before], tree.Piece{Text: "${" + aliases[part.variable] + "}"})
			out.WriteString(pieces[before].Text)
		}
	}
	// The text keeps its pieces. It is not Data, since its variables are still the author's.
	template = &Node{Kind: tree.String, Text: out.String(), Origin: template.Origin}
	if slices.ContainsFunc(pieces, func(piece tree.Piece) bool { return piece.Data }) {
		template.Mix = &tree.Mix{Pieces: pieces}
	}
	switch {
	case variables != nil:
		return withArgument(n, withItems(argument, template, withFields(variables, fields)))
	case len(fields) > 0:
		return withArgument(n, tree.NewList(template, tree.NewMap(fields...)))
	}
	return withArgument(n, template)
}

func namesInUse(parts []subPart, own []tree.Field, values map[string]*Node) map[string]bool {
	taken := map[string]bool{}
	for _, part := range parts {
		taken[part.variable] = values[part.variable] == nil
	}
	for _, f := range own {
		taken[f.Key] = true
	}
	return taken
}

// freshName returns a variable name that is not taken, and takes it.
func freshName(base string, taken map[string]bool) string {
	name := base
	for i := 2; taken[name]; i++ {
		name = base + strconv.Itoa(i)
	}
	taken[name] = true
	return name
}

// couldBeMisread reports whether value, written after before, could open or become part of a variable.
func couldBeMisread(before, value string) bool {
	if strings.Contains(value, "${") || strings.Contains(value, "&{") || markerStarts(value) != 0 {
		return true
	}
	endsInSigil := func(text string) bool { return strings.HasSuffix(text, "$") || strings.HasSuffix(text, "&") }
	return endsInSigil(value) ||
		endsInSigil(before) && (value == "" || value[0] == '{') ||
		strings.HasSuffix(before, "&{") || strings.HasSuffix(before, "${!")
}
