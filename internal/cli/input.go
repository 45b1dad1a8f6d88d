package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/stacks"
	"github.com/datalookup/datalookup/internal/template"
)

const stdinName = "<stdin>"

// read parses a file, or standard input for "-".
func read[T any](a *app, path string, parse func(name string, r io.Reader) (T, error)) (parsed T, _ error) {
	if path == "-" {
		if a.stdinRead {
			return parsed, usage("only one file can be standard input")
		}
		a.stdinRead = true
		return parse(stdinName, io.TeeReader(a.stdin, &a.stdinText))
	}
	f, err := stacks.Open(path)
	if err != nil {
		return parsed, err
	}
	defer f.Close()
	a.inputs = append(a.inputs, path)
	return parse(path, f)
}

// arguments returns the parameters that were given. A later file wins over an earlier one, and -p over both.
func (a *app) arguments() (arguments []stacks.Argument, _ error) {
	var flagged []stacks.Argument
	for _, assignment := range a.assignments {
		key, value, ok := strings.Cut(assignment, "=")
		if !ok || key == "" {
			// It is not quoted, as it may be a password.
			return nil, usage("-p takes KEY=VALUE")
		}
		flagged = append(flagged, stacks.Argument{Parameter: template.Parameter{Key: key, Value: value}})
	}
	for _, path := range a.parameterFiles {
		// The AWS CLI wants this prefix, so people type it.
		path = strings.TrimPrefix(path, "file://")
		parameters, err := read(a, path, template.ReadParameters)
		if err != nil {
			return nil, err
		}
		if path == "-" {
			path = stdinName
		}
		for _, p := range parameters {
			arguments = override(arguments, stacks.Argument{Parameter: p, File: path})
		}
	}
	for _, argument := range flagged {
		arguments = override(arguments, argument)
	}
	return arguments, nil
}

func override(arguments []stacks.Argument, later stacks.Argument) []stacks.Argument {
	return append(slices.DeleteFunc(arguments, func(a stacks.Argument) bool { return a.Key == later.Key }), later)
}

// templates reads the parameters and the templates. With an error, it still returns the templates that can be checked.
func (a *app) templates(paths ...string) (files []*stacks.File, _ []stacks.Argument, _ error) {
	arguments, err := a.arguments()
	if err != nil {
		return nil, nil, err
	}
	var errs []error
	for _, path := range paths {
		if file, err := read(a, path, stacks.Read); err != nil {
			errs = append(errs, err)
		} else {
			files = append(files, file)
		}
	}
	if len(errs) > 0 {
		return files, arguments, errors.Join(errs...)
	}
	if findings := stacks.Undeclared(arguments, files...); len(findings) > 0 {
		return files, arguments, findings
	}
	return files, arguments, nil
}
