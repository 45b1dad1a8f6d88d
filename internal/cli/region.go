package cli

import (
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
)

// surveyed is what a command made of one stack that has a record, or that could not be read.
type surveyed[T any] struct {
	stack  *stack.Stack
	result T
	// findings are set if the stack could not be read.
	findings diag.List
}

// survey visits every stack of the region that has a record, and returns the results by name, with the number of all stacks.
// One stack's failure does not stop the others.
func survey[T any](ctx context.Context, s *session, visit func(*stack.Stack, []keep.Entry) (T, error)) ([]surveyed[T], int, error) {
	account, err := s.Stacks()
	if err != nil {
		return nil, 0, err
	}
	all, err := account.Stacks(ctx)
	if err != nil {
		return nil, 0, err
	}
	all = slices.DeleteFunc(all, (*stack.Stack).Empty)
	results := make([]surveyed[T], len(all))
	stack.Each(all, s.stderr.Stacks, func(i int) {
		answers, found, err := all[i].Record(ctx)
		if found && err == nil {
			results[i].result, err = visit(all[i], answers)
		}
		if found || err != nil {
			results[i].stack, results[i].findings = all[i], all[i].Findings(err)
		}
	})
	return slices.DeleteFunc(results, func(r surveyed[T]) bool { return r.stack == nil }), len(all), nil
}

// walkHeld transforms the template that a stack was deployed from, with the stack's parameters.
// Its nested stacks are left out, since each is a stack of the region too.
func walkHeld(ctx context.Context, stack *stack.Stack, options project.Options) (plan.Input, error) {
	document, err := stack.Original(ctx)
	if err != nil {
		return plan.Input{}, err
	}
	file := &project.File{Document: document, Name: stack.Label()}
	options.Region, options.StackName, options.Reach = stack.Region, stack.Name, project.TopOnly
	options.Arguments = plan.Arguments(stack, file, nil)
	options.Keeping = project.Keeping{Account: atHand{stack}, Stack: stack.Name, AsDeployed: true, Comparing: true}
	top, err := project.Walk(ctx, file, options)
	return plan.Input{Deployed: stack, Today: top, Arguments: options.Arguments, Source: options.Source, Fetch: options.Fetch}, err
}

// atHand saves describing again a stack that came with the region's.
type atHand struct{ *stack.Stack }

func (s atHand) Named(ctx context.Context, name string, path ...string) (*keep.Deployed, error) {
	if name == s.Name && len(path) == 0 {
		return s.Holding(), nil
	}
	return s.Account.Named(ctx, name, path...)
}
