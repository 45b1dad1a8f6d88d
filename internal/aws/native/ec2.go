package native

import (
	"cmp"
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

func ec2Service() call.Service[ec2.Client, ec2.Options] {
	return call.Service[ec2.Client, ec2.Options]{ID: ec2.ServiceID, New: ec2.NewFromConfig}
}

const sharedTagsCaveat = "If another account shares the resource with this one, its owner's tags cannot be seen here."

// ec2Query is the part of the input that all of EC2's Describe calls share.
type ec2Query struct {
	// ids is set to read a resource, and filters and pageSize to list.
	ids      []string
	filters  []types.Filter
	pageSize *int32
	owners   []string
}

// pageSizeUpTo is pageSize for a call whose pages must be smaller than most.
func (q ec2Query) pageSizeUpTo(limit int32) *int32 {
	if q.pageSize == nil {
		return nil
	}
	return aws.Int32(min(*q.pageSize, limit))
}

// ec2Describe makes one of EC2's Describe calls, and returns the items of all its pages.
type ec2Describe[Item any] = func(ctx context.Context, c *call.Conn, q ec2Query) ([]Item, error)

// ec2Reader completes the declaration of a type that one call both lists and reads.
func ec2Reader[Item any](action string, about reader.About, describe ec2Describe[Item], properties func(Item) []reader.Property) *reader.Reader {
	about.ListActions, about.ReadActions = []string{action}, []string{action}
	return reader.New(reader.Type[Item]{
		About: about,
		List: func(ctx context.Context, c *call.Conn, search reader.Search) ([]Item, error) {
			q := ec2Query{filters: ec2Filters(search.Narrowings), owners: search.Owners}
			// EC2 cuts pages before it filters, so a narrowed listing in pages would take more calls as an account grows.
			if len(q.filters) == 0 {
				q.pageSize = aws.Int32(ec2PageSize)
			}
			return describe(ctx, c, q)
		},
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (Item, error) {
			return only(describe(ctx, c, ec2Query{ids: []string{target.ID}, owners: target.Owners}))
		},
		Properties: properties,
	})
}

// ec2ID describes an identifier such as vpc-0123456789abcdef0.
func ec2ID(property, prefix string) reader.Identifier {
	return reader.Identifier{Properties: []string{property}, Form: prefix + `-[\w-]+`, Example: prefix + "-0123456789abcdef0"}
}

func ec2Tags(tags []types.Tag) reader.Property {
	return reader.Property{Name: "Tags", Filter: wildcards("tag:"), Value: tagList(tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })}
}

// ec2TagsWithoutFilter is for a call that does not document a filter by tag.
func ec2TagsWithoutFilter(tags []types.Tag) reader.Property {
	return reader.Property{Name: "Tags", Value: ec2Tags(tags).Value}
}

// ec2Owner is the row of the account that a resource belongs to.
func ec2Owner(owner *string) reader.Property {
	return reader.Property{Name: "OwnerId", Value: text(owner), Shape: catalog.ScalarShape, Filter: wildcards("owner-id")}
}

// ec2List gives an empty list for no items, as Cloud Control does for most of EC2's lists.
func ec2List[T any](items []T, convert func(T) *tree.Node) *tree.Node {
	return cmp.Or(listOf(items, convert), tree.NewList())
}

// ec2Without implies that a search leaves out the resources in those states. EC2 goes on showing a deleted one for a while.
func ec2Without(path string, states ...string) catalog.Rules {
	return catalog.Rules{Implied: []catalog.Implied{{Path: path, Except: states}}}
}

func wildcards(name string) reader.Filter { return reader.Filter{Name: name} }

func wholeValues(name string) reader.Filter {
	return reader.Filter{Name: name, Kind: reader.WholeValues}
}

func trueOrFalse(name string) reader.Filter {
	return reader.Filter{Name: name, Kind: reader.TrueOrFalse}
}

// EC2's limits on one call.
const (
	ec2PageSize     = 1000
	maxFilters      = 50
	maxFilterValues = 200
	maxFilterLength = 255
)

// ec2Filters translates narrowings. One that cannot be sent safely is left out, which only widens the listing.
func ec2Filters(narrowings []reader.Narrowing) []types.Filter {
	var filters []types.Filter
	room := maxFilterValues
	taken := map[string]bool{}
	for _, n := range narrowings {
		name, ok := n.Filter.Name, true
		if key, isTag := n.Tag(); isTag {
			name += key
			ok = sendable(key) && len(name) <= maxFilterLength && !strings.ContainsAny(key, `*?\`)
		}
		// How EC2 combines two filters of one name is not documented.
		if !ok || taken[name] || len(filters) == maxFilters || len(n.Values) > room {
			continue
		}
		if values := ec2FilterValues(n); len(values) > 0 {
			filters = append(filters, types.Filter{Name: aws.String(name), Values: values})
			taken[name] = true
			room -= len(values)
		}
	}
	return filters
}

// ec2FilterValues returns all of a narrowing's values as EC2 wants them, or none.
func ec2FilterValues(n reader.Narrowing) []string {
	var values []string
	for _, value := range n.Values {
		pattern := escape(value, n.Like)
		if !sendable(pattern) ||
			n.Filter.Kind == reader.WholeValues && strings.ContainsAny(pattern, `*?\`) ||
			n.Filter.Kind == reader.TrueOrFalse && value != "true" && value != "false" {
			return nil
		}
		values = append(values, pattern)
	}
	return values
}

// escape writes a value as an EC2 pattern. EC2's ? is documented both as one
// character and as at most one; either is wide enough, if a character is not a
// byte or half a surrogate pair. Since that is not documented, ? is sent as *.
func escape(value string, like bool) string {
	if like {
		return asPattern.Replace(value)
	}
	return asLiteral.Replace(value)
}

var (
	asPattern = strings.NewReplacer(`\`, `\\`, `?`, `*`)
	asLiteral = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`)
)

// sendable refuses what EC2 rejects, or might trim.
func sendable(value string) bool {
	return value != "" && len(value) <= maxFilterLength && value == strings.TrimSpace(value) &&
		!strings.ContainsFunc(value, func(r rune) bool { return r < ' ' })
}
