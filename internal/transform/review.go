package transform

import (
	"maps"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// review makes the checks that need the whole result.
type review struct {
	*scope
	rewriting
}

// finish reviews the last round's result, and adds the record.
func finish(c *collection, result rewriting, overrun *intrinsics.Problem) *Output {
	v := review{c.scope, result}
	v.linkInputs()
	out := &Output{Template: v.template, Expanded: c.expanded, Conditions: c.conditions, Decisive: slices.Sorted(maps.Keys(v.given.decisive))}
	var computed []intrinsics.Reference
	if v.given.offline() {
		computed = computedReferences(c.expanded)
	}
	if overrun == nil {
		out.Uses = v.uses
		v.checkRules(c.interpret(c.valueOf))
		subject := v.subject(out)
		subject.Context = v.given.ctx
		v.checkUses(impact.Of(subject))
		for _, l := range v.lookups {
			if l.Computed {
				v.refuseUnfolded(l)
				v.refuseHalfParsed(l)
			}
		}
		v.checkNotEmpty()
		v.addRecord(c.expanded)
		if v.given.offline() {
			v.checkUnused(computed)
		} else if !v.findings.failed() {
			v.checkFinished()
			v.checkDangling(c.interpret(c.valueOf))
			v.checkSize()
		}
	}
	switch {
	case overrun != nil && (overrun.Code == diag.TooLarge || !v.searchFailed()):
		// All else that is wrong may only follow from it.
		v.findings = overrunFinding(overrun, largest(v.lookups, v.uses))
	case v.given.ctx.Err() != nil && !v.findings.failed():
		// A check that the deadline cut short has not passed.
		v.findings.fail(diag.Timeout, nil, "Resources", 0, "Try again, or allow more time.", "time ran out while the template was checked")
	}
	out.Template, out.Diagnostics = v.template, v.findings.inOrder(c.expanded)
	for _, l := range v.lookups {
		l.Attributes = l.withComputed(v.wanted.of(l.Name), computed)
		l.Sources = l.sourcesByAttribute()
		out.Lookups = append(out.Lookups, l.Lookup)
	}
	if v.given.offline() {
		out.Lookups = append(out.Lookups, v.given.storedLookups()...)
	}
	return out
}

// searchFailed reports whether a search failed. When time has run out, such a failure says which one took it.
func (v *review) searchFailed() bool {
	return slices.ContainsFunc(v.lookups, func(l *lookup) bool { return l.outcome.err != nil })
}

// linkInputs names, on each lookup, those that it takes as inputs and those that it is an input to.
func (v *review) linkInputs() {
	for _, l := range v.lookups {
		for _, input := range l.inputs {
			if !slices.Contains(l.Inputs, input.Name) {
				l.Inputs, input.Feeds = append(l.Inputs, input.Name), append(input.Feeds, l.Name)
			}
		}
	}
}

func (v *review) checkRules(in *intrinsics.Interpreter) {
	for _, rule := range v.template.Get("Rules").Entries() {
		path := []string{"Rules", rule.Key}
		v.references(in, rule.Value, nil, func(l *lookup, _ intrinsics.Reference, at tree.Origin) {
			v.findings.fail(diag.InvalidTemplate, path, l.Name, int(at.Line), "Put the test in the lookup's Assert.",
				"a lookup cannot be used in %s: CloudFormation checks rules against parameters only", impact.PlaceName(path))
		})
	}
}

func (v *review) checkUses(analysis *impact.Analysis) {
	for _, use := range v.uses {
		if v.given.offline() {
			v.checkAttribute(use)
		}
		if finding, wrong := analysis.CheckDestination(use); wrong {
			v.findings = append(v.findings, finding)
		}
	}
	v.findings = append(v.findings, analysis.CheckCreatedIfMissing()...)
}

// checkAttribute warns of an attribute that the catalog lacks.
func (v *review) checkAttribute(use intrinsics.Use) {
	l := v.find(use.Name)
	if l == nil || l.Query == nil || use.Vague {
		return
	}
	if shape, err := l.Query.Shape(use.Attribute); err == nil && shape.Doubt != nil {
		d := diag.Of(shape.Doubt)
		v.findings.warn(d.Code, use.Path, l.Name, int(use.Origin.Line), d.Fix, "%s (used in %s)", d.Cause, impact.PlaceName(use.Path[:min(2, len(use.Path))]))
	}
}

func (v *review) checkNotEmpty() {
	if resources := v.template.Get("Resources"); len(resources.Fields) == 0 {
		v.findings.fail(diag.InvalidTemplate, nil, "Resources", int(resources.Origin.Line), "Add one; an AWS::CloudFormation::WaitConditionHandle creates nothing.",
			"nothing is left once the lookups are taken out, and CloudFormation needs one resource")
	}
}

func (v *review) checkUnused(computed []intrinsics.Reference) {
	if slices.ContainsFunc(computed, func(ref intrinsics.Reference) bool { return ref.Name == "" }) {
		// That reference may come to mean any lookup.
		return
	}
	for _, l := range v.lookups {
		_, asked := v.wanted[l.Name]
		properties := l.body.Get("Properties")
		// A lookup may be there only to stop a deployment.
		asserts := properties.Get("Assert") != nil || properties.Get("AssertUnique") != nil
		if !asked && !asserts && !l.depended && l.pattern == nil && len(l.Feeds) == 0 {
			v.findings.warn(diag.UnusedLookup, l.path(), l.Name, l.Line, "Use it or remove it: it still costs calls, and can still fail.", "nothing refers to this lookup")
		}
	}
}

// checkFinished makes sure that a template is never handed on with a lookup unanswered.
func (v *review) checkFinished() {
	const cause, fix = "it depends on a value that cannot be known at change-set time", "Use only parameters, mappings and other lookups to decide it."
	for _, l := range v.lookups {
		if l.Result == nil && !l.Skipped {
			v.findings.failLookup(diag.NotKnownYet, l, l.Line, fix, cause)
			return
		}
	}
	if v.pending != nil {
		v.findings.fail(diag.NotKnownYet, v.pending, impact.PlaceName(v.pending), 0, fix, cause)
	}
}
