package cli

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template/params"
)

// fromFiles is what the parameter files gave, or why they could not be read.
type fromFiles struct {
	arguments []project.Argument
	err       error
}

// readParameterFiles runs before any command's work, because a file may name the stack, the region and
// the profile. Without them, its parameters would be looked up in another place than they are deployed to.
func (a *app) readParameterFiles(command *cobra.Command) fromFiles {
	var arguments []project.Argument
	var all params.File
	for _, path := range a.parameterFiles {
		// The AWS CLI wants this prefix, so people type it.
		path = strings.TrimPrefix(path, "file://")
		file, err := read(a, path, func(name string, r io.Reader) (params.File, error) { return params.Read(name, r, a.configEnv) })
		if err != nil {
			return fromFiles{err: err}
		}
		if path == "-" {
			path = stdinName
		}
		for _, p := range file.Parameters {
			arguments = override(arguments, project.Argument{Parameter: p, File: path})
		}
		all.StackName, all.Region, all.Profile = cmp.Or(file.StackName, all.StackName), cmp.Or(file.Region, all.Region), cmp.Or(file.Profile, all.Profile)
		all.SAM = all.SAM || file.SAM
	}
	if a.configEnv != "" && !all.SAM {
		return fromFiles{err: usage("--config-env chooses from a samconfig file: name one, as in --parameters samconfig.toml")}
	}
	flags := command.Flags()
	if !flags.Changed("stack-name") && !flags.Changed("stack") {
		a.stack = all.StackName
	}
	if !flags.Changed("region") && !flags.Changed("regions") {
		a.region = all.Region
	}
	if !flags.Changed("profile") {
		a.profile = all.Profile
	}
	return fromFiles{arguments: arguments}
}

// arguments returns the parameters that were given. A later file wins over an earlier one, and -p over both.
func (a *app) arguments() ([]project.Argument, error) {
	arguments := slices.Clone(a.fromFiles.arguments)
	for _, assignment := range a.assignments {
		key, value, ok := strings.Cut(assignment, "=")
		if !ok || key == "" {
			// It is not quoted, as it may be a password.
			return nil, usage("-p takes KEY=VALUE")
		}
		arguments = override(arguments, project.Argument{Parameter: params.Parameter{Key: key, Value: value}})
	}
	return arguments, a.fromFiles.err
}

func override(arguments []project.Argument, later project.Argument) []project.Argument {
	return append(slices.DeleteFunc(arguments, func(a project.Argument) bool { return a.Key == later.Key }), later)
}
