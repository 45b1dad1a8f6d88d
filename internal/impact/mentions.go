package impact

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// anyName is how a name is spelt of which nothing is known.
const anyName = "${any}"

// mention is a place that names something: a parameter, a resource, a lookup or a condition.
type mention struct {
	intrinsics.Use
	// entry is the resource or the lookup that it lies in, if any.
	entry *tree.Node
	// optional is set where a condition decides whether the place has a value at all.
	optional bool
}

// entryMention stands for an entry of Resources as a whole.
func entryMention(f tree.Field) mention {
	return mention{Use: intrinsics.Use{Path: []string{"Resources", f.Key}, Origin: f.Origin}, entry: f.Value}
}

// mentions is an index of them by what they name. They are judged only when they are asked for.
type mentions struct {
	byName map[string][]*mention
	// computed has the names that are only known in part, as Queue${Team} in a loop is.
	computed []computedName
}

type computedName struct {
	spelling string
	pattern  *regexp.Regexp
}

func (m *mentions) add(found mention) {
	if m.byName == nil {
		m.byName = map[string][]*mention{}
	}
	earlier := m.byName[found.Name]
	if earlier == nil && isComputedName(found.Name) {
		m.computed = append(m.computed, computedName{found.Name, cfn.NamePattern(found.Name)})
	}
	m.byName[found.Name] = append(earlier, &found)
}

func isComputedName(name string) bool { return strings.Contains(name, "{") }

// of returns the places that name it or may. The name too may be one in a loop.
func (m *mentions) of(name string) (found []*mention) {
	if isComputedName(name) {
		pattern := cfn.NamePattern(name)
		for written, mentions := range m.byName {
			if !isComputedName(written) && pattern.MatchString(written) {
				found = append(found, mentions...)
			}
		}
		slices.SortFunc(found, func(a, b *mention) int { return slices.Compare(a.Path, b.Path) })
	} else {
		found = slices.Clip(m.byName[name])
	}
	for _, computed := range m.computed {
		if couldBeEqual(name, computed) {
			found = append(found, m.byName[computed.spelling]...)
		}
	}
	return found
}

// couldBeEqual reports whether a name could come to the same as one that has a loop's identifier in it.
func couldBeEqual(name string, other computedName) bool {
	if !isComputedName(name) {
		return other.pattern.MatchString(name)
	}
	computed := other.spelling
	start := func(s string) string { return s[:max(strings.Index(s, "{")-1, 0)] }
	end := func(s string) string { return s[strings.LastIndex(s, "}")+1:] }
	return (strings.HasPrefix(start(name), start(computed)) || strings.HasPrefix(start(computed), start(name))) &&
		(strings.HasSuffix(end(name), end(computed)) || strings.HasSuffix(end(computed), end(name)))
}

// index has every mention in a template. It evaluates nothing, so it holds for any parameters.
type index struct {
	values, conditions mentions
}

func (a *Analysis) index() *index {
	if a.mentioned == nil {
		a.mentioned = a.indexOf(a.subject.Expanded)
		if a.subject.Written != a.subject.Expanded {
			// A loop that a condition has emptied today would make resources if it came out the other way.
			a.mentioned.conditions = a.indexOf(a.subject.Written).conditions
		}
	}
	return a.mentioned
}

func (a *Analysis) indexOf(template *tree.Node) *index {
	x := indexer{Analysis: a, unknowing: a.interpret(intrinsics.ScopeFunc(nothingKnown))}
	for _, f := range template.Entries() {
		if cfn.TakesReferences(f.Key) {
			x.section(f.Key, f.Value, nil)
		}
	}
	return &x.found
}

type indexer struct {
	*Analysis
	unknowing *intrinsics.Interpreter
	found     index
	// entry is the resource, lookup or output that is being read.
	entry *tree.Node
}

func (x *indexer) section(name string, entries *tree.Node, loops []string) {
	// The spare room saves an allocation at each step further in.
	room := make([]string, 0, 16)
	intrinsics.Walk(entries, loops, func(p intrinsics.Part) {
		switch path := append(room, name, p.Key); p.Role {
		case intrinsics.LoopList:
			x.entry = nil
			x.inside(p.Value, path, loops, false)
		case intrinsics.LoopBody:
			x.section(name, p.Value, p.Loops)
		case intrinsics.MapEntry:
			x.entry = p.Value
			if condition := p.Value.Get("Condition"); condition != nil && name != "Metadata" {
				x.condition(condition, path, false)
			}
			x.node(p.Value, path, loops)
		}
	})
}

