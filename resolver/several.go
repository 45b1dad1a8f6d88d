package resolver

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/internal/query"
)

// readEach reads the resources of an Identifier that is a list, and returns them in its order. Each must exist.
func (s *search) readEach(ctx context.Context) ([]*query.Resource, error) {
	var group errgroup.Group
	group.SetLimit(readsAtOnce)
	identifiers := s.plan.Identifiers
	found, errs := make([][]*query.Resource, len(identifiers)), make([]error, len(identifiers))
	for i, identifier := range identifiers {
		group.Go(func() error {
			found[i], errs[i] = memo.Recovered(func() ([]*query.Resource, error) { return s.readDirectly(ctx, identifier) })
			return nil
		})
	}
	_ = group.Wait() // each failure is in errs, so that the first is the same on every run
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	var (
		resources []*query.Resource
		missing   []string
		seen      = map[string]bool{}
	)
	for i, one := range found {
		switch {
		case len(one) == 0:
			missing = append(missing, diag.Clip(identifiers[i], 200))
		case seen[one[0].Identifier]:
			return nil, diag.New(diag.InvalidLookup, "Identifier names %s twice", one[0].Identifier).
				WithFix(query.RepeatedIdentifierFix).At(s.Line("Identifier"))
		default:
			seen[one[0].Identifier], resources = true, append(resources, one[0])
		}
	}
	if len(missing) > 0 {
		return nil, diag.New(diag.NoMatch, "each %s of Identifier must exist, but %s has no %s", s.Type.Name, s.where(ctx), diag.Some(missing, namedCandidates)).
			WithFix("Check the spelling, the account and the region.").At(s.Line("Identifier"))
	}
	return resources, nil
}
