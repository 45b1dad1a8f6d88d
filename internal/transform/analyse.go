package transform

import (
	"cmp"
	"context"

	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/intrinsics"
)

// Analyse starts the analysis of a finished run. The context is for the few parameters whose value takes a call.
func Analyse(ctx context.Context, in Input, out *Output) *impact.Analysis {
	return impact.Of(finishedScope(ctx, in, out).subject(out))
}

// finishedScope answers as the run did at its end.
func finishedScope(ctx context.Context, in Input, out *Output) *scope {
	s := &scope{names: declare(cmp.Or(out.Expanded, in.Template)), given: newParameters(ctx, in), wanted: wanted{}}
	for i, l := range s.lookups[:min(len(s.lookups), len(out.Lookups))] {
		l.Lookup = out.Lookups[i]
		l.outcome = &outcome{skippedBy: l.SkippedBy, result: l.Result, answers: map[string]intrinsics.Answer{}}
	}
	return s
}

func (s *scope) subject(out *Output) impact.Subject {
	subject := impact.Subject{
		Written: s.given.Template, Expanded: out.Expanded, Rewritten: out.Template, Conditions: out.Conditions,
		Uses: out.Uses, Scope: intrinsics.ScopeFunc(s.valueOf), Offline: s.given.offline(),
	}
	for _, l := range s.lookups {
		subject.Lookups = append(subject.Lookups, l.Lookup.Lookup)
	}
	return subject
}
