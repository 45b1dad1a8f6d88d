package native

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/resolver"
)

func elbService() call.Service[elb.Client, elb.Options] {
	return call.Service[elb.Client, elb.Options]{ID: elb.ServiceID, New: elb.NewFromConfig, Prefix: "elasticloadbalancing"}
}

const (
	elbPageSize = 400
	elbARNStart = `arn:[\w-]+:elasticloadbalancing:[\w-]+:\d{12}:`
)

var elbNameForm = lazyPattern(`^[[:alnum:]]([[:alnum:]-]{0,30}[[:alnum:]])?$`)

// elbList lists everything, or else the names that a search is for. Each name
// takes a call of its own, because one that does not exist fails its whole call.
func elbList[Item any](search reader.Search, describe func(names []string) ([]Item, error)) ([]Item, error) {
	names := valuesOfForm(search.Values("Name"), elbNameForm())
	// ELB refuses to look for a name that starts with "internal-".
	if names == nil || slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), "internal-") }) {
		return describe(nil)
	}
	return listEach(names, func(name string) ([]Item, error) {
		items, err := describe([]string{name})
		if errors.Is(err, resolver.ErrNotFound) {
			return nil, nil
		}
		return items, err
	})
}

func elbTags() reader.Detail {
	return reader.Detail{
		Actions: []string{"elasticloadbalancing:DescribeTags"}, Properties: []reader.Property{{Name: "Tags"}}, BatchSize: 20,
		ReadBatch: func(ctx context.Context, c *call.Conn, arns []string) (map[string]fields, error) {
			out, err := call.Ask(ctx, c, elbService(), (*elb.Client).DescribeTags, elb.DescribeTagsInput{ResourceArns: arns})
			if err != nil {
				return nil, err
			}
			// A resource that is gone fails the call, so one that the answer leaves out is only untagged.
			tags := map[string]fields{}
			for _, arn := range arns {
				tags[arn] = nil
			}
			for _, d := range out.TagDescriptions {
				tags[aws.ToString(d.ResourceArn)] = fields{"Tags": tagList(d.Tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })}
			}
			return tags, nil
		},
	}
}
