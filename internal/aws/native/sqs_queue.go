package native

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

var (
	queuePrefix = lazyPattern(`^[\w-]{1,80}(\.fifo)?$`)
	queueOwner  = lazyPattern(`/(\d{12})/`)
	queueRegion = lazyPattern(`^https?://(?:sqs\.)?([a-z]{2,4}(?:-[a-z]+)+-\d+)\.`)
)

func sqsService() call.Service[sqs.Client, sqs.Options] {
	return call.Service[sqs.Client, sqs.Options]{ID: sqs.ServiceID, New: sqs.NewFromConfig, MayBeEmpty: []string{"ListQueues", "ListQueueTags"}}
}

// queue has attributes only if it was read.
type queue struct {
	url        string
	attributes map[string]string
}

// sqsQueue lists every queue, where Cloud Control stops at 1,000.
func sqsQueue() *reader.Reader {
	return reader.New(reader.Type[queue]{
		About: reader.About{
			Name: "AWS::SQS::Queue",
			Identifier: reader.Identifier{
				Properties: []string{"QueueUrl"}, Form: `https?://\S+`, Example: "https://sqs.eu-west-1.amazonaws.com/111122223333/jobs",
			},
			ListActions: []string{"sqs:ListQueues"},
			ReadActions: []string{"sqs:GetQueueAttributes"},
			NotFound:    []string{"AWS.SimpleQueueService.NonExistentQueue", "QueueDoesNotExist"},
			Details:     []reader.Detail{{Actions: []string{"sqs:ListQueueTags"}, Properties: []reader.Property{{Name: "Tags"}}, Read: queueTags}},
			Notes:       "A pattern narrows the listing by the text before its first wildcard.",
		},
		List:       listQueues,
		Read:       readQueue,
		Properties: queueProperties,
	})
}

func queueProperties(q queue) []reader.Property {
	rows := []reader.Property{
		{Name: "QueueUrl", Value: enum(q.url)},
		{Name: "QueueName", Value: enum(q.url[strings.LastIndex(q.url, "/")+1:]), Filter: wildcards("QueueNamePrefix")},
		{Name: "Arn", NotListed: true, Value: enum(q.attributes["QueueArn"])},
	}
	for _, name := range []string{"DeduplicationScope", "FifoThroughputLimit", "KmsMasterKeyId"} {
		rows = append(rows, reader.Property{Name: name, NotListed: true, Value: enum(q.attributes[name])})
	}
	// SQS gives numbers and booleans as strings.
	for _, name := range []string{
		"ContentBasedDeduplication", "DelaySeconds", "FifoQueue", "KmsDataKeyReusePeriodSeconds", "MaximumMessageSize",
		"MessageRetentionPeriod", "ReceiveMessageWaitTimeSeconds", "SqsManagedSseEnabled", "VisibilityTimeout",
	} {
		value, _ := tree.ParseJSON([]byte(q.attributes[name])) // nil if the queue has none
		rows = append(rows, reader.Property{Name: name, NotListed: true, Value: value})
	}
	return rows
}

func listQueues(ctx context.Context, c *call.Conn, search reader.Search) ([]queue, error) {
	list := func(prefix *string) ([]queue, error) {
		// Without MaxResults, SQS stops at 1,000 and gives no token.
		input := sqs.ListQueuesInput{QueueNamePrefix: prefix, MaxResults: aws.Int32(1000)}
		return call.Pages(ctx, c, sqsService(), (*sqs.Client).ListQueues, input,
			func(out *sqs.ListQueuesOutput, next *sqs.ListQueuesInput) (queues []queue, more bool) {
				for _, url := range out.QueueUrls {
					queues = append(queues, queue{url: url})
				}
				return queues, call.Follow(&next.NextToken, out.NextToken)
			})
	}
	if prefixes := valuesOfForm(search.Prefixes("QueueName"), queuePrefix()); prefixes != nil {
		return listEach(prefixes, func(prefix string) ([]queue, error) { return list(&prefix) })
	}
	return list(nil)
}

func readQueue(ctx context.Context, c *call.Conn, target reader.Target) (queue, error) {
	// SQS goes by the URL's path, so it could answer for a queue of the same name in this region.
	if match := queueRegion().FindStringSubmatch(target.ID); match != nil && match[1] != c.Place().Region {
		return queue{}, diag.Diagnostic{
			Code: diag.InvalidLookup, Cause: "its URL is in " + match[1] + ", but it was looked for in " + c.Place().Region, Fix: "Add Region: " + match[1] + ".",
		}
	}
	input := sqs.GetQueueAttributesInput{QueueUrl: &target.ID, AttributeNames: []types.QueueAttributeName{types.QueueAttributeNameAll}}
	out, err := call.Ask(ctx, c, sqsService(), (*sqs.Client).GetQueueAttributes, input)
	if errors.Is(err, resolver.ErrNotFound) {
		err = cmp.Or(queueOfAnotherAccount(ctx, c, target.ID), err)
	}
	return queue{target.ID, orZero(out).Attributes}, err
}

// queueOfAnotherAccount fails for such a queue, because SQS says that it does not exist when the caller may not see it.
func queueOfAnotherAccount(ctx context.Context, c *call.Conn, url string) error {
	owner := queueOwner().FindStringSubmatch(url)
	if owner == nil {
		return nil
	}
	account, err := c.Account(ctx)
	if err != nil || account == owner[1] {
		return err
	}
	return diag.Diagnostic{
		Code:  diag.HiddenData,
		Cause: "its URL is of account " + owner[1] + ", but it was looked for in " + account + ", where it cannot be seen",
		Fix:   "Check the URL, or look in that account with RoleArn.",
	}
}

// queueTags leaves out the tags that start with "aws:", as Cloud Control does for queues.
func queueTags(ctx context.Context, c *call.Conn, queue *tree.Node) (fields, error) {
	input := sqs.ListQueueTagsInput{QueueUrl: aws.String(queue.Get("QueueUrl").Scalar())}
	out, err := call.Ask(ctx, c, sqsService(), (*sqs.Client).ListQueueTags, input)
	tags := maps.Clone(orZero(out).Tags)
	maps.DeleteFunc(tags, func(key, _ string) bool { return strings.HasPrefix(key, "aws:") })
	return fields{"Tags": tagListOfMap(tags)}, err
}
