// Package resolver finds the resources that a lookup describes, and never guesses:
// it answers only after a complete search, and the same way whatever order a
// Source lists resources in.
//
// It knows nothing of templates or of the AWS SDK. A Query is a type and the
// properties of a lookup, with every function already evaluated.
package resolver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/tree"
)

// Query is one lookup.
type Query struct {
	// Type is a registry type, such as AWS::EC2::VPC.
	Type string
	// Properties are those of a lookup in a template: Tags, Match, Expect and the rest. It may be nil.
	Properties *tree.Node
	// Attributes are those that will be asked of the Result, with "" for Ref. Only what they need is read.
	Attributes []string
}

// Resolver answers queries, from many goroutines at once. It remembers every
// listing and read, so use one for one consistent look at an account and then drop it.
type Resolver struct {
	source Source
	region string

	types    memo.Map[string, *catalog.Type]
	listings memo.Map[string, []*query.Resource]
	reads    memo.Map[string, *query.Resource]
	// readsFinished counts the Source's reads for all queries, to tell how fast they go.
	readsFinished atomic.Int64
	computed      query.Budget
}

// New returns a Resolver that looks in region unless a query names another.
func New(source Source, region string) *Resolver { return &Resolver{source: source, region: region} }

// Resolve answers a query. Its error is an Error, or several joined by errors.Join.
func (r *Resolver) Resolve(ctx context.Context, q Query) (*Result, error) {
	return r.answer(ctx, q, func(s *search) (*Result, error) { return s.run(ctx) })
}

func (r *Resolver) answer(ctx context.Context, q Query, run func(*search) (*Result, error)) (*Result, error) {
	result, err := memo.Recovered(func() (*Result, error) {
		s, err := r.prepare(ctx, q)
		if err != nil {
			return nil, err
		}
		return run(s)
	})
	var findings diag.List
	if errors.As(err, &findings) {
		errs := make([]error, len(findings))
		for i, d := range findings {
			errs[i] = asError(d)
		}
		return nil, errors.Join(errs...)
	}
	if err != nil {
		return nil, asError(err)
	}
	return result, nil
}

func (r *Resolver) prepare(ctx context.Context, q Query) (*search, error) {
	if !q.Properties.Known() || q.Properties != nil && !q.Properties.Is(tree.Map) {
		return nil, diag.New(diag.InvalidLookup, "the properties of a lookup must be a map of known values")
	}
	place, err := r.place(q.Properties)
	if err != nil {
		return nil, err
	}
	t, err := r.describe(ctx, place, q.Type)
	if err != nil {
		return nil, err
	}
	parsed, findings := query.Parse(t, q.Properties)
	if len(findings) > 0 {
		return nil, findings
	}
	return &search{Resolver: r, Query: parsed, place: place, attributes: q.Attributes}, nil
}

// place is checked before the rest, because describing the type may already call there.
func (r *Resolver) place(properties *tree.Node) (Place, error) {
	fields := slices.DeleteFunc(slices.Clone(properties.Entries()), func(f tree.Field) bool {
		return f.Key != "Region" && f.Key != "RoleArn" && f.Key != "ExternalId"
	})
	q, findings := query.Parse(query.OpenType(""), tree.NewMap(fields...))
	if len(findings) > 0 {
		return Place{}, findings
	}
	return Place{Region: cmp.Or(q.Region, r.region), RoleArn: q.RoleArn, ExternalID: q.ExternalID}, nil
}

// describe returns the facts about a type, from the catalog or else from the registry of that place.
func (r *Resolver) describe(ctx context.Context, place Place, name string) (*catalog.Type, error) {
	t, _ := r.types.Do(name, func() (*catalog.Type, error) {
		t, _ := catalog.Find(name)
		return t, nil
	})
	if t != nil && !t.SpecOnly {
		return t, nil
	}
	if !query.ValidTypeName(name) {
		return nil, diag.New(diag.UnknownType, "%q is not the name of a type", diag.Clip(name, 100)).WithFix("Write it as Company::Service::Kind.")
	}
	return r.types.Do(key(place, name), func() (*catalog.Type, error) {
		schema, err := r.source.Schema(ctx, place, name)
		if err == nil {
			return catalog.FromSchema(schema)
		}
		near := query.NearestType(name)
		switch {
		case near != "" && near != name && errors.Is(err, ErrNotFound):
			return nil, diag.New(diag.UnknownType, "there is no type %s", name).WithFix("Did you mean %s?", near)
		case near != "" && near != name:
			return nil, diag.New(diag.UnknownType, "type %s is not in the catalog, and %s", name, asError(err).Cause).WithFix("Did you mean %s?", near)
		case errors.Is(err, ErrNotFound):
			return nil, diag.New(diag.UnknownType, "there is no type %s in the registry of %s", name, place.Region).
				WithFix("Check its spelling; a third-party type must first be activated there.")
		}
		return nil, err
	})
}
