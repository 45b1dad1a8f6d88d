package resolver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query"
)

// namedCandidates is how many resources a message names.
const namedCandidates = 5

// criteria returns what the lookup asks for, clipped so that the cause stays within a message's first 200 characters.
func (s *search) criteria() string {
	var text strings.Builder
	section := ""
	add := func(name, term string) {
		switch {
		case section == name:
			text.WriteString(", ")
		case section != "":
			text.WriteString(" and ")
		}
		if section != name && name != "Match" {
			text.WriteString(name + " ")
		}
		section = name
		text.WriteString(term)
	}
	if s.Has("Identifier") {
		add("Identifier", s.Written("Identifier"))
	}
	for _, clause := range s.Filters {
		// A filter that only leaves out deleted resources, which reads nothing, goes without saying.
		if len(clause.Reads) > 0 || !clause.Implied {
			add(clause.Section, clause.Term())
		}
	}
	for _, name := range []string{"Owners", "ResourceModel"} {
		if s.Has(name) {
			add(name, s.Written(name))
		}
	}
	return diag.Clip(text.String(), 90)
}

// match returns the rest of a sentence that starts with how many resources there are.
func (s *search) match(ctx context.Context, count int) string {
	verb, ending, criteria := "match", "es", s.criteria()
	if criteria == "" {
		verb, ending = "exist", "s"
	}
	if count <= 1 {
		verb += ending
	}
	return strings.TrimSpace(s.Type.Name+" "+verb+" "+criteria) + " in " + s.where(ctx)
}

// account returns the ID of the account that is searched.
func (s *search) account(ctx context.Context) (string, error) {
	if parts := strings.Split(s.place.RoleArn, ":"); len(parts) > 4 {
		return parts[4], nil
	}
	return s.source.Account(ctx)
}

func (s *search) where(ctx context.Context) string {
	if account, err := s.account(ctx); err == nil {
		return account + "/" + s.place.Region
	}
	return s.place.Region
}

func (s *search) expected() string {
	switch e := s.Expect; {
	case !e.List && e.Min == 1:
		return "one"
	case !e.List:
		return "at most one"
	case e.Min == e.Max:
		return fmt.Sprint(e.Min)
	case e.Max == query.Unlimited:
		return fmt.Sprint("at least ", e.Min)
	case e.Min == 0:
		return fmt.Sprint("at most ", e.Max)
	}
	return fmt.Sprintf("%d to %d", s.Expect.Min, s.Expect.Max)
}

func (s *search) matching(ctx context.Context, count int) string {
	return fmt.Sprintf("%d %s, expected %s", count, s.match(ctx, count), s.expected())
}

func (s *search) tooMany(ctx context.Context, matches []*candidate) error {
	named := matches[:min(len(matches), namedCandidates)]
	// These reads only improve the message, so a failure neither replaces it nor stops the others.
	var reads sync.WaitGroup
	for _, r := range unread(named, func(*candidate) []string { return []string{"Tags"} }) {
		reads.Go(func() { _ = s.read(ctx, r) })
	}
	reads.Wait()
	path := distinction(s.Type, named)
	names := make([]string, len(matches))
	for i, c := range named {
		if names[i] = c.Identifier; path != "" && c.Knows(path) {
			names[i] += fmt.Sprintf(" (%s=%s)", path, query.Show(c.Value(path)))
		}
	}
	narrow := "Give an Identifier"
	if tag, ok := strings.CutPrefix(path, query.TagPrefix); ok {
		narrow = "Add Tags {" + tag + ": ...}"
	} else if path != "" {
		narrow = "Add Match {" + path + ": ...}"
	}
	list := diag.Some(names, namedCandidates)
	switch {
	case s.Pick != "":
		return failure(diag.Ambiguous, "%d %s tie for %s by %s=%s in %s: %s", len(matches), s.Type.Name, s.Pick, s.SortBy, query.Show(matches[0].Value(s.SortBy)), s.where(ctx), list).
			fix("%s, or sort by a value that differs.", narrow)
	case s.Expect.List:
		return failure(diag.WrongCount, "%s: %s", s.matching(ctx, len(matches)), list).fix("%s, or raise Expect's Max.", narrow)
	}
	return failure(diag.Ambiguous, "%s: %s", s.matching(ctx, len(matches)), list).fix("%s, or set Expect: OneOrMore.", narrow)
}

