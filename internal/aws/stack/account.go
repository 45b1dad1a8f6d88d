// Package stack reads what CloudFormation holds: stacks, their templates and resources, and exports.
// It makes each call once, so an Account serves one run of the command.
package stack

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/resolver"
)

// Account is CloudFormation in one account and region. It may be used from many goroutines.
type Account struct {
	Region string

	conn    *call.Conn
	stacks  memo.Map[string, *Stack]
	listed  memo.Map[struct{}, []*Stack]
	exports memo.Map[struct{}, map[string]Export]
}

// New makes no call.
func New(cfg aws.Config) *Account {
	return &Account{Region: cfg.Region, conn: call.Direct(cfg)}
}

// Stack reads a stack by name or by ID. If there is none, the error is a diag.Diagnostic with the code NoStack.
func (a *Account) Stack(ctx context.Context, name string) (*Stack, error) {
	return a.stacks.Do(name, func() (*Stack, error) {
		// AWS gives this failure no code of its own.
		conn := a.conn.WithNotFound([]string{"ValidationError: does not exist"})
		out, err := call.Ask(ctx, conn, service(), (*cloudformation.Client).DescribeStacks, cloudformation.DescribeStacksInput{StackName: &name})
		switch {
		case errors.Is(err, resolver.ErrNotFound):
			return nil, diag.Diagnostic{Code: diag.NoStack, Cause: "there is no stack " + name + " in " + a.Region, Fix: "Check --stack, --region and --profile."}
		case err != nil:
			return nil, explain(err, stackActions)
		case len(out.Stacks) == 0:
			return nil, explain(call.EmptyAnswer("cloudformation:DescribeStacks"), stackActions)
		}
		return newStack(a, out.Stacks[0]), nil
	})
}

// Stacks returns all the stacks of the region, nested ones included, by name.
func (a *Account) Stacks(ctx context.Context) ([]*Stack, error) {
	stacks, err := a.listed.Do(struct{}{}, func() ([]*Stack, error) { return a.list(ctx) })
	return slices.Clone(stacks), err
}

func (a *Account) list(ctx context.Context) ([]*Stack, error) {
	stacks, err := call.Pages(ctx, a.conn, service(), (*cloudformation.Client).DescribeStacks, cloudformation.DescribeStacksInput{},
		func(out *cloudformation.DescribeStacksOutput, next *cloudformation.DescribeStacksInput) (stacks []*Stack, more bool) {
			for _, described := range out.Stacks {
				stacks = append(stacks, newStack(a, described))
			}
			return stacks, call.Follow(&next.NextToken, out.NextToken)
		})
	if err != nil {
		return nil, explain(err, "cloudformation:DescribeStacks, cloudformation:ListStacks and cloudformation:GetTemplate on every stack")
	}
	slices.SortFunc(stacks, func(a, b *Stack) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(stacks, func(a, b *Stack) bool { return a.ID == b.ID }), nil
}

// Export is an exported value, and the ID of the stack that exports it.
type Export struct{ Value, StackID string }

// Exports returns those of the region by name.
func (a *Account) Exports(ctx context.Context) (map[string]Export, error) {
	return a.exports.Do(struct{}{}, func() (map[string]Export, error) {
		listed, err := call.Pages(ctx, a.conn, service(), (*cloudformation.Client).ListExports, cloudformation.ListExportsInput{},
			func(out *cloudformation.ListExportsOutput, next *cloudformation.ListExportsInput) ([]types.Export, bool) {
				return out.Exports, call.Follow(&next.NextToken, out.NextToken)
			})
		if err != nil {
			return nil, explain(err, "cloudformation:ListExports")
		}
		exports := map[string]Export{}
		for _, export := range listed {
			exports[aws.ToString(export.Name)] = Export{aws.ToString(export.Value), aws.ToString(export.ExportingStackId)}
		}
		return exports, nil
	})
}

// service lets GetTemplate be empty, as it is for a stack that has no template yet. Stack.Body deals with that.
func service() call.Service[cloudformation.Client, cloudformation.Options] {
	return call.Service[cloudformation.Client, cloudformation.Options]{
		ID: cloudformation.ServiceID, New: cloudformation.NewFromConfig, MayBeEmpty: []string{"GetTemplate"},
	}
}

const stackActions = "cloudformation:DescribeStacks and cloudformation:GetTemplate on the stack"

// explain returns a failed call as a diag.Diagnostic. If it was denied, the fix names the actions to allow.
func explain(err error, actions string) error {
	finding := diag.OfCall(err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		finding = diag.Diagnostic{Code: diag.Timeout, Cause: "time ran out while reading from CloudFormation", Fix: "Raise --timeout, or try again."}
	case finding.Code == diag.AccessDenied:
		finding.Fix = "Allow " + actions + "."
	case finding.Code == diag.IncompleteSearch:
		finding.Fix = "Try again."
	}
	return finding
}
