// Package check is the form of a row of the acceptance suite. It is a package of its own so that New is the only way
// to a verdict, and New cannot be called without a control.
package check

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install/provision"
	"github.com/datalookup/datalookup/internal/memo"
)

// Check settles one question.
type Check struct {
	question, method string
	run              func(context.Context) (Finding, error)
}

// Control shows that a trial could have come out the other way. Run fails if it cannot show that,
// and otherwise returns what the trial needs to know.
type Control[Evidence any] struct {
	// Shows is a sentence for the manual.
	Shows string
	Run   func(context.Context) (Evidence, error)
}

// New returns a check whose trial is made only once its control has passed.
func New[Evidence any](question string, control Control[Evidence], trial func(context.Context, Evidence) (Finding, error)) Check {
	if control.Shows == "" || control.Run == nil {
		panic("this check has no control: " + question)
	}
	return Check{question, "Control: " + control.Shows, func(ctx context.Context) (Finding, error) {
		evidence, err := control.Run(ctx)
		if errors.As(err, new(Skip)) {
			return Finding{}, err
		} else if err != nil {
			return Finding{broken, "the control failed: " + Explain(err)}, nil
		}
		return trial(ctx, evidence)
	}}
}

// Skip is the error for a question that this account cannot settle.
type Skip string

func (s Skip) Error() string { return string(s) }

// NotInOneAccount returns a row for a question that no run in one account could settle.
func NotInOneAccount(question, why string) Check {
	return never(question, "Not testable in one account: "+why)
}

// NotTried returns a row for a question that one account could settle, but the suite does not.
func NotTried(question, why string) Check { return never(question, "Not tried: "+why) }

func never(question, why string) Check {
	return Check{question, why, func(context.Context) (Finding, error) { return Finding{skipped, why}, nil }}
}

// Question is what the check settles.
func (c Check) Question() string { return c.question }

// Method says what the control is, or why the check is never made.
func (c Check) Method() string { return c.method }

// Settle turns an error or a panic into a row, so that the other checks and the removal still happen.
func (c Check) Settle(ctx context.Context) Row {
	finding, err := memo.Recovered(func() (Finding, error) { return c.run(ctx) })
	if why := Skip(""); errors.As(err, &why) {
		finding = Finding{skipped, string(why)}
	} else if err != nil {
		finding = Finding{broken, Explain(err)}
	}
	return Row{c.question, finding.verdict, finding.detail}
}

// Finding is the outcome of a trial.
type Finding struct{ verdict, detail string }

const (
	holds    = "holds"
	fails    = "FAILS"
	observed = "observed"
	skipped  = "skipped"
	broken   = "ERROR"
)

// Holds says that AWS does what DataLookup relies on.
func Holds(format string, args ...any) (Finding, error) { return HoldsIf(true, format, args...) }

// Fails says that it does not.
func Fails(format string, args ...any) (Finding, error) { return HoldsIf(false, format, args...) }

// HoldsIf is Holds or Fails.
func HoldsIf(ok bool, format string, args ...any) (Finding, error) {
	if ok {
		return Finding{holds, fmt.Sprintf(format, args...)}, nil
	}
	return Finding{fails, fmt.Sprintf(format, args...)}, nil
}

// Observed is for a question where DataLookup is ready for any answer.
func Observed(format string, args ...any) (Finding, error) {
	return Finding{observed, fmt.Sprintf(format, args...)}, nil
}

// Explain words an error for one line of the table.
func Explain(err error) string {
	var failures diag.List
	switch {
	case errors.Is(err, context.Canceled):
		return "interrupted"
	case errors.As(err, &failures):
		return strings.ReplaceAll(failures.Error(), "\n", " ")
	}
	return provision.Explain(err).Cause
}
