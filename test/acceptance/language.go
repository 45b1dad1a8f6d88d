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

	"github.com/datalookup/datalookup/test/acceptance/check"
)

// This file settles what the command assumes where it evaluates a template as CloudFormation would.

func (s *suite) equalsAcrossTypes() check.Check {
	const shows = "The transform runs, and finds equal strings equal and others unequal."
	compared := check.Control[string]{Shows: shows, Run: func(ctx context.Context) (string, error) {
		stack, err := s.deployDirectly(ctx, s.deployment("equals", "equals.yaml", nil))
		if err != nil {
			return "", err
		}
		processed, err := stack.Body(ctx, types.TemplateStageProcessed)
		switch {
		case err != nil:
			return "", err
		case strings.Contains(processed, "AWS::LanguageExtensions"):
			return "", errNoMacro
		case stack.Outputs["Alike"] != "equal" || stack.Outputs["Unlike"] != "unequal":
			return "", errors.New("even two strings were compared wrongly")
		}
		return stack.Outputs["Verdict"], nil
	}}
	return check.New(`Does AWS::LanguageExtensions find "0" and 0 equal?`, compared, func(_ context.Context, verdict string) (check.Finding, error) {
		return check.Observed("they are %s", verdict)
	})
}

const includedMap = `{"Key": "included"}`

func (s *suite) includeClash() check.Check {
	return s.includeGives("Which value wins when an include and its map share a key?", "clash", includedMap, "Key: written, ", `{"Key": "written"}`)
}

func (s *suite) includeShapes() []check.Check {
	return []check.Check{
		s.includeGives("May an included file be a list?", "list", `["a"]`, "", `["a"]`),
		s.includeGives("May an included file be a single value?", "single", `"a"`, "", `"a"`),
	}
}

// includeGives holds if the map becomes what is wanted.
func (s *suite) includeGives(question, name, file, entries, want string) check.Check {
	plain := s.includes.control("A file that holds a plain map is included before the witness runs.", func(ctx context.Context) error {
		got, err := s.include(ctx, "plain", includedMap, "")
		if err == nil && got != includedMap {
			return errors.New("a plain include became " + got)
		}
		return err
	})
	return check.New(question, plain, func(ctx context.Context, _ passed) (check.Finding, error) {
		got, err := s.include(ctx, name, file, entries)
		switch {
		case refused(err):
			// Such a template never deploys, so the command's reading of it cannot mislead.
			return check.Observed("%v", err)
		case err != nil:
			return check.Finding{}, err
		}
		return check.HoldsIf(got == want, "the map became %s", got)
	})
}

// include has CloudFormation include a file in a map with further entries, and asks the witness what became of the map.
func (s *suite) include(ctx context.Context, name, file, entries string) (string, error) {
	key := "include-" + name + ".json"
	if err := s.upload(ctx, key, file); err != nil {
		return "", err
	}
	include := fmt.Sprintf(`Included: {%s"Fn::Transform": {Name: "AWS::Include", Parameters: {Location: "s3://%s/%s"}}}`, entries, s.bucket, key)
	seen, err := s.witnessed(ctx, "include-"+name, nil, "Included: nothing", include)
	got := sent(seen, "Metadata", "Included")
	if strings.Contains(got, "AWS::Include") {
		return "", errors.New("CloudFormation did not run the include")
	}
	return got, err
}

// refIsPhysicalID can speak only for the types of fixtures.yaml, which has an output with each resource's Ref.
func (s *suite) refIsPhysicalID() check.Check {
	const shows = "Resources are listed with physical IDs, and the role's is not its ARN."
	listed := check.Control[[]types.StackResource]{Shows: shows, Run: func(ctx context.Context) ([]types.StackResource, error) {
		arn, err := s.output(fixturesStack, "RoleArn")
		if err != nil {
			return nil, err
		}
		out, err := s.stacks.API.DescribeStackResources(ctx, &cloudformation.DescribeStackResourcesInput{StackName: new(s.stackName(fixturesStack))})
		if err != nil {
			return nil, err
		}
		created := slices.DeleteFunc(out.StackResources, func(r types.StackResource) bool { return aws.ToString(r.PhysicalResourceId) == "" })
		if !slices.ContainsFunc(created, func(r types.StackResource) bool {
			return aws.ToString(r.LogicalResourceId) == "Role" && *r.PhysicalResourceId != arn
		}) {
			return nil, errors.New("the role has no physical ID that differs from its ARN")
		}
		return created, nil
	}}
	return check.New("Does Ref give the physical ID?", listed, func(_ context.Context, created []types.StackResource) (check.Finding, error) {
		for _, resource := range created {
			ref, err := s.output(fixturesStack, aws.ToString(resource.LogicalResourceId))
			if err != nil {
				return check.Finding{}, err
			} else if id := *resource.PhysicalResourceId; ref != id {
				return check.Fails("Ref of an %s is %s, but its physical ID is %s", aws.ToString(resource.ResourceType), ref, id)
			}
		}
		return check.Holds("yes, for the %d types tried", len(created))
	})
}

func (s *suite) dynamicReference() check.Check {
	copyIn := func(ctx context.Context, name, step string) (string, error) {
		stack, err := s.deployDirectly(ctx, s.deployment(name, "dynamic.yaml", parameters{"Step": step}))
		if err != nil {
			return "", err
		}
		return stack.Outputs["Copy"], nil
	}
	fresh := control("A new stack gets the old value before the parameter changes, and another gets the new one after.", func(ctx context.Context) error {
		for _, value := range []string{"old", "new"} {
			if err := s.store(ctx, "dynamic", value); err != nil {
				return err
			}
			if copied, err := copyIn(ctx, "dynamic-"+value, "1"); err != nil {
				return err
			} else if copied != value {
				return fmt.Errorf("the reference gave %q, not %q", copied, value)
			}
		}
		return nil
	})
	return check.New("Is an unchanged {{resolve:ssm}} read again at an update?", fresh, func(ctx context.Context, _ passed) (check.Finding, error) {
		copied, err := copyIn(ctx, "dynamic-old", "2")
		if err != nil {
			return check.Finding{}, err
		}
		return check.Observed("after an update of another resource, it gave the %s value", copied)
	})
}
