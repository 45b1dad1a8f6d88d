package transform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/resolver"
)

// lookupsAtOnce bounds goroutines and memory. The Source keeps to each service's own limit.
const lookupsAtOnce = 128

// scheduler starts each lookup as soon as its inputs are known. Only its workers leave the goroutine that evaluates.
type scheduler struct {
	*run
	*scope
	collected   *collection
	interpreter *intrinsics.Interpreter
	running     int
	done        chan answered

	findings findings
	// learned is set if any lookup's outcome differs from the last round's.
	learned bool
	// analysed is set once this round has worked out which lookups could replace a resource.
	analysed bool
}

type answered struct {
	lookup  *lookup
	outcome *outcome
}

// resolve gives every lookup an outcome, and reports whether any of them is new, and whether any must be asked again more firmly.
func resolve(r *run, c *collection, in *intrinsics.Interpreter) (_ findings, learned, holdsRose bool) {
	s := scheduler{run: r, scope: c.scope, collected: c, interpreter: in, done: make(chan answered, len(c.lookups))}
	s.spreadHolds()
	s.prepare()
	for {
		switch {
		case s.startReady():
		case s.running > 0:
			a := <-s.done
			s.running--
			s.finish(a.lookup, a.outcome)
		case !s.breakCycle():
			return s.findings, s.learned, s.holdsRose()
		}
	}
}

func unfinished(l *lookup) bool { return l.outcome == nil }

func finished(l *lookup) bool { return l.outcome != nil }

// startReady reports whether there was anything to try.
func (s *scheduler) startReady() (tried bool) {
	for _, l := range s.lookups {
		// Any one awaited lookup may settle a condition, so each is worth another try.
		ready := !l.started && !slices.ContainsFunc(l.after, unfinished) && (len(l.awaited) == 0 || slices.ContainsFunc(l.awaited, finished))
		if ready && s.running < lookupsAtOnce {
			s.start(l)
			tried = true
		}
	}
	return tried
}

// awaits reports whether an evaluation that depended on those names met a lookup that is still to come.
func (s *scheduler) awaits(l *lookup, consulted []string) bool {
	l.awaited = slices.DeleteFunc(s.lookupsAmong(consulted), finished)
	return len(l.awaited) > 0
}

func (s *scheduler) start(l *lookup) {
	if l.malformed || l.pattern != nil {
		s.giveUp(l)
		return
	}
	decided := true
	var forCondition []string
	if condition := l.body.Get("Condition"); condition != nil {
		var (
			holds    bool
			problems []intrinsics.Problem
		)
		forCondition = cfn.Consulted(s.interpreter, intrinsics.ScopeFunc(s.valueOf), func(scope intrinsics.Scope) {
			holds, decided, problems = s.interpreter.Decide(condition, scope)
		})
		switch {
		case !decided && s.awaits(l, forCondition):
			return
		case len(problems) > 0:
			s.findings.reportLookup(l, prefixed("its condition cannot be decided: ", diagnosticsOf(problems)))
			s.giveUp(l)
			return
		case decided && !holds:
			s.skip(l)
			return
		}
	}
	var r reading
	inputs := intrinsics.ScopeFunc(s.input)
	if l.Computed {
		inputs = s.valuesInput
	}
	forInputs := cfn.Consulted(s.interpreter, inputs, func(scope intrinsics.Scope) { r = evaluate(l, s.interpreter, scope) })
	switch {
	case !r.complete() && s.awaits(l, forInputs):
	case s.offline():
		l.byDefault = slices.ContainsFunc(slices.Concat(forCondition, forInputs), func(name string) bool { return s.given.defaulted[name] }) ||
			slices.ContainsFunc(s.lookupsAmong(forInputs), func(input *lookup) bool { return input.Computed && input.byDefault || s.skippedByDefault(input) })
		if l.Computed {
			s.compute(l, r, l.byDefault)
			return
		}
		s.takeHold(l, r)
		_ = s.checkReading(l, r, l.byDefault) // it has reported what it found
		s.finish(l, &outcome{})
	case !decided:
		s.giveUp(l)
	case l.Computed:
		s.compute(l, r, false)
	case len(r.problems) > 0, !r.complete():
		s.findings.reportLookup(l, s.parse(l, r))
		s.finish(l, &outcome{})
	default:
		// The resolver reports what is wrong with the query, knowing types that the catalog lacks.
		_ = s.parse(l, r)
		s.search(l, r)
	}
}

// giveUp ends a lookup that cannot be evaluated, reporting what would be wrong with it in any case.
func (s *scheduler) giveUp(l *lookup) {
	s.findings.reportLookup(l, s.parse(l, l.literal))
	s.finish(l, &outcome{})
}

