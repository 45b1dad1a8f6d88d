package policy

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// NeedOf returns what a lookup asks of AWS when those attributes are used. Where an
// input is not known, it covers each search that the input could lead to.
// A RoleArn that is not known is left empty, for the caller to deal with.
func NeedOf(q *query.Query, attributes []string) Need {
	need := Need{Type: q.Type, RoleArn: q.RoleArn, Described: q.Type.SpecOnly}
	if role, err := arn.Parse(q.RoleArn); err == nil {
		need.Account = role.AccountID
	}
	need.Resources = resourcesOf(q)
	paths := pathsOf(q, attributes)
	need.Properties = query.TopLevel(q.Type, paths)

	// An Identifier that is not known may turn out to be AWS::NoValue, if there are filters to fall back on.
	filtered := q.Has("Tags") || q.Has("Match") || q.Has("Where")
	searches := q.Plan().Identifier == "" && q.Identifiers == nil && (!q.Has("Identifier") || filtered)
	need.TagIndex = searches && q.Has("Search")
	need.List = searches && q.Type.Listable && q.Search != query.TagIndex
	need.Read = !need.List || need.TagIndex || q.Has("Identifier") || mayFixIdentifier(q)

	// Cloud Control's listing promises the identifier alone. A native reader works out its own further calls.
	if native, _ := source.Actions(q.Type.Name, true, false, nil); native == nil {
		need.Read = need.Read || slices.ContainsFunc(paths, func(path string) bool { return !slices.Contains(q.Type.Identifier, path) })
	}
	return need
}

func pathsOf(q *query.Query, attributes []string) []string {
	paths := q.Tested()
	for _, attribute := range attributes {
		if shape, err := q.Shape(attribute); err == nil {
			paths = append(paths, shape.Reads...)
		}
	}
	if q.Vague("Tags") {
		paths = append(paths, "Tags")
	}
	pathless := func(section string) bool {
		clauses := slices.DeleteFunc(slices.Concat(q.Filters, q.Asserts), func(c *query.Clause) bool { return c.Section != section })
		return q.Vague(section) && (len(clauses) == 0 || clauses[0].Path == "")
	}
	if pathless("Match") || pathless("Assert") || slices.ContainsFunc([]string{"Where", "SortBy", "OnePer", "AssertUnique", "Attributes"}, q.Vague) {
		paths = append(paths, props.Everything)
	}
	return paths
}

// mayFixIdentifier reports whether Match would lead to a direct read if its unknown values were plain ones.
func mayFixIdentifier(q *query.Query) bool {
	if q.Vague("Match") && !slices.ContainsFunc(q.Filters, func(c *query.Clause) bool { return c.Section == "Match" }) {
		return true
	}
	assumed := *q
	assumed.Filters = nil
	for _, c := range q.Filters {
		clause := *c
		if clause.Wanted.Is(tree.Unknown) {
			clause.Wanted = tree.NewString("?")
		}
		assumed.Filters = append(assumed.Filters, &clause)
	}
	return assumed.Plan().Identifier != ""
}
