package impact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// Comparison is one template with two sets of answers. Only the answers differ, so an author's edits play no part in it.
type Comparison struct {
	// Before has a deployed stack's answers. If it is nil, every place that an answer reaches counts as changed.
	Before, Today *Analysis
	// Deployed is that stack's processed template with its loops unrolled, which says what there is to lose.
	Deployed *tree.Node
	Nested   bool
}

// Casualties returns the places where a lookup's move could replace or delete something that the stack has, each under
// its real logical ID. With anyChange, it returns every place that the move changes.
func (c Comparison) Casualties(lookup string, anyChange bool) (casualties []Use) {
	changes := func(use Use) bool {
		switch {
		case use.Resource != "", use.Path[0] == "Outputs":
			return len(c.changed(use)) > 0
		case use.Path[0] == "Resources", use.Path[0] == "Conditions":
			// A lookup, a loop or a condition is judged by the places that it decides.
			return true
		}
		return c.Before == nil || !c.Before.settledAt(use.Path).Equal(c.Today.settledAt(use.Path))
	}
	for _, use := range c.Today.Reached(lookup, changes) {
		harmful := use.Harm() == Harmful || use.Harm() == HarmfulIfNested && c.Nested
		switch {
		case !harmful && !anyChange:
		case use.Resource != "", use.Path[0] == "Outputs":
			for _, name := range c.changed(use) {
				use.Path = slices.Concat(use.Path[:1], []string{name}, use.Path[2:])
				casualties = append(casualties, use)
			}
		case harmful:
			casualties = append(casualties, use)
		}
	}
	return casualties
}

// changed returns the stack's resources or outputs that a place stands for, and that get another value there.
func (c Comparison) changed(use Use) (names []string) {
	section, written := use.Path[0], use.Path[1]
	candidates := []string{written}
	if strings.Contains(written, "{") {
		candidates = nil
		for _, f := range c.Deployed.Get(section).Entries() {
			candidates = append(candidates, f.Key)
		}
	}
	for _, name := range candidates {
		if canBe(written, name) && c.deploys(section, name, use.ResourceType) && c.differs(use, name) {
			names = append(names, name)
		}
	}
	return names
}

// deploys reports whether the stack has a resource or an output.
func (c Comparison) deploys(section, name, typeName string) bool {
	created := catalog.CreatedType(typeName)
	if held := c.Deployed.Get(section).Get(name); held != nil && catalog.CreatedType(held.Get("Type").Scalar()) == created {
		return true
	}
	// A module, SAM or another macro may have made resources of other types of it, whose names start with its own.
	expanded := section == "Resources" && (sam.Kind(typeName) != "" || c.Today.types.Find(typeName) == nil)
	return expanded && slices.ContainsFunc(c.Deployed.Get(section).Entries(), func(f tree.Field) bool { return strings.HasPrefix(f.Key, name) })
}

func (c Comparison) differs(use Use, name string) bool {
	if c.Before == nil {
		return true
	}
	section := use.Path[0]
	before, today := c.Before.Unrolled().Get(section).Get(name), c.Today.Unrolled().Get(section).Get(name)
	if before == nil && today == nil {
		// It may come from a loop that only CloudFormation can unroll.
		return !c.Before.Unrolled().Get(section).Equal(c.Today.Unrolled().Get(section)) && c.Before.loopMayMake(section, name)
	}
	existed, exists := c.Before.existence(before), c.Today.existence(today)
	switch {
	case existed.Scalar() == "false":
		return false
	case len(use.Path) == 2:
		return exists.Scalar() != "true" && !existed.Equal(exists)
	case exists.Scalar() == "false":
		return false
	}
	path := slices.Concat([]string{section, name}, use.Path[2:])
	value := c.Today.settledAt(path)
	if use.Link == ByResource {
		// A reference to a resource stays a function, so a plain value means that it lies in a branch which is not taken.
		// A value from Globals is no reference, and has no name.
		return use.Lookup == "" || value == nil || value.Any(isFunction)
	}
	return !c.Before.settledAt(path).Equal(value) && !c.holdsAlready(path, value)
}

func isFunction(n *tree.Node) bool {
	function, _ := intrinsics.Call(n)
	return function != ""
}

