package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// languageChecks settle what the command assumes where it evaluates a template as CloudFormation would.
func (s *suite) languageChecks() []check {
	return []check{
		{`Does AWS::LanguageExtensions find "0" and 0 equal?`, s.equalsAcrossTypes},
		{"Which value wins when an include and its map share a key?", s.includes("clash", `{"Key": "included"}`, "Key: written, ", `{"Key": "written"}`)},
		{"May an included file be a list?", s.includes("list", `["a"]`, "", `["a"]`)},
		{"May an included file be a single value?", s.includes("single", `"a"`, "", `"a"`)},
		{"Does Ref give the physical ID?", s.refIsPhysicalID},
		{"Is an unchanged {{resolve:ssm}} read again at an update?", s.dynamicReference},
	}
}

func (s *suite) equalsAcrossTypes(ctx context.Context) (finding, error) {
	stack, err := s.deployDirectly(ctx, s.deployment("equals", "equals.yaml", nil))
	if err != nil {
		return finding{}, err
	}
	processed, err := stack.Body(ctx, types.TemplateStageProcessed)
	if err == nil && strings.Contains(processed, "Transform: AWS::LanguageExtensions") {
		return finding{}, errNoMacro
	}
	return finding{observed, "they are " + stack.Outputs["Verdict"]}, err
}

// includes has CloudFormation include a file in a map with further entries, and asks the witness what became of the map.
func (s *suite) includes(name, file, entries, want string) func(context.Context) (finding, error) {
	return func(ctx context.Context) (finding, error) {
		key := "include-" + name + ".json"
		if err := s.upload(ctx, key, file); err != nil {
			return finding{}, err
		}
		include := fmt.Sprintf(`Included: {%s"Fn::Transform": {Name: "AWS::Include", Parameters: {Location: "s3://%s/%s"}}}`, entries, s.bucket, key)
		processed, err := s.expand(ctx, s.deployment("include-"+name, "witnessed.yaml", nil, "Included: nothing", include))
		if errors.As(err, new(refusal)) {
			// Such a template never deploys, so the command's reading of it cannot mislead.
			return found(observed, "%v", err)
		} else if err != nil {
			return finding{}, err
		}
		result, got := holds, sent(at(processed, "Metadata.Seen"), "Metadata", "Included")
		if got != want {
			result = fails
		}
		return found(result, "the map became %s", got)
	}
}

// refIsPhysicalID can speak only for the types of fixtures.yaml, which has an output with each resource's Ref.
func (s *suite) refIsPhysicalID(ctx context.Context) (finding, error) {
	stack, err := s.existing(ctx, s.stackName(fixturesStack))
	if err != nil {
		return finding{}, err
	}
	out, err := s.stacks.API.DescribeStackResources(ctx, &cloudformation.DescribeStackResourcesInput{StackName: &stack.ID})
	if err != nil {
		return finding{}, err
	}
	created := slices.DeleteFunc(out.StackResources, func(r types.StackResource) bool { return aws.ToString(r.PhysicalResourceId) == "" })
	for _, resource := range created {
		if ref, id := stack.Outputs[aws.ToString(resource.LogicalResourceId)], *resource.PhysicalResourceId; ref != id {
			return found(fails, "Ref of an %s is %s, but its physical ID is %s", aws.ToString(resource.ResourceType), ref, id)
		}
	}
	return found(holds, "yes, for the %d types tried", len(created))
}

func (s *suite) dynamicReference(ctx context.Context) (finding, error) {
	var copied string
	for _, value := range []string{"old", "new"} {
		stored := parameters{"Name": "/" + s.stackName("dynamic"), "Value": value}
		if _, err := s.deployDirectly(ctx, s.deployment("dynamic-value", "value.yaml", stored)); err != nil {
			return finding{}, err
		}
		stack, err := s.deployDirectly(ctx, s.deployment("dynamic", "dynamic.yaml", parameters{"Step": value}))
		if err != nil {
			return finding{}, err
		}
		copied = stack.Outputs["Copy"]
	}
	if copied != "old" && copied != "new" {
		return found(broken, "the reference was not resolved: it gave %q", copied)
	}
	return found(observed, "after an update of another resource, it gave the %s value", copied)
}
