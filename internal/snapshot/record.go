package snapshot

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Recorder is a resolver.Source that keeps the answers of another, but not its failures.
type Recorder struct {
	source resolver.Source
	region string

	private withheld

	mu      sync.Mutex
	account string
	entries map[entryKey]*tree.Node
}

// entryKey names an entry by its section of the file and by what was asked, as JSON.
type entryKey struct{ section, request string }

// NewRecorder records source. The region becomes the snapshot's default one.
func NewRecorder(source resolver.Source, region string) *Recorder {
	return &Recorder{source: source, region: region, entries: map[entryKey]*tree.Node{}}
}

// List records a listing.
func (r *Recorder) List(ctx context.Context, request resolver.ListRequest) ([]resolver.Resource, error) {
	resources, err := r.source.List(ctx, request)
	if err == nil {
		resources = r.private.fromListing(request, resources)
		asked := r.entry(request.Place, request.Type).
			With("Model", modelNode(request.Model)).
			With("Owners", setNode(request.Owners)).
			With("Narrowings", narrowingsNode(request.Narrowings))
		if request.TagIndex {
			asked = asked.With("Search", tree.NewString(query.TagIndex))
		}
		r.keep("Listings", asked, "Resources", resourcesNode(resources))
	}
	return resources, err
}

// Get records a read or a NotFound.
func (r *Recorder) Get(ctx context.Context, request resolver.GetRequest) (resolver.Resource, error) {
	var err error
	resource, listed := r.private.answer(request)
	if !listed {
		resource, err = r.source.Get(ctx, request)
	}
	resource = onlyNeeded(request, resource)
	asked := r.entry(request.Place, request.Type).
		With("Owners", setNode(request.Owners)).
		With("Identifier", tree.NewString(readKeyOf(request).identifier))
	if err == nil {
		r.keep("Reads", asked.With("Need", setNode(exactNeed(request))), "Resource", resourceNode(resource))
	} else if errors.Is(err, resolver.ErrNotFound) {
		r.keep("NotFounds", asked, "", nil)
	}
	return resource, err
}

// Schema records a schema, or that the registry has none.
func (r *Recorder) Schema(ctx context.Context, place resolver.Place, typeName string) ([]byte, error) {
	schema, err := r.source.Schema(ctx, place, typeName)
	if err == nil {
		r.keep("Schemas", r.entry(place, typeName), "Schema", schemaNode(schema))
	} else if errors.Is(err, resolver.ErrNotFound) {
		r.keep("Schemas", r.entry(place, typeName), "NotFound", tree.NewBool(true))
	}
	return schema, err
}

// Account records the account ID.
func (r *Recorder) Account(ctx context.Context) (string, error) {
	account, err := r.source.Account(ctx)
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.account = account
	}
	return account, err
}

// RecordAccount records the account ID even though nothing asked for it, since a template that is rendered
// from the snapshot is held to it. It makes no call if nothing was looked up.
func (r *Recorder) RecordAccount(ctx context.Context) (err error) {
	r.mu.Lock()
	empty := len(r.entries) == 0
	r.mu.Unlock()
	if !empty {
		_, err = r.Account(ctx)
	}
	return err
}

func (r *Recorder) entry(place resolver.Place, typeName string) *tree.Node {
	if place.Region == r.region {
		place.Region = ""
	}
	return tree.NewMap().With("Type", tree.NewString(typeName)).With("Region", textNode(place.Region)).With("RoleArn", textNode(place.RoleArn))
}

func (r *Recorder) keep(section string, asked *tree.Node, name string, answer *tree.Node) {
	key, entry := entryKey{section, keyOf(asked)}, asked.With(name, answer)
	r.mu.Lock()
	defer r.mu.Unlock()
	// Should one request get two answers, timing must not choose between them.
	if kept := r.entries[key]; kept == nil || keyOf(entry) < keyOf(kept) {
		r.entries[key] = entry
	}
}

// Marshal returns the snapshot so far. Its bytes do not depend on the order of calls or of listings.
func (r *Recorder) Marshal(format template.Format) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	root := tree.NewMap().With("Version", tree.NewInt(version)).With("Account", textNode(r.account)).With("Region", textNode(r.region))
	keys := slices.SortedFunc(maps.Keys(r.entries), func(a, b entryKey) int { return cmp.Compare(a.request, b.request) })
	for _, section := range sections() {
		var entries []*tree.Node
		for _, key := range keys {
			if key.section == section {
				entries = append(entries, r.entries[key])
			}
		}
		if entries != nil {
			root = root.With(section, tree.NewList(entries...))
		}
	}
	text, err := template.Marshal(root, format)
	if d := (diag.Diagnostic{}); errors.As(err, &d) {
		return nil, diag.Diagnostic{Code: diag.TooLarge, Cause: "cannot write the snapshot: " + d.Cause, Fix: "Record as JSON, or record fewer or narrower lookups."}
	}
	return text, err
}
