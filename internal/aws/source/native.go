package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
)

func (s *Source) listNatively(ctx context.Context, c *call.Conn, r *reader.Reader, request resolver.ListRequest) ([]resolver.Resource, error) {
	t, err := s.catalogType(r.Name)
	if err != nil {
		return nil, err
	}
	if r.CloudControl == reader.OtherForms && !r.Takes(request.Model) {
		resources, err := s.listResources(ctx, c, request)
		return slices.Clone(resources), err
	}
	if r.CloudControl == reader.NotInCloudControl && !r.Takes(request.Model) {
		return nil, diag.Diagnostic{
			Code: diag.InvalidLookup, Cause: "ResourceModel has a key by which " + r.Name + " cannot be listed", Fix: "Move its keys to Match.",
		}
	}
	resources, err := s.native.List(ctx, c, r, request)
	for i := range resources {
		redact(t, &resources[i])
	}
	return resources, err
}

func (s *Source) getNatively(ctx context.Context, c *call.Conn, r *reader.Reader, request resolver.GetRequest) (resolver.Resource, error) {
	t, err := s.catalogType(r.Name)
	if err != nil {
		return resolver.Resource{}, err
	}
	resource, needsCloudControl, err := s.native.Get(ctx, c, r, request)
	if err != nil {
		// Cloud Control takes some forms of identifier that the service does not.
		_, malformed := r.Parse(request.Identifier)
		if malformed != nil && r.CloudControl == reader.OtherForms || errors.Is(err, reader.ErrTryCloudControl) {
			return s.getInstead(ctx, c, r, t, request, err)
		}
		return resolver.Resource{}, err
	}
	redact(t, &resource)
	if !needsCloudControl {
		return resource, nil
	}
	rest, err := s.getResource(ctx, c, r.Name, resource.Identifier)
	if err != nil {
		return resolver.Resource{}, call.UnlessGone(err,
			fmt.Sprintf("%s exists, but Cloud Control, which has its other properties, cannot find it", resource.Identifier),
			"Use only "+strings.Join(r.Listed(), ", ")+".")
	}
	for _, name := range resource.Settled {
		rest.Properties = rest.Properties.With(name, resource.Properties.Get(name))
	}
	rest.Identifier, rest.Removed = resource.Identifier, slices.Compact(slices.Sorted(slices.Values(slices.Concat(rest.Removed, resource.Removed))))
	return withUnread(rest, t, except(r.Added(), resource.Settled), request.Need), nil
}

// getInstead reads through Cloud Control after the reader failed with refusal.
func (s *Source) getInstead(
	ctx context.Context, c *call.Conn, r *reader.Reader, t *catalog.Type, request resolver.GetRequest, refusal error,
) (resolver.Resource, error) {
	added := r.Added()
	if slices.ContainsFunc(request.Need, func(name string) bool { return slices.Contains(added, name) }) {
		return resolver.Resource{}, refusal
	}
	resource, err := s.getResource(ctx, c, r.Name, request.Identifier)
	if call.DeniedAction(err) != "" {
		// The role need not allow Cloud Control for this type, so the reader's failure is the one to put right.
		return resolver.Resource{}, refusal
	}
	if err != nil {
		return resolver.Resource{}, err
	}
	return withUnread(resource, t, added, request.Need), nil
}

// withUnread marks properties as unread in a resource from Cloud Control, where they would otherwise count as absent.
func withUnread(resource resolver.Resource, t *catalog.Type, unread, need []string) resolver.Resource {
	if len(unread) == 0 {
		return resource
	}
	known := slices.AppendSeq(slices.Clone(need), maps.Keys(t.Root.Fields))
	for _, f := range resource.Properties.Entries() {
		known = append(known, f.Key)
	}
	slices.Sort(known)
	resource.Complete, resource.Settled = false, except(slices.Compact(known), unread)
	return resource
}

// except returns the names that are not among others.
func except(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

func redact(t *catalog.Type, resource *resolver.Resource) {
	resource.Properties, resource.Removed = t.Redact(resource.Properties, resource.Complete)
}
