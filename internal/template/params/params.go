// Package params reads the files in which teams keep a stack's parameters. No error of its
// shows a value, as one may be a password. It is not linked into the Lambda.
package params

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template"
)

// Parameter is one entry of a parameter file.
type Parameter struct {
	Key, Value string
	// UsePrevious asks for the deployed stack's value, and leaves Value empty.
	UsePrevious bool
	// Line is 0 in a TOML file.
	Line int
	// FromArray is set if the value was an array, whose items Value joins with commas.
	FromArray bool
}

// File is what a parameter file says.
type File struct {
	Parameters []Parameter
	// StackName, Region and Profile say where the stack is deployed, in the forms that have them.
	StackName, Region, Profile string
	// SAM is set for a samconfig file.
	SAM     bool
	Omitted Omitted
}

// Omitted is what the tool that reads a form of file does with a parameter of a deployed stack that the file leaves out.
type Omitted uint8

const (
	// StaysDeployed is what aws cloudformation deploy and sam deploy do.
	StaysDeployed Omitted = iota
	// GetsDefault is what CodePipeline, update-stack and create-change-set do.
	GetsDefault
	// DependsOnTool is for a form that tools of both kinds read, or whose tool does not say.
	DependsOnTool
)

// Read reads a parameter file of any form. Of a samconfig file it reads one environment,
// for which "" stands for "default". Its error is a diag.Diagnostic.
func Read(name string, r io.Reader, environment string) (File, error) {
	file, err := read(name, r, environment)
	if err == nil {
		err = checkRepeats(file.Parameters)
	}
	if err != nil {
		return File{}, inFile(name, err)
	}
	return file, nil
}

func read(name string, r io.Reader, environment string) (File, error) {
	text, err := template.ReadText(r)
	if err != nil {
		return File{}, err
	}
	if isTOML(name) {
		return readTOML(text, filepath.Dir(name), environment)
	}
	if parameters, err := assignmentLines(string(text)); parameters != nil || err != nil {
		return File{Parameters: parameters}, err
	}
	parsed, err := template.ParseSecret(text)
	if err != nil {
		return File{}, err
	}
	return document{parsed}.file(filepath.Dir(name), environment)
}

func isTOML(name string) bool { return strings.EqualFold(filepath.Ext(name), ".toml") }

// inFile places an error in a file, unless it is in one that the file includes.
func inFile(name string, err error) error {
	if diag.Of(err).File != "" {
		return err
	}
	return template.InFile(name, err)
}

func checkRepeats(parameters []Parameter) error {
	lines := map[string]int{}
	for _, p := range parameters {
		if first, ok := lines[p.Key]; ok {
			cause := "duplicate parameter " + p.Key
			if first > 0 {
				cause += fmt.Sprintf(", first on line %d", first)
			}
			return diag.Diagnostic{Code: diag.RepeatedKey, Line: p.Line, Cause: cause, Fix: "Remove one of the two."}
		}
		lines[p.Key] = p.Line
	}
	return nil
}

func invalid[Line int | int32](line Line, cause, fix string) error {
	return diag.Diagnostic{Code: diag.InvalidParameter, Line: int(line), Cause: cause, Fix: fix}
}
