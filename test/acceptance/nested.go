package main

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/install/provision"
	"github.com/datalookup/datalookup/test/acceptance/check"
	"github.com/datalookup/datalookup/tree"
)

// This file tells a second run of a child's macro by its stamp, which the witness makes anew each time.

// witnessedParent uploads a child. Its version is written into it, so that another version is a change.
func (s *suite) witnessedParent(ctx context.Context, name, version, step string) (provision.Deployment, error) {
	key := name + version
	err := s.upload(ctx, key, s.text("witnessed.yaml", "!Ref Step", "version"+version))
	return s.deployment(name, "witnessed-parent.yaml", parameters{"Step": step}, "THE-KEY", key), err
}

// deployWithChild fails unless the child gets a change set of its own. It also returns that one's processed template.
func (s *suite) deployWithChild(ctx context.Context, d provision.Deployment) (*stack.Stack, *tree.Node, error) {
	changeSet, err := s.createChangeSet(ctx, d)
	if err != nil {
		return nil, nil, err
	}
	child, err := s.processedChild(ctx, changeSet.Changes)
	if err != nil {
		return nil, nil, err
	}
	parent, err := s.execute(ctx, changeSet)
	return parent, child, err
}

func (s *suite) deployByNestedChangeSet(ctx context.Context, d provision.Deployment) (*stack.Stack, error) {
	parent, _, err := s.deployWithChild(ctx, d)
	return parent, err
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

// childRun is one deployment of a child: its template in its change set, and then its parent's outputs.
type childRun struct {
	previewed *tree.Node
	outputs   map[string]string
}

// twoVersions creates a child, and updates it.
func (s *suite) twoVersions(name string) check.Control[[]childRun] {
	const shows = "A changed child gets a change set of its own, and a new stamp from its macro."
	return check.Control[[]childRun]{Shows: shows, Run: func(ctx context.Context) (runs []childRun, _ error) {
		for _, version := range []string{"1", "2"} {
			d, err := s.witnessedParent(ctx, name, version, version)
			if err != nil {
				return nil, err
			}
			parent, child, err := s.deployWithChild(ctx, d)
			outputs, err := stamped(parent, err)
			if err != nil {
				return nil, err
			}
			runs = append(runs, childRun{child, outputs})
		}
		if runs[0].outputs["Stamp"] == runs[1].outputs["Stamp"] {
			return nil, errors.New("the changed child kept its stamp")
		}
		return runs, nil
	}}
}

func (s *suite) runsAtExecution() check.Check {
	const question = "Does a child's macro run again when a change set is executed?"
	return check.New(question, s.twoVersions("executed"), func(_ context.Context, runs []childRun) (check.Finding, error) {
		again := func(r childRun) string {
			return ranAgain(at(r.previewed, "Outputs.Stamp.Value").Scalar(), r.outputs["Stamp"])
		}
		return check.Observed("in a creation, %s; in an update, %s", again(runs[0]), again(runs[1]))
	})
}

// childsStackName asks in the change sets that create and update a child. Keep needs the real name in the second.
func (s *suite) childsStackName() check.Check {
	const question = "What does AWS::StackName give in the Transform of a child?"
	return check.New(question, s.twoVersions("child-name"), func(_ context.Context, runs []childRun) (check.Finding, error) {
		arrived := func(r childRun) string { return sent(at(r.previewed, "Metadata.Seen"), "Settings", "StackName") }
		id := runs[1].outputs["Child"]
		return check.HoldsIf(strings.Contains(id, ":stack/"+strings.Trim(arrived(runs[1]), `"`)+"/"),
			"%s when it is created, and %s when it is updated; its ID is %s", arrived(runs[0]), arrived(runs[1]), id)
	})
}

func (s *suite) runsWhenUnchanged() check.Check {
	const name, question = "unchanged", "Does a child's macro run again when the child is unchanged?"
	return check.New(question, s.twoVersions(name), func(ctx context.Context, runs []childRun) (check.Finding, error) {
		stamp, results := runs[1].outputs["Stamp"], []string{}
		for _, w := range s.ways() {
			d, err := s.witnessedParent(ctx, name, "2", w.name)
			if err != nil {
				return check.Finding{}, err
			}
			outputs, err := stamped(w.deploy(ctx, d))
			if err != nil {
				return check.Finding{}, err
			}
			stamp, results = outputs["Stamp"], append(results, w.words+", "+ranAgain(stamp, outputs["Stamp"]))
		}
		return check.Observed("%s", strings.Join(results, "; "))
	})
}

func ranAgain(earlier, later string) string {
	if earlier == later {
		return "no"
	}
	return "yes"
}
