package native

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/tree"
)

func snsService() call.Service[sns.Client, sns.Options] {
	return call.Service[sns.Client, sns.Options]{ID: sns.ServiceID, New: sns.NewFromConfig}
}

// topic has attributes only if it was read.
type topic struct {
	arn        string
	attributes map[string]string
}

// snsTopic reads tags itself, because Cloud Control shows a topic whose tags are denied as untagged.
func snsTopic() *reader.Reader {
	return reader.New(reader.Type[topic]{
		About: reader.About{
			Name: "AWS::SNS::Topic",
			Identifier: reader.Identifier{
				Properties: []string{"TopicArn"}, Form: `arn:[\w-]+:sns:[\w-]+:\d+:[\w.-]+`, Example: "arn:aws:sns:eu-west-1:111122223333:alerts",
			},
			ListActions: []string{"sns:ListTopics"},
			ReadActions: []string{"sns:GetTopicAttributes"},
			NotFound:    []string{"NotFound", "ResourceNotFound"},
			Details:     []reader.Detail{{Actions: []string{"sns:ListTagsForResource"}, Properties: []reader.Property{{Name: "Tags"}}, Read: topicTags}},
			Notes:       "The listing has `TopicName`, so a search by name reads no other topic.",
		},
		List: listTopics,
		Read: readTopic,
		Properties: func(t topic) []reader.Property {
			var fifo *tree.Node
			if t.attributes != nil {
				fifo = tree.NewBool(t.attributes["FifoTopic"] == "true") // SNS leaves it out for a standard topic
			}
			return []reader.Property{
				{Name: "TopicArn", Value: enum(t.arn)},
				{Name: "TopicName", Value: enum(t.arn[strings.LastIndex(t.arn, ":")+1:])},
				{Name: "DisplayName", NotListed: true, Value: enum(t.attributes["DisplayName"])},
				{Name: "KmsMasterKeyId", NotListed: true, Value: enum(t.attributes["KmsMasterKeyId"])},
				{Name: "FifoTopic", NotListed: true, Value: fifo},
			}
		},
	})
}

func listTopics(ctx context.Context, c *call.Conn, _ reader.Search) ([]topic, error) {
	return call.Pages(ctx, c, snsService(), (*sns.Client).ListTopics, sns.ListTopicsInput{},
		func(out *sns.ListTopicsOutput, next *sns.ListTopicsInput) (topics []topic, more bool) {
			for _, listed := range out.Topics {
				topics = append(topics, topic{arn: aws.ToString(listed.TopicArn)})
			}
			return topics, call.Follow(&next.NextToken, out.NextToken)
		})
}

func readTopic(ctx context.Context, c *call.Conn, target reader.Target) (topic, error) {
	// SNS would call such an ARN invalid. For one that is not found, the resolver says which Region to add.
	if parsed, _ := arn.Parse(target.ID); parsed.Region != c.Place().Region {
		return topic{}, call.NotFound("the topic is in another region")
	}
	out, err := call.Ask(ctx, c, snsService(), (*sns.Client).GetTopicAttributes, sns.GetTopicAttributesInput{TopicArn: &target.ID})
	return topic{target.ID, orZero(out).Attributes}, err
}

func topicTags(ctx context.Context, c *call.Conn, topic *tree.Node) (fields, error) {
	input := sns.ListTagsForResourceInput{ResourceArn: aws.String(topic.Get("TopicArn").Scalar())}
	out, err := call.Ask(ctx, c, snsService(), (*sns.Client).ListTagsForResource, input)
	return fields{"Tags": tagList(orZero(out).Tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })}, err
}
