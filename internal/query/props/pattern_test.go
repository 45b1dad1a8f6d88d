package props_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/query/props"
)

func TestPatternsAreBounded(t *testing.T) {
	for source, want := range map[string]string{
		strings.Repeat("(a?){1000}", 300): "has more than 4000 parts",
		strings.Repeat("a", 4001):         "has more than 4000 parts",
		strings.Repeat("a", 8193):         "is longer than 8192 bytes",
	} {
		if _, err := props.CompilePattern(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %s", source, err, want)
		}
	}
	p, err := props.CompilePattern("[a-z]{1,63}")
	if err != nil {
		t.Fatal(err)
	}
	if re, err := p.For(t.Context(), "abc"); err != nil || !re.MatchString("abc") {
		t.Errorf("no match: %v", err)
	}
	const tooLong = "a pattern of 126 parts meets a text of 400000 bytes"
	if _, err := p.For(t.Context(), strings.Repeat("a", 400_000)); err == nil || !strings.Contains(err.Error(), tooLong) {
		t.Errorf("got %v, want %s", err, tooLong)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.For(ctx, "abc"); !errors.Is(err, context.Canceled) {
		t.Errorf("after the end: %v", err)
	}
}
