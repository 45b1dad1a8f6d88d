package project

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/tree"
)

// Today is what a search gives now for a lookup that gave an earlier answer.
type Today struct {
	// Answer is nil if the search failed, and Err says why.
	Answer *keep.Answer
	Err    error
	// Differing has the attributes whose values are not the kept ones.
	Differing []string
}

// Value returns today's value of an attribute, or nil.
func (t Today) Value(attribute string) *tree.Node {
	value, _ := t.Answer.Attribute(attribute) // one that has none is shown as such
	return value
}

// AskAgain searches for each lookup that gave an earlier answer, here and beneath, and fills in Today.
// A search that fails changes nothing else, and gets one of the warnings.
func (s *Stack) AskAgain(ctx context.Context) (warnings diag.List) {
	const atOnce = 128
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, stack := range s.Followed() {
		stack.Today = map[string]*Today{}
		for _, l := range stack.Output.Lookups {
			if l.Result == nil || !l.Result.Earlier {
				continue
			}
			today := &Today{}
			stack.Today[l.Name] = today
			group.Go(func() error {
				if today.Answer, today.Err = l.Result.Today(ctx); today.Err == nil {
					today.Differing = l.Result.Differences(today.Answer, l.Attributes)
				}
				return nil
			})
		}
	}
	_ = group.Wait() // each failure is in its Today
	for _, stack := range s.Followed() {
		for _, l := range stack.Output.Lookups {
			if today := stack.Today[l.Name]; today != nil && today.Err != nil {
				failure := diag.Of(today.Err)
				warnings = append(warnings, stack.Located(diag.Diagnostic{
					Code: diag.NotCompared, Warning: true, File: stack.Name, Line: l.Line, Subject: stack.nameOf(l.Name),
					Cause: "could not compare the kept answer with today's: " + failure.Cause, Fix: cmp.Or(failure.Fix, "The kept answer still deploys."),
				}))
			}
		}
	}
	return warnings
}
