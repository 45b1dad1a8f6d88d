package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// shelvesFor returns what was stored for a place, then what was stored for no region in particular.
func (s *Snapshot) shelvesFor(place resolver.Place, typeName string) []*shelf {
	var shelves []*shelf
	for _, region := range slices.Compact([]string{cmp.Or(place.Region, s.region), ""}) {
		if found := s.shelves[scope{typeName, region, place.RoleArn}]; found != nil {
			shelves = append(shelves, found)
		}
	}
	return shelves
}

// List answers from a listing that holds every resource that the request could match.
func (s *Snapshot) List(_ context.Context, request resolver.ListRequest) ([]resolver.Resource, error) {
	shelves := s.shelvesFor(request.Place, request.Type)
	for _, shelf := range shelves {
		if l := shelf.covering(request); l != nil {
			return slices.Clone(l.resources), nil
		}
	}
	what := "listing of " + request.Type + s.where(request.Place)
	if slices.ContainsFunc(shelves, func(shelf *shelf) bool { return len(shelf.listings) > 0 }) {
		what += " that covers this search, only one made for other filters"
	}
	return nil, missing(what, "Listings")
}

// covering returns the narrowest listing whose narrowings are all among the request's, or nil.
// So a snapshot goes on answering after a release has learnt to send AWS more of a lookup's filters.
func (s *shelf) covering(request resolver.ListRequest) (best *listing) {
	wanted, filters := searchOf(request), filtersOf(request)
	for _, l := range s.listings {
		narrower := slices.ContainsFunc(l.filters, func(filter string) bool { return !slices.Contains(filters, filter) })
		// The index may lack a resource, so it answers only for those who chose it.
		if l.tagIndex && !wanted.tagIndex {
			continue
		}
		if l.model != wanted.model || l.owners != wanted.owners || narrower || l.mayLack(request) {
			continue
		}
		if best == nil || l.search == wanted || best.search != wanted && len(l.filters) > len(best.filters) {
			best = l
		}
	}
	return best
}

// mayLack reports whether a request asks for resources that come only when asked for, while the listing neither asked
// for them nor shows one. Those are a type's unlisted resources, and any that are selected by a property that was added later.
func (l *listing) mayLack(request resolver.ListRequest) bool {
	t, ok := catalog.Find(request.Type)
	if !ok {
		return false
	}
	for _, n := range request.Narrowings {
		if slices.Contains(l.filters, filtersOf(resolver.ListRequest{Narrowings: []resolver.Narrowing{n}})[0]) {
			continue
		}
		shows := func(test func(value string) bool) bool {
			return slices.ContainsFunc(l.resources, func(r resolver.Resource) bool { return test(r.Properties.Get(n.Path).Scalar()) })
		}
		if slices.Contains(t.AlwaysPresent, n.Path) && !shows(func(value string) bool { return value != "" }) {
			return true
		}
		for _, u := range t.Unlisted {
			unlisted := func(value string) bool { return u.Has(n.Path, value) }
			if slices.ContainsFunc(n.Values, unlisted) && !shows(unlisted) {
				return true
			}
		}
	}
	return false
}

func (s *shelf) listing(wanted search) *listing {
	for _, l := range s.listings {
		if l.search == wanted {
			return l
		}
	}
	return nil
}

// Get answers from a read, a NotFound or a listing, in that order.
func (s *Snapshot) Get(_ context.Context, request resolver.GetRequest) (resolver.Resource, error) {
	asked, need := readKeyOf(request), keyOf(setNode(exactNeed(request)))
	for _, shelf := range s.shelvesFor(request.Place, request.Type) {
		reads := shelf.reads[asked]
		if i := slices.IndexFunc(reads, func(r read) bool { return r.need == need }); i >= 0 {
			return reads[i].resource, nil
		}
		if shelf.notFounds[asked] {
			return resolver.Resource{}, resolver.ErrNotFound
		}
		if i := slices.IndexFunc(reads, func(r read) bool { return settles(r.resource, request.Need) || settles(r.resource, exactNeed(request)) }); i >= 0 {
			return reads[i].resource, nil
		}
		if resource, ok := shelf.listed(request.Type, asked); ok {
			return resource, nil
		}
		if len(reads) == 0 && shelf.rulesOut(request.Type, request.Identifier) {
			return resolver.Resource{}, resolver.ErrNotFound
		}
	}
	what := fmt.Sprintf("full read of %s %s%s", request.Type, diag.Clip(request.Identifier, 200), s.where(request.Place))
	return resolver.Resource{}, missing(what, "Reads or NotFounds")
}

