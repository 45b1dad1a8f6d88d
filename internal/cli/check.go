package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/project"
)

type checkCommand struct {
	baseCommand
	skipUnrelated bool
	failOn        string
}

func newCheck(env *environment) *cobra.Command {
	c := &checkCommand{baseCommand: baseCommand{environment: env, target: targetFlags{listsFailures: true}}}
	command := &cobra.Command{
		Use:   "check TEMPLATE...",
		Short: "Find every mistake that can be found without AWS",
		Long: `Find every mistake in the lookups that can be found without AWS, through local
nested stacks. Each finding has its file and line. Warnings alone exit 0,
unless --fail-on warning is given.

A parameter that you do not give takes its default, or stays unknown. A mistake
that shows only with the defaults is a warning. So is a type, path or attribute
that the catalog lacks, since it may be newer.`,
		Example: `  datalookup check template.yaml
  datalookup check templates/*.yaml --format sarif > datalookup.sarif`,
		Args: needs("TEMPLATE", true),
	}
	command.Flags().BoolVar(&c.skipUnrelated, "skip-unrelated", false, "pass over files that are no template with lookups")
	return env.define(command, c.run, c.output.bind("text", "json", "sarif"), c.bindFailOn, c.target.bindParameter, c.target.bindRegion)
}

func (c *checkCommand) bindFailOn(command *cobra.Command) flagCheck {
	check := bindChoice(command, &c.failOn, "fail-on", "exit 1 on `WHAT`: error (default), warning", "error", "warning")
	return func(*environment) error { return check() }
}

func (c *checkCommand) run(ctx context.Context, paths []string) error {
	if c.skipUnrelated {
		paths = slices.DeleteFunc(paths, func(path string) bool { return !usesLookups(ctx, path) })
	}
	tops, findings, err := c.inspect(ctx, paths, project.Options{Region: c.target.region, Strict: true})
	if err != nil {
		return err
	}
	model := view.NewCheck(tops, findings, c.version)
	var gate error
	if c.failOn == "warning" && len(findings) > 0 {
		gate = exit(exitFailed)
	}
	if cmp.Or(c.output.format, view.Text) != view.Text {
		return cmp.Or(c.show(model, c.output.format, findings), gate)
	}
	// The text is a last line that says all is well.
	if err := c.report(findings); err != nil {
		return err
	}
	return cmp.Or(c.stdout.Show(model, view.Text), gate)
}
