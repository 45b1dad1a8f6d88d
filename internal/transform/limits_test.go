package transform_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/tree"
)

func TestTheSizeLimitIsAMillionBytes(t *testing.T) {
	root := read(t, "Resources: {Queue: {Type: Lookup::SQS::Queue}, Use: {Type: Custom::Use, Properties: {Url: !Ref Queue}}}")
	run := func(padding int) *transform.Output {
		return transform.Run(t.Context(), transform.Input{Source: oneQueue(t), Template: root.With("Description", tree.NewString(strings.Repeat("x", padding)))})
	}
	room := 1_000_000 - len(run(0).Template.JSON())
	if out := run(room); out.Diagnostics.Failed() {
		t.Errorf("at the limit: %v", out.Diagnostics)
	}
	wantLines(t, []string{run(room + 1).Diagnostics.Error()},
		"Queue: the template grows to 1000001 bytes, past CloudFormation's 1000000, and this lookup adds the most. Use fewer or smaller values, or split the template.")
}

func TestConditionsStopAtTheDeadline(t *testing.T) {
	var text strings.Builder
	text.WriteString("Parameters: {P: {Type: String}}\nResources: {Queue: {Type: Lookup::SQS::Queue, Condition: C2000}, Use: {Type: Custom::Use}}\nConditions:\n  C0: !Equals [!Ref P, a]\n")
	for i := range 2000 {
		fmt.Fprintf(&text, "  C%d: !Not [!Condition C%d]\n", i+1, i)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	out := transform.Run(ctx, transform.Input{Template: read(t, text.String())})
	if len(out.Diagnostics) != 1 || !strings.HasPrefix(out.Diagnostics.Error(), "Resources: time ran out") {
		t.Errorf("got %v", out.Diagnostics)
	}
}
