package fakeaws

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

func taggingService() service {
	return service{name: "tagging", prefix: "tag", operations: map[string]handler{"GetResources": (*Server).getTaggedResources}}
}

// getTaggedResources serves the Resource Groups Tagging API, which omits IAM's resources and those without tags.
// Its index lags where a resource has Listed, whose tags it then shows; with GetFails: NotFound, it shows a deleted resource.
func (s *Server) getTaggedResources(c *call) (object, *fault) {
	filters, size := c.body.Get("TagFilters").Elements(), cmp.Or(atoi(c.arg("ResourcesPerPage")), 50)
	if size > 100 || len(filters) > 50 || slices.ContainsFunc(filters, func(f *tree.Node) bool { return len(f.Get("Values").Elements()) > 20 }) {
		return nil, refuse("InvalidParameterException", "A limit of the request was exceeded")
	}
	var all []*Resource
	for _, typeName := range slices.Sorted(maps.Keys(s.resources)) {
		all = append(all, s.visible(c, typeName, func(r *Resource) bool {
			tags := s.indexedTags(r)
			return len(tags) > 0 && hasEveryTag(tags, filters) && !strings.HasPrefix(typeName, "AWS::IAM::") &&
				isOfSomeType(indexedARN(r), texts(c.body.Get("ResourceTypeFilters")))
		})...)
	}
	page, next := s.world.page(all, c.arg("PaginationToken"), size)
	return object{"PaginationToken": str(next), "ResourceTagMappingList": each(page, func(r *Resource) *tree.Node {
		return object{"ResourceARN": str(indexedARN(r)), "Tags": each(s.indexedTags(r), func(tag tree.Field) *tree.Node {
			return object{"Key": str(tag.Key), "Value": str(tag.Value.Scalar())}.node()
		})}.node()
	})}, nil
}

func (s *Server) indexedTags(r *Resource) []tree.Field {
	k, _ := s.kind(r.Type) // loading has checked the type
	stored := cmp.Or(r.Listed, r.Properties).Get(k.Tags)
	tags := stored.Entries()
	for _, tag := range stored.Elements() {
		tags = append(tags, tree.Field{Key: tag.Get("Key").Scalar(), Value: tag.Get("Value")})
	}
	return tags
}

// indexedARN takes a resource's ARN from the World, so that the fake does not share DataLookup's idea of its form.
func indexedARN(r *Resource) string {
	if strings.HasPrefix(r.Identifier, "arn:") {
		return r.Identifier
	}
	return r.id("Arn", r.Type[strings.LastIndexByte(r.Type, ':')+1:]+"Arn").Scalar()
}

func hasEveryTag(tags []tree.Field, filters []*tree.Node) bool {
	return !slices.ContainsFunc(filters, func(filter *tree.Node) bool {
		values := texts(filter.Get("Values"))
		return !slices.ContainsFunc(tags, func(tag tree.Field) bool {
			return tag.Key == filter.Get("Key").Scalar() && (len(values) == 0 || slices.Contains(values, tag.Value.Scalar()))
		})
	})
}

// isOfSomeType tests an ARN against filters such as ec2 and ec2:instance.
func isOfSomeType(arn string, filters []string) bool {
	parts := strings.SplitN(arn, ":", 6)
	return len(parts) == 6 && (len(filters) == 0 || slices.ContainsFunc(filters, func(filter string) bool {
		service, kind, _ := strings.Cut(filter, ":")
		return service == parts[2] && (kind == "" || strings.HasPrefix(parts[5], kind+":") || strings.HasPrefix(parts[5], kind+"/"))
	}))
}
