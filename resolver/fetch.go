package resolver

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/query/props"
)

func key(place Place, parts ...string) string {
	return fmt.Sprintf("%q %q", place, parts)
}

// normal puts what a Source returned into the form that lookups test.
func (s *search) normal(resource Resource) *query.Resource {
	return query.NewResource(s.Type, resource.Identifier, resource.Properties,
		query.Reading{Complete: resource.Complete, Settled: resource.Settled, Removed: resource.Removed})
}

// list returns a listing in the order of its identifiers.
func (s *search) list(ctx context.Context, plan query.Plan) ([]*query.Resource, error) {
	request := ListRequest{Place: s.place, Type: s.Type.Name, Model: props.Normal(plan.Model, nil), Owners: s.Owners, TagIndex: plan.TagIndex}
	parts := []string{s.Type.Name, string(request.Model.JSON()), strings.Join(s.Owners, ","), strconv.FormatBool(plan.TagIndex)}
	for _, n := range plan.Narrowings {
		request.Narrowings = append(request.Narrowings, Narrowing(n))
		parts = append(parts, fmt.Sprintf("%q %q %t", n.Path, n.Values, n.Like))
	}
	return s.listings.Do(key(s.place, parts...), func() ([]*query.Resource, error) {
		listed, err := s.source.List(ctx, request)
		if err != nil {
			return nil, err
		}
		if len(listed) > MaxCandidates {
			return nil, diag.New(diag.TooLarge, "there are more than %d %s to search", MaxCandidates, s.Type.Name).WithFix("Give an Identifier.")
		}
		resources := make([]*query.Resource, len(listed))
		for i, resource := range listed {
			resources[i] = s.normal(resource)
		}
		slices.SortStableFunc(resources, func(a, b *query.Resource) int { return props.Natural(a.Identifier, b.Identifier) })
		return slices.CompactFunc(resources, func(a, b *query.Resource) bool { return a.Identifier == b.Identifier }), nil
	})
}

// widened returns the search's plan without some of its narrowings.
func (s *search) widened(drop func(query.Narrowing) bool) query.Plan {
	plan := s.plan
	plan.Narrowings = slices.DeleteFunc(slices.Clone(plan.Narrowings), drop)
	return plan
}

// get reads the top-level properties that the paths lie in.
func (s *search) get(ctx context.Context, identifier string, paths, alongside []string) (*query.Resource, error) {
	request := GetRequest{Place: s.place, Type: s.Type.Name, Identifier: identifier, Owners: s.Owners, Need: query.TopLevel(s.Type, paths), Alongside: alongside}
	request.Outputs = query.SingleOutputs(s.Type, paths)
	parts := slices.Concat([]string{s.Type.Name, identifier, strings.Join(s.Owners, ",")}, request.Need, request.Outputs)
	resource, err := s.reads.Do(key(s.place, parts...), func() (*query.Resource, error) {
		resource, err := s.source.Get(ctx, request)
		s.readsFinished.Add(1)
		if err != nil {
			return nil, err
		}
		return s.normal(resource), nil
	})
	if err == nil && len(resource.Unread(paths)) > 0 {
		return nil, diag.New(diag.IncompleteSearch, "the source did not return %s", strings.Join(resource.Unread(paths), ", ")).
			WithFix("If the source is a snapshot, record it again.")
	}
	return resource, err
}
