package resolver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/internal/query"
)

// Error is a failure that says what to do.
type Error struct {
	// Cause starts in lower case and has no full stop, so that a name can go before it.
	Cause string
	// Fix is one or more sentences, or empty.
	Fix string
	// Line is that of the part of the query at fault, or 0.
	Line int
	// Err is what errors.Is and errors.As look through to, or nil.
	Err error
	// Code names the kind of failure, such as "ambiguous". It stays the same when the wording changes.
	Code Code
}

// Code names a kind of failure. The manual lists the codes.
type Code = diag.Code

func (e *Error) Error() string {
	if e.Fix == "" {
		return e.Cause
	}
	return e.Cause + ". " + e.Fix
}

func (e *Error) Unwrap() error { return e.Err }

func failure(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Cause: fmt.Sprintf(format, args...)}
}

func (e *Error) fix(format string, args ...any) *Error {
	e.Fix = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) at(line int) *Error {
	e.Line = line
	return e
}

func (e *Error) because(err error) *Error {
	e.Err = err
	return e
}

// asError returns a new Error for any error, so that a remembered one is never changed.
func asError(err error) *Error {
	var (
		own     *Error
		absence query.Absence
		d       diag.Diagnostic
	)
	switch {
	case errors.As(err, &own):
		out := *own
		out.Code = cmp.Or(out.Code, diag.AWSFailure)
		return &out
	case errors.As(err, &absence):
		return &Error{Code: absence.Code, Cause: absence.Cause, Fix: absence.Fix, Err: ErrNoValue}
	case errors.As(err, &d):
		return &Error{Code: d.Code, Cause: d.Cause, Fix: d.Fix, Line: d.Line}
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Code: diag.Timeout, Cause: "time ran out", Err: err}
	case errors.Is(err, memo.ErrPanic):
		return &Error{Code: diag.Internal, Cause: err.Error(), Err: err}
	case errors.Is(err, context.Canceled):
		return &Error{Code: diag.Interrupted, Cause: err.Error(), Err: err}
	}
	return &Error{Code: diag.AWSFailure, Cause: err.Error(), Err: err}
}
