package main

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// This file is about the guard, which stops a deployment when an answer has moved, and about what the guard needs of DescribeStacks.

// What the witness reports of a stack is absent, or a status and the output Stamp, as in "CREATE_COMPLETE 0a1b".
const absent = "absent"

// sighting is what the witness saw while it processed one deployment, and the stamp that it gave to that deployment.
type sighting struct {
	// named and listed are the stack itself, described by name and among all of the region's. control is a stack that does not exist.
	named, listed, control, stamp string
}

func (s *suite) visibilityChecks() (checks []check) {
	for _, w := range s.ways() {
		checks = append(checks,
			check{"Does a new stack exist while its macro runs, " + w.words + "?", s.watch("new", w, 1, judgeExistence)},
			check{"Do the old outputs stay visible while an update is processed, " + w.words + "?", s.watch("outputs", w, 2, judgeOutputs)},
		)
	}
	return checks
}

// watch deploys witnessed.yaml a number of times.
func (s *suite) watch(name string, w way, times int, judge func([]sighting) (finding, error)) func(context.Context) (finding, error) {
	return func(ctx context.Context) (finding, error) {
		var seen []sighting
		for step := range times {
			stack, err := w.deploy(ctx, s.deployment(name+"-"+w.name, "witnessed.yaml", parameters{"Step": strconv.Itoa(step), "Describe": "yes"}))
			if err != nil {
				return finding{}, err
			}
			out := stack.Outputs
			if out["Stamp"] == "" || out["Stamp"] == unstamped {
				return finding{}, errNoMacro
			}
			reports := []string{out["Named"], out["Listed"], out["Control"]}
			if i := slices.IndexFunc(reports, func(report string) bool { return strings.HasPrefix(report, "an error") }); i >= 0 {
				return found(broken, "the witness got %s", reports[i])
			}
			seen = append(seen, sighting{out["Named"], out["Listed"], out["Control"], out["Stamp"]})
		}
		return judge(seen)
	}
}

func judgeExistence(seen []sighting) (finding, error) {
	switch creation := seen[0]; {
	case creation.control != absent:
		return found(broken, "the witness also saw a stack that does not exist: %s", creation.control)
	case creation.named == absent:
		return found(fails, "no, so a first deployment looks like one with a wrong StackName")
	default:
		return found(holds, "yes, as %s", strings.TrimSuffix(creation.named, " "+unstamped))
	}
}

func judgeOutputs(seen []sighting) (finding, error) {
	creation, update := seen[0], seen[1]
	shows := func(report string) bool { return strings.HasSuffix(report, " "+creation.stamp) }
	switch {
	case update.stamp == creation.stamp:
		return found(broken, "the macro did not run for the update")
	case shows(creation.named) || shows(creation.listed):
		return found(broken, "the witness saw the output before it was deployed")
	case !shows(update.named) || !shows(update.listed):
		return found(fails, "the output was %s, but the witness saw %q by name and %q in the list", creation.stamp, update.named, update.listed)
	}
	return found(holds, "yes, by name and in the list; during the creation there were none")
}

func (s *suite) guardChecks() (checks []check) {
	for _, w := range s.ways() {
		checks = append(checks, check{"Does a moved answer stop a plain Transform, " + w.words + "?", s.stopsOnMove(w)})
	}
	return checks
}

// stopsOnMove deploys moved.yaml, which names a topic after an SSM parameter. The macro is not told its stack, so it must find it by its outputs.
func (s *suite) stopsOnMove(w way) func(context.Context) (finding, error) {
	name := "moved-" + w.name
	deploy := func(ctx context.Context, step string) error {
		_, err := w.deploy(ctx, s.deployment(name, "moved.yaml", parameters{"Name": s.parameterName(name), "Step": step}))
		return err
	}
	return func(ctx context.Context) (finding, error) {
		if err := s.store(ctx, name, "first"); err != nil {
			return finding{}, err
		}
		if err := deploy(ctx, "1"); err != nil {
			return finding{}, err
		}
		// The control is an update in which nothing has moved.
		control := deploy(ctx, "2")
		if err := s.store(ctx, name, "second"); err != nil {
			return finding{}, err
		}
		return judgeRefusal(control, deploy(ctx, "3"), movedSince(s.stackName(name)))
	}
}

func movedSince(stack string) string {
	return "the answer has moved since stack " + stack + " was deployed"
}