func (s *search) tooFew(ctx context.Context, matches []*candidate) error {
	code, cause := diag.NoMatch, "no "+s.match(ctx, 0)
	looser := "set Expect: ZeroOrOne"
	if s.Expect.List {
		looser = "set Expect: ZeroOrMore"
	}
	if len(matches) > 0 {
		names := make([]string, len(matches))
		for i, c := range matches {
			names[i] = c.Identifier
		}
		code = diag.WrongCount
		cause, looser = s.matching(ctx, len(matches))+" ("+diag.Some(names, namedCandidates)+")", "lower Expect's Min"
	}
	examined := s.examined(ctx)
	switch near, clause := nearest(ctx, s.Filters, examined); {
	case near != nil:
		cause += fmt.Sprintf(": %d examined, and the nearest, %s, fails %s (found %s)", len(examined), near.Identifier, clause.Term(), found(clause, near))
		if clause.Implied {
			cause += ", which applies unless Match names " + clause.Path
		}
	case s.plan.Identifier != "" && len(examined) == 0:
		cause += ": it does not exist"
	default:
		cause += fmt.Sprintf(": %d examined", len(examined))
	}
	return failure(code, "%s", cause).fix("%sCheck the filters, the account and the region, or %s.", s.caveat(), looser)
}

// examined returns the resources to compare with the filters in a message.
func (s *search) examined(ctx context.Context) []*query.Record {
	records := make([]*query.Record, len(s.candidates))
	read := make(map[string]*query.Record, len(s.candidates))
	for i, c := range s.candidates {
		records[i], read[c.Identifier] = c.Record, c.Record
	}
	// Narrowing hid the near misses. An owner's images are too many to list for a message, so those keep the author's filters.
	wider := s.widened(func(n query.Narrowing) bool { return !s.Type.NeedsOwners || s.Implies(n.Path) })
	if len(wider.Narrowings) == len(s.plan.Narrowings) {
		return records
	}
	all, err := s.list(ctx, wider)
	if err != nil {
		return records
	}
	all = slices.Clone(all)
	for i, record := range all {
		if known := read[record.Identifier]; known != nil {
			all[i] = known
		}
	}
	return all
}

// caveat says why a tag that the filters test may be set but not seen.
func (s *search) caveat() string {
	if s.Type.TagCaveat == "" || len(query.TagTests(s.Filters)) == 0 {
		return ""
	}
	return s.Type.TagCaveat + " "
}

// unreadable explains why a candidate could not be read.
func (s *search) unreadable(c *candidate, err error) error {
	e := asError(err)
	if errors.Is(err, ErrNotFound) {
		e = failure(diag.IncompleteSearch, "AWS lists it but does not find it").fix("It may be in another region, or just deleted.")
	}
	if c.selected {
		e.Cause = fmt.Sprintf("cannot read %s: %s", c.Identifier, e.Cause)
		return e
	}
	e.Cause = fmt.Sprintf("cannot read %s, so the search is incomplete: %s", c.Identifier, e.Cause)
	if e.Fix == "" || errors.Is(err, ErrNotFound) {
		e.Fix = strings.TrimSpace(e.Fix + " " + s.narrower())
	}
	return e
}

func (s *search) outOfTime(err error, progress string) error {
	fix := "Try again, or allow more time."
	switch {
	case s.plan.Identifier != "":
	case s.listed != nil:
		fix = s.narrower() + " Or allow more time."
	case len(s.Type.Narrowable) > 0:
		fix = "Give an Identifier, or a filter that AWS can apply: " + diag.Some(s.Type.Narrowable, 8) + ". Or allow more time."
	default:
		fix = "Give an Identifier, or allow more time."
	}
	if asError(err).Code == diag.Throttled {
		progress += ", as AWS throttled the calls"
	}
	return failure(diag.Timeout, "time ran out %s", progress).fix("%s", fix).because(err)
}

// narrower says how to search without reading other resources.
func (s *search) narrower() string {
	listed := slices.Clone(s.Type.Identifier)
	if s.listed != nil {
		for _, f := range s.listed.Properties.Fields {
			if s.listed.Knows(f.Key) && !slices.Contains(listed, f.Key) {
				listed = append(listed, f.Key)
			}
		}
	}
	return "Give an Identifier, or add a Match on what the listing holds: " + diag.Some(listed, 8) + "."
}
