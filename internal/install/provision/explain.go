package provision

import (
	"errors"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/diag"
)

// Explain turns a failed call to AWS into a finding. A denial has the code AccessDenied, and a fix that is the caller's to add.
func Explain(err error) diag.Diagnostic {
	finding := diag.OfCall(call.Explain(err))
	if refusal := smithy.APIError(nil); errors.As(err, &refusal) && strings.HasPrefix(refusal.ErrorCode(), "AccessDenied") {
		finding.Code, finding.Fix = diag.AccessDenied, ""
	}
	return finding
}
