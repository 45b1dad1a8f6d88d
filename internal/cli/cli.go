// Package cli is the datalookup command. Each command has a file, in which it binds the groups
// of flags that it uses, does its work, and gives one model to package view. A new command takes
// such a file (preview.go is the shortest), a model, and its name in newRoot.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
)

// The exit codes.
const (
	exitDone    = 0 // The command is done, perhaps with warnings.
	exitFailed  = 1 // A file, a template or a lookup failed.
	exitUsage   = 2 // The command line is wrong, as with a flag that the command does not use.
	exitChanged = 3 // `plan` or `diff` found a change. `--fail-on` says which changes count.
)

// exit ends the command with a code, once all is said.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

// usageError is a mistake on the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func usage(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// Run runs the command and returns its exit code.
func Run(version string, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot(&environment{version: version, stdin: stdin, stdout: view.NewConsole(stdout), stderr: view.NewConsole(stderr)})
	// Cobra would take nil to mean the process's own arguments.
	root.SetArgs(append([]string{}, args...))
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteC()
	var code exit
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, &code):
		return int(code)
	}
	// What a command's own work did not raise, cobra found on the command line.
	message, suggestions, _ := strings.Cut(err.Error(), "\n\nDid you mean this?")
	if suggestions != "" {
		message += "; did you mean " + strings.Join(strings.Fields(suggestions), " or ") + "?"
	}
	fmt.Fprintf(stderr, "datalookup: %s\nRun '%s --help' for usage.\n", diag.Printable(message), command.CommandPath())
	return exitUsage
}

func newRoot(env *environment) *cobra.Command {
	root := &cobra.Command{
		Use:   "datalookup",
		Short: "Data sources for CloudFormation",
		Long: `Data sources for CloudFormation: see what a template's lookups find before you
deploy it, or render it into a plain template that needs no macro.

A file named - is standard input. The exit code is 0 when done, 1 when a
template or a lookup failed, 2 for wrong usage, and 3 when plan or diff found a
change.`,
		Example: `  datalookup find EC2::VPC --tag Name=prod
  datalookup preview template.yaml -p Env=prod
  datalookup render template.yaml -p Env=prod > plain.yaml`,
		Version:       env.version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	// Cobra's Set...Template methods would link text/template, whose reflection doubles the binary.
	// Cobra hands a flag that precedes a command's name to that command, but must know that this one takes no value.
	root.Flags().Bool("json", false, "")
	_ = root.Flags().MarkHidden("json") // it fails only for a flag that does not exist
	root.SetFlagErrorFunc(explainFlag)
	for _, newCommand := range []func(*environment) *cobra.Command{
		newRender, newPreview, newCheck, newLock, newPlan, newAdopt, newDiff, newWhereUsed, newFind, newDescribe,
		newPolicy, newInstall, newUninstall, newDoctor, newSchema,
	} {
		root.AddCommand(newCommand(env))
	}
	root.AddCommand(newParametersTopic())
	addCompletion(root)
	return root
}

func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.Name() == "completion" {
			command.Short = "Write a completion script for bash, zsh, fish or PowerShell"
			command.Long = command.Short + "."
			command.Example = "  source <(datalookup completion bash)"
			command.RunE = func(*cobra.Command, []string) error { return usage("name a shell: bash, zsh, fish or powershell") }
		}
	}
}

// define completes a command with its groups of flags and its work, whose failure it reports.
func (env *environment) define(command *cobra.Command, work func(ctx context.Context, args []string) error, groups ...flagGroup) *cobra.Command {
	var checks []flagCheck
	for _, bind := range groups {
		if check := bind(command); check != nil {
			checks = append(checks, check)
		}
	}
	run := func(args []string) error {
		for _, check := range checks {
			if err := check(env); err != nil {
				return err
			}
		}
		return work(command.Context(), args)
	}
	command.RunE = func(_ *cobra.Command, args []string) error {
		err := run(args)
		if err == nil || errors.As(err, new(exit)) || errors.As(err, new(usageError)) {
			return err
		}
		return env.report(diag.All(err))
	}
	return command
}

// explainFlag tells a flag of another command from a misspelt one.
func explainFlag(command *cobra.Command, err error) error {
	name, unknown := strings.CutPrefix(err.Error(), "unknown flag: --")
	if strings.HasPrefix(err.Error(), "unknown shorthand flag: 'p'") {
		name, unknown = "parameter", true
	}
	if unknown && slices.ContainsFunc(command.Root().Commands(), func(other *cobra.Command) bool { return other.Flag(name) != nil }) {
		if !command.HasParent() {
			return usage("--%s needs a command, such as render", name)
		}
		return usage("%s does not use --%s", command.Name(), name)
	}
	return err
}

// needs checks the number of arguments, and names what is missing.
func needs(what string, several bool) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
			return usage("%s needs a %s", command.Name(), what)
		case len(args) > 1 && !several:
			return usage("%s takes one %s, but %q is another", command.Name(), what, args[1])
		}
		return nil
	}
}