// holdsAlready reports whether the stack plainly has today's value at a place, as when it was pasted there.
func (c Comparison) holdsAlready(path []string, value *tree.Node) bool {
	held := c.Deployed
	for _, step := range path {
		held = held.Get(step)
	}
	return held.IsScalar() && !strings.Contains(held.Text, "?") && cfn.SameMaskedValue(held, value)
}

func (a *Analysis) loopMayMake(section, name string) (may bool) {
	cfn.EachEntry(a.Unrolled().Get(section), nil, func(f tree.Field, loops []string) { may = may || len(loops) > 0 && canBe(f.Key, name) })
	return may
}

// existence returns true or false for a resource or an output or, if only a deployment can tell, what that depends on.
func (a *Analysis) existence(entry *tree.Node) *tree.Node {
	if entry.Get("Condition") == nil {
		return tree.NewBool(entry != nil)
	}
	if holds, known := a.Holds(entry.Get("Condition")); known {
		return tree.NewBool(holds)
	}
	return tree.NewList(entry.Get("Condition"), a.undecided())
}

// undecided stands for a condition that cannot be evaluated. It is the same for two sets of answers only if all conditions are.
func (a *Analysis) undecided() *tree.Node {
	return cmp.Or(a.Unrolled().Get("Conditions"), tree.NewMap())
}

// settledAt returns the value at a path. It stops at a list, in which a looked-up list has shifted the positions.
func (a *Analysis) settledAt(path []string) *tree.Node {
	n := a.Unrolled()
	for _, step := range path {
		n = a.branch(n)
		if function, _ := intrinsics.Call(n); function != "" || !n.Is(tree.Map) || n.Get(step) == nil && strings.Contains(step, "{") {
			break
		}
		n = n.Get(step)
	}
	return a.settled(n)
}

// branch returns what an Fn::If comes to, as far as that is known.
func (a *Analysis) branch(n *tree.Node) *tree.Node {
	function, argument := intrinsics.Call(n)
	if function != "Fn::If" || len(argument.Elements()) != 3 {
		return n
	}
	switch holds, known := a.Holds(argument.Items[0]); {
	case !known:
		return n
	case holds:
		return a.branch(argument.Items[1])
	}
	return a.branch(argument.Items[2])
}

// settled evaluates all that can be, and leaves the rest as it is written.
func (a *Analysis) settled(n *tree.Node) *tree.Node {
	n = a.branch(n)
	function, _ := intrinsics.Call(n)
	if n == nil || n.IsScalar() || n.Data {
		return n
	}
	if function != "" {
		if value, known := a.Value(n); known {
			return value
		}
	}
	out := n.Map(a.settled)
	if function == "Fn::If" {
		return tree.NewList(out, a.undecided())
	}
	return out
}

// Tell says what would become of some casualties: "would replace Group and Db (which holds data)".
func Tell(casualties []Use) string {
	verbs := []string{"would delete", "would replace", "could replace", "would replace the servers of", "could replace something through", "would change"}
	names, told := make([][]string, len(verbs)), map[string]bool{}
	for rank := range verbs {
		for _, use := range casualties {
			name := PlaceName(use.Path[:min(2, len(use.Path))])
			if rankOf(use) != rank || told[name] {
				continue
			}
			if told[name] = true; use.Stateful && use.Harm() == Harmful {
				name += " (which holds data)"
			}
			names[rank] = append(names[rank], name)
		}
	}
	var clauses []string
	for rank, verb := range verbs {
		if list := names[rank]; len(list) > 5 {
			// Those that hold data must not be among the ones that are left out.
			slices.SortStableFunc(list, func(a, b string) int { return strings.Count(b, "(") - strings.Count(a, "(") })
			clauses = append(clauses, verb+" "+diag.Some(list, 5))
		} else if len(list) > 1 {
			clauses = append(clauses, verb+" "+strings.Join(list[:len(list)-1], ", ")+" and "+list[len(list)-1])
		} else if len(list) == 1 {
			clauses = append(clauses, verb+" "+list[0])
		}
	}
	return strings.Join(clauses, ", and ")
}

func rankOf(use Use) int {
	switch {
	case use.Effect == catalog.Deletes:
		return 0
	case use.Effect == catalog.Replaces:
		return 1
	case use.Effect == catalog.MayReplace:
		return 2
	case use.Effect == catalog.Rolls:
		return 3
	case use.Harm() != Harmless:
		return 4
	}
	return 5
}
