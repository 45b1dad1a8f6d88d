package intrinsics

import (
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
)

// CloudFormation resolves a dynamic reference after it has joined strings, and has
// no escape for one. So whoever can write a tag could make a deployment read a
// secret, unless looked-up text is kept from supplying any part of this marker.
//
// It is not enough to search each value for the marker. Take a tag whose value is "a{{res" in
//
//	!Join ["", [!GetAtt Vpc.Tags.Note, !If [Prod, "olve:ssm:/db}}", "x"]]]
//
// The scanner reads the expression from left to right, and remembers how much of the marker
// the text so far could end in, and who wrote that part:
//
//	after        the text could end in
//	(the start)  nothing
//	"a{{res"     "{{res", which was looked up
//	"olve:..."   this finishes the marker, so the expression is refused
//	"x"          nothing, but one bad branch is enough
//
// With a tag of "db" in !Sub "{{resolve:ssm:/${Vpc.Tags.Note}}}", the author wrote the whole marker,
// and that is allowed. Text that is not known yet, such as a Ref to a resource, could be anything:
// it could finish a marker that looked-up text began, or begin one that looked-up text finishes.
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

// mayWrite reports whether a value may be written at all.
func (s *substitution) mayWrite(value *Node, ref Reference, at *Node) bool {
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

// allHarmless reports whether no value can supply a part of the marker, whatever stands beside it.
func allHarmless(values map[string]*Node) bool {
	for _, value := range values {
		if markerStarts(value.Text) != 0 || strings.Contains(marker, value.Text) {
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
// The problem names the first reference that was replaced since there were that many uses.
func (s *substitution) guard(n *Node, leaves bool, uses int) {
	if s.couldFormMarker(n, leaves) {
		s.refuseMarker(s.nameSince(uses), n)
	}
}

func (s *substitution) refuseMarker(name string, at *Node) {
	s.fail(diag.UnsafeValue, name, at, refusalFix, "a looked-up value could form a dynamic reference with the text around it")
}

// couldFormMarker scans n. If it leaves the template, anything may stand on either side of it.
func (s *substitution) couldFormMarker(n *Node, leaves bool) bool {
	g := scanner{s: s, seen: map[scanned]progress{}}
	if leaves {
		g.unknownText(g.scan(n, g.unknownText(progress{})))
	} else {
		g.scan(n, progress{})
	}
	return g.formed
}
