package fakeaws

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

func cloudFormationService() service {
	return service{name: "cloudformation", operations: map[string]handler{
		"DescribeType":       (*Server).describeType,
		"DescribeStacks":     (*Server).describeStacks,
		"GetStackPolicy":     (*Server).getStackPolicy,
		"GetTemplate":        (*Server).getTemplate,
		"ListExports":        always((*Server).listExports),
		"ListImports":        (*Server).listImports,
		"ListStackResources": (*Server).listStackResources,
		"ListStacks":         always((*Server).listStacks),
	}}
}

// describeType knows only the schemas that the World gives: the catalog keeps facts, not schemas.
func (s *Server) describeType(c *call) (object, *fault) {
	name := c.arg("TypeName")
	t := s.world.Types[name]
	if t.Schema == nil || t.NotFound {
		return nil, refuse("TypeNotFoundException", "The type '%s' cannot be found.", name).withStatus(404)
	}
	return object{"TypeName": str(name), "Type": str("RESOURCE"), "Schema": str(string(t.Schema.JSON()))}, nil
}

// stackPageSize is how many stacks, resources or exports CloudFormation lists at a time.
const stackPageSize = 100

// stackPage answers with one page of items under a key. The World's Behaviour decides how awkwardly.
func stackPage[T any](s *Server, c *call, key string, all []T, convert func(T) *tree.Node) object {
	positions := make([]*Resource, len(all))
	for i := range all {
		positions[i] = &Resource{Identifier: strconv.Itoa(i)}
	}
	page, next := s.world.page(positions, c.arg("NextToken"), stackPageSize)
	return object{key: each(page, func(r *Resource) *tree.Node { return convert(all[atoi(r.Identifier)]) }), "NextToken": nonEmpty(next)}
}

func stackSummary(c *call, stack Stack) object {
	summary := object{
		"StackName":    str(stack.Name),
		"StackId":      str(stack.id(c)),
		"StackStatus":  str(cmp.Or(stack.Status, "CREATE_COMPLETE")),
		"CreationTime": str("2026-01-01T00:00:00Z"),
	}
	if stack.Parent != "" {
		summary["ParentId"] = str(stackID(c, stack.Parent))
	}
	return summary
}

func describeStack(c *call, stack Stack) *tree.Node {
	described := stackSummary(c, stack)
	described["StackStatusReason"] = nonEmpty(stack.StatusReason)
	described["Description"] = nonEmpty(stack.Description)
	// A listing of all stacks does not say which are protected.
	if stack.Protected && c.arg("StackName") != "" {
		described["EnableTerminationProtection"] = tree.NewBool(true)
	}
	var declared *tree.Node
	// Parsing a text for every call would be most of what some tests cost.
	if body := cmp.Or(stack.Processed, stack.Template); !body.Is(tree.String) || strings.Contains(body.Text, "NoEcho") {
		declared = stack.parsed().Get("Parameters")
	}
	described["Parameters"] = each(slices.Sorted(maps.Keys(stack.Parameters)), func(key string) *tree.Node {
		value, resolved := stack.Parameters[key], stack.Resolved[key]
		if strings.EqualFold(declared.Get(key).Get("NoEcho").Scalar(), "true") {
			value, resolved = "****", ""
		}
		return object{"ParameterKey": str(key), "ParameterValue": str(value), "ResolvedValue": nonEmpty(resolved)}.node()
	})
	described["Tags"] = each(slices.Sorted(maps.Keys(stack.Tags)), func(key string) *tree.Node {
		return object{"Key": str(key), "Value": str(stack.Tags[key])}.node()
	})
	described["Outputs"] = each(slices.Sorted(maps.Keys(stack.Outputs)), func(key string) *tree.Node {
		return object{"OutputKey": str(key), "OutputValue": str(stack.Outputs[key]), "ExportName": nonEmpty(stack.ExportNames[key])}.node()
	})
	return described.node()
}

