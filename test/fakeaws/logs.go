package fakeaws

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

const logGroupType = "AWS::Logs::LogGroup"

func logsService() service {
	return service{
		name:       "logs",
		operations: map[string]handler{"DescribeLogGroups": (*Server).describeLogGroups, "ListTagsForResource": (*Server).logGroupTags},
		types: map[string]nativeType{logGroupType: {defaults: func(r *Resource) object {
			name := r.id("LogGroupName")
			return object{"LogGroupName": name, "Arn": r.arn("logs", "log-group:"+name.Scalar()+":*"), "LogGroupClass": str("STANDARD")}
		}}},
	}
}

func (s *Server) describeLogGroups(c *call) (object, *fault) {
	prefix := c.arg("logGroupNamePrefix")
	if strings.ContainsAny(prefix, "*?: ") {
		return nil, refuse("InvalidParameterException", "Value '%s' at 'logGroupNamePrefix' failed to satisfy constraint", prefix)
	}
	size, failure := pageSize(c.arg("limit"), 50, 50)
	all := s.visible(c, logGroupType, func(r *Resource) bool { return strings.HasPrefix(r.Identifier, prefix) })
	slices.SortFunc(all, func(a, b *Resource) int { return strings.Compare(a.Identifier, b.Identifier) })
	page, next := s.behaviour(logGroupType).page(all, c.arg("nextToken"), size)
	return object{"nextToken": nonEmpty(next), "logGroups": each(page, func(r *Resource) *tree.Node {
		get := r.Properties.Get
		return object{
			"logGroupName": get("LogGroupName"), "arn": get("Arn"), "kmsKeyId": get("KmsKeyId"),
			"logGroupClass": get("LogGroupClass"), "retentionInDays": get("RetentionInDays"),
		}.node()
	})}, failure
}

func (s *Server) logGroupTags(c *call) (object, *fault) {
	if strings.HasSuffix(c.arg("resourceArn"), "*") {
		return nil, refuse("ValidationException", "Invalid resourceArn")
	}
	r := s.first(c, logGroupType, func(r *Resource) bool {
		return strings.TrimSuffix(r.Properties.Get("Arn").Scalar(), ":*") == c.arg("resourceArn")
	})
	if r == nil {
		return nil, refuse("ResourceNotFoundException", "The specified resource does not exist.")
	}
	return object{"tags": r.tagsAsMap()}, nil
}
