package install

import (
	"context"

	"github.com/datalookup/datalookup/internal/aws/stack"
)

// Plan is what is left to do in one region. Making it changes nothing.
type Plan struct {
	Region *Region
	Steps  []Step
	// Notes say what the plan leaves alone, or what to do first.
	Notes []string
	// Stack is the macro's stack, or nil if there is none. Apply brings it up to date.
	Stack *stack.Stack

	bucket *bucket
}

// Step is one change to the account.
type Step struct {
	Summary string
	Details []string

	run func(ctx context.Context) error
}

func (p *Plan) add(summary string, details []string, run func(ctx context.Context) error) {
	p.Steps = append(p.Steps, Step{summary, details, run})
}

// Apply takes the steps in order, and stops at the first that fails.
func (p *Plan) Apply(ctx context.Context) error {
	for _, step := range p.Steps {
		if err := step.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

// addRemoval deletes a stack that was made from a template of ours. The summary goes on with why.
func (p *Plan) addRemoval(ctx context.Context, stack *stack.Stack, ours *Template, why string) error {
	r := p.Region
	if err := r.requireDeletable(ctx, stack, ours); err != nil {
		return err
	}
	p.add("Delete stack "+stack.Name+", "+why, nil, func(ctx context.Context) error {
		if err := r.detachPolicies(ctx, stack.Outputs["RoleArn"]); err != nil {
			return err
		}
		if err := r.stacks.Delete(ctx, stack); err != nil {
			return err
		}
		if stack == p.Stack {
			p.Stack = nil
		}
		return nil
	})
	return nil
}

func (p *Plan) addBucketRemoval(ctx context.Context, why string) error {
	ours, err := parseTemplate("bucket.yaml", bucketTemplate)
	if err != nil {
		return err
	}
	return p.addRemoval(ctx, p.bucket.stack, ours, why)
}

// readPlan returns a plan without steps, which knows what the region has.
func (r *Region) readPlan(ctx context.Context) (_ *Plan, err error) {
	p := &Plan{Region: r}
	if p.Stack, err = r.macroStack(ctx); err != nil {
		return nil, err
	}
	p.bucket, err = r.readBucket(ctx)
	return p, err
}
