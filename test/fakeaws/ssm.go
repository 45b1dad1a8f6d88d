package fakeaws

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

const parameterType = "AWS::SSM::Parameter"

// ssmService takes a parameter whose name starts with /aws/service/ for one of AWS's public ones.
func ssmService() service {
	return service{
		name: "ssm",
		operations: map[string]handler{
			"DescribeParameters":  (*Server).describeParameters,
			"GetParameters":       (*Server).getParameters,
			"ListTagsForResource": (*Server).listParameterTags,
		},
		types: map[string]nativeType{parameterType: {added: []string{"Version"}, defaults: func(r *Resource) object {
			name := r.id("Name")
			return object{"Name": name, "Type": str("String"), "DataType": str("text"), "Version": tree.NewInt(1), "Arn": r.arn("ssm", "parameter/"+strings.TrimPrefix(name.Scalar(), "/"))}
		}}},
	}
}

var (
	reservedForFilter = regexp.MustCompile(`(?i)^/?(aws|ssm)`)
	reservedForRead   = regexp.MustCompile(`(?i)^(aws|ssm|/aws/|/ssm/)`)
	parameterName     = regexp.MustCompile(`^[\w./-]+$`)
)

func isPublicParameter(name string) bool { return strings.HasPrefix(name, "/aws/service/") }

func (s *Server) describeParameters(c *call) (object, *fault) {
	filters, public := c.body.Get("ParameterFilters").Elements(), false
	for _, filter := range filters {
		values := texts(filter.Get("Values"))
		if len(values) == 0 || len(values) > 50 || slices.Contains(values, "") {
			return nil, refuse("ValidationException", "A filter takes 1 to 50 values that are not empty")
		}
		if filter.Get("Key").Scalar() != "Name" {
			continue
		}
		public = slices.ContainsFunc(values, isPublicParameter)
		if slices.ContainsFunc(values, func(name string) bool {
			return !parameterName.MatchString(name) || reservedForFilter.MatchString(name) && !isPublicParameter(name)
		}) {
			return nil, refuse("ValidationException", "The parameter doesn't meet the parameter name requirements.")
		}
	}
	size, failure := pageSize(c.arg("MaxResults"), 10, 50)
	if failure != nil {
		return nil, failure
	}
	all := s.visible(c, parameterType, func(r *Resource) bool {
		return isPublicParameter(r.Identifier) == public && !slices.ContainsFunc(filters, func(filter *tree.Node) bool { return !passesParameterFilter(r, filter) })
	})
	page, next := s.behaviour(parameterType).page(all, c.arg("NextToken"), size)
	return object{"Parameters": each(page, func(r *Resource) *tree.Node { return parameter(r).node() }), "NextToken": nonEmpty(next)}, nil
}

func passesParameterFilter(r *Resource, filter *tree.Node) bool {
	value := r.Properties.Get(filter.Get("Key").Scalar())
	if key, isTag := strings.CutPrefix(filter.Get("Key").Scalar(), "tag:"); isTag {
		value = r.Properties.Get("Tags").Get(key)
	}
	return value != nil && slices.ContainsFunc(texts(filter.Get("Values")), func(wanted string) bool {
		return value.Scalar() == wanted || filter.Get("Option").Scalar() == "BeginsWith" && strings.HasPrefix(value.Scalar(), wanted)
	})
}

func parameter(r *Resource) object {
	out := pick(r.Properties, "Name", "Type", "DataType", "Version")
	out["ARN"] = r.Properties.Get("Arn")
	return out
}

// getParameters gives a SecureString's Value as the World has it, which stands for its ciphertext.
func (s *Server) getParameters(c *call) (object, *fault) {
	names := texts(c.body.Get("Names"))
	if len(names) > 10 {
		return nil, refuse("ValidationException", "Names must have length less than or equal to 10")
	}
	if c.arg("WithDecryption") == "true" {
		return nil, c.denied("kms:Decrypt")
	}
	found, invalid := tree.NewList(), tree.NewList()
	for _, name := range names {
		if reservedForRead.MatchString(name) && !isPublicParameter(name) {
			return nil, refuse("AccessDeniedException", "No access to reserved parameter name: %s.", name)
		}
		base, selector, selects := strings.Cut(name, ":")
		r := s.first(c, parameterType, named(base))
		if r == nil || selects && r.Properties.Get("History").Get(selector) == nil {
			invalid.Items = append(invalid.Items, str(name))
			continue
		}
		out := parameter(r)
		out["Value"] = str(r.Properties.Get("Value").Scalar())
		if selects {
			// History has a Version and a Value for each version or label that can be asked for.
			earlier := r.Properties.Get("History").Get(selector)
			out["Selector"], out["Version"], out["Value"] = str(":"+selector), earlier.Get("Version"), earlier.Get("Value")
		}
		found.Items = append(found.Items, out.node())
	}
	return object{"Parameters": found, "InvalidParameters": invalid}, nil
}

func (s *Server) listParameterTags(c *call) (object, *fault) {
	r := s.first(c, parameterType, named(c.arg("ResourceId")))
	if r == nil || isPublicParameter(r.Identifier) {
		return nil, refuse("InvalidResourceId", "")
	}
	return object{"TagList": each(r.Properties.Get("Tags").Entries(), func(tag tree.Field) *tree.Node {
		return object{"Key": str(tag.Key), "Value": str(tag.Value.Scalar())}.node()
	})}, nil
}
