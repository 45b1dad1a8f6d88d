package intrinsics

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// A loop's key may be Net${Team}, and authors refer to that entry in the same way. This file turns
// such names into the computed ones that AWS::LanguageExtensions documents, before a loop is unrolled:
//
//	!Ref Net&{Team}            Ref: !Sub Net&{Team}
//	DependsOn: Net${Team}      DependsOn: !Sub Net${Team}
//	!Sub "${Net${Team}.Arn}"   !Sub ["${Nested}", {Nested: !GetAtt [!Sub Net${Team}, Arn]}]

var (
	// variable matches ${X} or &{X}.
	variable = regexp.MustCompile(`[$&]\{[^{}]*\}`)
	// nestedVariable matches a variable of Fn::Sub that has others in its name, and captures the name.
	nestedVariable = regexp.MustCompile(`\$\{ *((?:[^${}&! ]*[$&]\{[^{}]*\})+[^${}&! ]*) *\}`)
)

func newCall(at *Node, function string, argument *Node) *Node {
	return &Node{Kind: tree.Map, Origin: at.Origin, Fields: []tree.Field{{Key: function, Value: argument}}}
}

// namer rewrites the names inside one loop.
type namer struct {
	identifiers []string
	problems    []Problem
}

// computeNames returns a loop in which each name that holds a loop's identifier is a computed one.
// Depth is that of the loop's path: 1 for a loop that makes the entries of a section.
func computeNames(loop tree.Field, depth int) (tree.Field, []Problem) {
	var m namer
	loop = m.node(tree.NewMap(loop), depth).Fields[0]
	return loop, m.problems
}

func (m *namer) usesIdentifier(text string) bool {
	return slices.ContainsFunc(m.identifiers, func(identifier string) bool { return namesIdentifier(text, identifier) })
}

// entry rewrites the names that the value of a map's entry is, or lists.
func (m *namer) entry(f tree.Field, depth int) *Node {
	switch {
	case f.Key == "Ref", f.Key == "Fn::GetAtt", f.Key == "Fn::FindInMap", depth == 2 && (f.Key == "DependsOn" || f.Key == "Condition"):
		return m.name(f.Value)
	case f.Key == "Fn::If" && len(f.Value.Elements()) == 3:
		return withItems(f.Value, m.name(f.Value.Items[0]), f.Value.Items[1], f.Value.Items[2])
	case f.Key == "Fn::And", f.Key == "Fn::Or", f.Key == "Fn::Not":
		return f.Value.Map(func(operand *Node) *Node {
			if condition := operand.Get("Condition"); f.Value.Is(tree.List) && condition != nil && m.usesIdentifier(condition.Scalar()) {
				return operand.With("Condition", m.name(condition))
			}
			return operand
		})
	case f.Key == "Fn::Sub":
		return m.sub(f.Value)
	}
	return f.Value
}

func (m *namer) node(n *Node, depth int) *Node {
	if n.Data || n.IsScalar() {
		return n
	}
	around := m.identifiers
	defer func() { m.identifiers = around }()
	return Map(n, around, func(p Part) *Node {
		if m.identifiers = p.Loops; p.Role == LoopBody {
			return m.node(p.Value, depth)
		}
		if p.Value = m.node(p.Value, depth+1); p.Role == MapEntry {
			return m.entry(p.Field, depth)
		}
		return p.Value
	})
}

// name rewrites a name, or a list of them.
func (m *namer) name(n *Node) *Node {
	if n.Is(tree.String) && !n.Data && m.usesIdentifier(n.Text) {
		return newCall(n, "Fn::Sub", inPlaceOf(&Node{Origin: tree.Origin{Line: n.Origin.Line}}, n))
	}
	if n.Is(tree.List) {
		return n.Map(m.name)
	}
	return n
}

