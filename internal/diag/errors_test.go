package diag

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
)

func TestAnyErrorBecomesFindings(t *testing.T) {
	denied, missing := New(AccessDenied, "denied").WithFix("Allow it."), New(NoMatch, "none").At(3)
	for name, c := range map[string]struct {
		err  error
		want List
	}{
		"a finding":                {denied, List{denied}},
		"a pointer to one":         {&denied, List{denied}},
		"one that is wrapped":      {fmt.Errorf("call: %w", denied), List{denied}},
		"one that explains others": {denied.Because(List{missing, missing}), List{denied}},
		"one that explains a stop": {denied.Because(context.Canceled), List{denied}},
		"several":                  {errors.Join(denied, List{missing, denied}), List{denied, missing, denied}},
		"a deadline":               {context.DeadlineExceeded, List{New(Timeout, "time ran out")}},
		"an interruption":          {context.Canceled, List{New(Interrupted, "context canceled")}},
		"anything else":            {errors.New("odd"), List{New(Internal, "odd")}},
	} {
		if got := All(c.err); !slices.Equal(got, c.want) || !slices.Equal(List{Of(c.err)}, c.want[:1]) || !Is(c.err, c.want[0].Code) {
			t.Errorf("%s: got %#v, want %#v", name, got, c.want)
		}
	}
	if got := OfCall(errors.New("odd")).Code; got != AWSFailure || Is(nil, Internal) {
		t.Errorf("a call that failed has the code %s, or no error has one", got)
	}
}
