package main

import (
	"context"
	"log"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// fixturesStack has the witness and the bucket, which the other stacks use.
const fixturesStack = "fixtures"

// remove deletes all that the run may have created. It goes on after a failure, and names what is left.
func (s *suite) remove(ctx context.Context) (finding, error) {
	log.Print("Removing everything. Please wait.")
	fixtures := s.stackName(fixturesStack)
	var first []check
	for _, name := range slices.DeleteFunc(slices.Clone(s.stackNames), func(name string) bool { return name == fixtures }) {
		first = append(first, s.stackRemoval(name))
	}
	for _, key := range s.keys {
		first = append(first, removal("s3://"+s.bucket+"/"+key, func(ctx context.Context) error {
			_, err := s.s3.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &s.bucket, Key: &key})
			return err
		}))
	}
	last := []check{s.stackRemoval(fixtures), removal("stacks "+s.prefix+" and "+s.prefix+"-code", s.uninstall)}

	var left []string
	for _, r := range append(settleAll(ctx, first), settleAll(ctx, last)...) {
		if r.verdict != holds {
			left = append(left, r.question+" ("+r.detail+")")
		}
	}
	if len(left) > 0 {
		return found(fails, "remove these yourself: %s", strings.Join(left, "; "))
	}
	return found(holds, "nothing is left")
}

func removal(what string, remove func(context.Context) error) check {
	return check{what, func(ctx context.Context) (finding, error) { return finding{verdict: holds}, remove(ctx) }}
}

func (s *suite) stackRemoval(name string) check {
	return removal("stack "+name, func(ctx context.Context) error {
		stack, err := s.stacks.Describe(ctx, name)
		if err != nil {
			return err
		}
		if stack, err = s.stacks.Settle(ctx, stack); stack == nil {
			return err
		}
		return s.stacks.Delete(ctx, stack)
	})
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
