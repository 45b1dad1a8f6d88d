package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
)

type previewCommand struct{ lookupCommand }

func newPreview(env *environment) *cobra.Command {
	c := &previewCommand{lookupCommand{baseCommand: baseCommand{environment: env}}}
	command := &cobra.Command{
		Use:   "preview TEMPLATE",
		Short: "Show each lookup, its answer and where the answer goes",
		Long: `Show each lookup, its answer and every place that the answer goes, through local
nested stacks. A place is marked if another answer would replace its resource.
Each lookup is guarded, kept or followed. A kept answer is shown beside today's
where they differ.

The marks say what another answer would do:
  replaces       the resource is replaced
  may replace    it is replaced for some changes of that property
  adds, deletes  a loop or a condition makes it for some answers only
  rolls servers  its running servers are exchanged
  may flip       the condition may come out the other way
With no mark, the resource is updated, or its type is not in the catalog.`,
		Example: `  datalookup preview template.yaml -p Env=prod
  datalookup preview template.yaml --record snapshot.yaml`,
		Args: needs("TEMPLATE", false),
	}
	return env.define(command, c.run, c.output.bind(),
		c.target.bindParameter, c.target.bindStack, c.target.bindAWS, c.answers.bindSnapshots, c.answers.bindRefresh,
		c.answers.bindLock, c.answers.bindAccount, c.answers.bindAllowNew)
}

func (c *previewCommand) run(ctx context.Context, args []string) error {
	s, err := c.connect(ctx, args...)
	if err != nil {
		return err
	}
	s.keeping.WarnOnly, s.keeping.Comparing = true, true
	top, err := s.open(ctx, s.files[0], project.Options{Arguments: s.arguments})
	if err != nil {
		return err
	}
	findings := top.Findings()
	// This has time of its own, so that the other answers are still shown after a lookup has timed out.
	limited, cancel := context.WithTimeout(ctx, c.target.timeout)
	defer cancel()
	traceErr := top.Trace(limited)
	risks, err := top.Risks(limited)
	if err := cmp.Or(traceErr, err); err != nil {
		return append(findings, diag.All(err)...)
	}
	if c.answers.account == "" {
		findings = append(findings, top.AskAgain(limited)...)
	}
	return s.finish(ctx, view.NewPreview(top, risks, s.Region, findings), findings)
}
