package cli

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cli/view"
)

// flagGroup binds some flags to a command. What it returns, unless nil, runs once the command line has been read.
type flagGroup func(*cobra.Command) flagCheck

// flagCheck refuses flags that do not go together, and works out what follows from them.
type flagCheck func(*environment) error

// bindChoice binds a flag that takes one of a few words.
func bindChoice(command *cobra.Command, value *string, name, help string, words ...string) (check func() error) {
	command.Flags().StringVar(value, name, *value, help)
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
	return func() error {
		if command.Flags().Changed(name) && !slices.Contains(words, *value) {
			return notAChoice(name, *value, words)
		}
		return nil
	}
}

func notAChoice(flag, given string, words []string) error {
	last := len(words) - 1
	return usage("--%s is %s or %s, not %q", flag, strings.Join(words[:last], ", "), words[last], given)
}

// outputFlags choose how a result is written.
type outputFlags struct {
	// format is "" if none was asked for.
	format view.Format
}

// bind binds --json and, for a command that has a choice of formats, --format.
func (f *outputFlags) bind(formats ...string) flagGroup {
	return func(command *cobra.Command) flagCheck {
		asJSON, checkChoice := command.Flags().Bool("json", false, "write the result as JSON"), func() error { return nil }
		if len(formats) > 0 {
			checkChoice = bindChoice(command, (*string)(&f.format), "format", "write `FORMAT`: "+strings.Join(formats, ", "), formats...)
		}
		return func(*environment) error {
			switch err := checkChoice(); {
			case err != nil || !*asJSON:
				return err
			case f.format != "" && f.format != view.JSON:
				return usage("--json and --format %s contradict each other", f.format)
			}
			f.format = view.JSON
			return nil
		}
	}
}

// gateFlags are those with which plan and diff serve as a check in a pipeline.
type gateFlags struct {
	failOn []string
	// seesOthers is set for a command that looks at other stacks, and so takes breaks.
	seesOthers bool
}

const (
	failOnAny      = "any"
	failOnReplace  = "replace"
	failOnDataLoss = "data-loss"
	failOnBreaks   = "breaks"
)

func (g *gateFlags) bind(command *cobra.Command) flagCheck {
	words := []string{failOnAny, failOnReplace, failOnDataLoss}
	if g.seesOthers {
		words = append(words, failOnBreaks)
	}
	command.Flags().StringSliceVar(&g.failOn, "fail-on", nil, "exit 3 on `LIST`: "+strings.Join(words, ","))
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
	return func(*environment) error {
		if !command.Flags().Changed("fail-on") {
			g.failOn = []string{failOnAny}
		} else if len(g.failOn) == 0 {
			// An unset shell variable must not open the gate.
			g.failOn = []string{""}
		}
		for i, word := range g.failOn {
			if g.failOn[i] = strings.TrimSpace(word); !slices.Contains(words, g.failOn[i]) {
				return notAChoice("fail-on", word, words)
			}
		}
		return nil
	}
}

// exitIf returns the exit for one thing that a command found, or nil if --fail-on does not name it.
func (g *gateFlags) exitIf(word string, found bool) error {
	if found && slices.Contains(g.failOn, word) {
		return exit(exitChanged)
	}
	return nil
}

// exit returns the exit for what a command found, or nil. A deletion counts as a replacement.
func (g *gateFlags) exit(changes, replaces, losesData bool) error {
	return cmp.Or(g.exitIf(failOnAny, changes), g.exitIf(failOnReplace, replaces), g.exitIf(failOnDataLoss, losesData))
}

// answerFlags say where lookups get their answers, if not from a search in AWS.
type answerFlags struct {
	snapshot, record     string
	refresh              []string
	refreshAll, allowNew bool
	lock, account        string
}

func (f *answerFlags) bindSnapshots(command *cobra.Command) flagCheck {
	command.Flags().StringVar(&f.snapshot, "snapshot", "", "answer lookups from `FILE`, without AWS")
	command.Flags().StringVar(&f.record, "record", "", "write AWS's answers to `FILE`, for --snapshot")
	return func(*environment) error {
		switch {
		case f.record != "" && f.snapshot != "":
			return usage("--record asks AWS and --snapshot does not: give one of the two")
		case f.record == "-":
			return usage("--record needs a file, since standard output holds the result")
		}
		return nil
	}
}

func (f *answerFlags) bindRefresh(command *cobra.Command) flagCheck {
	command.Flags().StringArrayVar(&f.refresh, "refresh", nil, "take today's answer for lookup `NAME`; repeatable")
	command.Flags().BoolVar(&f.refreshAll, "refresh-all", false, "take today's answer for every lookup")
	return nil
}

func (f *answerFlags) bindAllowNew(command *cobra.Command) flagCheck {
	command.Flags().BoolVar(&f.allowNew, "allow-new", false, "accept a --stack that does not exist yet")
	return nil
}

func (f *answerFlags) bindLock(command *cobra.Command) flagCheck {
	command.Flags().StringVar(&f.lock, "lock", "", "take every answer from the lock `FILE`")
	return func(*environment) error {
		if f.lock != "" && (f.refreshAll || len(f.refresh) > 0) {
			return usage("--lock takes every answer from the file: move one with datalookup lock --refresh")
		}
		return nil
	}
}

var accountForm = regexp.MustCompile(`^\d{12}$`)

func (f *answerFlags) bindAccount(command *cobra.Command) flagCheck {
	command.Flags().StringVar(&f.account, "account", "", "with --lock, the account's `ID`; no call is made")
	return func(*environment) error {
		switch {
		case f.account == "":
		case f.lock == "":
			return usage("--account goes with --lock")
		case !accountForm.MatchString(f.account):
			return usage("--account takes an ID of 12 digits, not %q", f.account)
		case f.snapshot != "" || f.record != "":
			return usage("--account makes no call, so it goes with neither --snapshot nor --record")
		}
		return nil
	}
}
