// Package cli is the datalookup command.
package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/diag"
)

// The exit codes.
const (
	exitDone    = 0
	exitFailed  = 1
	exitUsage   = 2
	exitChanged = 3
)

// app is one run of the command.
type app struct {
	stdin          io.Reader
	stdout, stderr console
	// inputs are the files that were read, which nothing may overwrite.
	inputs    []string
	stdinRead bool
	// stdinText is what was read from standard input. The file that it came from is an input too.
	stdinText bytes.Buffer

	assignments, parameterFiles []string
	configEnv                   string
	fromFiles                   fromFiles
	region, profile             string
	// stack is a name or an ID. Once the flags are read, it has the value of --stack-name too.
	stack, stackNameFlag string
	snapshot, record     string
	keep                 keepFlags
	timeout              time.Duration
	json                 bool
}

// exit ends the command with a code, once all is said.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

// usageError is a mistake on the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func usage(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// Run runs the command and returns its exit code.
func Run(version string, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: newConsole(stdout), stderr: newConsole(stderr)}
	root := a.rootCommand(version)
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
	fmt.Fprintf(a.stderr, "datalookup: %s\nRun '%s --help' for usage.\n", diag.Printable(message), command.CommandPath())
	return exitUsage
}

func (a *app) rootCommand(version string) *cobra.Command {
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
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	// Cobra's Set...Template methods would link text/template, whose reflection doubles the binary.
	flags := root.PersistentFlags()
	flags.StringArrayVarP(&a.assignments, "parameter", "p", nil, "set a parameter as `KEY=VALUE`; repeatable")
	flags.StringArrayVar(&a.parameterFiles, "parameters", nil, "read parameters from `FILE`; repeatable")
	flags.StringVar(&a.configEnv, "config-env", "", "read the environment `NAME` of a samconfig file")
	flags.StringVar(&a.stack, "stack", "", "the deployed stack's `NAME` or ID")
	flags.StringVar(&a.stackNameFlag, "stack-name", "", "the same as --stack `NAME`")
	flags.StringVar(&a.region, "region", "", "the stack's `REGION`")
	flags.StringVar(&a.profile, "profile", "", "use the AWS profile of that `NAME`")
	flags.DurationVar(&a.timeout, "timeout", 2*time.Minute, "give up after this `TIME`")
	flags.BoolVar(&a.json, "json", false, "write the result as JSON")
	flags.StringVar(&a.snapshot, "snapshot", "", "answer lookups from `FILE`, without AWS")
	flags.StringVar(&a.record, "record", "", "write AWS's answers to `FILE`, for --snapshot")
	root.AddCommand(a.renderCommand(), a.previewCommand(), a.checkCommand(), a.lockCommand(), a.planCommand(), a.adoptCommand(), a.diffCommand(), a.whereUsedCommand(), a.findCommand(), a.policyCommand())
	root.AddCommand(a.installCommand(), a.uninstallCommand(), a.doctorCommand(), a.schemaCommand())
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

// action turns a command's work into what cobra runs, and reports its failure.
func (a *app) action(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		switch {
		case a.timeout <= 0:
			return usage("--timeout must be above zero, such as 30s")
		case a.record != "" && a.snapshot != "":
			return usage("--record asks AWS and --snapshot does not: give one of the two")
		case a.record == "-":
			return usage("--record needs a file, since standard output holds the result")
		case a.stack != "" && a.stackNameFlag != "" && nameOfStack(a.stack) != nameOfStack(a.stackNameFlag):
			return usage("--stack-name is another spelling of --stack: give one of the two")
		}
		a.stack = cmp.Or(a.stack, a.stackNameFlag)
		// A file that cannot be read is reported with the command's other findings.
		if a.fromFiles = a.readParameterFiles(command); errors.As(a.fromFiles.err, new(usageError)) {
			return a.fromFiles.err
		}
		err := work(command.Context(), args)
		if err == nil || errors.As(err, new(exit)) || errors.As(err, new(usageError)) {
			return err
		}
		return a.report(diag.All(err))
	}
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
