package project

import (
	"context"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/transform"
)

// flow is the looked-up text that comes into a stack and leaves it.
type flow struct {
	input  transform.Input
	passed transform.Passed
	onward transform.Onward
}

// followPassed returns the refusals of the looked-up text that the parent passes, and notes what the stack passes on.
func (s *Stack) followPassed(ctx context.Context, input transform.Input) diag.List {
	s.flow = flow{input: input, passed: transform.Passed{}}
	s.receive()
	return s.checkFlow(ctx)
}

func (s *Stack) checkFlow(ctx context.Context) (refusals diag.List) {
	refusals, s.flow.onward = transform.FollowPassed(ctx, s.flow.input, s.Output, s.flow.passed, s.Parent != nil)
	if len(s.flow.passed) > 0 && ctx.Err() != nil && !s.Output.Diagnostics.Failed() {
		// A check that the deadline cut short has not passed.
		return append(refusals, s.OutOfTime())
	}
	return refusals
}

// passedText returns the looked-up text that the parent passes.
func (s *Stack) passedText() transform.Passed {
	if s.Parent == nil {
		return nil
	}
	return s.Parent.flow.onward.Children[s.call.Name]
}

// receive takes in the looked-up text from the parent and from the children's outputs, and reports whether any is new.
func (s *Stack) receive() (added bool) {
	for parameter, texts := range s.passedText() {
		added = s.flow.passed.Add(parameter, texts) || added
	}
	for _, child := range s.Children {
		for output, texts := range child.flow.onward.Outputs {
			added = s.flow.passed.Add(child.call.Name+".Outputs."+output, texts) || added
		}
	}
	return added
}

// followOutputs follows looked-up text from outputs into parents, and from there into other children.
// It can start only when every stack has run, since a parent runs before its children.
func followOutputs(ctx context.Context, stacks []*Stack) {
	// Each pass takes the text one stack further at least. CloudFormation refuses text that goes round in a circle.
	for pass, moved := 0, true; moved && pass < 2*len(stacks); pass++ {
		moved = false
		for _, s := range stacks {
			if !s.receive() {
				continue
			}
			moved = true
			for _, refusal := range s.checkFlow(ctx) {
				if refusal.File = s.Name; !slices.Contains(s.findings, refusal) {
					s.findings = append(s.findings, refusal)
				}
			}
			if ctx.Err() != nil {
				return
			}
		}
	}
}
