package intrinsics

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// This file follows the marker through an expression. guard.go has a worked example.

// progress says how much of the marker the text so far could end in: bit n stands for its first n bytes.
// The index says who supplied those bytes, as a combination of lookedUp and guessed. Zero is the author alone.
type progress [4]uint16

const (
	// lookedUp progress includes looked-up text.
	lookedUp = 1 << iota
	// guessed progress began in text that is not known.
	guessed
)

// guessedLengths has the starts of the marker that unknown text is assumed to end in. It leaves out
// "{{resolve", which would forbid looked-up text that starts with a colon after any unknown text.
const guessedLengths = 1<<(len(marker)-1) - 2

func (p progress) or(other progress) progress {
	for i := range p {
		p[i] |= other[i]
	}
	return p
}

// markerStarts returns a bit for each length of the marker that text ends in.
func markerStarts(text string) (lengths uint16) {
	for length := 1; length < len(marker); length++ {
		if strings.HasSuffix(text, marker[:length]) {
			lengths |= 1 << length
		}
	}
	return lengths
}

type scanned struct {
	node *Node
	from progress
}

// scanner follows the marker through every string that an expression could come to.
type scanner struct {
	s      *substitution
	seen   map[scanned]progress
	formed bool
}

// piece moves past known text. A marker wholly inside one piece is the author's, since mayWrite has refused any other.
func (g *scanner) piece(from progress, text string, data bool) (to progress) {
	if text == "" {
		return from
	}
	origin := 0
	if data {
		origin = lookedUp
	}
	for source, lengths := range from {
		for length := 1; lengths>>length != 0; length++ {
			switch rest := marker[length:]; {
			case lengths&(1<<length) == 0:
			case strings.HasPrefix(text, rest):
				g.formed = g.formed || (source|origin)&lookedUp != 0
			case strings.HasPrefix(rest, text):
				to[source|origin] |= 1 << (length + len(text))
			}
		}
	}
	to[origin] |= markerStarts(text)
	return to
}

func (g *scanner) pieces(at progress, pieces []tree.Piece) progress {
	for _, piece := range pieces {
		at = g.piece(at, piece.Text, piece.Data)
	}
	return at
}

// unknownText moves past text that is not known: it may be empty, finish a marker, or begin one.
func (g *scanner) unknownText(from progress) progress {
	g.formed = g.formed || from[lookedUp] != 0
	from[guessed] |= guessedLengths
	return from
}

func (g *scanner) scan(n *Node, from progress) progress {
	if n.IsScalar() {
		return g.pieces(from, n.Pieces())
	}
	to, ok := g.seen[scanned{n, from}]
	if !ok {
		to = g.call(n, from)
		g.seen[scanned{n, from}] = to
	}
	return to
}

func (g *scanner) call(n *Node, from progress) progress {
	name, argument := Call(n)
	parts := argument.Elements()
	switch {
	case name == "Ref":
		return g.reference(Reference{Name: argument.Scalar()}, from)
	case name == "Fn::Sub":
		return g.sub(argument, from)
	case name == "Fn::If" && len(parts) == 3:
		return g.scan(parts[1], from).or(g.scan(parts[2], from))
	case name == "Fn::Join" && len(parts) == 2:
		return g.join(parts[0], parts[1], from)
	case name == "Fn::Select" && len(parts) == 2 && parts[1].Is(tree.List):
		var to progress
		for _, item := range parts[1].Items {
			to = to.or(g.scan(item, from))
		}
		return to
	case name == "Fn::Base64", name == "Fn::ToJsonString":
		return g.unknownText(from)
	}
	return g.inAnyOrder(n, nil, g.unknownText(from))
}

// reference moves past a reference that stays in the template. That is unknown text, since a
// parameter may change, but its value today is tried too.
func (g *scanner) reference(ref Reference, from progress) progress {
	to := g.unknownText(from)
	if g.s.in.Given == nil {
		return to
	}
	if answer := hideIdentifiers(g.s.in.Given, g.s.site.Loops).Resolve(ref); answer.State == Known && answer.Value.IsScalar() {
		to = to.or(g.pieces(from, answer.Value.Pieces()))
	}
	return to
}

