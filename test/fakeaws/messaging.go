package fakeaws

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

const (
	topicType = "AWS::SNS::Topic"
	queueType = "AWS::SQS::Queue"
)

func snsService() service {
	return service{
		name: "sns",
		operations: map[string]handler{
			"ListTopics":          always((*Server).listTopics),
			"GetTopicAttributes":  (*Server).topicAttributes,
			"ListTagsForResource": (*Server).topicTags,
		},
		types: map[string]nativeType{topicType: {defaults: func(r *Resource) object {
			if r.id("TopicArn") != nil {
				return nil
			}
			return object{"TopicArn": r.arn("sns", r.Properties.Get("TopicName").Scalar())}
		}}},
		encode: func(c *call, answer object, failure *fault) []byte {
			if failure != nil {
				if failure.code == "AccessDenied" {
					failure = &fault{code: "AuthorizationError", message: strings.ReplaceAll(failure.message, " sns:", " SNS:")}
				}
				return dialect{}.document("ErrorResponse", failure.element())
			}
			entries := dialect{item: func(list string) string { return cmp.Or(map[string]string{"Attributes": "entry"}[list], "member") }}
			return entries.document(c.operation+"Response", object{c.operation + "Result": answer.node()})
		},
	}
}

func (s *Server) listTopics(c *call) object {
	page, next := s.behaviour(topicType).page(s.visible(c, topicType, every), c.arg("NextToken"), 100)
	return object{"Topics": each(page, func(r *Resource) *tree.Node { return object{"TopicArn": str(r.Identifier)}.node() }), "NextToken": nonEmpty(next)}
}

func (s *Server) topicAttributes(c *call) (object, *fault) {
	r := s.first(c, topicType, named(c.arg("TopicArn")))
	if r == nil {
		return nil, refuse("NotFound", "Topic does not exist").withStatus(http.StatusNotFound)
	}
	attributes := pick(r.Properties, "KmsMasterKeyId")
	attributes["TopicArn"], attributes["DisplayName"] = str(r.Identifier), str(r.Properties.Get("DisplayName").Scalar())
	if r.Properties.Get("FifoTopic").Scalar() == "true" {
		attributes["FifoTopic"] = str("true")
	}
	return object{"Attributes": each(attributes.node().Fields, func(f tree.Field) *tree.Node { return object{"key": str(f.Key), "value": f.Value}.node() })}, nil
}

func (s *Server) topicTags(c *call) (object, *fault) {
	r := s.first(c, topicType, named(c.arg("ResourceArn")))
	if r == nil {
		return nil, refuse("ResourceNotFound", "Resource does not exist").withStatus(http.StatusNotFound)
	}
	return r.tagsAsList(), nil
}

func sqsService() service {
	return service{
		name:       "sqs",
		operations: map[string]handler{"ListQueues": (*Server).listQueues, "GetQueueAttributes": (*Server).readQueue, "ListQueueTags": (*Server).readQueue},
		types: map[string]nativeType{queueType: {defaults: func(r *Resource) object {
			if r.id("QueueUrl") != nil {
				return nil
			}
			name := r.Properties.Get("QueueName").Scalar()
			return object{"QueueUrl": str(fmt.Sprintf("https://sqs.%s.amazonaws.com/%s/%s", r.Region, r.Account, name)), "Arn": r.arn("sqs", name)}
		}}},
	}
}

// listQueues leaves an empty list out, and without MaxResults stops at 1,000 with no token.
func (s *Server) listQueues(c *call) (object, *fault) {
	size, failure := pageSize(c.arg("MaxResults"), 1000, 1000)
	b := s.behaviour(queueType)
	b.CutOffAt = 0 // only Cloud Control cuts the list off
	all := s.visible(c, queueType, func(r *Resource) bool { return strings.HasPrefix(path.Base(r.Identifier), c.arg("QueueNamePrefix")) })
	page, next := b.page(all, c.arg("NextToken"), size)
	answer := object{}
	if len(page) > 0 {
		answer["QueueUrls"] = each(page, func(r *Resource) *tree.Node { return str(r.Identifier) })
	}
	if c.arg("MaxResults") != "" {
		answer["NextToken"] = nonEmpty(next)
	}
	return answer, failure
}

func (s *Server) readQueue(c *call) (object, *fault) {
	r := s.first(c, queueType, named(c.arg("QueueUrl")))
	if r == nil {
		c.header.Set("X-Amzn-Query-Error", "AWS.SimpleQueueService.NonExistentQueue;Sender")
		return nil, refuse("com.amazonaws.sqs#QueueDoesNotExist", "The specified queue does not exist.")
	}
	if c.operation == "ListQueueTags" {
		if tags := r.tagsAsMap(); len(tags.Fields) > 0 {
			return object{"Tags": tags}, nil
		}
		return object{}, nil
	}
	attributes := object{"CreatedTimestamp": str("1767225600"), "QueueArn": r.Properties.Get("Arn")}
	for _, f := range r.Properties.Fields {
		if f.Value.IsScalar() && f.Key != "Arn" && f.Key != "QueueName" && f.Key != "QueueUrl" {
			attributes[f.Key] = str(f.Value.Text)
		}
	}
	return object{"Attributes": attributes.node()}, nil
}
