package install

import (
	"context"
	"fmt"

	"github.com/datalookup/datalookup/internal/diag"
)

// PlanUninstall works out how to remove the macro and its bucket. A bucket, file or policy that somebody else made stays.
func (r *Region) PlanUninstall(ctx context.Context, ours *Template) (*Plan, error) {
	p, err := r.readPlan(ctx)
	if err != nil {
		return nil, err
	}
	b := p.bucket
	stacks, err := r.stacks.All(ctx)
	if err != nil {
		return nil, err
	}
	if p.Stack != nil {
		if err := p.addRemoval(ctx, p.Stack, ours, "with the macro, its function, role and logs, and the policy for deployers"); err != nil {
			return nil, err
		}
		if err := p.noteUsers(ctx, stacks); err != nil {
			return nil, err
		}
		if name := p.Stack.Values()[codeBucket]; name != "" && !b.made(name) && !r.bucketIsGone(ctx, name) {
			p.Notes = append(p.Notes, "Bucket "+name+" and the zip in it stay, because install did not make them.")
		}
	}
	// A rollback reads the zip again, so another macro's must stay.
	for _, other := range stacks {
		if macro := macroIn(other); macro != "" && macro != r.macro && b.name != "" && other.Values()[codeBucket] == b.name {
			p.Notes = append(p.Notes, fmt.Sprintf("Bucket %s and its stack %s stay, because the macro %s has its code there.", b.name, b.stack.Name, macro))
			return p, nil
		}
	}
	if len(b.zips) > 0 {
		p.add(fmt.Sprintf("Delete %s from bucket %s", diag.Count(len(b.zips), "zip"), b.name), nil, b.deleteZips)
	}
	switch {
	case len(b.otherKeys) > 0:
		p.Notes = append(p.Notes, fmt.Sprintf("Bucket %s and its stack %s stay, because install did not put these there: %s. Remove them and uninstall again.",
			b.name, b.stack.Name, diag.Some(b.otherKeys, 3)))
	case b.stack != nil:
		return p, p.addBucketRemoval(ctx, "with its bucket")
	}
	return p, nil
}