func (x *indexer) node(n *tree.Node, path, loops []string) {
	switch function, argument := intrinsics.Call(n); {
	case function == "Fn::If" && len(argument.Elements()) == 3:
		x.condition(argument.Items[0], path, n.Any(isNoValue))
		x.node(argument.Items[0], path, loops)
		x.node(argument.Items[1], path, loops)
		x.node(argument.Items[2], path, loops)
	case function != "":
		x.inside(n, path, loops, function == "Ref" || function == "Fn::GetAtt")
	case !n.IsScalar():
		intrinsics.Walk(n, loops, func(p intrinsics.Part) {
			switch p.Role {
			case intrinsics.MapEntry:
				if strings.Contains(p.Key, "${") {
					// Another key changes the map that holds it.
					x.inside(tree.NewMap(tree.Field{Key: p.Key, Value: tree.NewString(""), Origin: p.Origin}), path, loops, false)
				}
				if !p.Value.IsScalar() {
					x.node(p.Value, append(path, p.Key), loops)
				}
			case intrinsics.ListItem:
				x.node(p.Value, append(path, strconv.Itoa(p.Index)), loops)
			case intrinsics.LoopList:
				x.inside(p.Value, path, loops, false)
			case intrinsics.LoopBody:
				x.node(p.Value, path, p.Loops)
			}
		})
	}
}

// inside adds all that a function mentions, at the path of the function.
func (x *indexer) inside(call *tree.Node, path, loops []string, whole bool) {
	path, seen := slices.Clone(path), map[intrinsics.Reference]bool{}
	add := func(ref intrinsics.Reference, at tree.Origin) {
		// No answer changes a pseudo parameter.
		if !strings.HasPrefix(ref.Name, "AWS::") && !seen[ref] {
			seen[ref] = true
			x.found.values.add(mention{Use: intrinsics.Use{Reference: ref, Path: path, Whole: whole, Origin: at}, entry: x.entry})
		}
	}
	readsStore := call.Any(func(n *tree.Node) bool { return strings.Contains(n.Text, "resolve:ssm:") })
	x.unknowing.References(call, loops, func(ref intrinsics.Reference, at tree.Origin) {
		if readsStore && ref.Attribute == "" && x.names.Resources[ref.Name].Get("Type").Scalar() == "AWS::SSM::Parameter" {
			// A dynamic reference gives the value of the parameter that it names.
			ref.Attribute = "Value"
		}
		if name, part, dotted := strings.Cut(ref.Name, "."); dotted && sam.Referable(x.names.Resources[name].Get("Type").Scalar(), part) != "" {
			ref.Name, ref.Attribute = name, part
		}
		add(ref, at)
	})
	if _, argument := intrinsics.Call(call); argument.IsScalar() {
		return
	}
	call.Any(func(n *tree.Node) bool {
		switch function, argument := intrinsics.Call(n); {
		case function == "Fn::If" && len(argument.Elements()) > 0:
			x.condition(argument.Items[0], path, false)
		case function == "Ref" && argument.Is(tree.Map):
			add(intrinsics.Reference{Name: spelling(argument)}, n.Origin)
		case function == "Fn::GetAtt" && argument.Is(tree.Map):
			name, _, _ := strings.Cut(spelling(argument), ".")
			add(intrinsics.Reference{Name: name, Vague: true}, n.Origin)
		case function == "Fn::GetAtt" && len(argument.Elements()) > 1 && argument.Items[0].Is(tree.Map):
			add(intrinsics.Reference{Name: spelling(argument.Items[0]), Attribute: argument.Items[1].Scalar(), Vague: !argument.Items[1].IsScalar()}, n.Origin)
		case path[0] == "Conditions" && len(n.Entries()) == 1 && n.Get("Condition") != nil:
			x.condition(n.Get("Condition"), path, false)
		}
		return false
	})
}

func (x *indexer) condition(name *tree.Node, path []string, optional bool) {
	use := intrinsics.Use{Reference: intrinsics.Reference{Name: spelling(name)}, Path: slices.Clone(path), Origin: name.Origin}
	x.found.conditions.add(mention{use, x.entry, optional})
}

func isNoValue(n *tree.Node) bool { return n.Get("Ref").Scalar() == "AWS::NoValue" }

// spelling returns a name as far as it is written out.
func spelling(name *tree.Node) string {
	return cmp.Or(name.Scalar(), name.Get("Fn::Sub").Scalar(), anyName)
}
