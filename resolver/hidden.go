package resolver

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/tree"
)

// AWS hides two kinds of tag without any error: those that start with "aws:" on many types, and the owner's
// tags on a resource of another account. The checks here fail a lookup whose answer would rest on such a tag.

const (
	ownerProperty = "OwnerId"
	sharedFix     = "Name OwnerId in Match to go by the tags that this account sees, or filter on something other than tags."
)

var accountForm = regexp.MustCompile(`^\d{12}$`)

// refuseHiddenTags checks the filters against the matches, or the assertions and computed attributes against the selected resources.
func (s *search) refuseHiddenTags(ctx context.Context, clauses []*query.Clause, passed []*candidate) error {
	for _, clause := range clauses {
		for _, test := range clause.TagTests() {
			if test.System && s.mayHideSystemTags(ctx) {
				return diag.New(diag.HiddenData, "%s cannot be tested: no %s shows a tag that starts with aws:, and AWS hides those on some types",
					test.Subject(), s.Type.Name).WithFix("Test a tag of your own.").At(clause.Line)
			}
			if err := s.refuseNegation(ctx, clause, test, resourcesOf(passed)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *search) mayHideSystemTags(ctx context.Context) bool {
	resources := resourcesOf(s.candidates)
	shown := slices.ContainsFunc(resources, func(r *query.Resource) bool {
		return slices.ContainsFunc(r.Tags.Fields, func(f tree.Field) bool { return query.IsSystemTag(f.Key) })
	})
	if shown || s.Type.ShowsSystemTags {
		return false
	}
	// If the other filters leave nothing, hidden tags make no difference.
	return len(s.passing(ctx, resources, func(c *query.Clause) bool {
		return slices.ContainsFunc(c.TagTests(), func(test query.TagTest) bool { return test.System })
	})) > 0
}

// refuseNegation fails if a resource of another account passed a test for lack of a tag that none of them shows.
func (s *search) refuseNegation(ctx context.Context, clause *query.Clause, test query.TagTest, passed []*query.Resource) error {
	if !test.Negated || s.MatchNames(ownerProperty) {
		return nil
	}
	lacking, err := s.ofOtherAccounts(ctx, slices.DeleteFunc(passed, test.ShownBy))
	if len(lacking) == 0 || err != nil {
		return err
	}
	peers, err := s.ofOtherAccounts(ctx, s.passing(ctx, resourcesOf(s.candidates), func(c *query.Clause) bool { return c == clause }))
	if slices.ContainsFunc(peers, test.ShownBy) || err != nil {
		return err
	}
	return diag.New(diag.HiddenData, "%s cannot be tested on %s: it belongs to account %s, whose tags are hidden from this one",
		test.Subject(), lacking[0].Identifier, ownerOf(lacking[0])).WithFix(sharedFix).At(clause.Line)
}

// refuseHiddenMatch fails a search that found nothing, if a resource of another account may match by a hidden tag.
func (s *search) refuseHiddenMatch(ctx context.Context) error {
	if len(query.TagTests(s.Filters)) == 0 || s.Type.Root.Fields[ownerProperty] == nil || s.MatchNames(ownerProperty) ||
		slices.Equal(s.Owners, []string{"self"}) {
		return nil
	}
	resources, err := s.whateverTheirTags(ctx)
	if err != nil {
		return err
	}
	resources = s.passing(ctx, resources, func(c *query.Clause) bool { return len(c.TagTests()) > 0 })
	foreign, err := s.ofOtherAccounts(ctx, resources)
	// A list is of what this account's tags select, as long as it has resources of its own to select from.
	if err != nil || s.Expect.List && len(foreign) < len(resources) {
		return err
	}
	possible := s.passing(ctx, foreign, func(c *query.Clause) bool {
		return slices.ContainsFunc(c.TagTests(), func(test query.TagTest) bool { return !slices.ContainsFunc(foreign, test.ShownBy) })
	})
	if len(possible) == 0 {
		return nil
	}
	return diag.New(diag.HiddenData, "no %s, but %s may: it belongs to account %s, whose tags are hidden from this one",
		s.match(ctx, 0), possible[0].Identifier, ownerOf(possible[0])).WithFix(sharedFix)
}

// whateverTheirTags returns the candidates, and the resources that AWS left out for their tags.
func (s *search) whateverTheirTags(ctx context.Context) ([]*query.Resource, error) {
	wider := s.widened(func(n query.Narrowing) bool { return strings.HasPrefix(n.Path, query.TagPrefix) })
	if len(wider.Narrowings) == len(s.plan.Narrowings) {
		return resourcesOf(s.candidates), nil
	}
	resources, err := s.list(ctx, wider)
	if notInSnapshot(err) {
		// A snapshot from before this check has no such listing, and goes on giving the answer that it recorded.
		return nil, nil
	}
	return resources, err
}

// passing returns the resources that no filter is known to exclude, apart from those to ignore.
func (s *search) passing(ctx context.Context, resources []*query.Resource, ignore func(*query.Clause) bool) []*query.Resource {
	return slices.DeleteFunc(slices.Clone(resources), func(r *query.Resource) bool {
		return slices.ContainsFunc(s.Filters, func(c *query.Clause) bool {
			if ignore(c) || len(r.Unread(c.Reads)) > 0 {
				return false
			}
			holds, err := c.Holds(ctx, r)
			return err == nil && !holds
		})
	})
}

// ofOtherAccounts returns the resources that another account owns.
func (s *search) ofOtherAccounts(ctx context.Context, resources []*query.Resource) ([]*query.Resource, error) {
	owned := slices.DeleteFunc(slices.Clone(resources), func(r *query.Resource) bool { return ownerOf(r) == "" })
	if len(owned) == 0 {
		return nil, nil
	}
	account, err := s.account(ctx)
	if notInSnapshot(err) {
		// A snapshot need not name its account. That matters only once it shows two owners.
		account = ownerOf(owned[0])
		if !slices.ContainsFunc(s.candidates, func(c *candidate) bool { return ownerOf(c.Resource) != account && ownerOf(c.Resource) != "" }) {
			err = nil
		}
	}
	return slices.DeleteFunc(owned, func(r *query.Resource) bool { return ownerOf(r) == account }), err
}

func ownerOf(r *query.Resource) string {
	return accountForm.FindString(r.Value(ownerProperty).Scalar())
}

func notInSnapshot(err error) bool { return diag.Is(err, diag.NotInSnapshot) }

func resourcesOf(candidates []*candidate) []*query.Resource {
	resources := make([]*query.Resource, len(candidates))
	for i, c := range candidates {
		resources[i] = c.Resource
	}
	return resources
}
