package transform

import (
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// rewriting is a template with the answers written into it and the lookups taken out.
type rewriting struct {
	template *tree.Node
	uses     []intrinsics.Use
	findings findings
	// pending leads to the first entry that still waits for a value.
	pending []string
}

func rewrite(c *collection, in *intrinsics.Interpreter) rewriting {
	w := rewriter{names: c.names, interpreter: in, scope: c.lookedUp}
	w.uses = append(make([]intrinsics.Use, 0, len(c.uses)+c.referenced), c.uses...)
	out := rewriting{template: w.template(c.expanded), pending: c.pending}
	out.uses = w.uses
	for _, e := range w.entries {
		out.findings.report(c.scope, e.path, e.Problems)
		if e.Pending && out.pending == nil {
			out.pending = e.path
		}
	}
	if len(c.uses) > 0 {
		order := templateOrder(c.expanded)
		slices.SortStableFunc(out.uses, func(a, b intrinsics.Use) int { return order(a.Path, b.Path) })
	}
	return out
}

type rewriter struct {
	names
	interpreter *intrinsics.Interpreter
	scope       intrinsics.ScopeFunc
	uses        []intrinsics.Use
	entries     []entry
}

// entry is what became of one resource, output or condition, or of a whole section of another kind.
type entry struct {
	intrinsics.Outcome
	path []string
}

func (w *rewriter) template(template *tree.Node) *tree.Node {
	return template.MapKeyed(func(f tree.Field) *tree.Node {
		switch {
		case f.Value.Is(tree.Map) && (f.Key == "Resources" || f.Key == "Outputs" || f.Key == "Conditions"):
			return w.section(f.Key, f.Value, nil)
		case cfn.TakesReferences(f.Key):
			return w.substitute(f.Value, intrinsics.Site{Path: []string{f.Key}})
		}
		return f.Value
	})
}

func (w *rewriter) substitute(n *tree.Node, site intrinsics.Site) *tree.Node {
	site.Room = w.uses[len(w.uses):]
	return w.keep(w.interpreter.Substitute(n, w.scope, site), site)
}

func (w *rewriter) keep(out intrinsics.Outcome, site intrinsics.Site) *tree.Node {
	w.uses = append(w.uses, out.Uses...)
	if len(out.Uses)+len(out.Problems) > 0 || out.Pending {
		w.entries = append(w.entries, entry{out, site.Path})
	}
	return out.Node
}

// section rewrites a section's entries, or those of a loop in it.
func (w *rewriter) section(name string, entries *tree.Node, loops []string) *tree.Node {
	return intrinsics.Map(entries, loops, func(p intrinsics.Part) *tree.Node {
		switch site := (intrinsics.Site{Path: []string{name, p.Key}, Loops: loops}); {
		case p.Role == intrinsics.LoopList:
			site.Slot = loopSlot
			return w.substitute(p.Value, site)
		case p.Role == intrinsics.LoopBody:
			if body := w.section(name, p.Value, p.Loops); len(body.Fields) > 0 || len(p.Value.Fields) == 0 {
				return body
			}
			// The loop held nothing but lookups.
		case name == "Conditions":
			return w.condition(p.Field, site)
		case name == "Outputs":
			site.Condition, site.Slot = p.Value.Get("Condition"), outputSlot
			return w.substitute(p.Value, site)
		case !cfn.IsLookup(p.Value):
			return w.resource(p.Value, site)
		}
		return nil
	})
}

func loopSlot(path []string) intrinsics.Slot {
	if len(path) == 2 {
		return intrinsics.Collection
	}
	return intrinsics.Property
}

// condition rewrites a condition. If its other operands settle it, one with no value
// does not matter, and the condition is written as what it comes to.
func (w *rewriter) condition(f tree.Field, site intrinsics.Site) *tree.Node {
	out := w.interpreter.Substitute(f.Value, w.scope, site)
	if len(out.Problems) == 0 || len(site.Loops) > 0 {
		return w.keep(out, site)
	}
	lenient := w.interpreter.Substitute(f.Value, intrinsics.ScopeFunc(func(ref intrinsics.Reference) intrinsics.Answer {
		if answer := w.scope(ref); answer.State != intrinsics.NoValue {
			return answer
		}
		return unknown()
	}), site)
	holds, known, _ := w.interpreter.Decide(tree.NewString(f.Key), w.interpreter.Scope)
	if known && len(lenient.Problems) == 0 {
		settled := tree.NewMap(tree.Field{Key: "Fn::Equals", Value: tree.NewStrings([]string{tree.NewBool(holds).Text, "true"})})
		out = intrinsics.Outcome{Node: settled, Uses: lenient.Uses}
	}
	return w.keep(out, site)
}

func outputSlot(path []string) intrinsics.Slot {
	if last := path[len(path)-1]; len(path) == 3 && last != "Export" || len(path) == 4 && last == "Name" {
		return intrinsics.OutputValue
	}
	return intrinsics.Required
}

func stackSlot(path []string) intrinsics.Slot {
	if cfn.IsChildParameter(path) {
		return intrinsics.StackParameter
	}
	return intrinsics.Property
}

func (w *rewriter) resource(resource *tree.Node, site intrinsics.Site) *tree.Node {
	site.Condition = resource.Get("Condition")
	if cfn.IsChild(resource) {
		site.Slot = stackSlot
	}
	return w.substitute(w.withoutDependencies(resource), site)
}

// withoutDependencies takes lookups out of a resource's DependsOn.
func (w *rewriter) withoutDependencies(resource *tree.Node) *tree.Node {
	namesLookup := func(target *tree.Node) bool {
		l := w.find(target.Scalar())
		if l != nil {
			l.depended = true
		}
		return l != nil && target.IsScalar()
	}
	if targets := resource.Get("DependsOn"); targets != nil {
		return resource.With("DependsOn", targets.Without(namesLookup))
	}
	return resource
}
