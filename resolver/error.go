package resolver

import "github.com/datalookup/datalookup/internal/diag"

// Error is a failure that says what to do. Its Cause starts in lower case and has no full stop, and its Fix is
// whole sentences. Its Code, such as "ambiguous", stays the same when the wording changes.
type Error = diag.Diagnostic

// asError returns any error as the failure of a lookup, which the caller names and places in its file.
func asError(err error) Error {
	d := diag.OfCall(err)
	return Error{Code: d.Code, Cause: d.Cause, Fix: d.Fix, Line: d.Line, Err: err}
}
