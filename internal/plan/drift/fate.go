package drift

import (
	"context"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

const (
	// maxFates bounds the reads for one lookup, which only serve to explain.
	maxFates = 10
	// everyFate is for a kept answer, where a resource that is gone is a change.
	everyFate   = math.MaxInt
	fatesAtOnce = 8
)

// Fate is what became of a deployed resource that its lookup no longer finds.
type Fate struct {
	Identifier string
	State      State
	// Fails is the filter that the resource no longer passes, and what it has there, for the state NoLongerMatches.
	Fails string
}

// State is the kind of a Fate. Its values appear in --json output.
type State string

// The states.
const (
	Gone            State = "gone"
	NoLongerMatches State = "no-longer-matches"
	// NotChosen is for a resource that passes the filters, but is outranked, or is one match of too many.
	NotChosen State = "not-chosen"
)

// findFates reads the deployed resources that are no longer found. One that cannot be read gets no Fate.
func findFates(ctx context.Context, source resolver.Source, region string, changes []Change, most int) {
	var group errgroup.Group
	group.SetLimit(fatesAtOnce)
	r := resolver.New(source, region)
	for i := range changes {
		c, q := &changes[i], changes[i].query
		if q == nil || c.Status == Removed || c.Type != c.deployedType || slices.ContainsFunc(query.PropertyNames(), q.Vague) {
			continue
		}
		for _, identifier := range c.Deployed {
			// A masked identifier would be read as one that does not exist.
			stillFound := slices.ContainsFunc(c.Today, func(today string) bool { return cfn.SameMaskedText(identifier, today) })
			if !stillFound && !strings.Contains(identifier, "?") && len(c.Fates) < most {
				c.Fates = append(c.Fates, Fate{Identifier: identifier})
			}
		}
		for j := range c.Fates {
			group.Go(func() error { return c.Fates[j].find(ctx, r, q) })
		}
	}
	_ = group.Wait() // the lookup's own answer or failure stands without the explanation
	for i := range changes {
		changes[i].Fates = slices.DeleteFunc(changes[i].Fates, func(f Fate) bool { return f.State == "" })
	}
}

// find reads the resource by its identifier, in the lookup's place, and tests the lookup's filters on it.
func (f *Fate) find(ctx context.Context, r *resolver.Resolver, q *query.Query) error {
	byIdentifier := tree.NewMap().With("Identifier", tree.NewString(f.Identifier)).With("Expect", tree.NewString("ZeroOrOne"))
	for key, text := range map[string]string{"Region": q.Region, "RoleArn": q.RoleArn, "ExternalId": q.ExternalID} {
		if text != "" {
			byIdentifier = byIdentifier.With(key, tree.NewString(text))
		}
	}
	if len(q.Owners) > 0 {
		byIdentifier = byIdentifier.With("Owners", tree.NewStrings(q.Owners))
	}
	var reads []string
	for _, filter := range q.Filters {
		reads = append(reads, filter.Reads...)
	}
	result, err := r.Resolve(ctx, resolver.Query{Type: q.Type.Name, Properties: byIdentifier, Attributes: reads})
	if err != nil {
		return err
	}
	if len(result.Identifiers()) == 0 {
		f.State = Gone
		return nil
	}
	resource := query.NewResource(q.Type, f.Identifier, result.Properties()[0], query.Reading{Complete: true})
	for _, filter := range q.Filters {
		switch holds, err := filter.Holds(ctx, resource); {
		case err != nil:
			return err
		case !holds:
			if f.State, f.Fails = NoLongerMatches, filter.Term(); filter.Path != "" {
				f.Fails += " (found " + resource.Show(filter.Path) + ")"
			}
			return nil
		}
	}
	f.State = NotChosen
	return nil
}

// String says it in a sentence without a full stop.
func (f Fate) String() string {
	switch f.State {
	case Gone:
		return f.Identifier + " no longer exists"
	case NoLongerMatches:
		return f.Identifier + " still exists, but fails " + f.Fails
	default:
		return f.Identifier + " still exists, but is no longer the answer"
	}
}
