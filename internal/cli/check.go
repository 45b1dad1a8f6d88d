package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
)

// checkFlags are check's own.
type checkFlags struct {
	format        string
	skipUnrelated bool
}

func (a *app) checkCommand() *cobra.Command {
	var flags checkFlags
	command := &cobra.Command{
		Use:   "check TEMPLATE...",
		Short: "Find every mistake that can be found without AWS",
		Long: `Find every mistake in the lookups that can be found without AWS, through local
nested stacks. Each finding has its file and line. Warnings alone exit 0.`,
		Example: `  datalookup check template.yaml
  datalookup check templates/*.yaml --format sarif > datalookup.sarif`,
		Args: needs("TEMPLATE", true),
	}
	command.RunE = a.action(func(ctx context.Context, paths []string) error {
		return a.check(ctx, paths, flags, command.Root().Version)
	})
	command.Flags().StringVar(&flags.format, "format", "", "write `FORMAT`: text, json or sarif")
	command.Flags().BoolVar(&flags.skipUnrelated, "skip-unrelated", false, "pass over files that are no template with lookups")
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"text", "json", "sarif"}, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (a *app) check(ctx context.Context, paths []string, flags checkFlags, version string) error {
	format := flags.format
	switch {
	case !slices.Contains([]string{"", "text", "json", "sarif"}, format):
		return usage("--format is text, json or sarif, not %q", format)
	case a.json && format != "" && format != "json":
		return usage("--json and --format %s contradict each other", format)
	case a.json:
		format = "json"
	}
	if flags.skipUnrelated {
		paths = slices.DeleteFunc(paths, func(path string) bool { return !usesLookups(ctx, path) })
	}
	tops, findings, err := a.inspect(ctx, paths, project.Options{Region: a.region, Strict: true})
	if err != nil {
		return err
	}
	switch format {
	case "json":
		err = a.stdout.printJSON(struct{ Findings []findingJSON }{findingsJSON(findings)})
	case "sarif":
		err = a.stdout.printJSON(sarif(version, findings))
	}
	if err := cmp.Or(a.report(findings), err); err != nil || format == "json" || format == "sarif" {
		return err
	}
	names := map[string]bool{}
	for _, top := range tops {
		for _, s := range top.Followed() {
			names[s.Name] = true
		}
	}
	return a.stdout.print(fmt.Appendf(nil, "Checked %s: no errors, %s.\n", diag.Count(len(names), "template"), diag.Count(len(foldOmissions(findings)), "warning")))
}

// inspect walks templates without AWS. A mistake in one does not hide those in the others. Its error is one of usage.
func (a *app) inspect(ctx context.Context, paths []string, options project.Options) (tops []*project.Stack, findings diag.List, _ error) {
	if a.record != "" {
		return nil, nil, usage("this command looks nothing up, so there is nothing to --record")
	}
	files, arguments, err := a.templates(paths...)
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
