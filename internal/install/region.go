// Package install puts the macro into a region, upgrades it there, and removes it.
//
// An installation is two stacks: one with a private bucket for the function's zip, and one from
// macro-template.yaml. All its state is in those stacks. Each run first reads them and makes a Plan
// of what is left to do, so a run that was interrupted or that failed can simply be repeated.
package install

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install/provision"
)

// Region is an installation's place: one region of one account.
type Region struct {
	Name, Account string

	// macro is the name of both the macro and its function. Each has two stacks of its own, and so shares no bucket.
	macro    string
	stacks   *provision.Client
	s3       *s3.Client
	iam      *iam.Client
	progress func(line string)
}

// NewRegion makes no call.
func NewRegion(cfg aws.Config, account, macro string, progress func(line string)) *Region {
	return &Region{
		Name: cfg.Region, Account: account, macro: macro, progress: progress,
		stacks: provision.New(cfg, progress), s3: s3.NewFromConfig(cfg), iam: iam.NewFromConfig(cfg),
	}
}

// Macro returns the macro's name.
func (r *Region) Macro() string { return r.macro }

func (r *Region) macroStackName() string  { return strings.ToLower(r.macro) }
func (r *Region) bucketStackName() string { return r.macroStackName() + "-code" }

// FindStack returns the stack that holds the macro, or nil. make deploy and StackSets may have given it any name.
func (r *Region) FindStack(ctx context.Context) (*stack.Stack, error) {
	named, err := r.stacks.Describe(ctx, r.macroStackName())
	if err != nil || named != nil && r.holdsFunction(named) {
		return named, err
	}
	all, err := r.stacks.All(ctx)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(all, r.holdsFunction); i >= 0 {
		// A listing does not show termination protection.
		return r.stacks.Describe(ctx, all[i].ID)
	}
	if other := macroIn(named); other != "" && other != r.macro && strings.EqualFold(other, r.macro) {
		// The two would have the same stacks, the bucket's too.
		return nil, diag.Diagnostic{
			Code: diag.WouldOverwrite, Cause: "stack " + named.Name + " holds the macro " + other,
			Fix: "Write --name " + other + ", or choose a name that differs in more than capitals.",
		}
	}
	// A stack that was never fully created has no outputs.
	if macroIn(named) == r.macro && named.Status != types.StackStatusReviewInProgress {
		return named, nil
	}
	return nil, nil
}

func (r *Region) holdsFunction(stack *stack.Stack) bool {
	return macroIn(stack) == r.macro && strings.HasSuffix(stack.Outputs["FunctionArn"], ":function:"+r.macro)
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

// macroIn returns the name of the macro that a stack installs, or "". Early releases had no parameter for it.
func macroIn(stack *stack.Stack) string {
	if stack == nil || !fromInstaller(stack) {
		return ""
	}
	return cmp.Or(stack.Values()[macroName], cfn.MacroName)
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
