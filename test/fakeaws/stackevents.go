package fakeaws

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// eventType is the type of the resource in every event.
const eventType = "AWS::Fake"

// stackEvent is about a resource or, if that is "", about the stack itself.
type stackEvent struct{ resource, status, reason string }

// operation is under way. It ends when its stack is read for the second time, so a caller has to wait for it.
type operation struct {
	finish func(*Stack)
	polls  int
	held   bool
}

type operationFailure struct{ resource, reason string }

// FailNext makes an operation, named as in Changes, fail once. Without a resource, only the stack gives the
// reason. If that mentions DescribeEvents, the call of that name blames a resource called Function.
func (s *Server) FailNext(operation, resource, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures[operation] = operationFailure{resource, reason}
}

// HoldNext keeps the next operation from ending until release is called. It calls polled when that operation is first asked about.
func (s *Server) HoldNext(polled func()) (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var held *operation
	s.hold = func(op *operation) {
		held, op.held = op, true
		polled()
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		held.held, held.polls = false, 0
	}
}

// begin starts an operation that ends with succeed, unless it is to fail. Then it passes through the failed statuses.
func (s *Server) begin(c *call, stack *Stack, verb string, succeed func(*Stack), failed ...string) {
	name := c.region + " " + verb + " " + stack.Name
	s.changes = append(s.changes, name)
	stack.become(verb+"_IN_PROGRESS", "User Initiated")
	stack.operation = &operation{finish: func(stack *Stack) {
		failure, fails := s.failures[name]
		delete(s.failures, name)
		if !fails {
			succeed(stack)
			stack.become(verb+"_COMPLETE", "")
			return
		}
		reason := failure.reason
		if failure.resource != "" {
			// When one resource fails, CloudFormation cancels the others and marks them as failed too.
			stack.events = append(stack.events, stackEvent{failure.resource, verb + "_FAILED", reason}, stackEvent{"Logs", verb + "_FAILED", "Resource creation cancelled"})
			reason = "The following resource(s) failed: [" + failure.resource + "]."
		}
		for _, status := range failed {
			stack.become(status, reason)
			reason = ""
		}
	}}
}

func (stack *Stack) become(status, reason string) {
	stack.Status, stack.events = status, append(stack.events, stackEvent{"", status, reason})
}

// poll notes that a stack is being read. It needs the lock.
func (s *Server) poll(stack *Stack) {
	if stack.operation == nil {
		return
	}
	op := stack.operation
	if s.hold != nil {
		s.hold(op)
		s.hold = nil
	}
	if op.polls++; op.polls >= 2 && !op.held {
		stack.operation = nil
		op.finish(stack)
	}
}

// describeStackEvents gives the newest first. An event's ID is its position, and so is a token.
func (s *Server) describeStackEvents(c *call, stack *Stack) (object, *fault) {
	s.poll(stack)
	end := cmp.Or(atoi(c.arg("NextToken")), len(stack.events))
	start := max(end-cmp.Or(s.world.PageSize, stackPageSize), 0)
	answer := object{"StackEvents": tree.NewList()}
	if start > 0 {
		answer["NextToken"] = str(strconv.Itoa(start))
	}
	for i, e := range slices.Backward(stack.events[start:end]) {
		event := object{
			"EventId": str(strconv.Itoa(start + i)), "LogicalResourceId": str(cmp.Or(e.resource, stack.Name)),
			"ResourceType": str(eventType), "ResourceStatus": str(e.status), "ResourceStatusReason": nonEmpty(e.reason),
		}
		if e.resource == "" {
			event["PhysicalResourceId"] = str(stack.id(c))
		}
		if slices.ContainsFunc(stack.events, func(e stackEvent) bool { return strings.Contains(e.reason, "DescribeEvents") }) {
			event["OperationId"] = str("operation")
		}
		answer["StackEvents"].Items = append(answer["StackEvents"].Items, event.node())
	}
	return answer, nil
}

func (s *Server) describeEvents(*call) object {
	return object{"OperationEvents": tree.NewList(object{
		"LogicalResourceId": str("Function"), "ResourceType": str(eventType), "ValidationStatusReason": str("A function of this name exists."),
	}.node())}
}
