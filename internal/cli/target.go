package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template/params"
)

// lookupTimeout is the default of --timeout.
const lookupTimeout = 2 * time.Minute

// targetFlags say what a command is aimed at: the region and the account, the stack, and its parameters.
type targetFlags struct {
	region, profile string
	timeout         time.Duration
	// regions is nil without --regions.
	regions []string
	// stack is a name or an ID.
	stack string
	// stacks is for a command that takes several. Then stack is the first of them.
	stacks             []string
	assignments, files []string
	configEnv          string
	fromFiles          []project.Argument
	omitted            params.Omitted
	// A file that cannot be read ends a command before its work starts. One whose result lists
	// its failures sets listsFailures, and gets unreadable from arguments instead.
	listsFailures bool
	unreadable    error
}

// bindRegion binds the parameter files too, because one may name the region, the profile and the stack.
func (f *targetFlags) bindRegion(command *cobra.Command) flagCheck {
	command.Flags().StringVar(&f.region, "region", "", "the stack's `REGION`")
	command.Flags().StringArrayVar(&f.files, "parameters", nil, "read parameters from `FILE`; repeatable")
	command.Flags().StringVar(&f.configEnv, "config-env", "", "read the environment `NAME` of a samconfig file")
	return func(env *environment) error {
		if f.unreadable = f.readFiles(env, command.Flags().Changed); f.listsFailures && !errors.As(f.unreadable, new(usageError)) {
			return nil
		}
		return f.unreadable
	}
}

func (f *targetFlags) bindProfile(command *cobra.Command) flagCheck {
	command.Flags().StringVar(&f.profile, "profile", "", "use the AWS profile of that `NAME`")
	return nil
}

// bindAWS is for a command that calls AWS. A timeout that is set already is the default.
func (f *targetFlags) bindAWS(command *cobra.Command) flagCheck {
	f.bindProfile(command)
	readFiles := f.bindRegion(command)
	command.Flags().DurationVar(&f.timeout, "timeout", cmp.Or(f.timeout, lookupTimeout), "give up after this `TIME`")
	return func(env *environment) error {
		if f.timeout <= 0 {
			return usage("--timeout must be above zero, such as 30s")
		}
		return readFiles(env)
	}
}

func (f *targetFlags) bindParameter(command *cobra.Command) flagCheck {
	command.Flags().StringArrayVarP(&f.assignments, "parameter", "p", nil, "set a parameter as `KEY=VALUE`; repeatable")
	return nil
}

func (f *targetFlags) bindStack(command *cobra.Command) flagCheck {
	named := command.Flags().StringArray("stack", nil, "the deployed stack's `NAME` or ID")
	other := command.Flags().StringArray("stack-name", nil, "the same as --stack `NAME`")
	return func(*environment) error {
		for _, given := range [][]string{*named, *other} {
			if slices.ContainsFunc(given, func(name string) bool { return !sameStack(name, given[0]) }) {
				return usage("%s takes one --stack: run it once for each", command.Name())
			}
		}
		spelled := cmp.Or(*other...)
		if f.stack = cmp.Or(cmp.Or(*named...), spelled); spelled != "" && project.NameOfStack(f.stack) != project.NameOfStack(spelled) {
			return usage("--stack-name is another spelling of --stack: give one of the two")
		}
		return nil
	}
}

// bindStacks is bindStack for a command that takes several. It must come after bindAWS, since a parameter file may name one.
func (f *targetFlags) bindStacks(command *cobra.Command) flagCheck {
	named := command.Flags().StringArray("stack", nil, "a deployed stack's `NAME` or ID; repeatable")
	other := command.Flags().StringArray("stack-name", nil, "the same as --stack `NAME`")
	return func(*environment) error {
		given := slices.Concat(*named, *other)
		if len(given) == 0 {
			given = []string{f.stack}
		}
		for _, name := range given {
			if name == "" && len(given) > 1 {
				// A variable that is not set must not take an environment out of a check.
				return usage("one --stack is empty")
			}
			if name != "" && !slices.ContainsFunc(f.stacks, func(earlier string) bool { return sameStack(earlier, name) }) {
				f.stacks = append(f.stacks, name)
			}
		}
		f.stack = cmp.Or(f.stacks...)
		return nil
	}
}

