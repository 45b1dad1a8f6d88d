package main

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/test/acceptance/check"
)

// This file is about the guard, which stops a deployment when an answer has moved, and about what the guard needs of DescribeStacks.

// What the witness reports of a stack is absent, or a status and the output Stamp, as in "CREATE_COMPLETE 0a1b".
const absent = "absent"

// sighting is what the witness saw while it processed one deployment, and the stamp that it gave to that deployment.
type sighting struct {
	// named and listed are the stack itself, described by name and among all of the region's. control is a stack that does not exist.
	named, listed, control, stamp string
}

// bothWays asks a question of each way to deploy.
func (s *suite) bothWays(ask func(way) check.Check) (checks []check.Check) {
	for _, w := range s.ways() {
		checks = append(checks, ask(w))
	}
	return checks
}

func (s *suite) newStackExists(w way) check.Check {
	return check.New("Does a new stack exist while its macro runs, "+w.words+"?", s.watch("new", w, 1), judgeExistence)
}

func (s *suite) outputsStayVisible(w way) check.Check {
	return check.New("Do the old outputs stay visible while an update is processed, "+w.words+"?", s.watch("outputs", w, 2), judgeOutputs)
}

// watch deploys witnessed.yaml a number of times.
func (s *suite) watch(name string, w way, times int) check.Control[[]sighting] {
	const shows = "The witness runs for each deployment, and sees no stack or output that does not exist."
	return check.Control[[]sighting]{Shows: shows, Run: func(ctx context.Context) (seen []sighting, _ error) {
		for step := range times {
			out, err := stamped(w.deploy(ctx, s.deployment(name+"-"+w.name, "witnessed.yaml", parameters{"Step": strconv.Itoa(step), "Describe": "yes"})))
			if err != nil {
				return nil, err
			}
			seen = append(seen, sighting{out["Named"], out["Listed"], out["Control"], out["Stamp"]})
		}
		return seen, believable(seen)
	}}
}

func believable(seen []sighting) error {
	for i, one := range seen {
		for _, report := range []string{one.named, one.listed, one.control} {
			if strings.HasPrefix(report, "an error") {
				return errors.New("the witness got " + report)
			}
		}
		switch {
		case one.control != absent:
			return errors.New("the witness also saw a stack that does not exist: " + one.control)
		case i > 0 && one.stamp == seen[i-1].stamp:
			return errors.New("the macro did not run for the update")
		case one.shows(one.named) || one.shows(one.listed):
			return errors.New("the witness saw the output before it was deployed")
		}
	}
	return nil
}

// shows reports whether a report has this deployment's stamp.
func (s sighting) shows(report string) bool { return strings.HasSuffix(report, " "+s.stamp) }

func judgeExistence(_ context.Context, seen []sighting) (check.Finding, error) {
	if seen[0].named == absent {
		return check.Fails("no, so a first deployment looks like one with a wrong StackName")
	}
	return check.Holds("yes, as %s", strings.TrimSuffix(seen[0].named, " "+unstamped))
}

func judgeOutputs(_ context.Context, seen []sighting) (check.Finding, error) {
	creation, update := seen[0], seen[1]
	if !creation.shows(update.named) || !creation.shows(update.listed) {
		return check.Fails("the output was %s, but the witness saw %q by name and %q in the list", creation.stamp, update.named, update.listed)
	}
	return check.Holds("yes, by name and in the list; during the creation there were none")
}

// stopsOnMove deploys moved.yaml, which names a topic after an SSM parameter. The macro is not told its stack, so it must find it by its outputs.
func (s *suite) stopsOnMove(w way) check.Check {
	name := "moved-" + w.name
	deploy := func(ctx context.Context, step string) error {
		_, err := w.deploy(ctx, s.deployment(name, "moved.yaml", parameters{"Name": s.parameterName(name), "Step": step}))
		return err
	}
	unmoved := control("An update in which nothing has moved passes.", func(ctx context.Context) error {
		if err := s.store(ctx, name, "first"); err != nil {
			return err
		}
		if err := deploy(ctx, "1"); err != nil {
			return err
		}
		return deploy(ctx, "2")
	})
	question := "Does a moved answer stop a plain Transform, " + w.words + "?"
	return check.New(question, after(s.lookupResolves(), unmoved), func(ctx context.Context, _ passed) (check.Finding, error) {
		if err := s.store(ctx, name, "second"); err != nil {
			return check.Finding{}, err
		}
		return judgeRefusal(nil, deploy(ctx, "3"), "the answer has moved since stack "+s.stackName(name)+" was deployed")
	})
}
