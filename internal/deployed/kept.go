package deployed

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/outline"
	"github.com/datalookup/datalookup/tree"
)

// Kept returns the record from which a stack's lookups keep their answers. The path has the logical IDs that lead to
// a nested stack. The record is nil only if the stack is known to have none: one that cannot be read is a failure.
func (a *Account) Kept(ctx context.Context, name string, path ...string) (*keep.Record, error) {
	s, err := a.Stack(ctx, name)
	for _, logicalID := range path {
		if err == nil && !s.Empty() {
			s, err = s.Child(ctx, logicalID)
		}
	}
	var record *keep.Record
	if err == nil && !s.Empty() {
		record, err = s.Kept(ctx)
	}
	var failure diag.Diagnostic
	switch {
	case !errors.As(err, &failure):
		return record, err
	case failure.Code == diag.NoStack:
		return nil, nil
	}
	if s != nil {
		name = s.Name
	}
	return nil, diag.Diagnostic{Code: failure.Code, Cause: "cannot read its kept answer from stack " + name + ": " + failure.Cause, Fix: failure.Fix}
}

// Kept is Account.Kept for a stack that is at hand, and holds resources.
func (s *Stack) Kept(ctx context.Context) (*keep.Record, error) {
	// While a direct create runs the macro, the stack exists but its template has not been processed.
	creating := types.StackStatus(s.Status) == types.StackStatusCreateInProgress
	document, err := s.Processed(ctx)
	var failure diag.Diagnostic
	switch {
	case creating && errors.As(err, &failure) && failure.Code == diag.UnreadableStack:
		return nil, nil
	case err != nil:
		return nil, err
	}
	record, err := keep.ReadRecord(document.Root)
	// A template that names the macro and has no record may hold lookups in an include.
	unprocessed := outline.HasLookups(document.Root) || document.Root.Get("Resources") == nil ||
		record == nil && slices.ContainsFunc(outline.Transforms(document.Root), outline.IsMacro) && holdsInclude(document.Root)
	switch {
	case !unprocessed:
		return record, err
	case creating:
		return nil, nil
	}
	return nil, diag.Diagnostic{
		Code:  diag.UnreadableStack,
		Cause: "CloudFormation gave a template that has not been processed",
		Fix:   "Deploy through a change set, which leaves the deployed template in place while the macro runs.",
	}
}

func holdsInclude(template *tree.Node) bool {
	return template.Any(func(n *tree.Node) bool { return n.Get("Fn::Transform") != nil })
}