// sameStack reports whether two names or IDs are one stack's. Two IDs never are, even if they hold one name.
func sameStack(a, b string) bool {
	return a == b || project.NameOfStack(a) == b || a == project.NameOfStack(b)
}

// readFiles takes from the parameter files what no flag has given. Otherwise their
// parameters would be looked up in another place than they are deployed to.
func (f *targetFlags) readFiles(env *environment, given func(flag string) bool) error {
	var all params.File
	for i, path := range f.files {
		// The AWS CLI wants this prefix, so people type it.
		path = strings.TrimPrefix(path, "file://")
		file, err := read(env, path, func(name string, r io.Reader) (params.File, error) { return params.Read(name, r, f.configEnv) })
		if err != nil {
			return err
		}
		if path == "-" {
			path = stdinName
		}
		for _, p := range file.Parameters {
			f.fromFiles = override(f.fromFiles, project.Argument{Parameter: p, File: path})
		}
		all.StackName, all.Region, all.Profile = cmp.Or(file.StackName, all.StackName), cmp.Or(file.Region, all.Region), cmp.Or(file.Profile, all.Profile)
		all.SAM = all.SAM || file.SAM
		if i > 0 && file.Omitted != f.omitted {
			file.Omitted = params.DependsOnTool
		}
		f.omitted = file.Omitted
	}
	if f.configEnv != "" && !all.SAM {
		return usage("--config-env chooses from a samconfig file: name one, as in --parameters samconfig.toml")
	}
	if !given("stack-name") && !given("stack") {
		f.stack = all.StackName
	}
	if !given("region") && !given("regions") {
		f.region = all.Region
	}
	if !given("profile") {
		f.profile = all.Profile
	}
	return nil
}

func (f *targetFlags) hasParameters() bool { return len(f.assignments)+len(f.files) > 0 }

// arguments returns the parameters that were given. A later file wins over an earlier one, and -p over both.
func (f *targetFlags) arguments() ([]project.Argument, error) {
	arguments := slices.Clone(f.fromFiles)
	for _, assignment := range f.assignments {
		key, value, ok := strings.Cut(assignment, "=")
		if !ok || key == "" {
			// It is not quoted, as it may be a password.
			return nil, usage("-p takes KEY=VALUE")
		}
		arguments = override(arguments, project.Argument{Parameter: params.Parameter{Key: key, Value: value}})
	}
	return arguments, f.unreadable
}

func override(arguments []project.Argument, later project.Argument) []project.Argument {
	return append(slices.DeleteFunc(arguments, func(a project.Argument) bool { return a.Key == later.Key }), later)
}

// templates reads the parameters and the templates. With an error, it still returns the templates that can be checked.
func (c *baseCommand) templates(paths ...string) (files []*project.File, _ []project.Argument, _ error) {
	arguments, err := c.target.arguments()
	if err != nil {
		return nil, nil, err
	}
	var errs []error
	for _, path := range paths {
		if file, err := read(c.environment, path, project.Read); err != nil {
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

// inspect walks templates without AWS. A mistake in one does not hide those in the others. Its error is one of usage.
func (c *baseCommand) inspect(ctx context.Context, paths []string, options project.Options) (tops []*project.Stack, findings diag.List, _ error) {
	files, arguments, err := c.templates(paths...)
	if misuse := usageError(""); errors.As(err, &misuse) {
		return nil, nil, misuse
	} else if err != nil {
		findings = diag.All(err)
	}
	options.Arguments = arguments
	for _, file := range files {
		top, err := project.Walk(ctx, file, options)
		if err != nil {
			findings = append(findings, diag.All(err)...)
			continue
		}
		tops, findings = append(tops, top), slices.Concat(findings, top.Findings(), top.Omissions())
	}
	// A template may be both named and nested in another.
	return tops, findings.Distinct(), nil
}
