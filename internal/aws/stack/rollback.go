package stack

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/diag"
)

// Skipped returns the logical IDs of the resources that a forced rollback left as the failed update had made them.
// Such a rollback ends in the same status as any other. With an error, any resource may have been skipped.
func (s *Stack) Skipped(ctx context.Context) ([]string, error) {
	if !strings.HasPrefix(string(s.Status), string(types.StackStatusUpdateRollbackComplete)) {
		return nil, nil
	}
	saysSo := func(reason string) bool { return strings.Contains(strings.ToLower(reason), "skipped") }
	skipped, err := call.Pages(ctx, s.conn, service(), (*cloudformation.Client).ListStackResources, cloudformation.ListStackResourcesInput{StackName: &s.ID},
		func(out *cloudformation.ListStackResourcesOutput, next *cloudformation.ListStackResourcesInput) (names []string, more bool) {
			for _, resource := range out.StackResourceSummaries {
				if saysSo(aws.ToString(resource.ResourceStatusReason)) {
					names = append(names, aws.ToString(resource.LogicalResourceId))
				}
			}
			return names, call.Follow(&next.NextToken, out.NextToken)
		})
	switch {
	case err != nil:
		failure := diag.Of(explain(err, "cloudformation:ListStackResources on the stack"))
		failure.Cause = "it is not known whether the rollback of stack " + s.Name + " skipped resources: " + failure.Cause
		return nil, failure
	case len(skipped) == 0 && saysSo(s.statusReason):
		return nil, diag.Diagnostic{
			Code: diag.NotCompared, Cause: "the rollback of stack " + s.Name + " skipped resources, and CloudFormation does not say which",
			Fix: "Check the stack for drift, and review the next deployment by hand.",
		}
	}
	return skipped, nil
}
