// Package deployed reads what CloudFormation holds: stacks, their templates and resources, and exports.
// It makes each call once, so an Account serves one run of the command.
package deployed

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/smithy-go"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/internal/source"
	"github.com/datalookup/datalookup/resolver"
)

// Account is CloudFormation in one account and region. It may be used from many goroutines.
type Account struct {
	Region string

	client  *cloudformation.Client
	stacks  memo.Map[string, *Stack]
	exports memo.Map[struct{}, map[string]string]
}

// New makes no call.
func New(cfg aws.Config) *Account {
	// Reading hundreds of stacks is throttled, which would drain the SDK's retry quota and its three attempts.
	cfg.Retryer = func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) {
			o.RateLimiter, o.MaxAttempts, o.MaxBackoff = ratelimit.None, 12, 2*time.Second
		})
	}
	return &Account{Region: cfg.Region, client: cloudformation.NewFromConfig(cfg)}
}

// Stack reads a stack by name or by ID. If there is none, the error is a diag.Diagnostic with the code NoStack.
func (a *Account) Stack(ctx context.Context, name string) (*Stack, error) {
	return a.stacks.Do(name, func() (*Stack, error) {
		out, err := a.client.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &name})
		var refusal smithy.APIError
		switch {
		// AWS gives this failure no code of its own.
		case errors.As(err, &refusal) && refusal.ErrorCode() == "ValidationError" && strings.Contains(refusal.ErrorMessage(), "does not exist"):
			return nil, diag.Diagnostic{Code: diag.NoStack, Cause: "there is no stack " + name + " in " + a.Region, Fix: "Check --stack, --region and --profile."}
		case err != nil:
			return nil, explain(err, stackActions)
		case len(out.Stacks) == 0:
			return nil, emptyAnswer("DescribeStacks")
		}
		return newStack(a, out.Stacks[0]), nil
	})
}

// Stacks returns all the stacks of the region, nested ones included, by name.
func (a *Account) Stacks(ctx context.Context) ([]*Stack, error) {
	var stacks []*Stack
	err := everyPage(func(token *string) (*string, error) {
		out, err := a.client.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{NextToken: token})
		if err != nil {
			return nil, explain(err, "cloudformation:DescribeStacks, cloudformation:ListStacks and cloudformation:GetTemplate on every stack")
		}
		if out.Stacks == nil {
			return nil, emptyAnswer("DescribeStacks")
		}
		for _, described := range out.Stacks {
			stacks = append(stacks, newStack(a, described))
		}
		return out.NextToken, nil
	})
	slices.SortFunc(stacks, func(a, b *Stack) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(stacks, func(a, b *Stack) bool { return a.ID == b.ID }), err
}

// Exports returns the region's exported values by name.
func (a *Account) Exports(ctx context.Context) (map[string]string, error) {
	return a.exports.Do(struct{}{}, func() (map[string]string, error) {
		exports := map[string]string{}
		return exports, everyPage(func(token *string) (*string, error) {
			out, err := a.client.ListExports(ctx, &cloudformation.ListExportsInput{NextToken: token})
			if err != nil {
				return nil, explain(err, "cloudformation:ListExports")
			}
			for _, export := range out.Exports {
				exports[aws.ToString(export.Name)] = aws.ToString(export.Value)
			}
			return out.NextToken, nil
		})
	})
}

// everyPage follows page tokens. The SDK's paginators would either loop or stop silently at a repeated one.
func everyPage(page func(token *string) (next *string, _ error)) error {
	seen := map[string]bool{}
	for token := (*string)(nil); ; {
		next, err := page(token)
		if err != nil || aws.ToString(next) == "" {
			return err
		}
		if seen[*next] {
			return diag.Diagnostic{Code: diag.IncompleteSearch, Cause: "CloudFormation gave the same page token twice, so the list may be incomplete", Fix: "Try again."}
		}
		seen[*next], token = true, next
	}
}

const stackActions = "cloudformation:DescribeStacks and cloudformation:GetTemplate on the stack"

// explain returns a failed call as a diag.Diagnostic. If it was denied, the fix names the actions to allow.
func explain(err error, actions string) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return diag.Diagnostic{Code: diag.Timeout, Cause: "time ran out while reading from CloudFormation", Fix: "Raise --timeout, or try again."}
	}
	finding := diag.Diagnostic{Code: diag.AWSFailure, Cause: err.Error()}
	if failure := new(resolver.Error); errors.As(source.Explain(err), &failure) {
		finding = diag.Diagnostic{Code: failure.Code, Cause: failure.Cause, Fix: failure.Fix}
	}
	if refusal := smithy.APIError(nil); errors.As(err, &refusal) && strings.HasPrefix(refusal.ErrorCode(), "AccessDenied") {
		finding.Code, finding.Fix = diag.AccessDenied, "Allow "+actions+"."
	}
	return finding
}

func emptyAnswer(operation string) error {
	return diag.Diagnostic{Code: diag.AWSFailure, Cause: "the answer to cloudformation:" + operation + " is empty", Fix: "Try again, and check AWS_ENDPOINT_URL if it is set."}
}
