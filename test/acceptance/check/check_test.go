package check_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/acceptance/check"
)

func control(err error) check.Control[string] {
	return check.Control[string]{Shows: "It could differ.", Run: func(context.Context) (string, error) { return "seen", err }}
}

func TestOnlyAControlThatPassesLeadsToAVerdict(t *testing.T) {
	holds := func(_ context.Context, evidence string) (check.Finding, error) { return check.Holds("%s", evidence) }
	var rows []check.Row
	for _, c := range []check.Check{
		check.New("A?", control(nil), holds),
		check.New("B?", control(errors.New("no answer")), holds),
		check.New("C?", control(check.Skip("not here")), holds),
		check.NotInOneAccount("D?", "it takes two."),
		check.New("E?", control(nil), func(context.Context, string) (check.Finding, error) { panic("a bug") }),
	} {
		rows = append(rows, c.Settle(t.Context()))
	}
	const want = `VERDICT  QUESTION  WHAT HAPPENED
holds    A?        seen
ERROR    B?        the control failed: no answer
skipped  C?        not here
skipped  D?        Not testable in one account: it takes two.
ERROR    E?  `
	var out strings.Builder
	if err := check.Print(&out, rows); !strings.HasPrefix(out.String(), want) || err == nil || err.Error() != "2 of 5 checks failed or could not be carried out" {
		t.Errorf("got %v and:\n%s", err, &out)
	}
}

func TestACheckNeedsAControl(t *testing.T) {
	defer func() {
		if got := recover(); got != "this check has no control: A?" {
			t.Errorf("got %v", got)
		}
	}()
	check.New("A?", check.Control[string]{}, nil)
}