func settles(r resolver.Resource, need []string) bool {
	return r.Complete || !slices.ContainsFunc(need, func(name string) bool {
		return name == "*" || !slices.Contains(r.Settled, name)
	})
}

// listed finds a complete resource in any listing, however narrow: a narrowing only leaves others out.
func (s *shelf) listed(typeName string, asked readKey) (resolver.Resource, bool) {
	listings := slices.DeleteFunc(slices.Clone(s.listings), func(l *listing) bool {
		return asked.owners != "" && l.owners != asked.owners
	})
	for _, l := range listings {
		if i, ok := l.positions[asked.identifier]; ok && l.resources[i].Complete {
			return l.resources[i], true
		}
	}
	parts := identifierObject(asked.identifier).Entries()
	if t, ok := catalog.Find(typeName); ok && parts == nil && t.NameProperty != "" {
		parts = []tree.Field{{Key: t.NameProperty, Value: tree.NewString(asked.identifier)}}
	}
	if parts == nil {
		return resolver.Resource{}, false
	}
	var found resolver.Resource
	for _, l := range listings {
		for _, r := range l.resources {
			switch {
			case !r.Complete || !hasParts(r, parts):
			case !found.Complete:
				found = r
			case r.Identifier != found.Identifier:
				return resolver.Resource{}, false
			}
		}
	}
	return found, found.Complete
}

func hasParts(r resolver.Resource, parts []tree.Field) bool {
	return !slices.ContainsFunc(parts, func(part tree.Field) bool {
		value := r.Properties.Get(part.Key)
		return !value.IsScalar() || !part.Value.IsScalar() || value.Text != part.Value.Text
	})
}

// rulesOut reports whether a whole listing proves that there is no such resource.
func (s *shelf) rulesOut(typeName, identifier string) bool {
	l, prefix := s.listing(search{}), idPrefix(identifier)
	if l == nil || prefix == "" || !catalog.FactsOf(typeName).ListsEveryID {
		return false
	}
	if t, ok := catalog.Find(typeName); ok && t.NeedsOwners {
		// A read also finds what other accounts own.
		return false
	}
	return !slices.ContainsFunc(l.resources, func(r resolver.Resource) bool {
		return r.Identifier == identifier || idPrefix(r.Identifier) != prefix
	})
}

// idPrefix returns the "tgw-attach" of "tgw-attach-0a1b", and "" for what is no such ID.
func idPrefix(identifier string) string {
	i := strings.LastIndexByte(identifier, '-')
	if i < 0 || i == len(identifier)-1 || strings.Trim(identifier[i+1:], "0123456789abcdef") != "" ||
		strings.Trim(identifier[:i], "abcdefghijklmnopqrstuvwxyz-") != "" {
		return ""
	}
	return identifier[:i]
}

// Schema returns a stored schema.
func (s *Snapshot) Schema(_ context.Context, place resolver.Place, typeName string) ([]byte, error) {
	for _, shelf := range s.shelvesFor(place, typeName) {
		if shelf.schema != nil {
			return slices.Clone(shelf.schema), nil
		}
		if shelf.hasSchema {
			return nil, resolver.ErrNotFound
		}
	}
	return nil, missing("schema of "+typeName+s.where(place), "Schemas")
}

// Account returns the stored account ID.
func (s *Snapshot) Account(context.Context) (string, error) {
	if s.account == "" {
		return "", diag.Diagnostic{Code: diag.NotInSnapshot, Cause: "the snapshot has no Account", Fix: "Record it again with --record, or add Account to it."}
	}
	return s.account, nil
}

func (s *Snapshot) where(place resolver.Place) string {
	text := ""
	if region := cmp.Or(place.Region, s.region); region != "" {
		text = " in " + region
	}
	if place.RoleArn != "" {
		text += " as " + place.RoleArn
	}
	return text
}

func missing(what, section string) error {
	return diag.Diagnostic{Code: diag.NotInSnapshot, Cause: "the snapshot has no " + what, Fix: "Record it again with --record, or add an entry to its " + section + "."}
}
