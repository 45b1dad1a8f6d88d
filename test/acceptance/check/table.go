package check

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/datalookup/datalookup/internal/diag"
)

// Row is a check that has been settled.
type Row struct{ Question, Verdict, Detail string }

// Failed reports whether the row makes the run fail.
func (r Row) Failed() bool { return r.Verdict == fails || r.Verdict == broken }

// Print returns an error if any row is a failure.
func Print(w io.Writer, rows []Row) error {
	table, failures := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), 0
	fmt.Fprintln(table, "VERDICT\tQUESTION\tWHAT HAPPENED")
	for _, r := range rows {
		fmt.Fprintf(table, "%s\t%s\t%s\n", r.Verdict, r.Question, diag.Printable(r.Detail))
		if r.Failed() {
			failures++
		}
	}
	if err := table.Flush(); err != nil || failures == 0 {
		return err
	}
	return fmt.Errorf("%d of %d checks failed or could not be carried out", failures, len(rows))
}
