package cli

import (
	"bytes"
	"cmp"
	"io"

	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
)

const stdinName = "<stdin>"

// environment is what every command has: its streams, and a note of the files that it has read.
type environment struct {
	version        string
	stdin          io.Reader
	stdout, stderr view.Console
	// inputs are the files that were read, which nothing may overwrite.
	inputs    []string
	stdinRead bool
	// stdinText is what was read from standard input. The file that it came from is an input too.
	stdinText bytes.Buffer
}

// baseCommand is embedded in every command.
type baseCommand struct {
	*environment
	target targetFlags
	output outputFlags
}

// read parses a file, or standard input for "-".
func read[T any](env *environment, path string, parse func(name string, r io.Reader) (T, error)) (parsed T, _ error) {
	if path == "-" {
		if env.stdinRead {
			return parsed, usage("only one file can be standard input")
		}
		env.stdinRead = true
		return parse(stdinName, io.TeeReader(env.stdin, &env.stdinText))
	}
	f, err := project.Open(path)
	if err != nil {
		return parsed, err
	}
	defer f.Close()
	env.inputs = append(env.inputs, path)
	return parse(path, f)
}

// show writes a command's result and its findings, and returns the exit that they call for, if any.
func (env *environment) show(model view.Model, format view.Format, findings diag.List) error {
	err := env.stdout.Show(model, format)
	return cmp.Or(env.report(findings), err)
}

// report is show for findings alone.
func (env *environment) report(findings diag.List) error {
	if env.stderr.Report(findings); findings.Failed() {
		return exit(exitFailed)
	}
	return nil
}

func (env *environment) warn(finding diag.Diagnostic) {
	finding.Warning = true
	env.stderr.Report(diag.List{finding})
}
