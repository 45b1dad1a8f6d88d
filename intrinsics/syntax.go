package intrinsics

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

const (
	loopPrefix = "Fn::ForEach::"
	noValue    = "AWS::NoValue"
)

func isFunctionKey(key string) bool { return key == "Ref" || strings.HasPrefix(key, "Fn::") }

// Call returns the name and the argument of a function call. The name is "" if n is not one.
func Call(n *Node) (name string, argument *Node) {
	if !n.Is(tree.Map) || n.Data || len(n.Fields) != 1 {
		return "", nil
	}
	f := n.Fields[0]
	if !isFunctionKey(f.Key) || IsLoopKey(f.Key) {
		return "", nil
	}
	return f.Key, f.Value
}

func isCall(n *Node) bool {
	name, _ := Call(n)
	return name != ""
}

// Loop returns the identifier and the body of a well-formed Fn::ForEach entry. The body is nil if f is not one.
func Loop(f tree.Field) (identifier string, body *Node) {
	if !IsLoopKey(f.Key) {
		return "", nil
	}
	parts := f.Value.Elements()
	if len(parts) != 3 || !parts[0].IsScalar() || !parts[2].Is(tree.Map) {
		return "", nil
	}
	return parts[0].Text, parts[2]
}

func parseReference(text string) Reference {
	name, attribute, dotted := strings.Cut(text, ".")
	if dotted && attribute == "" {
		// "Vpc." must fail as an attribute, not pass as a Ref.
		attribute = "."
	}
	return Reference{Name: name, Attribute: attribute}
}

func hidden(ref Reference, identifiers []string) bool {
	return ref.Attribute == "" && !ref.Vague && slices.Contains(identifiers, ref.Name)
}

// subPart is a run of text or a variable in the text of an Fn::Sub.
type subPart struct {
	// raw is the part as written.
	raw string
	// variable is the name between the braces, "&X" for &{X}, or "" for text.
	variable string
}

// unescape turns pieces of the text of an Fn::Sub into what comes out.
func unescape(pieces []tree.Piece) {
	for i := range pieces {
		pieces[i].Text = strings.ReplaceAll(pieces[i].Text, "${!", "${")
	}
}

// parseSub splits the text of an Fn::Sub. &{X} is a variable only where X is a loop's identifier.
func parseSub(text string, identifiers []string) []subPart {
	// This function is inlined, so the parts of a usual text stay on the caller's stack.
	return appendParts(make([]subPart, 0, 8), text, identifiers)
}

func appendParts(parts []subPart, text string, identifiers []string) []subPart {
	start, closing := 0, 0
	for i := 0; i+2 < len(text); i++ {
		if text[i+1] != '{' || text[i] != '$' && text[i] != '&' || text[i+2] == '!' {
			continue
		}
		if closing <= i {
			length := strings.IndexByte(text[i:], '}')
			if length < 0 {
				break
			}
			closing = i + length
		}
		name := text[i+2 : closing]
		switch {
		case text[i] == '$':
			name = strings.TrimSpace(name)
		case slices.Contains(identifiers, name):
			name = "&" + name
		default:
			continue
		}
		if name == "" {
			continue
		}
		if start < i {
			parts = append(parts, subPart{raw: text[start:i]})
		}
		parts = append(parts, subPart{raw: text[i : closing+1], variable: name})
		start, i = closing+1, closing
	}
	if start < len(text) {
		parts = append(parts, subPart{raw: text[start:]})
	}
	return parts
}

// subArguments returns the text of an Fn::Sub and its variable map, which may be nil.
func subArguments(argument *Node) (text, variables *Node, ok bool) {
	if !argument.Is(tree.List) {
		return argument, nil, true
	}
	switch items := argument.Items; {
	case len(items) == 1:
		return items[0], nil, true
	case len(items) == 2 && items[1].Is(tree.Map):
		return items[0], items[1], true
	}
	return nil, nil, false
}

func byKey(n *Node) map[string]*Node {
	if n == nil {
		return nil
	}
	index := make(map[string]*Node, len(n.Entries()))
	for _, f := range n.Entries() {
		index[f.Key] = f.Value
	}
	return index
}

// withItems returns the list n if it already has those items, and otherwise a copy that has.
func withItems(n *Node, items ...*Node) *Node {
	if slices.Equal(n.Items, items) {
		return n
	}
	out := *n
	out.Items = items
	return &out
}

func withFields(n *Node, fields []tree.Field) *Node {
	if slices.Equal(n.Fields, fields) {
		return n
	}
	out := *n
	out.Fields = fields
	return &out
}

func withArgument(call, argument *Node) *Node {
	if call.Fields[0].Value == argument {
		return call
	}
	return call.With(call.Fields[0].Key, argument)
}

// inPlaceOf returns value with the origin of what it replaces, which keeps the comments there.
func inPlaceOf(old, value *Node) *Node {
	out := *value
	out.Origin = old.Origin
	return &out
}

func kindName(n *Node) string {
	switch {
	case n == nil:
		return noValue
	case n.Is(tree.List):
		return "a list"
	case n.Is(tree.Map):
		return "an object"
	case n.Is(tree.Null):
		return "null"
	}
	return "a single value"
}
