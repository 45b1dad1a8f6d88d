package provision

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/diag"
)

// operation follows one creation, update or deletion through the stack's events.
// The stack's status would not do: just after an update starts, it can still be that of the last one.
type operation struct {
	client             *Client
	stackName, stackID string
	// lastSeen is the ID of the newest event that has been dealt with.
	lastSeen string
	failures diag.List
	// stackReason is the first reason that the stack itself gave for going wrong.
	stackReason string
}

func (op *operation) skipEarlierEvents(ctx context.Context) error {
	out, err := op.client.API.DescribeStackEvents(ctx, &cloudformation.DescribeStackEventsInput{StackName: &op.stackID})
	if err == nil && len(out.StackEvents) > 0 {
		op.lastSeen = aws.ToString(out.StackEvents[0].EventId)
	}
	return err
}

// newEvents returns the events since the last call, oldest first.
func (op *operation) newEvents(ctx context.Context) (events []types.StackEvent, _ error) {
	pages := cloudformation.NewDescribeStackEventsPaginator(op.client.API, &cloudformation.DescribeStackEventsInput{StackName: &op.stackID})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		seen := slices.IndexFunc(page.StackEvents, func(e types.StackEvent) bool { return aws.ToString(e.EventId) == op.lastSeen })
		if seen >= 0 {
			events = append(events, page.StackEvents[:seen]...)
			break
		}
		events = append(events, page.StackEvents...)
	}
	if len(events) > 0 {
		op.lastSeen = aws.ToString(events[0].EventId)
	}
	slices.Reverse(events)
	return events, nil
}

// follow reports events until the operation ends, and fails unless it ends with the wanted status.
func (op *operation) follow(ctx context.Context, want types.ResourceStatus) error {
	for polls := 0; ; polls++ {
		events, err := op.newEvents(ctx)
		if err != nil {
			return err
		}
		for _, event := range events {
			switch ended := op.note(event); {
			case ended && event.ResourceStatus == want:
				return nil
			case ended:
				return op.failure(ctx, event)
			}
		}
		if err := Pause(ctx, polls); err != nil {
			return err
		}
	}
}

// note takes in one event, and reports whether it ends the operation.
func (op *operation) note(event types.StackEvent) (ended bool) {
	status, reason := string(event.ResourceStatus), aws.ToString(event.ResourceStatusReason)
	failed, underWay := strings.HasSuffix(status, "_FAILED"), strings.HasSuffix(status, "_IN_PROGRESS")
	if aws.ToString(event.PhysicalResourceId) == op.stackID {
		op.client.progress("stack " + op.stackName + " " + status)
		if failed || strings.Contains(status, "ROLLBACK") {
			op.stackReason = cmp.Or(op.stackReason, reason)
		}
		return !underWay
	}
	if !underWay {
		op.client.progress("  " + aws.ToString(event.LogicalResourceId) + " " + status)
	}
	// When one resource fails, CloudFormation cancels the others and marks them as failed too.
	if failed && !strings.HasSuffix(reason, " cancelled") {
		op.blame(event.LogicalResourceId, event.ResourceType, status, reason)
	}
	return false
}

func (op *operation) blame(resource, resourceType *string, status, reason string) {
	op.failures = append(op.failures, diag.Diagnostic{
		Code: diag.StackFailed,
		Cause: fmt.Sprintf("resource %s (%s) of stack %s is %s: %s",
			aws.ToString(resource), aws.ToString(resourceType), op.stackName, status, strings.TrimRight(reason, ". ")),
	})
}

func (op *operation) failure(ctx context.Context, last types.StackEvent) error {
	if len(op.failures) == 0 && last.OperationId != nil {
		op.blameValidations(ctx, last.OperationId)
	}
	if len(op.failures) > 0 {
		return op.failures.Distinct()
	}
	reason := cmp.Or(strings.TrimRight(op.stackReason, ". "), "CloudFormation gives no reason")
	return diag.List{{Code: diag.StackFailed, Cause: fmt.Sprintf("stack %s is %s: %s", op.stackName, last.ResourceStatus, reason)}}
}

// blameValidations reads the checks that CloudFormation makes before it touches any resource, which only DescribeEvents shows.
func (op *operation) blameValidations(ctx context.Context, operationID *string) {
	out, err := op.client.API.DescribeEvents(ctx, &cloudformation.DescribeEventsInput{
		OperationId: operationID, Filters: &types.EventFilter{FailedEvents: new(true)},
	})
	if err != nil {
		return // the stack's own reason is reported instead
	}
	for _, event := range out.OperationEvents {
		if event.ValidationStatusReason != nil {
			op.blame(event.LogicalResourceId, event.ResourceType, "refused", *event.ValidationStatusReason)
		}
	}
}

// Pause waits before the next poll of CloudFormation. The wait doubles with each poll made, from 50 ms to 3.2 s.
func Pause(ctx context.Context, polls int) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(50 * time.Millisecond << min(polls, 6)):
		return nil
	}
}

func emptyAnswer(operation string) error {
	return diag.Diagnostic{Code: diag.AWSFailure, Cause: "the answer to cloudformation:" + operation + " is empty", Fix: "Try again, and check AWS_ENDPOINT_URL if it is set."}
}
