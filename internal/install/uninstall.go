package install

import (
	"context"
	"fmt"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/provision"
)

// PlanUninstall works out how to remove the macro and its bucket. A bucket, file or policy that somebody else made stays.
func (r *Region) PlanUninstall(ctx context.Context) (*Plan, error) {
	p, err := r.readPlan(ctx)
	if err != nil {
		return nil, err
	}
	if p.Stack != nil && !fromInstaller(p.Stack) {
		// It is a change set that somebody has yet to execute. Only its name says that it is ours.
		p.Stack = nil
	}
	if p.Stack != nil {
		if err := p.planMacroRemoval(ctx); err != nil {
			return nil, err
		}
	}
	b := p.bucket
	if len(b.zips) > 0 {
		p.add(fmt.Sprintf("Delete %s from bucket %s", diag.Count(len(b.zips), "zip"), b.name), nil, b.deleteZips)
	}
	switch {
	case len(b.otherKeys) > 0:
		p.Notes = append(p.Notes, fmt.Sprintf("Bucket %s and its stack %s stay, because install did not put these there: %s. Remove them and uninstall again.",
			b.name, b.stack.Name, diag.Some(b.otherKeys, 3)))
	case b.stack != nil:
		p.addRemoval(b.stack, "with its bucket")
	}
	return p, nil
}

func (p *Plan) planMacroRemoval(ctx context.Context) error {
	r, stack := p.Region, p.Stack
	if err := r.requireDeletable(ctx, stack); err != nil {
		return err
	}
	details := []string{"the macro, its function, its role, its logs and the policy for deployers"}
	p.add("Delete stack "+stack.Name, details, func(ctx context.Context) error {
		if err := r.detachPolicies(ctx, stack.Outputs["RoleArn"]); err != nil {
			return err
		}
		if err := r.stacks.Delete(ctx, stack); err != nil {
			return err
		}
		p.Stack = nil
		return nil
	})
	if name := stack.Parameters[codeBucket]; name != "" && name != p.bucket.name {
		p.Notes = append(p.Notes, "Bucket "+name+" and the zip in it stay, because install did not make them.")
	}
	return nil
}

// requireDeletable finds beforehand what would stop the deletion halfway.
func (r *Region) requireDeletable(ctx context.Context, stack *provision.Stack) error {
	if stack.Protected {
		return diag.Diagnostic{
			Code: diag.StackFailed, Cause: "stack " + stack.Name + " has termination protection",
			Fix: "Run aws cloudformation update-termination-protection --no-enable-termination-protection --stack-name " + stack.Name + ".",
		}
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
