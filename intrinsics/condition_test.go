package intrinsics_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// chain returns the conditions C0 to Cn. C0 holds if A is "a", and each other one holds if the one before does.
func chain(t *testing.T, n int) *tree.Node {
	conditions := read(t, "{C0: !Equals [!Ref A, a]}")
	for i := range n {
		link := read(t, fmt.Sprintf("!And [!Equals [!Ref B, b], !Condition C%d]", i))
		conditions.Fields = append(conditions.Fields, tree.Field{Key: fmt.Sprint("C", i+1), Value: link})
	}
	return conditions
}

func TestAChainOfUnknownConditionsIsWalkedOnce(t *testing.T) {
	const links = 10_000
	asked, a := 0, intrinsics.Answer{State: intrinsics.Unknown}
	in := intrinsics.Interpreter{Conditions: chain(t, links), Scope: intrinsics.ScopeFunc(func(ref intrinsics.Reference) intrinsics.Answer {
		if asked++; ref.Name == "A" {
			return a
		}
		return intrinsics.Answer{State: intrinsics.Known, Value: tree.NewString("b")}
	})}
	for i := links; i >= 0; i-- {
		if _, known, problems := in.Decide(tree.NewString(fmt.Sprint("C", i)), in.Scope); known || problems != nil {
			t.Fatalf("C%d: known is %v, with %v", i, known, problems)
		}
	}
	if asked > 4*links {
		t.Errorf("the scope was asked %d times for %d conditions", asked, links)
	}
	a = intrinsics.Answer{State: intrinsics.Known, Value: tree.NewString("a")}
	if holds, known, _ := in.Decide(tree.NewString(fmt.Sprint("C", links)), in.Scope); !holds || !known {
		t.Errorf("once A is known, holds is %v and known is %v", holds, known)
	}
}

func TestWorkStopsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	asked := 0
	in := intrinsics.Interpreter{Context: ctx, Conditions: chain(t, 1000), Scope: intrinsics.ScopeFunc(func(intrinsics.Reference) intrinsics.Answer {
		if asked++; asked == 10 {
			cancel()
		}
		return intrinsics.Answer{State: intrinsics.Unknown}
	})}
	if _, known, _ := in.Decide(tree.NewString("C1000"), in.Scope); known || asked > 10 || in.Overrun().Code != diag.Interrupted {
		t.Errorf("known is %v after %d questions, with %v", known, asked, in.Overrun())
	}

	late, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	in = intrinsics.Interpreter{Context: late}
	out := in.Substitute(read(t, "!Ref A"), scopeOf(map[string]string{"A": "a"}), intrinsics.Site{})
	const want = "time ran out while the template's conditions, loops and functions were evaluated"
	if overrun := in.Overrun(); !out.Pending || overrun.Code != diag.Timeout || overrun.Cause != want {
		t.Errorf("got %s, with %v", out.Node.JSON(), overrun)
	}
}

func TestDecideWithoutAScopeOfTheInterpreters(t *testing.T) {
	in := intrinsics.Interpreter{Conditions: chain(t, 1)}
	for a, want := range map[string]bool{"a": true, "other": false} {
		holds, known, problems := in.Decide(tree.NewString("C1"), scopeOf(map[string]string{"A": a, "B": "b"}))
		if holds != want || !known {
			t.Errorf("with A=%s, holds is %v and known is %v: %v", a, holds, known, problems)
		}
	}
}