func (g *scanner) sub(argument *Node, at progress) progress {
	template, variables, ok := subArguments(argument)
	if !ok || !template.IsScalar() {
		return g.inAnyOrder(argument, nil, g.unknownText(at))
	}
	values, written := byKey(variables), cutter{rest: template.Pieces()}
	for _, part := range parseSub(template.Text, g.s.site.Loops) {
		switch raw, value := written.take(len(part.raw)), values[part.variable]; {
		case part.variable == "":
			unescape(raw)
			at = g.pieces(at, raw)
		case value != nil:
			at = g.scan(value, at)
		default:
			at = g.reference(parseReference(part.variable), at)
		}
	}
	return at
}

func (g *scanner) join(delimiter, list *Node, from progress) progress {
	if name, argument := Call(list); name == "Fn::If" && len(argument.Elements()) == 3 {
		return g.join(delimiter, argument.Items[1], from).or(g.join(delimiter, argument.Items[2], from))
	}
	if !list.Is(tree.List) {
		return g.inAnyOrder(tree.NewList(delimiter, list), nil, g.unknownText(from))
	}
	// An item that is a call may come to AWS::NoValue, which takes its delimiter with it.
	var after progress
	started, mayBeFirst := false, true
	for _, item := range list.Items {
		var before progress
		if started {
			before = g.scan(delimiter, after)
		}
		if mayBeFirst {
			before = before.or(from)
		}
		if !isCall(item) {
			after, mayBeFirst = progress{}, false
		}
		after, started = after.or(g.scan(item, before)), true
	}
	if mayBeFirst {
		return after.or(from)
	}
	return after
}

// inAnyOrder moves past an expression whose texts may come out in any order, and cut at any of the separators.
func (g *scanner) inAnyOrder(n *Node, separators []string, at progress) progress {
	if name, argument := Call(n); name == "Fn::Split" && len(argument.Elements()) == 2 {
		// A separator may be spread over two texts, so each of its characters is taken for a cut.
		separators = append(slices.Clip(separators), g.separator(argument.Items[0], argument.Items[1]))
	}
	for _, piece := range n.Pieces() {
		if !piece.Data {
			continue
		}
		at = at.or(g.unknownText(g.piece(at, piece.Text, true)))
		cuts := strings.Join(separators, "")
		for fragment := range strings.FieldsFuncSeq(piece.Text, func(r rune) bool { return strings.ContainsRune(cuts, r) }) {
			at = at.or(g.unknownText(g.piece(at, fragment, true)))
		}
	}
	for _, item := range n.Items {
		at = g.inAnyOrder(item, separators, at)
	}
	for _, f := range n.Fields {
		at = g.inAnyOrder(f.Value, separators, at)
	}
	return at
}

// separator returns the characters at which an Fn::Split cuts its source today. A separator that
// is not known could take out anything, so then the source must not have the letters of the marker.
func (g *scanner) separator(written, source *Node) (cuts string) {
	given := Scope(ScopeFunc(knowsNothing))
	if g.s.in.Given != nil {
		given = hideIdentifiers(g.s.in.Given, g.s.site.Loops)
	}
	for _, choice := range results(written) {
		value, _ := g.s.in.Evaluate(choice, given)
		cuts += value.Scalar()
		g.formed = g.formed || !value.IsScalar() && holdsMarkerLetters(source)
	}
	return cuts
}

// holdsMarkerLetters reports whether the looked-up text in n has the letters of the marker in order, whatever stands between them.
func holdsMarkerLetters(n *Node) bool {
	found := 0
	return n.Any(func(part *Node) bool {
		for _, piece := range part.Pieces() {
			for i := 0; piece.Data && i < len(piece.Text) && found < len(marker); i++ {
				if piece.Text[i] == marker[found] {
					found++
				}
			}
		}
		return found == len(marker)
	})
}
