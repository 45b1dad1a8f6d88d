// Package provision creates, updates and deletes CloudFormation stacks, and waits for the outcome.
package provision

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/smithy-go"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
)

// Client works on the stacks of one region. It remembers nothing, since it changes them.
type Client struct {
	API *cloudformation.Client
	cfg aws.Config
	// progress gets a line for each thing that happens to a stack.
	progress func(line string)
}

// New makes no call.
func New(cfg aws.Config, progress func(line string)) *Client {
	// CloudFormation throttles readily, and giving up halfway through a wait helps nobody.
	cfg.Retryer = func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) { o.RateLimiter, o.MaxAttempts = ratelimit.None, 5 })
	}
	return &Client{API: cloudformation.NewFromConfig(cfg), cfg: cfg, progress: progress}
}

// Describe reads a stack afresh, by name or ID. It returns nil if there is none.
func (c *Client) Describe(ctx context.Context, name string) (*stack.Stack, error) {
	found, err := stack.New(c.cfg).Stack(ctx, name)
	switch {
	case diag.Is(err, diag.NoStack):
		return nil, nil
	case err != nil:
		return nil, cmp.Or(ctx.Err(), err)
	case found.Status == types.StackStatusDeleteComplete:
		return nil, nil
	}
	return found, nil
}

// All lists the stacks of the region afresh.
func (c *Client) All(ctx context.Context) ([]*stack.Stack, error) {
	all, err := stack.New(c.cfg).Stacks(ctx)
	return all, cmp.Or(ctx.Err(), err)
}

// refusedWith goes by AWS's words, because CloudFormation gives most refusals the one code ValidationError.
func refusedWith(err error, words string) bool {
	var refusal smithy.APIError
	return errors.As(err, &refusal) && refusal.ErrorCode() == "ValidationError" && strings.Contains(refusal.ErrorMessage(), words)
}
