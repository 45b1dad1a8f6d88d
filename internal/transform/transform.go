// Package transform turns a template with lookups into a plain one: it collects
// the lookups, resolves them and rewrites the template.
package transform

import (
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/intrinsics"
)

const (
	maxLookups = 1000
	// maxRounds bounds how deep loops over lookups may chain. Each link takes at most two rounds.
	maxRounds = 40
)

// Run transforms a template. It makes no call for one without lookups.
func Run(ctx context.Context, in Input) *Output {
	if !cfn.HasLookups(in.Template) {
		// A malformed loop may hide the only lookups.
		var hidden findings
		hidden.refuseMalformedLoops(in.Template, func(intrinsics.Part) bool { return false })
		return &Output{Template: in.Template, Diagnostics: hidden.inOrder(in.Template)}
	}
	r := newRun(ctx, in)
	if r.hasLoops {
		if misplaced := loopsForItems(in.Template, r.types); misplaced != nil {
			// Unrolling such a loop would only fail with a message about its keys.
			return &Output{Template: in.Template, Diagnostics: misplaced.inOrder(in.Template)}
		}
	}
	out := r.rounds()
	if in.offline() && out.Diagnostics.Failed() && len(r.parameters.defaulted) > 0 {
		excuseDefaults(ctx, in, out)
	}
	if stack, deployed := in.Answers.(*keep.Stack); deployed && !in.offline() && !out.Diagnostics.Failed() {
		out.Guard = r.guard(stack, out)
	}
	return out
}

func (r *run) rounds() *Output {
	// One round is enough unless an answer shapes the template, as in a loop over a lookup.
	// Only the last round's findings count.
	for round := 1; ; round++ {
		c := collect(r)
		if c.tooLarge {
			return &Output{Template: r.Template, Diagnostics: c.findings.inOrder(c.expanded)}
		}
		interpreter := c.interpret(c.valueOf)
		failures, learned, holdsRose := resolve(r, c, interpreter)
		result := rewrite(c, interpreter)
		result.findings = slices.Concat(c.findings, failures, result.findings)

		if !holdsRose && !slices.ContainsFunc(c.lookups, (*lookup).lacksRead) && (!c.shapedByLookups || !learned) {
			r.final = c.lookups
			out := finish(c, result, interpreter.Overrun())
			out.round = c.lookups
			out.Diagnostics = out.Conceal(out.Diagnostics)
			return out
		}
		if round == maxRounds {
			result.findings.fail(diag.TooLarge, nil, "Resources", 0, "Chain fewer loops over lookups.", "the template still changes after %d rounds of lookups", maxRounds)
			out := &Output{Template: r.Template, round: c.lookups}
			out.Diagnostics = out.Conceal(result.findings.inOrder(c.expanded))
			return out
		}
	}
}

// run is what lasts from one round to the next.
type run struct {
	Input
	ctx        context.Context
	parameters *parameters
	types      catalog.Types
	// hasLoops is set if any key of the template is named like a loop. Most have none, which spares three passes.
	hasLoops bool
	// outcomes is by lookup name.
	outcomes   map[string]*outcome
	attributes wanted
	// harms has the worst that another answer of each lookup could do.
	harms map[string]impact.Harm
	// heldWith has how firmly each is held for the sake of another.
	heldWith map[string]keep.Hold
	// budget bounds what every Lookup::Values computes.
	budget query.Budget
	// final has the lookups of the last round.
	final []*lookup
}

func newRun(ctx context.Context, in Input) *run {
	if in.Answers == nil {
		in.Answers = keep.NewSearch(in.Source, in.Region)
	}
	return &run{
		Input: in, ctx: ctx, parameters: newParameters(ctx, in), types: catalog.Types{}, hasLoops: in.Template.Any(intrinsics.HoldsLoop),
		outcomes: map[string]*outcome{}, attributes: wanted{}, harms: map[string]impact.Harm{}, heldWith: map[string]keep.Hold{},
	}
}

func (in Input) offline() bool { return in.Source == nil }
