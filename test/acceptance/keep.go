package main

import (
	"context"

	"github.com/datalookup/datalookup/internal/install/provision"
)

func (s *suite) keepChecks() []check {
	try := func(k keeping) func(context.Context) (finding, error) {
		k.suite = s
		return k.run
	}
	return []check{
		{"Is an answer kept through a change set?", try(keeping{name: "keep-change-set", deploy: s.deployByChangeSet})},
		{"Is an answer kept through a direct update?", try(keeping{name: "keep-direct", deploy: s.deployDirectly})},
		{"Is an answer kept in a nested stack?", try(keeping{name: "keep-nested", deploy: s.deployDirectly, nested: true})},
		{"Is an answer kept through a nested change set?", try(keeping{name: "keep-nested-change-set", deploy: s.deployByChangeSet, nested: true})},
		{"Is an answer kept when switching Keep on is the only change?", try(keeping{name: "keep-later", deploy: s.deployDirectly, later: true})},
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

func (k keeping) run(ctx context.Context) (finding, error) {
	if k.nested {
		if err := k.upload(ctx, k.name, k.text("keep.yaml")); err != nil {
			return finding{}, err
		}
	}
	if err := k.store(ctx, k.name, "first-\u00e9"); err != nil {
		return finding{}, err
	}
	if k.later {
		if _, err := k.deploy(ctx, k.deployment(k.name, "keep.yaml", k.parameters("1", "1"), "Keep: Always", "Keep: Never")); err != nil {
			return finding{}, err
		}
	}
	first, err := k.redeploy(ctx, "1", "1")
	if err != nil {
		return finding{}, err
	}
	if err := k.store(ctx, k.name, "second"); err != nil {
		return finding{}, err
	}
	second, err := k.redeploy(ctx, "2", "1")
	if err != nil {
		return finding{}, err
	}
	revised, err := k.redeploy(ctx, "3", "2")
	if err != nil {
		return finding{}, err
	}
	return judgeKeeping(first, second, revised)
}

func judgeKeeping(first, second, revised answers) (finding, error) {
	switch {
	case first.fresh == "" || first.kept != first.fresh:
		return found(broken, "the first deployment gave %q and %q for one parameter", first.kept, first.fresh)
	case second.fresh == first.fresh:
		return found(broken, "the lookup without Keep did not follow the parameter, so the macro did not run again")
	case second.kept != first.kept:
		return found(fails, "the kept answer moved from %q to %q (Base64)", first.kept, second.kept)
	case revised.kept != second.fresh:
		return found(fails, "a new Revision did not move the kept answer")
	}
	return found(holds, "it stayed when the value changed, and moved with Revision")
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
