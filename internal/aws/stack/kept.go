package stack

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/tree"
)

// Named returns a stack as keep.Stacks wants it. The path has the logical IDs that lead to a nested stack.
func (a *Account) Named(ctx context.Context, name string, path ...string) (*keep.Deployed, error) {
	s, err := a.Stack(ctx, name)
	if err != nil {
		return nil, about(name, err)
	}
	for _, logicalID := range path {
		if s.Empty() {
			break
		}
		child, err := s.Child(ctx, logicalID)
		if diag.Is(err, diag.NoStack) {
			return nil, nil
		} else if err != nil {
			return nil, about(s.Name, err)
		}
		s = child
	}
	return s.Holding(), nil
}

// All returns the stacks of the region that a deployment could update.
func (a *Account) All(ctx context.Context) (all []*keep.Deployed, _ error) {
	stacks, err := a.Stacks(ctx)
	for _, s := range stacks {
		// One that is being created has nothing to lose yet, and one that is rolled back or deleted takes no update.
		if !s.Empty() && s.Status != types.StackStatusCreateInProgress && !strings.HasPrefix(string(s.Status), "ROLLBACK_") && !strings.HasPrefix(string(s.Status), "DELETE_") {
			all = append(all, s.Holding())
		}
	}
	return all, err
}

// Parameter returns the value that a stack was deployed with. A stack that holds nothing has none.
func (a *Account) Parameter(ctx context.Context, stack, key string) (value string, found bool, _ error) {
	s, err := a.Stack(ctx, stack)
	if err != nil || s.Empty() {
		return "", false, err
	}
	parameter, found := s.Parameters[key]
	if parameter.Value == Mask {
		return "", false, diag.Diagnostic{Code: diag.InvalidParameter, Cause: "CloudFormation does not show a NoEcho value"}
	}
	return parameter.Value, found, nil
}

// about names the stack as the subject of a failure to read it.
func about(stack string, err error) error {
	var failure diag.Diagnostic
	if !errors.As(err, &failure) {
		return err
	}
	return diag.Diagnostic{Code: failure.Code, Subject: stack, Cause: failure.Cause, Fix: failure.Fix}
}

// Holding is Account.Named for a stack that is at hand.
func (s *Stack) Holding() *keep.Deployed {
	if s.Empty() {
		return nil
	}
	return &keep.Deployed{
		Name: s.Name, Nested: s.ParentID != "", Digests: s.Outputs[keep.OutputName],
		// AWS does not say whether outputs are shown during an update, and a failed operation may have left none.
		OutputsHidden: len(s.Outputs) == 0 && !strings.HasSuffix(string(s.Status), "_COMPLETE"),
		Read: func(ctx context.Context) (*tree.Node, *keep.Record, error) {
			root, record, err := s.kept(ctx)
			return root, record, about(s.Name, err)
		},
	}
}

func (s *Stack) kept(ctx context.Context) (*tree.Node, *keep.Record, error) {
	// While a direct create runs the macro, the stack exists but its template has not been processed.
	creating := s.Status == types.StackStatusCreateInProgress
	document, err := s.Processed(ctx)
	switch {
	case creating && diag.Is(err, diag.UnreadableStack):
		return nil, nil, nil
	case err != nil && s.hasNoLookups(ctx):
		return nil, nil, nil
	case err != nil:
		return nil, nil, err
	}
	record, err := keep.ReadRecord(document.Root)
	// A template that names the macro and has no record may hold lookups in an include.
	unprocessed := cfn.HasLookups(document.Root) || document.Root.Get("Resources") == nil ||
		record == nil && cfn.NamesMacro(document.Root) && holdsInclude(document.Root)
	switch {
	case !unprocessed:
		return document.Root, record, err
	case creating:
		return nil, nil, nil
	}
	fix := "Deploy through a change set, which leaves the deployed template in place while the macro runs."
	if s.ParentID != "" {
		fix = "Look up in the parent stack and pass the value down, or create the top stack's change set with --include-nested-stacks. " +
			"Neither aws cloudformation deploy nor sam deploy makes a change set for a nested stack."
	}
	return nil, nil, diag.Diagnostic{Code: diag.UnreadableStack, Cause: "CloudFormation gave a template that has not been processed", Fix: fix}
}

// hasNoLookups tells from a template's text that it has nothing to do with DataLookup, so that it need not parse.
func (s *Stack) hasNoLookups(ctx context.Context) bool {
	body, err := s.Body(ctx, types.TemplateStageProcessed)
	return err == nil && strings.Contains(body, "Resources") && !strings.Contains(body, "Lookup")
}

func holdsInclude(template *tree.Node) bool {
	return template.Any(func(n *tree.Node) bool { return n.Get("Fn::Transform") != nil })
}
