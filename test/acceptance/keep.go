package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/datalookup/datalookup/internal/install/provision"
	"github.com/datalookup/datalookup/test/acceptance/check"
)

func (s *suite) keepChecks() []check.Check {
	return []check.Check{
		keeping{suite: s, name: "keep-change-set", deploy: s.deployByChangeSet}.ask("through a change set"),
		keeping{suite: s, name: "keep-direct", deploy: s.deployDirectly}.ask("through a direct update"),
		keeping{suite: s, name: "keep-later", deploy: s.deployDirectly, later: true}.ask("when switching Keep on is the only change"),
	}
}

func (s *suite) nestedKeepChecks() []check.Check {
	return []check.Check{
		keeping{suite: s, name: "keep-nested", deploy: s.deployDirectly, nested: true}.ask("in a nested stack"),
		keeping{suite: s, name: "keep-nested-change-set", deploy: s.deployByNestedChangeSet, nested: true}.ask("through a nested change set"),
	}
}

// keeping deploys keep.yaml, which looks one SSM parameter up twice: Kept keeps its answer, and Fresh does not.
// When the parameter changes, Fresh must follow and Kept must not, until its Revision changes.
type keeping struct {
	*suite
	name   string
	deploy deployer
	nested bool
	// later deploys the stack without Keep first.
	later bool
}

// answers are the outputs of keep.yaml. They are in Base64, since CloudFormation shows text outside ASCII as question marks.
type answers struct{ kept, fresh string }

// move has the answers from before and after the parameter changed.
type move struct{ first, second answers }

func (k keeping) ask(when string) check.Check {
	follows := check.Control[move]{Shows: "In the same deployments, a lookup without `Keep` follows the value.", Run: k.move}
	return check.New("Is an answer kept "+when+"?", after(k.lookupResolves(), follows), func(ctx context.Context, m move) (check.Finding, error) {
		if m.second.kept != m.first.kept {
			return check.Fails("the kept answer moved from %q to %q (Base64)", m.first.kept, m.second.kept)
		}
		revised, err := k.redeploy(ctx, "3", "2")
		switch {
		case err != nil:
			return check.Finding{}, err
		case revised.kept != m.second.fresh:
			return check.Fails("a new Revision did not move the kept answer")
		}
		return check.Holds("it stayed when the value changed, and moved with Revision")
	})
}

func (k keeping) move(ctx context.Context) (move, error) {
	if k.nested {
		if err := k.upload(ctx, k.name, k.text("keep.yaml")); err != nil {
			return move{}, err
		}
	}
	if err := k.store(ctx, k.name, "first-\u00e9"); err != nil {
		return move{}, err
	}
	if k.later {
		if _, err := k.deploy(ctx, k.deployment(k.name, "keep.yaml", k.parameters("1", "1"), "Keep: Always", "Keep: Never")); err != nil {
			return move{}, err
		}
	}
	first, err := k.redeploy(ctx, "1", "1")
	if err != nil {
		return move{}, err
	}
	if err := k.store(ctx, k.name, "second"); err != nil {
		return move{}, err
	}
	second, err := k.redeploy(ctx, "2", "1")
	if err != nil {
		return move{}, err
	}
	switch {
	case first.kept != first.fresh:
		return move{}, fmt.Errorf("the first deployment gave %q and %q for one parameter", first.kept, first.fresh)
	case second.fresh == first.fresh:
		return move{}, errors.New("the lookup without Keep did not follow the parameter, so the macro did not run again")
	}
	return move{first, second}, nil
}

func (s *suite) parameterName(stack string) string { return "/" + s.stackName(stack) }

// store sets the SSM parameter that a stack looks up.
func (s *suite) store(ctx context.Context, stack, value string) error {
	_, err := s.deployDirectly(ctx, s.deployment(stack+"-value", "value.yaml", parameters{"Name": s.parameterName(stack), "Value": value}))
	return err
}

func (k keeping) parameters(step, revision string) parameters {
	return parameters{"Name": k.parameterName(k.name), "Step": step, "Revision": revision}
}

// redeploy changes Step each time, so that CloudFormation always has a resource to update.
func (k keeping) redeploy(ctx context.Context, step, revision string) (answers, error) {
	var d provision.Deployment
	if k.nested {
		d = k.deployment(k.name, "keep-parent.yaml", k.parameters(step, revision), "THE-KEY", k.name)
	} else {
		d = k.deployment(k.name, "keep.yaml", k.parameters(step, revision))
	}
	stack, err := k.deploy(ctx, d)
	if err != nil {
		return answers{}, err
	}
	if stack.Outputs["Fresh"] == "" {
		return answers{}, errNoMacro
	}
	return answers{kept: stack.Outputs["Kept"], fresh: stack.Outputs["Fresh"]}, nil
}
