package resolver

import (
	"context"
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

// tellApart names some matches with a value that differs between them, and says how to filter by that value.
func (s *search) tellApart(ctx context.Context, matches []*candidate) (list, narrow string) {
	named := matches[:min(len(matches), namedCandidates)]
	// These reads only improve the message, so a failure neither replaces it nor stops the others.
	var reads sync.WaitGroup
	for _, r := range unread(named, func(*candidate) []string { return []string{"Tags"} }) {
		reads.Go(func() { _ = s.read(ctx, r, nil) })
	}
	reads.Wait()
	path := distinction(s.Type, named)
	names := make([]string, len(matches))
	for i, c := range named {
		if names[i] = c.Identifier; path != "" && c.Knows(path) {
			names[i] += fmt.Sprintf(" (%s=%s)", path, c.Show(path))
		}
	}
	narrow = "Give an Identifier"
	if tag, ok := strings.CutPrefix(path, query.TagPrefix); ok {
		narrow = "Add Tags {" + tag + ": ...}"
	} else if path != "" {
		narrow = "Add Match {" + path + ": ...}"
	}
	return diag.Some(names, namedCandidates), narrow
}

// valueAt shows a path with a candidate's value there.
func valueAt(path string, c *candidate) string { return path + "=" + c.Show(path) }

func (s *search) tiedAtLimit(ctx context.Context, tied []*candidate) error {
	list, narrow := s.tellApart(ctx, tied)
	return diag.New(diag.Ambiguous, "%d %s tie by %s where Limit: %d cuts the list in %s: %s", len(tied), s.Type.Name, valueAt(s.SortBy, tied[0]), s.Limit, s.where(ctx), list).
		WithFix("%s, change Limit, or sort by a value that differs.", narrow).At(s.Line("Limit"))
}

func (s *search) sharedValue(ctx context.Context, group []*candidate) error {
	list, narrow := s.tellApart(ctx, group)
	tie, choose := "", "choose between them with SortBy and Pick"
	if s.Pick != "" {
		tie, choose = fmt.Sprintf(", and tie for %s by %s", s.Pick, valueAt(s.SortBy, group[0])), "sort by a value that differs"
	}
	return diag.New(diag.Ambiguous, "OnePer is ambiguous: %d %s share %s in %s%s: %s", len(group), s.Type.Name, valueAt(s.OnePer, group[0]), s.where(ctx), tie, list).
		WithFix("%s, or %s.", narrow, choose).At(s.Line("OnePer"))
}

func (s *search) tooMany(ctx context.Context, matches []*candidate) error {
	list, narrow := s.tellApart(ctx, matches)
	switch {
	case s.Pick != "" && !s.Expect.List:
		return diag.New(diag.Ambiguous, "%d %s tie for %s by %s=%s in %s: %s", len(matches), s.Type.Name, s.Pick, s.SortBy, matches[0].Show(s.SortBy), s.where(ctx), list).
			WithFix("%s, or sort by a value that differs.", narrow)
	case s.Expect.List:
		return diag.New(diag.WrongCount, "%s: %s", s.matching(ctx, len(matches)), list).WithFix("%s, or raise Expect's Max.", narrow)
	}
	return diag.New(diag.Ambiguous, "%s: %s", s.matching(ctx, len(matches)), list).WithFix("%s, or set Expect: OneOrMore.", narrow)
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
		if s.OnePer != "" {
			cause += ", counting one for each " + s.OnePer
		}
	}
	if s.Identifiers != nil {
		looser = "take it out of Identifier"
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
	if s.plan.TagIndex {
		return diag.New(code, "%s%s", cause, s.goneFromIndex()).WithFix("%sCheck the filters, the account and the region, or remove Search.", s.indexCaveat())
	}
	return diag.New(code, "%s", cause).WithFix("%sCheck the filters, the account and the region, or %s.", s.caveat(), looser)
}

// examined returns the resources to compare with the filters in a message.
func (s *search) examined(ctx context.Context) []*query.Resource {
	resources := make([]*query.Resource, len(s.candidates))
	read := make(map[string]*query.Resource, len(s.candidates))
	for i, c := range s.candidates {
		resources[i], read[c.Identifier] = c.Resource, c.Resource
	}
	// Narrowing hid the near misses. An owner's images are too many to list for a message, so those keep the author's filters.
	wider := s.widened(func(n query.Narrowing) bool { return !s.Type.NeedsOwners || s.Implies(n.Path) })
	if len(wider.Narrowings) == len(s.plan.Narrowings) || s.plan.TagIndex {
		return resources
	}
	all, err := s.list(ctx, wider)
	if err != nil {
		return resources
	}
	all = slices.Clone(all)
	for i, resource := range all {
		if known := read[resource.Identifier]; known != nil {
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

func (s *search) goneFromIndex() string {
	if s.gone == 0 {
		return ""
	}
	return fmt.Sprintf(", and %d in the tag index that AWS no longer finds", s.gone)
}

func (s *search) indexCaveat() string {
	if index, err := s.Type.TagIndex(); err == nil && index.Global {
		return "The tag index has a global type in one region only, which is usually us-east-1. "
	}
	return "The tag index can lag behind a new resource or tag. "
}