func (s *Server) describeStacks(c *call) (object, *fault) {
	if c.arg("StackName") == "" {
		if matchesAny(s.world.Deny, "cloudformation:ListStacks") {
			return nil, refuse("AccessDenied", "The caller is not authorized to perform: cloudformation:ListStacks").withStatus(http.StatusForbidden)
		}
		live := each(slices.DeleteFunc(s.stacks(c), Stack.deleted), func(stack Stack) *tree.Node { return describeStack(c, stack) })
		return stackPage(s, c, "Stacks", append(live.Items, s.stackResources(c, isLiveStack)...), func(stack *tree.Node) *tree.Node { return stack }), nil
	}
	if found := s.stackResources(c, namedStack(c.arg("StackName"))); found != nil {
		return object{"Stacks": tree.NewList(found...)}, nil
	}
	stack, failure := s.stack(c)
	if failure != nil {
		return nil, failure
	}
	return object{"Stacks": tree.NewList(describeStack(c, stack))}, nil
}

func (s *Server) listStacks(c *call) object {
	statuses := c.args("StackStatusFilter.member")
	listed := slices.DeleteFunc(s.stacks(c), func(stack Stack) bool {
		return len(statuses) > 0 && !slices.Contains(statuses, cmp.Or(stack.Status, "CREATE_COMPLETE"))
	})
	return stackPage(s, c, "StackSummaries", listed, func(stack Stack) *tree.Node { return stackSummary(c, stack).node() })
}

func (s *Server) getTemplate(c *call) (object, *fault) {
	stack, failure := s.stack(c)
	if failure != nil {
		return nil, failure
	}
	if stack.Denied {
		return nil, c.denied(c.action())
	}
	body := stack.body(c.arg("TemplateStage") == "Original")
	return object{"TemplateBody": str(body), "StagesAvailable": tree.NewStrings([]string{"Original", "Processed"})}, nil
}

func (s *Server) listStackResources(c *call) (object, *fault) {
	stack, failure := s.stack(c)
	if failure != nil {
		return nil, failure
	}
	declared := stack.parsed().Get("Resources")
	return stackPage(s, c, "StackResourceSummaries", slices.Sorted(maps.Keys(stack.Resources)), func(name string) *tree.Node {
		typeName, id := declared.Get(name).Get("Type").Scalar(), stack.Resources[name]
		if typeName == "AWS::Serverless::Application" || typeName == "AWS::CloudFormation::Stack" {
			typeName, id = "AWS::CloudFormation::Stack", stackID(c, id)
		}
		status, reason := "CREATE_COMPLETE", ""
		if slices.Contains(stack.Skipped, name) {
			status, reason = "UPDATE_COMPLETE", "Resource skipped during UpdateRollback"
		}
		return object{
			"LogicalResourceId": str(name), "PhysicalResourceId": str(id), "ResourceType": str(typeName),
			"ResourceStatus": str(status), "ResourceStatusReason": nonEmpty(reason), "LastUpdatedTimestamp": str("2026-01-01T00:00:00Z"),
		}.node()
	}), nil
}

func (s *Server) listExports(c *call) object {
	var exports []object
	for _, stack := range slices.DeleteFunc(s.stacks(c), Stack.deleted) {
		for _, name := range slices.Sorted(maps.Keys(stack.Exports)) {
			exports = append(exports, object{"Name": str(name), "Value": str(stack.Exports[name]), "ExportingStackId": str(stack.id(c))})
		}
	}
	return stackPage(s, c, "Exports", exports, object.node)
}

// listImports fails for an export that no stack imports, as AWS does.
func (s *Server) listImports(c *call) (object, *fault) {
	name := c.arg("ExportName")
	importers := slices.DeleteFunc(s.stacks(c), func(stack Stack) bool { return stack.deleted() || !slices.Contains(stack.Imports, name) })
	if len(importers) == 0 {
		return nil, refuse("ValidationError", "Export '%s' is not imported by any stack.", name)
	}
	return stackPage(s, c, "Imports", importers, func(stack Stack) *tree.Node { return str(stack.Name) }), nil
}
