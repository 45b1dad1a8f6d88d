package reader

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Run lists and reads for the length of one invocation. Its zero value is ready.
type Run struct {
	// listed maps a listedKey to the resolver.Resource that a listing returned.
	listed  sync.Map
	batches batches
}

// listedKey has the owners because an image listed for some is not found for others.
type listedKey struct {
	place                        resolver.Place
	typeName, owners, identifier string
}

// List returns a superset of the matches, with the properties that the listing itself settles.
func (run *Run) List(ctx context.Context, c *call.Conn, r *Reader, request resolver.ListRequest) ([]resolver.Resource, error) {
	if r.Rules.NeedsOwners && len(request.Owners) == 0 {
		return nil, diag.Diagnostic{
			Code:  diag.InvalidLookup,
			Cause: "a search for " + r.Name + " needs Owners, since anyone can publish one under any name",
			Fix:   "Add Owners: [self], [amazon] or account IDs.",
		}
	}
	var listing call.Listing
	usual := r.plan(nil)
	err := r.list(ctx, c.WithNotFound(r.NotFound), r.search(request), func(rows []Property) error {
		// A value that is there can be believed, even if listings do not always have it.
		known := func(row Property) bool { return !row.Unknown && (!row.NotListed || row.Value != nil) }
		resource := resolver.Resource{Properties: object(rows, known), Settled: usual.settled, Complete: usual.complete}
		if slices.ContainsFunc(rows, func(row Property) bool { return known(row) == row.NotListed }) {
			resource.Settled, resource.Complete = names(rows, known), false
		}
		if resource.Identifier = r.identify(resource.Properties); resource.Identifier == "" {
			return call.UnreadableAnswer(r.ListActions[0])
		}
		return listing.Add(resource)
	})
	if err != nil {
		if request.Model != nil {
			return nil, err // the resolver names the parent that is missing
		}
		return nil, call.UnlessGone(err, r.ListActions[0]+" could not find something that the listing depends on", "Try again.")
	}
	for _, resource := range listing.Resources {
		run.listed.LoadOrStore(listedKey{c.Place(), r.Name, strings.Join(request.Owners, " "), resource.Identifier}, resource)
	}
	return listing.Resources, nil
}

// Get returns what the plan for the request's Need names and no more, so that the answer is the same whether or not
// a listing happened to come first. If something is needed that the reader does not give, it also reports that.
func (run *Run) Get(ctx context.Context, c *call.Conn, r *Reader, request resolver.GetRequest) (_ resolver.Resource, needsCloudControl bool, _ error) {
	c = c.WithNotFound(r.NotFound)
	p := r.plan(request.Need)
	found, err := run.find(ctx, c, r, p, request)
	if err != nil {
		return resolver.Resource{}, false, err
	}
	id := r.identify(found)
	if id == "" {
		return resolver.Resource{}, false, call.UnreadableAnswer(r.ReadActions[0])
	}
	details, errs := call.Each(p.details, func(i int) (Fields, error) {
		if r.Details[i].ReadBatch != nil {
			return run.batches.read(ctx, c, r, i, id, request.Alongside)
		}
		return r.Details[i].Read(ctx, c, found)
	})
	for n, i := range p.details {
		if errs[n] != nil {
			cause := fmt.Sprintf("%s was found, but then %s could not find it", id, r.Details[i].Actions[0])
			return resolver.Resource{}, false, call.UnlessGone(errs[n], cause, "Try again.")
		}
		for _, row := range r.Details[i].Properties {
			found = found.With(row.Name, details[n][row.Name])
		}
	}
	properties := tree.NewMap()
	for _, name := range p.settled {
		if value := found.Get(name); value != nil {
			properties.Fields = append(properties.Fields, tree.Field{Key: name, Value: value})
		}
	}
	return resolver.Resource{Identifier: id, Properties: properties, Complete: p.complete, Settled: p.settled}, p.cloudControl, nil
}

// find returns a resource's properties from a listing that has those planned, or else reads it.
func (run *Run) find(ctx context.Context, c *call.Conn, r *Reader, p plan, request resolver.GetRequest) (*tree.Node, error) {
	id, err := r.Parse(request.Identifier)
	if err != nil {
		return nil, err
	}
	if entry, ok := run.listed.Load(listedKey{c.Place(), r.Name, strings.Join(request.Owners, " "), id}); ok {
		listed := entry.(resolver.Resource)
		if !slices.ContainsFunc(r.rows, func(row Property) bool {
			return slices.Contains(p.settled, row.Name) && !slices.Contains(listed.Settled, row.Name)
		}) {
			return listed.Properties, nil
		}
	}
	rows, err := r.read(ctx, c, Target{ID: id, Owners: request.Owners})
	return object(rows, func(Property) bool { return true }), err
}

// object returns the values of the rows that pass a test, sorted by name.
func object(rows []Property, keep func(Property) bool) *tree.Node {
	fields := make([]tree.Field, 0, len(rows))
	for _, row := range rows {
		if row.Value != nil && keep(row) {
			fields = append(fields, tree.Field{Key: row.Name, Value: row.Value})
		}
	}
	slices.SortFunc(fields, func(a, b tree.Field) int { return strings.Compare(a.Key, b.Key) })
	return tree.NewMap(fields...)
}
