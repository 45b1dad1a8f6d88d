package call

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
)

func failure(code diag.Code, cause, fix string) diag.Diagnostic {
	return diag.Diagnostic{Code: code, Cause: cause, Fix: fix}
}

// NotFound returns a resolver.ErrNotFound that says why.
func NotFound(cause string) diag.Diagnostic {
	return diag.Diagnostic{Code: diag.NoMatch, Cause: cause, Err: resolver.ErrNotFound}
}

// UnlessGone turns a NotFound about something known to exist into a failure, so that it never counts as "no match".
func UnlessGone(err error, cause, fix string) error {
	if errors.Is(err, resolver.ErrNotFound) {
		return failure(diag.IncompleteSearch, cause, fix)
	}
	return err
}

// stopCode tells a call that was cancelled from one that ran out of time.
func stopCode(err error) diag.Code {
	if errors.Is(err, context.Canceled) {
		return diag.Interrupted
	}
	return diag.Timeout
}

// denial wraps the SDK's error for a call that the caller may not make.
type denial struct {
	error
	action string
}

func (d denial) Unwrap() error { return d.error }

// DeniedAction returns the IAM action of the call that was denied, or "" for any other error.
func DeniedAction(err error) string {
	var denied denial
	errors.As(err, &denied)
	return denied.action
}

// ErrorCode returns AWS's code for an error, or "" if AWS did not answer.
func ErrorCode(err error) string {
	if answer := answerIn(err); answer != nil {
		return answer.ErrorCode()
	}
	return ""
}

func answerIn(err error) (answer smithy.APIError) {
	errors.As(err, &answer)
	return answer
}

// innermostCall returns nil for an error that is not the SDK's. One call can fail inside another, to get credentials.
func innermostCall(err error) (call *smithy.OperationError) {
	for errors.As(err, &call) {
		err = call.Err
	}
	return call
}

// actionOf returns the usual spelling of the IAM action of the call that failed, or "".
func actionOf(err error) string {
	call := innermostCall(err)
	if call == nil {
		return ""
	}
	prefix := strings.ToLower(strings.ReplaceAll(call.ServiceID, " ", ""))
	return strings.Replace(prefix, "cloudcontrol", "cloudformation", 1) + ":" + call.OperationName
}
