package provision

import (
	"cmp"
	"errors"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
)

// Explain turns a failed call to AWS into a finding. A denial has the code AccessDenied, and a fix that is the caller's to add.
func Explain(err error) (finding diag.Diagnostic) {
	var (
		failure *resolver.Error
		refusal smithy.APIError
	)
	switch {
	case errors.As(err, &finding):
		return finding
	case !errors.As(source.Explain(err), &failure):
		return diag.Diagnostic{Code: diag.AWSFailure, Cause: err.Error()}
	case errors.As(err, &refusal) && strings.HasPrefix(refusal.ErrorCode(), "AccessDenied"):
		return diag.Diagnostic{Code: diag.AccessDenied, Cause: failure.Cause}
	}
	return diag.Diagnostic{Code: cmp.Or(failure.Code, diag.AWSFailure), Cause: failure.Cause, Fix: failure.Fix}
}
