package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/install/provision"
	"github.com/datalookup/datalookup/tree"
)

// nestedChecks tell a second run of a child's macro by its stamp, which the witness makes anew each time.
func (s *suite) nestedChecks() []check {
	return []check{
		{"Does a child's macro run again when a change set is executed?", s.runsAtExecution},
		{"Does a child's macro run again when the child is unchanged?", s.runsWhenUnchanged},
		{"What does AWS::StackName give in the Transform of a child?", s.childsStackName},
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
	return found(observed, "%s", ranAgain(at(child, "Outputs.Stamp.Value").Scalar(), stack.Outputs["Stamp"]))
}

// childsStackName asks in the change sets that create and update a child. Keep needs the real name in the second.
func (s *suite) childsStackName(ctx context.Context) (finding, error) {
	const name = "child-name"
	var arrived []string
	var childID string
	for _, step := range []string{"1", "2"} {
		// Each step has a template of its own, or the child would get no change set.
		key := name + step
		if err := s.upload(ctx, key, s.text("witnessed.yaml", "!Ref Step", "step"+step)); err != nil {
			return finding{}, err
		}
		changeSet, err := s.createChangeSet(ctx, s.deployment(name, "witnessed-parent.yaml", parameters{"Step": step}, "THE-KEY", key))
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
		arrived, childID = append(arrived, sent(at(child, "Metadata.Seen"), "Settings", "StackName")), stack.Outputs["Child"]
	}
	result := holds
	if !strings.Contains(childID, ":stack/"+strings.Trim(arrived[1], `"`)+"/") {
		result = fails
	}
	return found(result, "%s when it is created, and %s when it is updated; its ID is %s", arrived[0], arrived[1], childID)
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
