package impact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// HoldsData reports whether deleting a resource of a template could lose something that the template cannot make again.
func HoldsData(resource, template *tree.Node) bool {
	facts := catalog.FactsOf(resource.Get("Type").Scalar())
	return holdsDataBy(&facts, resource, template)
}

func holdsDataBy(facts *catalog.Facts, resource, template *tree.Node) bool {
	typeName := resource.Get("Type").Scalar()
	switch {
	case !catalog.Judged(typeName):
		// A third party's type, or one that is newer than the catalog, may well be a database.
		// Custom resources and modules have names of other lengths.
		return strings.Count(typeName, "::") == 2
	case facts.HoldsIf == nil:
		return facts.Holds != ""
	}
	globals := sam.Globals(template, typeName)
	return slices.ContainsFunc(facts.HoldsIf, func(c catalog.Case) bool {
		return mayFit(c, c.At, resource.Get("Properties"), template) || globals != nil && mayFit(c, c.At, globals, template)
	})
}

// holdsData remembers HoldsData, which every use in a resource asks.
func (a *Analysis) holdsData(resource *tree.Node) bool {
	if a.holding == nil {
		a.holding = map[*tree.Node]bool{}
	}
	holds, asked := a.holding[resource]
	if !asked {
		holds = holdsDataBy(a.factsOf(resource.Get("Type").Scalar()), resource, a.subject.Expanded)
		a.holding[resource] = holds
	}
	return holds
}

// MayCostData reports whether an outcome for a resource that holds data touches the data. For one of SAM's, it may touch other parts only.
func MayCostData(outcome catalog.Outcome) bool {
	return outcome.Parts == nil || slices.ContainsFunc(outcome.Parts, func(part string) bool { return catalog.FactsOf(part).Holds != "" })
}

// mayFit reports whether a map at a path beneath n could fit a case. What a function gives could.
func mayFit(c catalog.Case, path string, n, template *tree.Node) bool {
	if isComputed(n) {
		return true
	}
	if path != "" {
		step, rest, _ := strings.Cut(path, ".")
		return slices.ContainsFunc(n.Entries(), func(f tree.Field) bool {
			return (step == "*" || step == f.Key) && mayFit(c, rest, f.Value, template)
		})
	}
	with := n.Get(c.With)
	mayHave := c.With == "" || isComputed(with) || with != nil && (c.Is == "" || strings.EqualFold(with.Scalar(), c.Is))
	return mayHave && !surelyGiven(n.Get(c.Without), template)
}

// isComputed also covers a map that a loop or a transform adds keys to.
func isComputed(n *tree.Node) bool {
	function, _ := intrinsics.Call(n)
	return function != "" || n.Is(tree.Unknown) || slices.ContainsFunc(n.Entries(), func(f tree.Field) bool { return strings.HasPrefix(f.Key, "Fn::") })
}

// surelyGiven reports whether a property has a value whatever the parameters and the answers are.
func surelyGiven(value, template *tree.Node) bool {
	switch function, argument := intrinsics.Call(value); function {
	case "Ref", "Fn::GetAtt":
		if items := argument.Elements(); len(items) > 0 {
			argument = items[0]
		}
		name, _, _ := strings.Cut(argument.Scalar(), ".")
		target := template.Get("Resources").Get(name)
		return target != nil && !cfn.IsLookup(target)
	case "Fn::ImportValue":
		return true
	}
	return value.Scalar() != ""
}

// PolicyCase returns the effect whose policy decides what an outcome leaves behind. A part that SAM no longer makes is deleted.
func PolicyCase(outcome catalog.Outcome) catalog.Effect {
	if outcome.Parts != nil {
		return catalog.Deletes
	}
	return outcome.Effect
}

// Retains reports whether a resource's policy leaves it, or a snapshot of it, behind: DeletionPolicy
// when it is deleted, and UpdateReplacePolicy when it is replaced. A policy that is not known does not.
func (a *Analysis) Retains(resource *tree.Node, effect catalog.Effect) bool {
	facts := catalog.FactsOf(resource.Get("Type").Scalar())
	key, byDefault := "UpdateReplacePolicy", "Delete"
	if effect == catalog.Deletes {
		key, byDefault = "DeletionPolicy", cmp.Or(facts.DeletionPolicy, "Delete")
	}
	written, _ := a.Value(resource.Get(key))
	policy := cmp.Or(written, tree.NewString(byDefault)).Scalar()
	return policy == "Retain" || policy == "RetainExceptOnCreate" || policy == "Snapshot" && facts.TakesSnapshot
}
