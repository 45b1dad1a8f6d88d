// Package install puts the macro into a region, upgrades it there, and removes it.
//
// An installation is two stacks: one with a private bucket for the function's zip, and one from
// macro-template.yaml. All its state is in those stacks. Each run first reads them and makes a Plan
// of what is left to do, so a run that was interrupted or that failed can simply be repeated.
package install

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/install/provision"
)

// Region is an installation's place: one region of one account.
type Region struct {
	Name, Account string

	// macro is the name of both the macro and its function.
	macro    string
	stacks   *provision.Client
	s3       *s3.Client
	iam      *iam.Client
	progress func(line string)
}

// NewRegion makes no call. The macro's name is outline.MacroName, except in the acceptance suite.
func NewRegion(cfg aws.Config, account, macro string, progress func(line string)) *Region {
	return &Region{
		Name: cfg.Region, Account: account, macro: macro, progress: progress,
		stacks: provision.New(cfg, progress), s3: s3.NewFromConfig(cfg), iam: iam.NewFromConfig(cfg),
	}
}

func (r *Region) macroStackName() string  { return strings.ToLower(r.macro) }
func (r *Region) bucketStackName() string { return r.macroStackName() + "-code" }

// FindStack returns the stack that holds the macro, or nil. make deploy and StackSets may have given it any name.
func (r *Region) FindStack(ctx context.Context) (*stack.Stack, error) {
	named, err := r.stacks.Describe(ctx, r.macroStackName())
	if err != nil || named != nil && r.holdsFunction(named) {
		return named, err
	}
	if other, err := r.stacks.Find(ctx, r.holdsFunction); err != nil {
		return nil, err
	} else if other != nil {
		// A listing does not show termination protection.
		return r.stacks.Describe(ctx, other.ID)
	}
	// A stack that was never fully created has no outputs.
	if named != nil && fromInstaller(named) && named.Status != types.StackStatusReviewInProgress {
		return named, nil
	}
	return nil, nil
}

func (r *Region) holdsFunction(stack *stack.Stack) bool {
	return fromInstaller(stack) && strings.HasSuffix(stack.Outputs["FunctionArn"], ":function:"+r.macro)
}

// fromInstaller recognises a stack by parameters that every release of macro-template.yaml has.
func fromInstaller(stack *stack.Stack) bool {
	for _, key := range []string{codeBucket, codeKey, assumableRoles, "LookupTimeoutSeconds"} {
		if _, ok := stack.Parameters[key]; !ok {
			return false
		}
	}
	return true
}

// macroStack returns the macro's stack once CloudFormation has finished with it, or nil.
func (r *Region) macroStack(ctx context.Context) (*stack.Stack, error) {
	stack, err := r.FindStack(ctx)
	if stack == nil {
		return nil, err
	}
	if err := requireStandalone(stack); err != nil {
		return nil, err
	}
	return r.stacks.Settle(ctx, stack)
}
