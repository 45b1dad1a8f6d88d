// Package provision creates, updates and deletes CloudFormation stacks, and waits for the outcome.
package provision

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/smithy-go"
)

// Client works on the stacks of one region. Unlike a deployed.Account, it remembers nothing.
type Client struct {
	API *cloudformation.Client
	// progress gets a line for each thing that happens to a stack.
	progress func(line string)
}

// New makes no call.
func New(cfg aws.Config, progress func(line string)) *Client {
	// CloudFormation throttles readily, and giving up halfway through a wait helps nobody.
	cfg.Retryer = func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) { o.RateLimiter, o.MaxAttempts = ratelimit.None, 5 })
	}
	return &Client{API: cloudformation.NewFromConfig(cfg), progress: progress}
}

// Stack is a stack as it was when it was read.
type Stack struct {
	Name, ID, Description string
	Status                types.StackStatus
	Parameters, Outputs   map[string]string
	// Protected is set if termination protection is on.
	Protected bool
	// ParentID is "" unless the stack is nested.
	ParentID string
}

func newStack(described types.Stack) *Stack {
	s := &Stack{
		Name: aws.ToString(described.StackName), ID: aws.ToString(described.StackId), Description: aws.ToString(described.Description),
		Status: described.StackStatus, Parameters: map[string]string{}, Outputs: map[string]string{},
		Protected: aws.ToBool(described.EnableTerminationProtection), ParentID: aws.ToString(described.ParentId),
	}
	for _, parameter := range described.Parameters {
		s.Parameters[aws.ToString(parameter.ParameterKey)] = aws.ToString(parameter.ParameterValue)
	}
	for _, output := range described.Outputs {
		s.Outputs[aws.ToString(output.OutputKey)] = aws.ToString(output.OutputValue)
	}
	return s
}

// Busy reports whether CloudFormation is at work on the stack. A stack in review waits for a person instead.
func (s *Stack) Busy() bool {
	return strings.HasSuffix(string(s.Status), "_IN_PROGRESS") && s.Status != types.StackStatusReviewInProgress
}

// Unusable reports whether the stack was never fully created, or is partly deleted. It must be deleted before it is created again.
func (s *Stack) Unusable() bool {
	switch s.Status {
	case types.StackStatusReviewInProgress, types.StackStatusCreateFailed, types.StackStatusRollbackComplete,
		types.StackStatusRollbackFailed, types.StackStatusDeleteFailed:
		return true
	}
	return false
}

// Describe reads a stack by name or ID. It returns nil if there is none.
func (c *Client) Describe(ctx context.Context, name string) (*Stack, error) {
	out, err := c.API.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &name})
	switch {
	case refusedWith(err, "does not exist"):
		return nil, nil
	case err != nil:
		return nil, err
	case len(out.Stacks) == 0:
		return nil, emptyAnswer("DescribeStacks")
	case out.Stacks[0].StackStatus == types.StackStatusDeleteComplete:
		return nil, nil
	}
	return newStack(out.Stacks[0]), nil
}

// Find returns the first stack of the region that passes a test, or nil.
func (c *Client) Find(ctx context.Context, test func(*Stack) bool) (*Stack, error) {
	for pages := cloudformation.NewDescribeStacksPaginator(c.API, &cloudformation.DescribeStacksInput{}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, described := range page.Stacks {
			if stack := newStack(described); test(stack) {
				return stack, nil
			}
		}
	}
	return nil, nil
}

// Template returns a stack's template at that stage.
func (c *Client) Template(ctx context.Context, name string, stage types.TemplateStage) (string, error) {
	out, err := c.API.GetTemplate(ctx, &cloudformation.GetTemplateInput{StackName: &name, TemplateStage: stage})
	if err != nil {
		return "", err
	}
	return aws.ToString(out.TemplateBody), nil
}

// refusedWith goes by AWS's words, because CloudFormation gives most refusals the one code ValidationError.
func refusedWith(err error, words string) bool {
	var refusal smithy.APIError
	return errors.As(err, &refusal) && refusal.ErrorCode() == "ValidationError" && strings.Contains(refusal.ErrorMessage(), words)
}
