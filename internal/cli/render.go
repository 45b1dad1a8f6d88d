package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template"
)

func (a *app) renderCommand() *cobra.Command {
	var (
		format, out string
		noGuard     bool
	)
	command := &cobra.Command{
		Use:   "render TEMPLATE",
		Short: "Write the plain template, with the answers in place of the lookups",
		Long: `Write the plain template, with the answers in place of the lookups and
DataLookup taken out of Transform. It deploys without the macro, and a rule in
it refuses another account or region, and other values for the parameters that
decided a lookup.

With --out, local nested templates are rendered too, one file for each nested
stack, and relative paths are adjusted so that the tree still packages.`,
		Example: `  datalookup render template.yaml -p Env=prod > plain.yaml
  datalookup render template.yaml --out build`,
		Args: needs("TEMPLATE", false),
		RunE: a.action(func(ctx context.Context, args []string) error {
			return a.render(ctx, args[0], template.Format(format), out, !noGuard)
		}),
	}
	command.Flags().StringVar(&format, "format", "", "write `FORMAT`, json or yaml (default: as the input)")
	command.Flags().StringVar(&out, "out", "", "write the template and those nested in it to `DIR`")
	command.Flags().BoolVar(&noGuard, "no-guard", false, "add no rule on the account, region and parameters")
	a.keep.addAll(command)
	// These fail only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"json", "yaml"}, cobra.ShellCompDirectiveNoFileComp))
	_ = command.MarkFlagDirname("out")
	return command
}

func (a *app) render(ctx context.Context, path string, format template.Format, out string, rule bool) error {
	switch {
	case format != "" && format != template.JSON && format != template.YAML:
		return usage("--format is json or yaml, not %q", format)
	case a.json && format == template.YAML:
		return usage("--json and --format yaml contradict each other")
	case a.json:
		format = template.JSON
	}
	reach := project.TopOnly
	if out != "" {
		reach = project.Whole
	}
	top, session, err := a.lookUp(ctx, path, project.Options{Reach: reach, Rule: rule})
	if err != nil {
		return err
	}
	if err := a.report(append(top.Findings(), top.Omissions()...)); err != nil {
		return err
	}
	if out != "" {
		return a.renderTree(ctx, top, session, format, out)
	}
	text, err := top.Render(format)
	if err != nil {
		return err
	}
	if err := a.save(ctx, session); err != nil {
		return err
	}
	if format == template.JSON || format == "" && top.Format == template.JSON {
		text = escapeControls(text)
	}
	return a.stdout.print(text)
}

func (a *app) renderTree(ctx context.Context, top *project.Stack, session *session, format template.Format, out string) error {
	name := filepath.Base(top.Name)
	if top.Name == stdinName {
		name = "template." + string(top.Format)
	}
	files, err := top.RenderTree(out, name, format)
	if err != nil {
		return err
	}
	if err := a.save(ctx, session, files...); err != nil {
		return err
	}
	var paths strings.Builder
	for _, file := range files {
		paths.WriteString(diag.Printable(file.Path) + "\n")
	}
	return a.stdout.print([]byte(paths.String()))
}
