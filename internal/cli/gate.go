package cli

import (
	"github.com/spf13/cobra"
)

// gateFlags are those with which plan and diff serve as a check in a pipeline.
type gateFlags struct {
	failOn, format string
}

const (
	failOnAny      = "any"
	failOnReplace  = "replace"
	failOnDataLoss = "data-loss"

	formatText     = "text"
	formatMarkdown = "markdown"
)

func (g *gateFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&g.failOn, "fail-on", failOnAny, "exit 3 on `WHAT`: any, replace, data-loss")
	command.Flags().StringVar(&g.format, "format", formatText, "write `FORMAT`, text or markdown")
	// These fail only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions([]string{failOnAny, failOnReplace, failOnDataLoss}, cobra.ShellCompDirectiveNoFileComp))
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{formatText, formatMarkdown}, cobra.ShellCompDirectiveNoFileComp))
}

func (g gateFlags) check(json bool) error {
	switch {
	case g.failOn != failOnAny && g.failOn != failOnReplace && g.failOn != failOnDataLoss:
		return usage("--fail-on is any, replace or data-loss, not %q", g.failOn)
	case g.format != formatText && g.format != formatMarkdown:
		return usage("--format is text or markdown, not %q; for JSON, pass --json", g.format)
	case json && g.format == formatMarkdown:
		return usage("--json and --format markdown contradict each other")
	}
	return nil
}

// exit returns the exit for what a command found, or nil. A deletion counts as a replacement.
func (g gateFlags) exit(changes, replaces, losesData bool) error {
	if g.failOn == failOnAny && changes || g.failOn == failOnReplace && replaces || g.failOn == failOnDataLoss && losesData {
		return exit(exitChanged)
	}
	return nil
}
