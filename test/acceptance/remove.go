package main

import (
	"context"
	"log"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/test/acceptance/check"
)

// fixturesStack has the witness and the bucket, which the other stacks use.
const fixturesStack = "fixtures"

// removal deletes one thing.
type removal struct {
	what string
	do   func(context.Context) error
}

func (s *suite) removeLater(what string, do func(context.Context) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.loose = append(s.loose, removal{what, do})
}

func (s *suite) removal() check.Check {
	// The removal is part of the control, since it must happen whatever the first listing gives.
	removed := check.Control[[]string]{Shows: "Beforehand, the same listing shows the run's stacks.", Run: func(ctx context.Context) ([]string, error) {
		before, err := s.ownStacks(ctx)
		left := s.remove(ctx)
		switch {
		case len(left) > 0:
			return left, nil
		case err == nil && len(before) == 0:
			return nil, check.Skip("no stack of this run was seen, so there was none to remove")
		}
		return nil, err
	}}
	return check.New("Is everything removed?", removed, func(ctx context.Context, left []string) (check.Finding, error) {
		listed, err := s.ownStacks(ctx)
		if err != nil && len(left) == 0 {
			return check.Finding{}, err
		}
		for _, name := range listed {
			if !slices.ContainsFunc(left, func(failure string) bool { return strings.HasPrefix(failure, name+" (") }) {
				left = append(left, name)
			}
		}
		if len(left) > 0 {
			return check.Fails("remove these yourself: %s", strings.Join(left, "; "))
		}
		return check.Holds("nothing is left")
	})
}

func (s *suite) ownStacks(ctx context.Context) (names []string, _ error) {
	all, err := s.stacks.All(ctx)
	for _, found := range all {
		if strings.HasPrefix(found.Name, s.prefix) && found.Status != types.StackStatusDeleteComplete {
			names = append(names, "stack "+found.Name)
		}
	}
	return names, err
}

// remove deletes all that the run may have created. It goes on after a failure, and names what is left.
func (s *suite) remove(ctx context.Context) (left []string) {
	log.Print("Removing everything. Please wait.")
	fixtures := s.stackName(fixturesStack)
	first := slices.Clone(s.loose)
	for _, name := range s.stackNames {
		if name != fixtures {
			first = append(first, s.stackRemoval(name))
		}
	}
	last := []removal{s.stackRemoval(fixtures), {"stacks " + s.prefix + " and " + s.prefix + "-code", s.uninstall}}
	for _, removals := range [][]removal{first, last} {
		errs := each(removals, func(r removal) error {
			_, err := memo.Recovered(func() (passed, error) { return passed{}, r.do(ctx) })
			return err
		})
		for i, err := range errs {
			if err != nil {
				left = append(left, removals[i].what+" ("+check.Explain(err)+")")
			}
		}
	}
	return left
}

func (s *suite) stackRemoval(name string) removal {
	return removal{"stack " + name, func(ctx context.Context) error {
		stack, err := s.stacks.Describe(ctx, name)
		if err != nil {
			return err
		}
		if stack, err = s.stacks.Settle(ctx, stack); stack == nil {
			return err
		}
		return s.stacks.Delete(ctx, stack)
	}}
}

func (s *suite) uninstall(ctx context.Context) error {
	installer, err := s.installer()
	if err != nil {
		return err
	}
	plan, err := s.region.PlanUninstall(ctx, installer)
	if err != nil {
		return err
	}
	return plan.Apply(ctx)
}
