package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
)

// onTerminal returns what a command writes to a pseudo-terminal.
func onTerminal(t *testing.T, args ...string) string {
	t.Helper()
	screen, terminal, err := harness.OpenTerminal()
	if err != nil {
		t.Skip(err)
	}
	defer screen.Close()
	go func() {
		defer terminal.Close()
		Run("test", args, nil, terminal, terminal)
	}()
	text, _ := io.ReadAll(screen) // it always ends in an error
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestColourAndProgressOnlyOnATerminal(t *testing.T) {
	t.Setenv("TERM", "xterm-256color")
	t.Setenv("NO_COLOR", "")
	t.Setenv("CI", "")
	args := []string{"preview", harness.InCheckout("examples/vpc/template.yaml"), "--snapshot", harness.InCheckout("examples/snapshot.yaml")}
	plain := run("", args...)
	if plain.code != exitDone || plain.stderr != "" || strings.Contains(plain.stdout, "\x1b") {
		t.Fatalf("without a terminal: %+v", plain)
	}
	shown := onTerminal(t, args...)
	for _, want := range []string{"1 done, looking up Private\r\x1b[2K", "\x1b[31mreplaces\x1b[0m"} {
		if !strings.Contains(shown, want) {
			t.Errorf("%q lacks %q", shown, want)
		}
	}
	t.Setenv("NO_COLOR", "1")
	if shown = onTerminal(t, args...); shown != plain.stdout {
		t.Errorf("under NO_COLOR: %q", shown)
	}
}

func TestARegionsProgressIsShownAndErased(t *testing.T) {
	t.Setenv("TERM", "xterm-256color")
	t.Setenv("NO_COLOR", "")
	serve(t, `Stacks: [{Name: a, Template: "Resources: {}"}, {Name: b, Template: "Resources: {}"}]`)
	const want = "\r\x1b[2K1 of 2 stacks done\r\x1b[2K2 of 2 stacks done\r\x1b[2K2 stacks in"
	if shown := onTerminal(t, "diff", "--all"); !strings.HasPrefix(shown, want) {
		t.Errorf("got %q, want it to start with %q", shown, want)
	}
}
