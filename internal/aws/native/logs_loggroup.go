package native

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/tree"
)

const logGroupNameForm = `[\w./#-]{1,512}`

var logGroupPrefix = lazyPattern(`^` + logGroupNameForm + `$`)

func logsService() call.Service[logs.Client, logs.Options] {
	return call.Service[logs.Client, logs.Options]{ID: logs.ServiceID, New: logs.NewFromConfig, Prefix: "logs"}
}

func logsLogGroup() *reader.Reader {
	return reader.New(reader.Type[types.LogGroup]{
		About: reader.About{
			Name:        "AWS::Logs::LogGroup",
			Identifier:  reader.Identifier{Properties: []string{"LogGroupName"}, Form: logGroupNameForm, Example: "/aws/lambda/orders"},
			ListActions: []string{"logs:DescribeLogGroups"},
			ReadActions: []string{"logs:DescribeLogGroups"},
			Details:     []reader.Detail{{Actions: []string{"logs:ListTagsForResource"}, Properties: []reader.Property{{Name: "Tags"}}, Read: logGroupTags}},
			Notes:       "A pattern narrows the listing by the text before its first wildcard.",
		},
		List: listLogGroups,
		Read: readLogGroup,
		Properties: func(group types.LogGroup) []reader.Property {
			return []reader.Property{
				{Name: "LogGroupName", Value: text(group.LogGroupName), Filter: wildcards("LogGroupNamePrefix")},
				{Name: "Arn", Value: text(group.Arn)},
				{Name: "KmsKeyId", Value: text(group.KmsKeyId)},
				{Name: "LogGroupClass", Value: enum(group.LogGroupClass)},
				{Name: "RetentionInDays", Value: number(group.RetentionInDays)},
			}
		},
	})
}

func listLogGroups(ctx context.Context, c *call.Conn, search reader.Search) ([]types.LogGroup, error) {
	list := func(prefix *string) ([]types.LogGroup, error) {
		return call.Pages(ctx, c, logsService(), (*logs.Client).DescribeLogGroups, logs.DescribeLogGroupsInput{LogGroupNamePrefix: prefix},
			func(out *logs.DescribeLogGroupsOutput, next *logs.DescribeLogGroupsInput) ([]types.LogGroup, bool) {
				return out.LogGroups, call.Follow(&next.NextToken, out.NextToken)
			})
	}
	if prefixes := valuesOfForm(search.Prefixes("LogGroupName"), logGroupPrefix()); prefixes != nil {
		return listEach(prefixes, func(prefix string) ([]types.LogGroup, error) { return list(&prefix) })
	}
	return list(nil)
}

// readLogGroup lists by prefix until it meets the name. Groups come sorted, so that is the first one.
func readLogGroup(ctx context.Context, c *call.Conn, target reader.Target) (types.LogGroup, error) {
	return only(call.Pages(ctx, c, logsService(), (*logs.Client).DescribeLogGroups, logs.DescribeLogGroupsInput{LogGroupNamePrefix: &target.ID},
		func(out *logs.DescribeLogGroupsOutput, next *logs.DescribeLogGroupsInput) ([]types.LogGroup, bool) {
			for _, group := range out.LogGroups {
				if aws.ToString(group.LogGroupName) == target.ID {
					return []types.LogGroup{group}, false
				}
			}
			return nil, call.Follow(&next.NextToken, out.NextToken)
		}))
}

func logGroupTags(ctx context.Context, c *call.Conn, group *tree.Node) (fields, error) {
	// A group's Arn ends in :*, which this call refuses.
	input := logs.ListTagsForResourceInput{ResourceArn: aws.String(strings.TrimSuffix(group.Get("Arn").Scalar(), ":*"))}
	out, err := call.Ask(ctx, c, logsService(), (*logs.Client).ListTagsForResource, input)
	return fields{"Tags": tagListOfMap(orZero(out).Tags)}, err
}

// tagListOfMap is tagList for a service that gives tags as a map.
func tagListOfMap(tags map[string]string) *tree.Node {
	return tagList(slices.Collect(maps.Keys(tags)), func(key string) (_, _ *string) { return &key, aws.String(tags[key]) })
}
