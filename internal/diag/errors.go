package diag

import (
	"cmp"
	"context"
	"errors"

	"github.com/datalookup/datalookup/internal/memo"
)

// explained is a Diagnostic, or a pointer to one, as a Source outside this module may return.
type explained interface{ diagnostic() Diagnostic }

func (d Diagnostic) diagnostic() Diagnostic { return d }

// Of returns any error as a finding. Of several, it takes the first. One that nothing has explained is Internal.
// The finding has no Err, so that it can be compared with others.
func Of(err error) Diagnostic { return of(err, Internal) }

// OfCall is Of for the error of a call to AWS. One that nothing has explained is an AWSFailure.
func OfCall(err error) Diagnostic { return of(err, AWSFailure) }

func of(err error, otherwise Code) Diagnostic {
	var (
		one     explained
		several List
	)
	switch {
	case errors.As(err, &one):
		d := one.diagnostic()
		d.Code, d.Err = cmp.Or(d.Code, otherwise), nil
		return d
	case errors.As(err, &several) && len(several) > 0:
		return of(several[0], otherwise)
	case errors.Is(err, context.DeadlineExceeded):
		return Diagnostic{Code: Timeout, Cause: "time ran out"}
	case errors.Is(err, memo.ErrPanic):
		otherwise = Internal
	case errors.Is(err, context.Canceled):
		otherwise = Interrupted
	}
	return Diagnostic{Code: otherwise, Cause: err.Error()}
}

// All is Of for an error that may stand for several: a List, or what errors.Join put together.
func All(err error) (findings List) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			findings = append(findings, All(part)...)
		}
		return findings
	}
	if !errors.As(err, new(explained)) && errors.As(err, &findings) {
		return findings
	}
	return List{Of(err)}
}

// Is reports whether there is an error, and it has that code.
func Is(err error, code Code) bool { return err != nil && Of(err).Code == code }
