package install

import (
	"context"
	"errors"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install/provision"
)

// Explain turns a failure to plan or apply into findings about the region.
func (r *Region) Explain(err error) diag.List {
	findings := explain(err)
	for i := range findings {
		findings[i].Subject = r.Name
	}
	return findings
}

func explain(err error) (failedResources diag.List) {
	const resume = "CloudFormation finishes what it has begun. Run the command again to go on from there."
	switch {
	case errors.Is(err, context.Canceled):
		return diag.List{{Code: diag.Interrupted, Cause: "interrupted", Fix: resume}}
	case errors.Is(err, context.DeadlineExceeded):
		return diag.List{{Code: diag.Timeout, Cause: "time ran out", Fix: resume}}
	case errors.As(err, &failedResources):
		failedResources[len(failedResources)-1].Fix = "Put that right, and run the command again."
		return failedResources
	}
	finding := provision.Explain(err)
	if finding.Code == diag.AccessDenied {
		finding.Fix = "Use credentials that may manage stacks, buckets, functions, log groups and IAM roles."
	}
	return diag.List{finding}
}
