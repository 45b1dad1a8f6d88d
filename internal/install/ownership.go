package install

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// requireStandalone fails if the macro's stack is managed through something else, which would undo or miss our changes.
func requireStandalone(stack *stack.Stack) error {
	refusal := diag.Diagnostic{Code: diag.WouldOverwrite}
	switch {
	case strings.HasPrefix(stack.Name, "StackSet-"):
		refusal.Cause, refusal.Fix = "the macro here belongs to a StackSet, through stack "+stack.Name, "Upgrade or remove it through that StackSet."
	case stack.ParentID != "":
		refusal.Cause, refusal.Fix = "the macro here belongs to nested stack "+stack.Name, "Upgrade or remove it through its parent, "+stack.ParentID+"."
	default:
		return nil
	}
	return refusal
}

// requireFreeName fails if a stack that is not ours has the name that one of ours needs.
func (r *Region) requireFreeName(ctx context.Context, name string) error {
	stack, err := r.stacks.Describe(ctx, name)
	if stack == nil {
		return err
	}
	if stack.Status == types.StackStatusReviewInProgress {
		// Such a stack shows no template or parameters, so nothing tells whose it is.
		return diag.Diagnostic{
			Code: diag.WouldOverwrite, Cause: "stack " + name + " is waiting for a change set that install did not make",
			Fix: "Execute that, or run aws cloudformation delete-stack --stack-name " + name + ". Then install again.",
		}
	}
	return diag.Diagnostic{
		Code: diag.WouldOverwrite, Cause: "there is a stack named " + name + " that is no part of DataLookup",
		Fix: "Delete it, or install with make deploy STACK=another-name.",
	}
}

func deployedTemplate(ctx context.Context, stack *stack.Stack) (*Template, error) {
	text, err := stack.Body(ctx, types.TemplateStageOriginal)
	if err != nil {
		return nil, err
	}
	return parseTemplate("the template of stack "+stack.Name, text)
}

// addedResources names the resources of a deployed template that ours lacks. A release that
// drops a resource or a property from macro-template.yaml must exempt it here or in addedProperties.
func addedResources(deployed, ours *Template) []string {
	return addedKeys("", deployed.root.Get("Resources"), ours.root.Get("Resources"))
}

// addedProperties names what has been set on our own resources, such as Function.VpcConfig.
func addedProperties(deployed, ours *Template) (names []string) {
	for _, resource := range ours.root.Get("Resources").Entries() {
		properties := deployed.root.Get("Resources").Get(resource.Key).Get("Properties")
		names = append(names, addedKeys(resource.Key+".", properties, resource.Value.Get("Properties"))...)
	}
	return names
}

func addedKeys(prefix string, deployed, ours *tree.Node) (names []string) {
	for _, entry := range deployed.Entries() {
		if ours.Get(entry.Key) == nil {
			names = append(names, prefix+entry.Key)
		}
	}
	return names
}

// requireNoAdditions fails if updating or deleting a stack would remove what somebody has added to its template.
func requireNoAdditions(stack *stack.Stack, added []string) error {
	if len(added) == 0 {
		return nil
	}
	return diag.Diagnostic{
		Code: diag.WouldOverwrite, Cause: "stack " + stack.Name + " has " + diag.Some(added, 5) + ", which this version's template lacks and would remove",
		Fix: "If a newer datalookup installed it, use that one. If you changed the template, update or delete the stack yourself.",
	}
}

// requireDeletable finds beforehand what would stop a stack's deletion halfway, or be lost with it.
func (r *Region) requireDeletable(ctx context.Context, stack *stack.Stack, ours *Template) error {
	if stack.Protected {
		return diag.Diagnostic{
			Code: diag.StackFailed, Cause: "stack " + stack.Name + " has termination protection",
			Fix: "Run aws cloudformation update-termination-protection --no-enable-termination-protection --stack-name " + stack.Name + ".",
		}
	}
	deployed, err := deployedTemplate(ctx, stack)
	if err != nil {
		return err
	}
	if err := requireNoAdditions(stack, addedResources(deployed, ours)); err != nil {
		return err
	}
	policy := stack.Outputs["DeployerPolicyArn"]
	holders, err := r.holdersOf(ctx, policy)
	if len(holders) == 0 {
		return err
	}
	return diag.Diagnostic{
		Code: diag.StackFailed, Cause: policy + " is attached to " + diag.Some(holders, 10),
		Fix: "Detach it first: IAM does not delete an attached policy.",
	}
}
