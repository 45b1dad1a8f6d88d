package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template"
)

type renderCommand struct {
	lookupCommand
	out     string
	noGuard bool
}

func newRender(env *environment) *cobra.Command {
	c := &renderCommand{lookupCommand: lookupCommand{baseCommand: baseCommand{environment: env}}}
	command := &cobra.Command{
		Use:   "render TEMPLATE",
		Short: "Write the plain template, with the answers in place of the lookups",
		Long: `Write the plain template, with the answers in place of the lookups and
DataLookup taken out of Transform. It deploys without the macro, and a rule in
it refuses another account or region, and other values for the parameters that
decided a lookup.

With --out, local nested templates are rendered too, one file for each nested
stack, and relative paths are adjusted so that the tree still packages. It
replaces only files that render wrote, and notes their digests in the folder's
.datalookup-rendered.

YAML keeps its comments, short forms, quoting and key order. It is indented by
two spaces, and aliases are written out in full.`,
		Example: `  datalookup render template.yaml -p Env=prod > plain.yaml
  datalookup render template.yaml --out build`,
		Args: needs("TEMPLATE", false),
	}
	command.Flags().StringVar(&c.out, "out", "", "write the template and those nested in it to `DIR`")
	command.Flags().BoolVar(&c.noGuard, "no-guard", false, "add no rule on the account, region and parameters")
	_ = command.MarkFlagDirname("out") // it fails only for a flag that does not exist
	return env.define(command, c.run, c.output.bind("json", "yaml"),
		c.target.bindParameter, c.target.bindStack, c.target.bindAWS, c.answers.bindSnapshots, c.answers.bindRefresh,
		c.answers.bindLock, c.answers.bindAccount, c.answers.bindAllowNew)
}

func (c *renderCommand) run(ctx context.Context, args []string) error {
	reach, format := project.TopOnly, template.Format(c.output.format)
	if c.out != "" {
		reach = project.Whole
	}
	s, err := c.connect(ctx, args...)
	if err != nil {
		return err
	}
	top, err := s.open(ctx, s.files[0], project.Options{Arguments: s.arguments, Reach: reach, Rule: !c.noGuard})
	if err != nil {
		return err
	}
	if err := c.report(append(top.Findings(), top.Omissions()...)); err != nil {
		return err
	}
	if c.out != "" {
		return c.renderTree(ctx, top, s, format)
	}
	text, err := top.Render(format)
	if err != nil {
		return err
	}
	if err := s.saveFiles(ctx); err != nil {
		return err
	}
	if cmp.Or(format, top.Format) == template.JSON {
		text = view.EscapeControls(text)
	}
	return c.stdout.Print(text)
}

func (c *renderCommand) renderTree(ctx context.Context, top *project.Stack, s *session, format template.Format) error {
	name := filepath.Base(top.Name)
	if top.Name == stdinName {
		name = "template." + string(top.Format)
	}
	files, err := top.RenderTree(c.out, name, format)
	if err != nil {
		return err
	}
	if err := s.saveFiles(ctx, s.renderedFiles(c.out, files)...); err != nil {
		return err
	}
	var paths strings.Builder
	for _, file := range files {
		paths.WriteString(diag.Printable(file.Path) + "\n")
	}
	return c.stdout.Print([]byte(paths.String()))
}
