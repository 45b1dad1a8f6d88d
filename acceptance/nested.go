package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/provision"
	"github.com/datalookup/datalookup/tree"
)

// nestedChecks tell a second run of a child's macro by its stamp, which the witness makes anew each time.
func (s *suite) nestedChecks() []check {
	return []check{
		{"Does a child's macro run again when a change set is executed?", s.runsAtExecution},
		{"Does a child's macro run again when the child is unchanged?", s.runsWhenUnchanged},
	}
}

func (s *suite) witnessedParent(name, step string) provision.Deployment {
	return s.deployment(name, "witnessed-parent.yaml", parameters{"Step": step}, "THE-KEY", name)
}

func (s *suite) runsAtExecution(ctx context.Context) (finding, error) {
	const name = "executed"
	if err := s.upload(ctx, name, s.text("witnessed.yaml")); err != nil {
		return finding{}, err
	}
	changeSet, err := s.createChangeSet(ctx, s.witnessedParent(name, "1"))
	if err != nil {
		return finding{}, err
	}
	child, err := s.processedChild(ctx, changeSet.Changes)
	if err != nil {
		return finding{}, err
	}
	stack, err := s.execute(ctx, changeSet)
	if err != nil {
		return finding{}, err
	}
	return found(observed, "%s; in the change set, its StackName arrived as %s",
		ranAgain(at(child, "Outputs.Stamp.Value").Scalar(), stack.Outputs["Stamp"]), sent(at(child, "Metadata.Seen"), "Settings", "StackName"))
}

func (s *suite) processedChild(ctx context.Context, changes []types.Change) (*tree.Node, error) {
	for _, change := range changes {
		if change.ResourceChange == nil || change.ResourceChange.ChangeSetId == nil {
			continue
		}
		child, err := s.stacks.API.DescribeChangeSet(ctx, &cloudformation.DescribeChangeSetInput{ChangeSetName: change.ResourceChange.ChangeSetId})
		if err != nil {
			return nil, err
		}
		return s.processed(ctx, child)
	}
	return nil, errors.New("CloudFormation made no change set for the child")
}

func (s *suite) runsWhenUnchanged(ctx context.Context) (finding, error) {
	const name = "unchanged"
	if err := s.upload(ctx, name, s.text("witnessed.yaml")); err != nil {
		return finding{}, err
	}
	var stamps []string
	for step, deploy := range []deployer{s.deployDirectly, s.deployDirectly, s.deployByChangeSet} {
		stack, err := deploy(ctx, s.witnessedParent(name, fmt.Sprint(step)))
		if err != nil {
			return finding{}, err
		}
		if stamp := stack.Outputs["Stamp"]; stamp == "" || stamp == unstamped {
			return finding{}, errNoMacro
		}
		stamps = append(stamps, stack.Outputs["Stamp"])
	}
	return found(observed, "in a direct update, %s; through a change set, %s", ranAgain(stamps[0], stamps[1]), ranAgain(stamps[1], stamps[2]))
}

func ranAgain(earlier, later string) string {
	if earlier == later {
		return "no"
	}
	return "yes"
}
