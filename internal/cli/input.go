package cli

import (
	"errors"
	"io"

	"github.com/datalookup/datalookup/internal/project"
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
	f, err := project.Open(path)
	if err != nil {
		return parsed, err
	}
	defer f.Close()
	a.inputs = append(a.inputs, path)
	return parse(path, f)
}

// templates reads the parameters and the templates. With an error, it still returns the templates that can be checked.
func (a *app) templates(paths ...string) (files []*project.File, _ []project.Argument, _ error) {
	arguments, err := a.arguments()
	if err != nil {
		return nil, nil, err
	}
	var errs []error
	for _, path := range paths {
		if file, err := read(a, path, project.Read); err != nil {
			errs = append(errs, err)
		} else {
			files = append(files, file)
		}
	}
	if len(errs) > 0 {
		return files, arguments, errors.Join(errs...)
	}
	if findings := project.Undeclared(arguments, files...); len(findings) > 0 {
		return files, arguments, findings
	}
	return files, arguments, nil
}
