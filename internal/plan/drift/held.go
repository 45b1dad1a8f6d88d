package drift

import (
	"context"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/tree"
)

// CompareHeld is Compare for the template that CloudFormation holds. GetTemplate gives ? for each character
// outside ASCII, so a filter on "café" has become one on "caf?", and its answer would be to another question.
func CompareHeld(ctx context.Context, in plan.Input) (*Report, error) {
	in.TodayIsDeployed = true
	r, err := Compare(ctx, in)
	if err != nil {
		return nil, err
	}
	recorded, _, err := in.Deployed.Record(ctx)
	if err != nil {
		return nil, err
	}
	var doubts diag.List
	for _, l := range in.Today.Output.Lookups {
		differs := slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Lookup == l.Name })
		if differs && !askedAsRecorded(l, recorded) && mayBeMasked(l, in.Today.Output.Expanded) {
			doubts = append(doubts, in.Today.Located(diag.Diagnostic{
				Code: diag.NotCompared, File: in.Today.Name, Line: l.Line, Subject: l.Name,
				Cause: "it cannot be asked again from the deployed template, where ? may stand for a character outside ASCII",
				Fix:   "Run diff on the template's file, with --stack.",
			}))
		}
	}
	if doubts != nil {
		return nil, doubts
	}
	return r, nil
}

// askedAsRecorded reports whether a lookup's question has the recorded digest, so that a ? in it is the author's own.
func askedAsRecorded(l transform.Lookup, recorded []keep.Entry) bool {
	return l.Result != nil && slices.ContainsFunc(recorded, func(e keep.Entry) bool {
		return e.Name == l.Name && e.Question != "" && e.Question == l.Result.Entry(nil, nil).Question
	})
}

// mayBeMasked looks at a lookup both as it is written and as it was evaluated, since its text may come from a mapping.
func mayBeMasked(l transform.Lookup, template *tree.Node) bool {
	return template.Get("Resources").Get(l.Name).Any(holdsMask) ||
		l.Query != nil && slices.ContainsFunc(query.PropertyNames(), func(name string) bool { return l.Query.Has(name) && strings.Contains(l.Query.Written(name), "?") })
}

func holdsMask(n *tree.Node) bool {
	return strings.Contains(n.Text, "?") || slices.ContainsFunc(n.Fields, func(f tree.Field) bool { return strings.Contains(f.Key, "?") })
}
