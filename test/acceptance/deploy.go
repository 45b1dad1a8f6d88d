package main

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install/provision"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// errNoMacro is what an emulator leads to, if it takes a template without expanding it.
var errNoMacro = errors.New("CloudFormation did not run the macro")

type parameters = map[string]string

// deployer creates a stack, or updates it if it exists.
type deployer func(context.Context, provision.Deployment) (*stack.Stack, error)

// way is one of the two ways to deploy. Its name is for a stack's, and its words are for a question.
type way struct {
	name, words string
	deploy      deployer
}

func (s *suite) ways() []way {
	return []way{{"change-set", "in a change set", s.deployByChangeSet}, {"direct", "without a change set", s.deployDirectly}}
}

// previousTemplate, as the Template of an update, stands for "use previous template".
const previousTemplate = ""

func (s *suite) stackName(name string) string { return s.prefix + "-" + name }

// deployment is the only way in which a check names a stack, so that each one is removed.
func (s *suite) deployment(name, file string, values parameters, replacements ...string) provision.Deployment {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name = s.stackName(name); !slices.Contains(s.stackNames, name) {
		s.stackNames = append(s.stackNames, name)
	}
	return provision.Deployment{
		Name: name, Template: s.text(file, replacements...), Parameters: values,
		Capabilities: []types.Capability{types.CapabilityCapabilityIam, types.CapabilityCapabilityAutoExpand},
	}
}

// upload stores a nested stack's template under a key.
func (s *suite) upload(ctx context.Context, key, text string) error {
	s.removeLater("s3://"+s.bucket+"/"+key, func(ctx context.Context) error {
		_, err := s.s3.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &s.bucket, Key: &key})
		return err
	})
	_, err := s.s3.PutObject(ctx, &s3.PutObjectInput{Bucket: &s.bucket, Key: &key, Body: strings.NewReader(text)})
	return err
}

func (s *suite) deployDirectly(ctx context.Context, d provision.Deployment) (*stack.Stack, error) {
	stack, err := s.stacks.Describe(ctx, d.Name)
	switch {
	case err != nil:
		return nil, err
	case stack == nil:
		return s.stacks.Create(ctx, d)
	case d.Template != previousTemplate:
		return s.stacks.Update(ctx, stack, d)
	}
	err = s.stacks.Run(ctx, stack, types.ResourceStatusUpdateComplete, func() error {
		_, err := s.stacks.API.UpdateStack(ctx, &cloudformation.UpdateStackInput{
			StackName: &stack.ID, UsePreviousTemplate: new(true), Parameters: d.ParameterList(), Capabilities: d.Capabilities,
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.existing(ctx, stack.ID)
}

func (s *suite) deployByChangeSet(ctx context.Context, d provision.Deployment) (*stack.Stack, error) {
	changeSet, err := s.createChangeSet(ctx, d)
	if err != nil {
		return nil, err
	}
	return s.execute(ctx, changeSet)
}

// refusal is why CloudFormation would not make a change set, whether it said so at once or after its macros.
type refusal string

func (r refusal) Error() string { return "the change set was refused: " + diag.Clip(string(r), 500) }

func refused(err error) bool { return errors.As(err, new(refusal)) }

// createChangeSet waits until the macros have run, also those of nested stacks.
func (s *suite) createChangeSet(ctx context.Context, d provision.Deployment) (*cloudformation.DescribeChangeSetOutput, error) {
	stack, err := s.stacks.Describe(ctx, d.Name)
	if err != nil {
		return nil, err
	}
	kind := types.ChangeSetTypeUpdate
	if stack == nil || stack.Status == types.StackStatusReviewInProgress {
		kind = types.ChangeSetTypeCreate
	}
	input := &cloudformation.CreateChangeSetInput{
		StackName: &d.Name, ChangeSetName: new("test-" + rand.Text()), ChangeSetType: kind, TemplateBody: &d.Template,
		Parameters: d.ParameterList(), Capabilities: d.Capabilities, IncludeNestedStacks: new(true),
	}
	if d.Template == previousTemplate {
		input.TemplateBody, input.UsePreviousTemplate = nil, new(true)
	}
	created, err := s.stacks.API.CreateChangeSet(ctx, input)
	if invalid := smithy.APIError(nil); errors.As(err, &invalid) && invalid.ErrorCode() == "ValidationError" {
		return nil, refusal(invalid.ErrorMessage())
	} else if err != nil {
		return nil, err
	}
	for polls := 0; ; polls++ {
		changeSet, err := s.stacks.API.DescribeChangeSet(ctx, &cloudformation.DescribeChangeSetInput{ChangeSetName: created.Id})
		switch {
		case err != nil:
			return nil, err
		case changeSet.Status == types.ChangeSetStatusFailed:
			return nil, refusal(aws.ToString(changeSet.StatusReason))
		case changeSet.Status == types.ChangeSetStatusCreateComplete:
			return changeSet, nil
		}
		if err := provision.Pause(ctx, polls); err != nil {
			return nil, err
		}
	}
}

func (s *suite) execute(ctx context.Context, changeSet *cloudformation.DescribeChangeSetOutput) (*stack.Stack, error) {
	stack, err := s.existing(ctx, aws.ToString(changeSet.StackId))
	if err != nil {
		return nil, err
	}
	want := types.ResourceStatusUpdateComplete
	if stack.Status == types.StackStatusReviewInProgress {
		want = types.ResourceStatusCreateComplete
	}
	err = s.stacks.Run(ctx, stack, want, func() error {
		_, err := s.stacks.API.ExecuteChangeSet(ctx, &cloudformation.ExecuteChangeSetInput{ChangeSetName: changeSet.ChangeSetId})
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.existing(ctx, stack.ID)
}

func (s *suite) existing(ctx context.Context, name string) (*stack.Stack, error) {
	stack, err := s.stacks.Describe(ctx, name)
	if stack == nil && err == nil {
		return nil, errors.New("stack " + name + " is gone")
	}
	return stack, err
}

// expand returns what the macros make of a template, without deploying it.
func (s *suite) expand(ctx context.Context, d provision.Deployment) (*tree.Node, error) {
	changeSet, err := s.createChangeSet(ctx, d)
	if err != nil {
		return nil, err
	}
	return s.processed(ctx, changeSet)
}

// processed returns the template of a change set, after its macros.
func (s *suite) processed(ctx context.Context, changeSet *cloudformation.DescribeChangeSetOutput) (*tree.Node, error) {
	out, err := s.stacks.API.GetTemplate(ctx, &cloudformation.GetTemplateInput{
		StackName: changeSet.StackId, ChangeSetName: changeSet.ChangeSetId, TemplateStage: types.TemplateStageProcessed,
	})
	if err != nil {
		return nil, err
	}
	document, err := template.Read("the processed template", strings.NewReader(aws.ToString(out.TemplateBody)))
	// Each of the two macros leaves its mark in Metadata.
	if err != nil || document.Root.Get("Metadata").Get("DataLookup") == nil && document.Root.Get("Metadata").Get("Seen") == nil {
		return nil, errNoMacro
	}
	return document.Root, nil
}
