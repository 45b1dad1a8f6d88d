package intrinsics

import (
	"fmt"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// Expansion says which Fn::ForEach loops to expand.
type Expansion struct {
	// Path leads to the map in which to look for loops.
	Path []string
	// Scope knows names that will be gone from the template. A loop is expanded
	// if it runs over one of them or computes a reference to one. It may be nil.
	Scope Scope
	// Needed picks further loops by their body. It may be nil.
	Needed func(body *Node) bool
	// Within picks maps in which every loop is expanded. It may be nil.
	Within func(n *Node) bool
	// Declared, which may be nil, reports whether a resource has that name. With it, an
	// Fn::GetAtt or a DependsOn that takes a loop's identifier for a resource is a problem.
	Declared func(name string) bool
}

// Expand unrolls some loops in n, and all loops inside those, as
// AWS::LanguageExtensions would. A loop whose collection is Unknown stays.
func (in *Interpreter) Expand(n *Node, how Expansion) Outcome {
	if how.Scope == nil {
		how.Scope = ScopeFunc(func(Reference) Answer { return Answer{} })
	}
	x := expander{in: in, how: how}
	x.Node = n
	if n.Any(HoldsLoop) {
		x.Node = x.node(n, slices.Clone(how.Path), false)
	}
	return x.Outcome
}

type expander struct {
	Outcome
	in  *Interpreter
	how Expansion
	// computed has the names that references came to when identifiers were replaced.
	computed []string
	// conditions are those around the current node.
	conditions []enclosing
}

// enclosing is a condition around a node, and the value that it must have for the node to be evaluated.
type enclosing struct {
	condition *Node
	wants     bool
}

func (x *expander) fail(code Code, origin tree.Origin, fix, format string, args ...any) {
	x.Problems = append(x.Problems, newProblem(code, "", origin, fmt.Sprintf(format, args...), fix))
}

func (x *expander) node(n *Node, path []string, all bool) *Node {
	if n.Data || len(n.Items)+len(n.Fields) == 0 {
		return n
	}
	if function, argument := Call(n); function == "Fn::If" && len(argument.Elements()) == 3 {
		branch := func(i int) *Node {
			defer x.under(argument.Items[0], i == 1)()
			return x.node(argument.Items[i], append(path, function), all)
		}
		return withArgument(n, withItems(argument, argument.Items[0], branch(1), branch(2)))
	}
	if len(path) == 2 && n.Get("Condition") != nil {
		defer x.under(n.Get("Condition"), true)()
	}
	if n.Is(tree.List) {
		return n.Map(func(item *Node) *Node { return x.node(item, path, all) })
	}
	all = all || x.how.Within != nil && x.how.Within(n)
	fields := make([]tree.Field, 0, len(n.Fields))
	for _, f := range n.Fields {
		if _, body := Loop(f); body != nil {
			before := len(x.Problems)
			fields = append(fields, x.loop(f, path, all)...)
			for i := before; i < len(x.Problems); i++ {
				x.Problems[i].Path = append(slices.Clip(path), f.Key)
			}
			continue
		}
		if all && IsLoopKey(f.Key) {
			x.fail(diag.InvalidLoop, f.Origin, "Write it as [identifier, list, {key: value}].", "%s has the wrong arguments", f.Key)
		}
		f.Value = x.node(f.Value, append(path, f.Key), all)
		fields = append(fields, f)
	}
	if HoldsLoop(n) {
		fields = x.distinct(fields)
	}
	return withFields(n, fields)
}

func (x *expander) under(condition *Node, wants bool) (leave func()) {
	x.conditions = append(x.conditions, enclosing{condition, wants})
	return func() { x.conditions = x.conditions[:len(x.conditions)-1] }
}

// unevaluated reports whether CloudFormation would skip all that a loop's body makes here.
func (x *expander) unevaluated(body *Node, path []string) bool {
	fails := func(g enclosing) bool {
		holds, known, _ := x.in.Decide(g.condition, x.in.surroundings(nil))
		return known && holds != g.wants
	}
	return slices.ContainsFunc(x.conditions, fails) || len(path) == 1 && !slices.ContainsFunc(body.Fields, func(f tree.Field) bool {
		if _, inner := Loop(f); inner != nil {
			return !x.unevaluated(inner, path)
		}
		return f.Value.Get("Condition") == nil || !fails(enclosing{f.Value.Get("Condition"), true})
	})
}

const fixRepeatedKey = "Use each loop's identifier in the key, and give the loop items that differ."

// distinct refuses the keys that loops have made twice.
func (x *expander) distinct(fields []tree.Field) []tree.Field {
	seen := make(map[string]bool, len(fields))
	return slices.DeleteFunc(fields, func(f tree.Field) bool {
		repeated := seen[f.Key]
		// Loops that are still to be expanded may share a name for now.
		seen[f.Key] = !IsLoopKey(f.Key)
		if repeated {
			x.fail(diag.InvalidLoop, f.Origin, fixRepeatedKey, "a loop makes the key %s twice", diag.Clip(f.Key, 100))
		}
		return repeated
	})
}

// loop returns the entries that stand for a loop: itself, if it need not or cannot be expanded.
func (x *expander) loop(f tree.Field, path []string, all bool) []tree.Field {
	_, body := Loop(f)
	if all || x.how.Needed != nil && x.how.Needed(body) || x.mustExpand(tree.NewMap(f), nil) {
		return x.unroll(f, path)
	}
	if !body.Any(mayComputeName) && !x.misusesItem(f) {
		return []tree.Field{f}
	}
	// Only expanding it shows what its computed names come to.
	trial := expander{in: x.in, how: x.how, conditions: slices.Clip(x.conditions)}
	fields := trial.unroll(f, path)
	if !slices.ContainsFunc(trial.computed, x.willBeGone) {
		if named, _ := computeNames(f, len(path)); trial.Pending && named != f && x.computesAttribute(named) {
			// As written, its references would be taken for mistakes.
			f = named
		}
		return []tree.Field{f}
	}
	x.merge(trial.Outcome)
	return fields
}

func (x *expander) willBeGone(name string) bool {
	return x.how.Scope.Resolve(Reference{Name: name, Vague: true}).State != NotMine
}

// computesAttribute reports whether a loop reads an attribute that depends on its item, of a name that will be gone.
func (x *expander) computesAttribute(loop tree.Field) (found bool) {
	x.in.References(tree.NewMap(loop), nil, func(ref Reference, _ tree.Origin) { found = found || ref.Vague && x.willBeGone(ref.Name) })
	return found
}

func (x *expander) merge(other Outcome) {
	x.Uses, x.Problems = append(x.Uses, other.Uses...), append(x.Problems, other.Problems...)
	x.Pending = x.Pending || other.Pending
}

// mustExpand reports whether anything in n is a loop over a name that the scope knows.
func (x *expander) mustExpand(n *Node, identifiers []string) (must bool) {
	Walk(n, identifiers, func(p Part) {
		if p.Role != LoopList {
			must = must || x.mustExpand(p.Value, p.Loops)
		} else if !must {
			x.in.References(p.Value, p.Loops, func(ref Reference, _ tree.Origin) { must = x.how.Scope.Resolve(ref).State != NotMine || must })
		}
	})
	return must
}

// ExpandAll unrolls every loop of a section. If the result would not be whole, because a loop
// repeats a key or a limit is passed, it returns the section as it is, and that fault.
func (in *Interpreter) ExpandAll(section *Node, name string) (*Node, *diag.Diagnostic) {
	out := in.Expand(section, Expansion{Path: []string{name}, Needed: func(*Node) bool { return true }})
	fault := in.overrun
	if i := slices.IndexFunc(out.Problems, func(p Problem) bool { return p.Fix == fixRepeatedKey }); fault == nil && i >= 0 {
		fault = &out.Problems[i]
	}
	if fault == nil || !section.Any(HoldsLoop) {
		return out.Node, nil
	}
	return section, &diag.Diagnostic{Code: fault.Code, Subject: name, Line: fault.Line, Cause: fault.Cause, Fix: fault.Fix}
}
