package intrinsics

import (
	"cmp"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

const (
	transformKey = "Fn::Transform"
	includeName  = "AWS::Include"
)

// Unexpanded reports that a map holds an Fn::Transform, so that a key which it lacks may yet
// be supplied. CloudFormation runs those before any top-level macro, so a macro never meets one.
// It returns nil for any other node.
func Unexpanded(n *Node) *Problem {
	calls := transforms(n)
	if len(calls) == 0 {
		return nil
	}
	call := calls[max(slices.IndexFunc(calls, isMacro), 0)]
	p := newProblem(diag.UnexpandedTransform, "", call.Origin, "", "")
	if isMacro(call) {
		p.Cause = "this depends on what the macro " + diag.Clip(cmp.Or(call.Get("Name").Scalar(), "in Fn::Transform"), 80) + " makes, and only CloudFormation can run it"
		p.Fix = "Write the value out, or deploy through the DataLookup macro."
	} else {
		p.Cause = "this depends on the AWS::Include of " + diag.Clip(cmp.Or(call.Get("Parameters").Get("Location").Scalar(), "a computed location"), 200) + ", which was not read"
		p.Fix = "Include a local file, or use a command that calls AWS."
	}
	return &p
}

// transforms returns the entries of a map's Fn::Transform, which may be one or a list.
func transforms(n *Node) []*Node {
	switch value := n.Get(transformKey); {
	case value == nil || n.Data:
		return nil
	case len(value.Elements()) > 0:
		return value.Items
	default:
		return []*Node{value}
	}
}

func isMacro(call *Node) bool { return call.Get("Name").Scalar() != includeName }

// entry returns the value of a map's key, or nil. It reports false, with a problem, if an Fn::Transform
// leaves that open: an include can add a key, and another macro can also change those beside it.
func (e *evaluation) entry(n *Node, key string, at *Node) (*Node, bool) {
	value := n.Get(key)
	if value == nil && e.in.Deployment != nil {
		wanted := tree.NewString(key)
		if i := slices.IndexFunc(n.Entries(), func(f tree.Field) bool { return e.in.Deployment.Same(tree.NewString(f.Key), wanted) }); i >= 0 {
			value = n.Fields[i].Value
		}
	}
	if value != nil && !slices.ContainsFunc(transforms(n), isMacro) {
		return value, true
	}
	return nil, !e.unexpanded(n, at)
}

// unexpanded reports whether n holds an Fn::Transform, and if so notes the problem at the place that needs n.
func (e *evaluation) unexpanded(n, at *Node) bool {
	p := Unexpanded(n)
	if p != nil {
		p.Line = int(at.Origin.Line)
		e.problems = append(e.problems, *p)
	}
	return p != nil
}

// mapped returns the value that the keys of an Fn::FindInMap lead to. Found counts the keys that exist.
func (e *evaluation) mapped(keys []string, call *Node) (value *Node, found int) {
	value = e.in.Mappings
	for _, key := range keys {
		var known bool
		if value, known = e.entry(value, key, call); !known {
			return unfinished(call, transformKey), found
		} else if value == nil {
			return nil, found
		}
		found++
	}
	if value.Any(func(part *Node) bool { return part.Is(tree.Map) && e.unexpanded(part, call) }) {
		return unfinished(call, transformKey), found
	}
	if len(keys) == 3 && !e.in.grow(value.Size(), call) {
		return unknown(call), found
	}
	return value, found
}
