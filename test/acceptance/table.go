package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install/provision"
	"github.com/datalookup/datalookup/internal/memo"
)

// verdict is the first column of the table.
type verdict string

const (
	// holds and fails say whether AWS does what DataLookup relies on.
	holds verdict = "holds"
	fails verdict = "FAILS"
	// observed is for a question where DataLookup is ready for any answer.
	observed verdict = "observed"
	// skipped is for a question that this account cannot settle.
	skipped verdict = "skipped"
	// broken is for a check that could not be carried out.
	broken verdict = "ERROR"
)

// check settles one question.
type check struct {
	question string
	run      func(ctx context.Context) (finding, error)
}

type finding struct {
	verdict verdict
	detail  string
}

func found(v verdict, format string, args ...any) (finding, error) {
	return finding{v, fmt.Sprintf(format, args...)}, nil
}

type row struct {
	question string
	finding
}

// settle turns an error or a panic into a row, so that the other checks and the removal still happen.
func (c check) settle(ctx context.Context) row {
	result, err := memo.Recovered(func() (finding, error) { return c.run(ctx) })
	if err != nil {
		result = finding{broken, explain(err)}
	}
	return row{c.question, result}
}

func explain(err error) string {
	var failures diag.List
	switch {
	case errors.Is(err, context.Canceled):
		return "interrupted"
	case errors.As(err, &failures):
		return strings.ReplaceAll(failures.Error(), "\n", " ")
	}
	return provision.Explain(err).Cause
}

// printTable returns an error if any row is a failure.
func printTable(w io.Writer, rows []row) error {
	table, failures := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), 0
	fmt.Fprintln(table, "VERDICT\tQUESTION\tWHAT HAPPENED")
	for _, r := range rows {
		fmt.Fprintf(table, "%s\t%s\t%s\n", r.verdict, r.question, diag.Printable(r.detail))
		if r.verdict == fails || r.verdict == broken {
			failures++
		}
	}
	if err := table.Flush(); err != nil || failures == 0 {
		return err
	}
	return fmt.Errorf("%d of %d checks failed or could not be carried out", failures, len(rows))
}