func (s *scheduler) skip(l *lookup) {
	s.findings.reportLookup(l, s.parse(l, l.literal))
	name, _ := s.interpreter.Evaluate(l.body.Get("Condition"), intrinsics.ScopeFunc(s.valueOf))
	s.finish(l, &outcome{skippedBy: name.Scalar()})
}

// checkReading stands in for the search when there is no Source. It reports and returns what is wrong.
func (s *scheduler) checkReading(l *lookup, r reading, byDefault bool) diag.List {
	certain := s.parse(l, l.literal)
	s.findings.reportLookup(l, certain)
	found := s.parse(l, r)
	for _, d := range found {
		if certain.Failed() || slices.Contains(certain, d) {
			continue
		}
		if byDefault && !d.Warning && d.Code != diag.StackNotNamed {
			d.Warning, d.Cause = true, withDefaults+d.Cause
		}
		s.findings.reportLookup(l, diag.List{d})
	}
	return slices.Concat(certain, found)
}

func (s *scheduler) search(l *lookup, r reading) {
	s.takeHold(l, r)
	q := keep.Question{Lookup: l.Name, Revision: r.revision, Hold: l.hold, Query: resolver.Query{Type: r.typeName, Properties: r.properties, Attributes: s.wanted.of(l.Name)}}
	l.asked = &q
	question := fmt.Sprintf("%s %s %q %d", q.Type, q.Properties.JSON(), q.Revision, q.Hold)
	if last := s.outcomes[l.Name]; last != nil && last.question == question && last.serves(q.Attributes) {
		s.finish(l, last)
		return
	}
	s.Answers.Prepare(s.ctx, l.Name, l.hold)
	l.started = true
	s.running++
	go func() {
		growStack(0)
		result, err := memo.Recovered(func() (*keep.Answer, error) { return s.answer(q) })
		s.done <- answered{l, &outcome{question: question, result: result, err: err, answers: map[string]intrinsics.Answer{}}}
	}()
}

// growStack gives a new goroutine the stack that a call through the SDK needs. Go would
// otherwise double it several times on the way down, and adjust every frame each time.
//
//go:noinline
func growStack(at int) byte {
	var room [40 << 10]byte
	return room[at]
}

// answer is a worker's whole job.
func (r *run) answer(q keep.Question) (*keep.Answer, error) {
	ctx, done := r.ctx, func(int, error) {}
	if r.Watch != nil {
		ctx, done = r.Watch(ctx, q)
	}
	result, err := r.Answers.Answer(ctx, q)
	if err != nil {
		done(0, err)
		return nil, err
	}
	done(len(result.Identifiers()), nil)
	return result, nil
}

// serves reports whether searching again for these attributes would add nothing.
func (o *outcome) serves(attributes []string) bool {
	return o.err != nil || !slices.ContainsFunc(attributes, func(attribute string) bool {
		return read(o.result, attribute).State == intrinsics.Unknown
	})
}

func (s *scheduler) finish(l *lookup, o *outcome) {
	l.started, l.outcome = true, o
	l.Result, l.Answered, l.SkippedBy, l.Skipped = o.result, o.result != nil, o.skippedBy, o.skippedBy != ""
	if o.err != nil {
		s.findings.reportLookup(l, diag.All(o.err))
	}
	last := s.outcomes[l.Name]
	if last == nil {
		last = &outcome{}
	}
	s.learned = s.learned || o.skippedBy != last.skippedBy || o.result != last.result || !o.computedFrom.Equal(last.computedFrom)
	s.outcomes[l.Name] = o
}

// breakCycle fails one cycle among the lookups that are left, and reports whether any was left.
func (s *scheduler) breakCycle() bool {
	first := slices.IndexFunc(s.lookups, unfinished)
	if first < 0 {
		return false
	}
	// Each of them waits for another, so following that must come round.
	var trail []*lookup
	l := s.lookups[first]
	for !slices.Contains(trail, l) {
		trail = append(trail, l)
		next := slices.Concat(l.after, l.awaited)
		l = next[slices.IndexFunc(next, unfinished)]
	}
	trail = trail[slices.Index(trail, l):]
	names := make([]string, len(trail))
	for i, member := range trail {
		names[i] = member.Name
	}
	s.findings.failLookup(diag.Cycle, l, l.Line, "Give one of them a value that does not come from the others.",
		"lookups depend on each other in a cycle: %s", strings.Join(append(names, l.Name), " -> "))
	for _, member := range trail {
		s.giveUp(member)
	}
	return true
}
