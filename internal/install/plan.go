package install

import (
	"context"

	"github.com/datalookup/datalookup/internal/provision"
)

// Plan is what is left to do in one region. Making it changes nothing.
type Plan struct {
	Region *Region
	Steps  []Step
	// Notes say what the plan leaves alone, or what to do first.
	Notes []string
	// Stack is the macro's stack, or nil if there is none. Apply brings it up to date.
	Stack *provision.Stack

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

// addRemoval deletes a stack that is in the way of a new one of its name.
func (p *Plan) addRemoval(stack *provision.Stack, why string) {
	p.add("Delete stack "+stack.Name+", "+why, nil, func(ctx context.Context) error { return p.Region.stacks.Delete(ctx, stack) })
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
