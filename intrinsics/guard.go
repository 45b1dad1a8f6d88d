package intrinsics

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// CloudFormation resolves a dynamic reference after it has joined strings, and has
// no escape for one. So whoever can write a tag could make a deployment read a
// secret, unless looked-up text is kept from supplying any part of this marker.
const marker = "{{resolve:"

const refusalFix = "Change the value in AWS, or use another attribute."

// Refusal says why a looked-up value may go nowhere in a template, or returns "".
func Refusal(value *Node) string {
	reason := ""
	value.Any(func(n *Node) bool {
		if strings.Contains(n.Text, marker) {
			reason = "holds a dynamic reference, which CloudFormation would resolve"
		}
		for _, f := range n.Fields {
			if isFunctionKey(f.Key) {
				reason = "has a Ref or Fn:: key, which CloudFormation would evaluate"
			} else if strings.Contains(f.Key, marker) {
				reason = "holds a dynamic reference, which CloudFormation would resolve"
			}
		}
		return reason != ""
	})
	return reason
}

// admit reports whether a value may be written at all.
func (s *substitution) admit(value *Node, ref Reference, at *Node) bool {
	reason := Refusal(value)
	for _, identifier := range s.site.Loops {
		// While a loop is being expanded, the loops inside it replace their identifiers in keys and Fn::Sub only.
		if s.binding == nil && namesIdentifier(string(value.JSON()), identifier) {
			reason = "holds a variable of the loop around it"
		}
	}
	if reason == "" || s.binding != nil && !value.Data {
		return true
	}
	s.fail(diag.UnsafeValue, ref.Name, at, refusalFix, "%s %s", subject(ref), reason)
	return false
}

func namesIdentifier(text, identifier string) bool {
	return strings.Contains(text, "${"+identifier+"}") || strings.Contains(text, "&{"+identifier+"}")
}

// allInert reports whether no value can supply a part of the marker, whatever stands beside it.
func allInert(values map[string]*Node) bool {
	for _, value := range values {
		if openings(value.Text) != 0 || strings.Contains(marker, value.Text) {
			return false
		}
		for length := 1; length < len(marker); length++ {
			if strings.HasPrefix(value.Text, marker[length:]) {
				return false
			}
		}
	}
	return true
}

// guard refuses an expression in which looked-up text could help to form the marker.
func (s *substitution) guard(n *Node, leaves bool, uses int) {
	if s.couldForm(n, leaves) {
		s.refuseNeighbours(s.nameSince(uses), n)
	}
}

func (s *substitution) refuseNeighbours(name string, at *Node) {
	s.fail(diag.UnsafeValue, name, at, refusalFix, "a looked-up value could form a dynamic reference with the text around it")
}

// couldForm scans n. If it leaves the template, anything may stand on either side of it.
func (s *substitution) couldForm(n *Node, leaves bool) bool {
	g := scanner{s: s, seen: map[scanned]progress{}}
	if leaves {
		g.opaque(g.scan(n, g.opaque(progress{})))
	} else {
		g.scan(n, progress{})
	}
	return g.formed
}

// progress has a bit for each length of the marker that the text so far may end in, by who supplied it.
type progress [4]uint16

const (
	// tainted progress includes looked-up text.
	tainted = 1 << iota
	// supposed progress began in text that is not known.
	supposed
)

// supposedLengths leaves out "{{resolve", or no looked-up text could start with a colon after an unknown one.
const supposedLengths = 1<<(len(marker)-1) - 2

func (p progress) or(other progress) progress {
	for i := range p {
		p[i] |= other[i]
	}
	return p
}

// openings returns a bit for each length of the marker that text ends in.
func openings(text string) (lengths uint16) {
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

// piece moves past known text. A marker wholly inside one piece is the author's: admit refused any other.
func (g *scanner) piece(from progress, text string, data bool) (to progress) {
	if text == "" {
		return from
	}
	taint := 0
	if data {
		taint = tainted
	}
	for source, lengths := range from {
		for length := 1; lengths>>length != 0; length++ {
			switch rest := marker[length:]; {
			case lengths&(1<<length) == 0:
			case strings.HasPrefix(text, rest):
				g.formed = g.formed || (source|taint)&tainted != 0
			case strings.HasPrefix(rest, text):
				to[source|taint] |= 1 << (length + len(text))
			}
		}
	}
	to[taint] |= openings(text)
	return to
}

func (g *scanner) pieces(at progress, pieces []tree.Piece) progress {
	for _, piece := range pieces {
		at = g.piece(at, piece.Text, piece.Data)
	}
	return at
}

// opaque moves past text that is not known: it may be empty, finish a marker, or begin one.
func (g *scanner) opaque(from progress) progress {
	g.formed = g.formed || from[tainted] != 0
	from[supposed] |= supposedLengths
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
		return g.opaque(from)
	}
	return g.scattered(n, nil, g.opaque(from))
}

// reference is opaque, since a parameter may change; but today's value is tried too.
func (g *scanner) reference(ref Reference, from progress) progress {
	to := g.opaque(from)
	if g.s.in.Given == nil {
		return to
	}
	if answer := shadow(g.s.in.Given, g.s.site.Loops).Resolve(ref); answer.State == Known && answer.Value.IsScalar() {
		to = to.or(g.pieces(from, answer.Value.Pieces()))
	}
	return to
}

func (g *scanner) sub(argument *Node, at progress) progress {
	template, variables, ok := subArguments(argument)
	if !ok || !template.IsScalar() {
		return g.scattered(argument, nil, g.opaque(at))
	}
	values, written := byKey(variables), cutter{rest: template.Pieces()}
	for _, part := range parseSub(template.Text, g.s.site.Loops) {
		switch raw, value := written.take(len(part.raw)), values[part.variable]; {
		case part.variable == "":
			at = g.pieces(at, unescaped(raw))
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
		return g.scattered(tree.NewList(delimiter, list), nil, g.opaque(from))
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

// scattered moves past an expression whose texts may come out in any order, and cut at any of the separators.
func (g *scanner) scattered(n *Node, separators []string, at progress) progress {
	if name, argument := Call(n); name == "Fn::Split" && len(argument.Elements()) == 2 {
		// Any one character stands for its separator, which may straddle two texts.
		separators = append(slices.Clip(separators), argument.Items[0].Scalar())
	}
	for _, piece := range n.Pieces() {
		if !piece.Data {
			continue
		}
		at = at.or(g.opaque(g.piece(at, piece.Text, true)))
		cuts := strings.Join(separators, "")
		for fragment := range strings.FieldsFuncSeq(piece.Text, func(r rune) bool { return strings.ContainsRune(cuts, r) }) {
			at = at.or(g.opaque(g.piece(at, fragment, true)))
		}
	}
	for _, item := range n.Items {
		at = g.scattered(item, separators, at)
	}
	for _, f := range n.Fields {
		at = g.scattered(f.Value, separators, at)
	}
	return at
}
