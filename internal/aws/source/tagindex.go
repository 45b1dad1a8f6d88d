package source

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// The limits of one call to the Resource Groups Tagging API.
const (
	maxTagFilters   = 50
	maxTagValues    = 20
	maxTaggedInPage = 100
)

// listTagged returns what the tag index has of a type: each resource's identifier, and its tags as last indexed.
func (s *Source) listTagged(ctx context.Context, c *call.Conn, request resolver.ListRequest) ([]resolver.Resource, error) {
	t, err := s.catalogType(request.Type)
	if err != nil {
		return nil, err
	}
	if t == nil {
		return nil, diag.Diagnostic{Code: diag.UnsupportedFeature, Cause: "the tag index cannot find " + request.Type, Fix: "Remove Search."}
	}
	index, err := t.TagIndex()
	if err != nil {
		return nil, err
	}
	service := call.Service[tagging.Client, tagging.Options]{ID: tagging.ServiceID, New: tagging.NewFromConfig, Prefix: "tag"}
	input := tagging.GetResourcesInput{
		ResourceTypeFilters: []string{index.ResourceType},
		TagFilters:          tagFilters(request.Narrowings),
		ResourcesPerPage:    aws.Int32(maxTaggedInPage),
	}
	page := func(out *tagging.GetResourcesOutput, next *tagging.GetResourcesInput) (resources []resolver.Resource, more bool) {
		for _, tagged := range out.ResourceTagMappingList {
			if identifier, ok := index.Identifier(aws.ToString(tagged.ResourceARN)); ok {
				resources = append(resources, resolver.Resource{Identifier: identifier, Properties: tree.NewMap().With(t.Tags, tagMap(tagged.Tags))})
			}
		}
		return resources, call.Follow(&next.PaginationToken, out.PaginationToken)
	}
	return call.Pages(ctx, c, service, (*tagging.Client).GetResources, input, page)
}

// tagFilters asks for the key alone where the API cannot test the values: it has no patterns, and a limit on their number.
func tagFilters(narrowings []resolver.Narrowing) (filters []types.TagFilter) {
	for _, n := range narrowings {
		key, isTag := strings.CutPrefix(n.Path, "Tags.")
		if !isTag || len(filters) == maxTagFilters {
			continue
		}
		filter := types.TagFilter{Key: &key}
		if !n.Like && len(n.Values) <= maxTagValues && !slices.Contains(n.Values, "") {
			filter.Values = n.Values
		}
		filters = append(filters, filter)
	}
	return filters
}

// tagMap sorts by key, so that a snapshot does not depend on AWS's order.
func tagMap(tags []types.Tag) *tree.Node {
	fields := make([]tree.Field, len(tags))
	for i, tag := range tags {
		fields[i] = tree.Field{Key: aws.ToString(tag.Key), Value: tree.NewString(aws.ToString(tag.Value))}
	}
	slices.SortFunc(fields, func(a, b tree.Field) int { return strings.Compare(a.Key, b.Key) })
	return tree.NewMap(fields...)
}