// sub moves each nested variable of an Fn::Sub into its variable map.
func (m *namer) sub(argument *Node) *Node {
	template, own, ok := subArguments(argument)
	if !ok || !template.Is(tree.String) || template.Data || template.Mix != nil {
		return argument
	}
	variables, taken := own, namesInUse(parseSub(template.Text, nil), own.Entries(), nil)
	text := nestedVariable.ReplaceAllStringFunc(template.Text, func(written string) string {
		name := nestedVariable.FindStringSubmatch(written)[1]
		if !m.usesIdentifier(name) {
			return written
		}
		if pattern := namePattern(name); slices.ContainsFunc(own.Entries(), func(f tree.Field) bool { return pattern.MatchString(f.Key) }) {
			m.problems = append(m.problems, newProblem(diag.InvalidLoop, "", template.Origin,
				diag.Clip(written, 100)+" could name an entry of the variable map of Fn::Sub", "Rename that entry, or choose the value with Fn::FindInMap."))
		}
		alias := freshName("Nested", taken)
		variables = variables.With(alias, m.reference(name, template))
		return "${" + alias + "}"
	})
	if variables == own {
		return argument
	}
	return &Node{Kind: tree.List, Origin: tree.Origin{Line: argument.Origin.Line}, Items: []*Node{inPlaceOf(template, tree.NewString(text)), variables}}
}

// reference returns the Ref or Fn::GetAtt that a variable of Fn::Sub stands for.
func (m *namer) reference(text string, template *Node) *Node {
	at := &Node{Origin: tree.Origin{Line: template.Origin.Line}}
	part := func(text string) *Node { return m.name(inPlaceOf(at, tree.NewString(text))) }
	// A dot inside an inner variable does not end the name.
	dot := strings.IndexByte(variable.ReplaceAllStringFunc(text, func(inner string) string { return strings.Repeat("x", len(inner)) }), '.')
	if dot < 0 {
		return newCall(at, "Ref", part(text))
	}
	return newCall(at, "Fn::GetAtt", tree.NewList(part(text[:dot]), part(text[dot+1:])))
}

// namePattern matches every name that a text with variables could come to.
func namePattern(text string) *regexp.Regexp {
	parts := variable.Split(text, -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(strings.ToValidUTF8(part, ""))
	}
	return regexp.MustCompile("^" + strings.Join(parts, ".*") + "$")
}

// misusesItem reports whether a loop, or one in it, has itemMisuses.
func (x *expander) misusesItem(loop tree.Field) bool {
	return tree.NewMap(loop).Any(func(n *Node) bool {
		return slices.ContainsFunc(n.Fields, func(f tree.Field) bool {
			_, body := Loop(f)
			return body != nil && len(x.itemMisuses(f)) > 0
		})
	})
}

// itemMisuses returns the uses of a loop's identifier that take it for the name of a resource.
// Unrolling would leave them behind, naming nothing.
func (x *expander) itemMisuses(loop tree.Field) (problems []Problem) {
	identifier, body := Loop(loop)
	if x.how.Declared == nil || x.how.Declared(identifier) {
		return nil
	}
	fail := func(at tree.Origin, fix, cause string) {
		problems = append(problems, newProblem(diag.InvalidLoop, "", at, cause, fix))
	}
	x.in.References(body, []string{identifier}, func(ref Reference, at tree.Origin) {
		if ref.Name != identifier {
			return
		}
		attribute := diag.Clip(ref.Attribute, 80)
		if ref.Vague {
			attribute = "Attribute"
		}
		fix := "If the items name resources, write Fn::GetAtt: [!Ref " + identifier + ", " + attribute + "]."
		if list := loop.Value.Items[1].Get("Ref").Scalar(); list != "" && x.how.Scope.Resolve(Reference{Name: list}).State != NotMine {
			fix = "Write Fn::GetAtt: [" + list + `, !Sub "${` + identifier + "}." + attribute + `"].`
		}
		fail(at, fix, identifier+" is the loop's item, which is text and has no attributes")
	})
	body.Any(func(n *Node) bool {
		targets := n.Get("DependsOn")
		if n.Get("Type") != nil && slices.ContainsFunc(append([]*Node{targets}, targets.Elements()...), func(target *Node) bool { return target.Scalar() == identifier }) {
			fail(targets.Origin, "Write !Ref "+identifier+".", "DependsOn names the loop's identifier "+identifier+", not its item")
		}
		return false
	})
	return problems
}
