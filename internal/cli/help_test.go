package cli

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/cli/view"
)

func TestHelpHasAnExampleAndFits(t *testing.T) {
	for _, command := range []string{"", "render", "preview", "check", "lock", "plan", "adopt", "diff", "where-used", "find", "describe", "policy", "install", "uninstall", "doctor", "completion"} {
		got := run("", append(strings.Fields(command), "--help")...)
		_, examples, _ := strings.Cut(got.stdout, "\nExamples:\n")
		if first, _, _ := strings.Cut(examples, "\n"); got.code != exitDone || !strings.Contains(first, "datalookup "+command) {
			t.Errorf("%q has no example: %+v", command, got)
		}
		for line := range strings.SplitSeq(got.stdout, "\n") {
			// The last line is cobra's own.
			if len(line) > view.PlainWidth && !strings.HasPrefix(line, `Use "`) {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}
