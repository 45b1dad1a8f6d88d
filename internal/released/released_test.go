package released_test

import (
	"testing"

	"github.com/datalookup/datalookup/internal/released"
	"github.com/datalookup/datalookup/tree"
)

func TestLost(t *testing.T) {
	old, _ := tree.ParseJSON([]byte(`{"A":[{"B":1,"Cause":"x"}]}`))
	for today, want := range map[string]string{
		`{"New":2,"A":[{"Cause":"y","B":1,"C":3}]}`: "",
		`{"A":[{"B":"1","Cause":"x"}]}`:             `the result.A.0.B was 1, and is "1"`,
		`{"A":[{"B":1}]}`:                           `the result.A.0.Cause was "x", and is null`,
		`{"A":[]}`:                                  `the result.A was [{"B":1,"Cause":"x"}], and is []`,
	} {
		parsed, _ := tree.ParseJSON([]byte(today))
		if got := released.Lost(old, parsed); got != want {
			t.Errorf("%s: got %q, want %q", today, got, want)
		}
	}
}
